/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the edge kernels and their launcher agree on. */
#pragma once

#include "kernels/ops/edges/plan.h"

/* The 8-bit packings, and whether their luma needs expanding. */
/* clang-format off */
#define CF_FOR_EACH_DIRECT(X) \
  X (PLANE8, 0) X (PLANE8, 1) X (PACKED_YUV, 0) X (PACKED_YUV, 1) \
  X (RGB24, 0) X (RGB32, 0) X (PLANAR_RGB, 0)
/* clang-format on */

/* A direct kernel's thread takes one run in each of several rows. A row of its
 * block is a warp, whose outer lanes only fetch what lies beside the strip. */
#define CF_DIRECT_STRIP_RUNS 30
#define CF_DIRECT_BLOCK_HEIGHT 4
#define CF_DIRECT_THREAD_ROWS 4

/* A small operator. The words are half-precision numbers, in both fields. */
typedef struct {
  bool smooths; /* with the taps 1, centre, 1 */
  bool plain; /* it uses both directions, and has a gain of 1 */
  uint32_t centre;
  uint32_t uses_x, uses_y; /* 1 or 0 */
  float gain;
} CfPairTaps;

typedef struct {
  CfEdgesPlan plan;
  CfPairTaps pair_taps;
} CfEdgesArguments;
