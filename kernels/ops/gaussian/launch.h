/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The Gaussian's kernels and their launcher share these definitions. */
#pragma once

#include "kernels/window/launch.h"
#include "kernels/ops/gaussian/plan.h"

#define CF_GAUSSIAN_SMALL_RADIUS 2

/* A block of the general kernel writes this many rows of a strip, with a warp
 * for each row. */
#define CF_GAUSSIAN_ROWS 8
/* A lane writes this many samples of one component along a row. The number is
 * odd, so that the lanes read different banks of shared memory. */
#define CF_GAUSSIAN_RUN 15
/* Weights are applied in batches of this size. The last batch is padded with
 * zeros. */
#define CF_GAUSSIAN_BATCH 4
#define CF_GAUSSIAN_MAX_TAPS (2 * CF_WINDOW_MAX_RADIUS + 2)

typedef struct {
  CfWindowFrame frame;
  /* These are indexed as in CfGaussianWeights. Each weight in @down is below
   * 256. */
  uint32_t across[CF_GAUSSIAN_SHIFTS][CF_GAUSSIAN_SMALL_RADIUS + 1];
  uint32_t down[CF_GAUSSIAN_SHIFTS][CF_GAUSSIAN_SMALL_RADIUS + 1];
} CfSmallGaussianArguments;

/* This describes how the general kernel divides a plane into strips. All
 * members are in samples. */
typedef struct {
  int width; /* The width of a strip. */
  int margin; /* How far windows reach beyond each side of a strip. */
  int pitch; /* The distance between rows of column sums in shared memory. */
} CfGaussianStrips;

typedef struct {
  CfWindowFrame frame;
  CfGaussianStrips strips[CF_MAX_PLANES];
  CfGaussianWeights weights;
} CfGaussianArguments;

/* This lies at the start of a block's shared memory. The rows of column sums
 * follow. */
typedef struct {
  /* The weights run from a window's first sample to its last. */
  uint32_t down[CF_GAUSSIAN_MAX_TAPS];
  uint32_t across[2][CF_GAUSSIAN_MAX_TAPS]; /* The first index is the parity. */
  /* These are the rows of the plane that the windows cover, with the border
   * applied. */
  int rows[CF_GAUSSIAN_MAX_TAPS + CF_GAUSSIAN_ROWS];
} CfGaussianTables;
