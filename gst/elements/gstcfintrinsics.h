/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This reads a camera's calibration from a YAML file of OpenCV or ROS. */
#pragma once

#include "kernels/ops/warp/warp.h"

#include <glib.h>

typedef struct {
  /* This is the camera matrix. Unlike in the file, integer coordinates are the
   * corners of pixels. */
  CfHomography matrix;
  CfLens lens;
  int width, height; /* They are 0 if the file does not state the size. */
} GstCfIntrinsics;

/* An error names the file and the cause. */
gboolean gst_cf_intrinsics_load (
    GstCfIntrinsics *intrinsics, const char *location, GError **error);
