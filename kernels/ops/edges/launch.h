/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The edge kernels and their launcher share these definitions. */
#pragma once

#include "kernels/ops/edges/plan.h"

/* This lists the 8-bit packings, each with whether its luma is expanded from
 * limited range. */
/* clang-format off */
#define CF_FOR_EACH_DIRECT(X) \
  X (PLANE8, 0) X (PLANE8, 1) X (PACKED_YUV, 0) X (PACKED_YUV, 1) \
  X (RGB24, 0) X (RGB32, 0) X (PLANAR_RGB, 0)
/* clang-format on */

/* A thread of a direct kernel handles one run in each of several rows. Each row
 * of the block is a warp, whose two outer lanes only load the pixels beside the
 * strip. */
#define CF_DIRECT_STRIP_RUNS 30
#define CF_DIRECT_BLOCK_HEIGHT 4
#define CF_DIRECT_THREAD_ROWS 4

/* This describes a 3x3 operator. Each uint32_t holds the same half-precision
 * number in both halfwords. */
typedef struct {
  bool smooths; /* The operator smooths, with the taps 1, @centre, 1. */
  bool plain; /* Both directions are used, and the gain is 1. */
  uint32_t centre;
  uint32_t uses_x, uses_y; /* Each is 1.0 or 0.0. */
  float gain;
} CfPairTaps;

typedef struct {
  CfEdgesPlan plan;
  CfPairTaps pair_taps;
} CfEdgesArguments;
