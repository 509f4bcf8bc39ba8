/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A crop, mirror or rotation that keeps the format is a move of each plane. */
#pragma once

#include "kernels/ops/convert/plan.h"

typedef struct {
  CfUnits from;
  CfPlane to;
  int width, height; /* The size is in units. */
  /* Mirroring or rotating a frame moves cosited chroma off its sited position.
   * That position is this many quarters of a sample further right and down. */
  int right, down;
} CfPlaneMove;

#ifndef __CUDACC__
/* Returns how far the first output lies after the first source sample. */
static inline double
cf_axis_quarters_off (const CfAxis *axis)
{
  return CF_QUARTERS * (axis->start - 0.5);
}

/* Returns whether the configured call keeps the format, the size and the sample
 * values. Subsampled chroma may still have to be interpolated. */
gboolean cf_convert_only_rearranges (const CfTask *task);

/* Returns whether moving the planes gives the configured call's result. */
gboolean cf_convert_only_moves (const CfTask *task);

CfPlaneMove cf_convert_plan_move (const CfTask *task, int plane);
#endif
