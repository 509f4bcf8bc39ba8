/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sizes and positions of a resize. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

typedef struct {
  int in_width, in_height; /* 0 before the caps are known */
  CfRect picture; /* where the input lands in the output */
} GstCfGeometry;

/* Chooses what @out leaves open of its size and pixel shape, as videoscale
 * does: the display aspect is kept if it can be, and then the height. */
void gst_cf_geometry_fixate (const GstStructure *in, GstStructure *out);

GstCfGeometry gst_cf_geometry_new (
    const GstVideoInfo *in, const GstVideoInfo *out, gboolean add_borders);

/* Copies a meta that depends on the frame's size to @outbuf. */
void gst_cf_geometry_move_meta (const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out, GstMeta *meta,
    GstBuffer *inbuf, GstBuffer *outbuf);

/* Takes a navigation event, and returns it in the input's coordinates. */
GstEvent *gst_cf_geometry_move_event (
    const GstCfGeometry *geometry, GstEvent *event);
