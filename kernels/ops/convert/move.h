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
/* Returns whether moving the planes gives the configured call's result. */
gboolean cf_convert_only_moves (const CfTask *task);

CfPlaneMove cf_convert_plan_move (const CfTask *task, int plane);
#endif
