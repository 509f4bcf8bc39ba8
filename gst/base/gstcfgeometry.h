/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions compute the geometry of a crop, a rotation and a resize. */
#pragma once

#include "gst/analysis/gstcftransform.h"
#include "kernels/pixel/view.h"

#include <gst/video/video.h>

/* A margin with this value crops whatever exceeds the output's size. */
#define GST_CF_CROP_AUTO (-1)

/* The crop margins in pixels and the rotation, which apply before a resize. */
typedef struct {
  gint left, right, top, bottom;
  CfOrientation orientation;
} GstCfFraming;

/* All coordinates refer to whole frames, even with interlace-mode=alternate. */
typedef struct {
  /* The part of the input that is used. It is empty until the caps are
   * known. */
  CfRect crop;
  CfOrientation orientation;
  CfRect picture; /* The part of the output that the crop fills. */
} GstCfGeometry;

/* Fixates the size and the pixel aspect ratio of @out as videoscale does. It
 * keeps the display aspect ratio if it can, and after that the height. */
void gst_cf_geometry_fixate (
    const GstStructure *in, const GstCfFraming *framing, GstStructure *out);

/* Returns whether the two framings lead to the same output size. */
gboolean gst_cf_framing_same_size (
    const GstCfFraming *a, const GstCfFraming *b);

/* Finds the part of a frame of @info that @buffer's crop meta leaves. */
gboolean gst_cf_buffer_find_visible (GstBuffer *buffer,
    const GstVideoInfo *info, CfRect *visible, GError **error);

/* Applies @framing to the part @visible of @in. Fails if the crop leaves no
 * pixel. */
gboolean gst_cf_geometry_init (GstCfGeometry *geometry, const GstVideoInfo *in,
    CfRect visible, const GstCfFraming *framing, const GstVideoInfo *out,
    gboolean add_borders, GError **error);

/* Returns whether every pixel stays in its place. */
gboolean gst_cf_geometry_is_identity (const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out);

/* Maps @rect from the input to the output. It rounds outwards, so that a
 * privacy mask still covers its subject. Returns whether any of it is
 * visible. */
gboolean gst_cf_geometry_move_rect (
    const GstCfGeometry *geometry, CfRect *rect);

GstCfTransform gst_cf_geometry_get_transform (const GstCfGeometry *geometry);

/* Maps a point from the output back to the input. */
void gst_cf_geometry_trace_point (
    const GstCfGeometry *geometry, gdouble *x, gdouble *y);

/* Maps @rect from a frame to its image. With interlace-mode=alternate, an image
 * has every other row. Rounding outwards covers @rect in both the even and the
 * odd rows. */
CfRect gst_cf_rect_in_image (CfRect rect, const GstVideoInfo *info);
