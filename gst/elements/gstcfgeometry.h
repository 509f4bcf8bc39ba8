/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sizes and positions of a crop, a turn and a resize. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "kernels/pixel/view.h"

#include <gst/video/video.h>

/* A margin that takes whatever the output's size leaves over. */
#define GST_CF_CROP_AUTO (-1)

/* What is done to a frame before it is resized. */
typedef struct {
  gint left, right, top, bottom;
  CfOrientation orientation;
} GstCfFraming;

/* All in the coordinates of frames, even where fields come one by one. */
typedef struct {
  CfRect crop; /* in the input; empty before the caps are known */
  CfOrientation orientation;
  CfRect picture; /* where the crop lands in the output */
} GstCfGeometry;

/* Chooses what @out leaves open of its size and pixel shape, as videoscale
 * does: the display aspect is kept if it can be, and then the height. */
void gst_cf_geometry_fixate (
    const GstStructure *in, const GstCfFraming *framing, GstStructure *out);

/* Whether the two would be fixated alike. */
gboolean gst_cf_framing_same_size (
    const GstCfFraming *a, const GstCfFraming *b);

/* Frames the part @visible of @in. Fails if that leaves nothing. */
gboolean gst_cf_geometry_init (GstCfGeometry *geometry, const GstVideoInfo *in,
    CfRect visible, const GstCfFraming *framing, const GstVideoInfo *out,
    gboolean add_borders, GError **error);

/* Whether every pixel stays in its place. */
gboolean gst_cf_geometry_is_identity (const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out);

/* Takes @rect from the input to the output, rounded outwards so that a privacy
 * mask still covers its subject. Returns whether any of it shows. */
gboolean gst_cf_geometry_move_rect (
    const GstCfGeometry *geometry, CfRect *rect);

GstCfTransform gst_cf_geometry_get_transform (const GstCfGeometry *geometry);

/* Takes a point from the output back to the input. */
void gst_cf_geometry_trace_point (
    const GstCfGeometry *geometry, gdouble *x, gdouble *y);
