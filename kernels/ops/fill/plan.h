/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The colour as each plane holds it. */
#pragma once

#include "kernels/ops/box/window.h"
#include "kernels/ops/fill/fill.h"
#include "kernels/pixel/paint.h"

/* Whole pixels of every format, and whole vectors. */
#define CF_FILL_PERIOD (3 * VECTOR_BYTES)

/* Bytes that repeat along a row. */
typedef struct {
  uint32_t codes[CF_FILL_PERIOD / 4]; /* of the colour, not shifted up */
  uint32_t painted[CF_FILL_PERIOD / 4]; /* all ones in colour components */
} CfFillPattern;

typedef struct {
  uint32_t alpha;
  CfFillPattern pattern[CF_MAX_PLANES];
} CfFillPlan;

typedef struct {
  CfWindowFrame frame;
  CfRegionList list;
  CfFillPlan plan;
} CfFillArguments;

#ifndef __CUDACC__
typedef struct {
  CfWindowTask base;
  CfFillPlan plan;
} CfFillTask;

extern const CfImplementation cf_fill_cpu, cf_fill_cuda;
#endif
