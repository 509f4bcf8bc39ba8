/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tone kernels share these definitions with their launcher. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/tone/plan.h"

#define CF_TONE_WARPS 16
/* The colour writer needs this much shared memory for each block. */
#define CF_TONE_EXCHANGE_BYTES (CF_TONE_WARPS * WARP * CF_WRITER_RUN * 4)
#define CF_TONE_SQUARE_ROWS 4

/* These layouts are read with vector loads. The four numbers are the size of a
 * sample in bytes, the first component's step in bytes, the other components'
 * step in bytes, and the log2 of their horizontal subsampling. The last two
 * layouts must be RGB. */
/* clang-format off */
#define CF_FOR_EACH_TONE_LAYOUT(X) \
  X (1, 1, 0, 0) X (1, 1, 1, 0) X (1, 1, 1, 1) X (1, 1, 2, 1) \
  X (2, 2, 0, 0) X (2, 2, 2, 0) X (2, 2, 2, 1) X (2, 2, 4, 1) \
  X (1, 2, 4, 1) X (1, 3, 3, 0) X (1, 4, 4, 0)
/* clang-format on */
#define CF_TONE_LAYOUT(size, step, other_step, x_shift) \
  ((size) << 12 | (step) << 8 | (other_step) << 4 | (x_shift))

typedef struct {
  CfTonePlan plan;
  const CfToneCurves *curves;
  const uint8_t *table;
  /* This much of each is copied to shared memory. Both are multiples of 16. */
  int curve_bytes, table_bytes;
  int layout;
  CfPlane in[3]; /* Each colour component lies in this plane. */
  CfPlaneSizes sizes; /* These are the sizes of the output's planes. */
} CfToneArguments;
