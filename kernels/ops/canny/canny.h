/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds thin, connected edges in a frame's BT.601 gray, as OpenCV's
 * GaussianBlur followed by Canny does. The output formats are those of the
 * edges operation. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/ops/edges/edges.h"

#define CF_CANNY_MAX_SIGMA 10
#define CF_CANNY_MAX_THICKNESS 7

typedef struct {
  double sigma; /* In pixels; 0 disables smoothing. */
  /* The thresholds are gradient magnitudes on the 8-bit scale, and may come in
   * either order. An edge exceeds the lower one at every pixel, and the higher
   * one at some pixel. */
  double low_threshold, high_threshold;
  CfEdgesNorm norm;
  CfEdgesOutput output; /* This is a mask or an overlay. */
  /* Each pixel of an edge is drawn as a square of this many pixels a side. An
   * even square reaches further to the right and down. */
  int thickness;
  uint32_t color; /* This has the same meaning as in the edges operation. */
} CfCannyParams;

CF_DECLARE_OPERATION (canny, CfCannyParams)
