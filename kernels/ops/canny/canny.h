/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Thin, connected edges in a frame's bt601 gray, as OpenCV's GaussianBlur and
 * then Canny find them. The output formats are those of the edges operation. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/ops/edges/edges.h"

#define CF_CANNY_MAX_SIGMA 10
#define CF_CANNY_MAX_THICKNESS 7

typedef struct {
  double sigma; /* 0 smooths nothing */
  /* Gradients at 8 bits, in either order. An edge is stronger than the lower
   * all along, and than the higher somewhere. */
  double low_threshold, high_threshold;
  CfEdgesNorm norm;
  CfEdgesOutput output; /* a mask or an overlay */
  /* Each pixel of an edge is drawn as a square with this side. An even one
   * reaches further to the right and down. */
  int thickness;
  uint32_t color; /* as in the edges operation */
} CfCannyParams;

CF_DECLARE_OPERATION (canny, CfCannyParams)
