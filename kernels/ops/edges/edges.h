/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes the edge strength of a frame's BT.601 gray. The output formats are
 * those of the gray operation. The greatest strength, M, is 255 for 8-bit
 * samples and 65535 for deeper ones. In YUV, a strength e becomes the luma
 * black + e * (white - black) / M, with halves rounded up, and alpha is
 * kept. */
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
  CF_EDGES_OVERLAY, /* The output must have the input's format. */
} CfEdgesOutput;

typedef struct {
  CfEdgesOperator op;
  CfEdgesDirection direction;
  CfEdgesNorm norm;
  double gain; /* The gain is applied in single precision, before saturation. */
  /* If this is set, the gain is scaled so that a step is as strong as with
   * Sobel. It is an int because a boolean property needs one. */
  int normalize;
  CfBorder border;
  CfEdgesOutput output;
  double threshold; /* An edge has a strength of at least this fraction of M. */
  /* The colour is ARGB. In an overlay, a colour sample p becomes (c * a + p *
   * (255 - a) + 127) / 255, with c from cf_image_color_values(). The frame's
   * alpha is kept. */
  uint32_t color;
} CfEdgesParams;

CF_DECLARE_OPERATION (edges, CfEdgesParams)
