/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps text and pictures that have been rendered, for the draw operation. */
#pragma once

#include "kernels/ops/draw/draw.h"

#include <glib.h>

typedef struct {
  guint32 start; /* The offset of its pixels in the atlas, in bytes. */
  int width, height;
  /* For text, these are the sprite's offset from the pen, and the distance that
   * the pen moves on, in pixels. */
  int left, top;
  float advance;
} GstCfSprite;

typedef struct {
  CfAtlas pixels;
  GHashTable *sprites; /* This maps each key to its GstCfSprite. */
  /* This is a faster index for keys of one ASCII character. */
  const GstCfSprite *characters[128];
  gboolean was_emptied; /* The atlas was emptied when the last frame began. */
} GstCfAtlas;

void gst_cf_atlas_init (GstCfAtlas *atlas);
void gst_cf_atlas_clear (GstCfAtlas *atlas);

/* Either of these may invalidate all sprites. The first empties the atlas only
 * if it is more than half full. */
void gst_cf_atlas_start_frame (GstCfAtlas *atlas);
void gst_cf_atlas_empty (GstCfAtlas *atlas);

const GstCfSprite *gst_cf_atlas_find (const GstCfAtlas *atlas, const char *key);

/* Adds @sprite under @key, and copies its pixels from @rows. Each pixel has
 * @pixel_bytes bytes. */
const GstCfSprite *gst_cf_atlas_add (GstCfAtlas *atlas, const char *key,
    GstCfSprite sprite, int pixel_bytes, const guint8 *rows, gsize stride);
