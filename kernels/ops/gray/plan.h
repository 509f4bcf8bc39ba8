/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the gray operation reads and writes, for both back ends. */
#pragma once

#include "kernels/ops/gray/gray.h"
#include "kernels/pixel/reader.h"
#include "kernels/pixel/writer.h"

/* A device thread takes one run. */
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

extern const CfImplementation cf_gray_cpu, cf_gray_cuda;
#endif
