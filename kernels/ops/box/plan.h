/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/box/box.h"
#include "kernels/window/plan.h"

#ifndef __CUDACC__
typedef struct {
  CfWindowTask base;
  CfScratch group_sums; /* This is device memory. */
} CfBoxTask;
#endif
