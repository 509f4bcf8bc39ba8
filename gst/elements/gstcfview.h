/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A view is what cudawarp shows of a frame: the lens is corrected, a virtual
 * camera is turned and zoomed, and four corners are chosen in its picture. */
#pragma once

#include "gst/analysis/gstcftransform.h"
#include "gst/elements/gstcfintrinsics.h"

/* The coordinates are shares of the frame's width and height. */
typedef struct {
  gboolean is_set;
  GstCfPoint points[4];
} GstCfCorners;

typedef struct {
  /* Its size is 0 without a calibration. The lens is then a fisheye if
   * @fisheye_fov is above 0. */
  GstCfIntrinsics intrinsics;
  gdouble fisheye_fov, pan, tilt, roll; /* These are in degrees. */
  gdouble zoom;
  GstCfCorners corners;
} GstCfView;

/* Parses the property "corners", whose pixels refer to a frame of this size. */
gboolean gst_cf_corners_parse (GstCfCorners *corners, const char *text,
    int width, int height, GError **error);

/* Finds the mistakes in that property that are wrong for any frame. */
gboolean gst_cf_corners_check (const char *text, GError **error);

/* Returns the map that shows the part @visible of a frame of @in in @out. */
CfWarpMap gst_cf_view_get_map (const GstCfView *view, const GstVideoInfo *in,
    CfRect visible, const GstVideoInfo *out);
