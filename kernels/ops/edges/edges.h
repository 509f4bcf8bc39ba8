/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Edge strength of a frame's bt601 gray. The output formats are those of the
 * gray operation. In YUV, a strength e of at most M becomes the luma
 * black + e * (white - black) / M, halves rounded up; alpha is kept. */
#pragma once

#include "kernels/core/call.h"

typedef enum {
  CF_EDGES_SOBEL,
  CF_EDGES_PREWITT,
  CF_EDGES_SCHARR,
  CF_EDGES_SIMPLE,
  CF_EDGES_SOBEL5,
} CfEdgesOperator;

typedef enum {
  CF_EDGES_BOTH,
  CF_EDGES_X,
  CF_EDGES_Y,
} CfEdgesDirection;

typedef enum {
  CF_EDGES_L1,
  CF_EDGES_L2,
} CfEdgesNorm;

typedef enum {
  CF_EDGES_STRENGTH,
  CF_EDGES_MASK,
  CF_EDGES_OVERLAY, /* the output must have the input's format */
} CfEdgesOutput;

typedef struct {
  CfEdgesOperator op;
  CfEdgesDirection direction;
  CfEdgesNorm norm;
  double gain; /* applied in single precision, before saturation */
  /* Scales the gain so that a step is as strong as with Sobel. An int, as a
   * boolean property needs. */
  int normalize;
  CfBorder border;
  CfEdgesOutput output;
  double threshold; /* an edge has a strength of at least this share of M */
  /* ARGB. An overlay's colour sample p becomes (c * a + p * (255 - a) + 127) /
   * 255, with c from cf_image_color_codes(); the frame's alpha is kept. */
  uint32_t color;
} CfEdgesParams;

CF_DECLARE_OPERATION (edges, CfEdgesParams)
