/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the Gaussian's kernels and their launcher agree on. */
#pragma once

#include "kernels/ops/box/window.h"
#include "kernels/ops/gaussian/plan.h"

#define CF_GAUSSIAN_SMALL_RADIUS 2

/* A block of the general kernel makes a strip of rows, with a warp for each. */
#define CF_GAUSSIAN_ROWS 8
/* A lane makes a run of one component's samples along a row. It is odd, so that
 * the lanes read different banks of shared memory. */
#define CF_GAUSSIAN_RUN 15
/* Weights are applied in batches, and padded with zeros to fill the last. */
#define CF_GAUSSIAN_BATCH 4
#define CF_GAUSSIAN_MAX_TAPS (2 * CF_BOX_MAX_RADIUS + 2)

typedef struct {
  CfWindowFrame frame;
  /* As in CfGaussianWeights. Each is below 256. */
  uint32_t across[CF_GAUSSIAN_SHIFTS][CF_GAUSSIAN_SMALL_RADIUS + 1];
  uint32_t down[CF_GAUSSIAN_SHIFTS][CF_GAUSSIAN_SMALL_RADIUS + 1];
} CfSmallGaussianArguments;

/* How the general kernel cuts up a plane, in samples. */
typedef struct {
  int width; /* of a strip */
  int margin; /* at each side of it, which windows reach into */
  int pitch; /* of its column sums in shared memory */
} CfGaussianStrips;

typedef struct {
  CfWindowFrame frame;
  CfGaussianStrips strips[CF_MAX_PLANES];
  CfGaussianWeights weights;
} CfGaussianArguments;

/* The start of a block's shared memory. The rows of column sums follow. */
typedef struct {
  /* From a window's first sample to its last. */
  uint32_t down[CF_GAUSSIAN_MAX_TAPS];
  uint32_t across[2][CF_GAUSSIAN_MAX_TAPS]; /* by parity */
  /* The plane's rows that the windows cover, with the border applied. */
  int rows[CF_GAUSSIAN_MAX_TAPS + CF_GAUSSIAN_ROWS];
} CfGaussianTables;
