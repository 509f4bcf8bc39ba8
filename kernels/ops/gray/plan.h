/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plan tells both back ends what the gray operation reads and writes. */
#pragma once

#include "kernels/ops/gray/gray.h"
#include "kernels/pixel/reader.h"
#include "kernels/pixel/writer.h"

/* A GPU thread converts one run of pixels. A block is this many runs wide, and
 * this many rows high. */
#define CF_GRAY_BLOCK_RUNS 32
#define CF_GRAY_BLOCK_ROWS 8

typedef struct {
  CfGrayReader reader;
  CfGrayWriter writer;
} CfGrayPlan;

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfGrayPlan plan;
} CfGrayTask;
#endif
