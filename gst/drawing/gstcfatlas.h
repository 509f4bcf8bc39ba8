/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps text and pictures that have been rendered, for the draw operation. */
#pragma once

#include "kernels/ops/draw/draw.h"

#include <glib.h>

typedef struct {
  guint32 start; /* in the atlas */
  int width, height;
  /* For text: where it starts from the pen, and how far it moves the pen. */
  int left, top;
  float advance;
} GstCfSprite;

typedef struct {
  CfAtlas pixels;
  GHashTable *sprites; /* by a key */
  const GstCfSprite *characters[128]; /* those with such a key, found sooner */
  gboolean was_emptied; /* at the start of the last frame */
} GstCfAtlas;

void gst_cf_atlas_init (GstCfAtlas *atlas);
void gst_cf_atlas_clear (GstCfAtlas *atlas);

/* Sprites last until one of these two. The first makes room if it must. */
void gst_cf_atlas_start_frame (GstCfAtlas *atlas);
void gst_cf_atlas_empty (GstCfAtlas *atlas);

const GstCfSprite *gst_cf_atlas_find (const GstCfAtlas *atlas, const char *key);

/* Adds @sprite, with @rows of its width in pixels of @pixel_bytes. */
const GstCfSprite *gst_cf_atlas_add (GstCfAtlas *atlas, const char *key,
    GstCfSprite sprite, int pixel_bytes, const guint8 *rows, gsize stride);
