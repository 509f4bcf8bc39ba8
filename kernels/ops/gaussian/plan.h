/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The Gaussian's weights. Those of a direction add up to 2 to the bits of a
 * sample, and only the sum over both directions is rounded. */
#pragma once

#include "kernels/ops/box/plan.h"
#include "kernels/ops/gaussian/gaussian.h"

/* Full resolution, and chroma that is subsampled by two. */
#define CF_GAUSSIAN_SHIFTS 2

/* By subsampling, then by distance from the centre; zeros beyond the radius. */
typedef struct {
  uint32_t across[CF_GAUSSIAN_SHIFTS][CF_BOX_MAX_RADIUS + 1];
  uint32_t down[CF_GAUSSIAN_SHIFTS][CF_BOX_MAX_RADIUS + 1];
} CfGaussianWeights;

#ifndef __CUDACC__
/* The planes' radii leave out the weights that are zero. */
typedef struct {
  CfWindowTask base;
  CfGaussianWeights weights;
  /* What the weights are for. */
  int radius_x, radius_y, bits;
  double sigma;
} CfGaussianTask;

extern const CfImplementation cf_gaussian_cpu, cf_gaussian_cuda;
#endif
