/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the Gaussian's weights. The weights of one direction add up to 2^8
 * for 8-bit samples, and to 2^16 for deeper ones. Only the sum over both
 * directions is rounded. */
#pragma once

#include "kernels/window/plan.h"
#include "kernels/ops/gaussian/gaussian.h"

/* There are weights for full resolution, and for chroma that is subsampled by
 * two. */
#define CF_GAUSSIAN_SHIFTS 2

/* The first index is the subsampling shift, and the second the distance from
 * the centre. Weights beyond the radius are zeros. */
typedef struct {
  uint32_t across[CF_GAUSSIAN_SHIFTS][CF_WINDOW_MAX_RADIUS + 1];
  uint32_t down[CF_GAUSSIAN_SHIFTS][CF_WINDOW_MAX_RADIUS + 1];
} CfGaussianWeights;

#ifndef __CUDACC__
/* The planes' radii are reduced to exclude outer weights that are zero. */
typedef struct {
  CfWindowTask base;
  CfGaussianWeights weights;
  /* The weights were computed for these settings. */
  int radius_x, radius_y, bits;
  double sigma;
} CfGaussianTask;
#endif
