/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A crop, mirror or turn that keeps the format, as a move of each plane. */
#pragma once

#include "kernels/ops/convert/plan.h"

typedef struct {
  CfUnits from;
  CfPlane to;
  int width, height; /* in units */
  /* Cosited chroma ends up beside its place when a frame is mirrored or turned.
   * Its place is this many quarters of a sample further right, and down. */
  int right, down;
} CfPlaneMove;

#ifndef __CUDACC__
/* Whether such moves give the configured call's result. */
gboolean cf_convert_only_moves (const CfTask *task);

CfPlaneMove cf_convert_plan_move (const CfTask *task, int plane);
#endif
