/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CLAHE kernels share these definitions with their launcher. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/clahe/plan.h"
#include "kernels/pixel/color-writer.h"

#define CF_CLAHE_WARPS 8
#define CF_CLAHE_THREADS (CF_CLAHE_WARPS * WARP)
/* A histogram of up to this many bins is counted in shared memory. */
#define CF_CLAHE_SHARED_BINS 4096
/* A thread makes this many entries of a curve at a time. */
#define CF_CLAHE_BINS_AT_ONCE 4
#define CF_CLAHE_MAX_CURVE_THREADS 1024
/* A block applies the curves to a patch of this many columns. */
#define CF_CLAHE_PATCH_WIDTH (WARP * CF_RUN)

typedef struct {
  CfClahePlan plan;
  CfPlaneSizes sizes;
  int block_rows; /* A block covers at most this many rows. */
  int n_gray_planes; /* Any further planes are only copied. */
  /* This has a bit for each sample of a pixel in those planes that changes. */
  unsigned changed_samples;
} CfClaheArguments;
