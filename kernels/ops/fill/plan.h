/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plan holds the colour in the layout of each plane. */
#pragma once

#include "kernels/window/launch.h"
#include "kernels/ops/fill/fill.h"
#include "kernels/pixel/paint.h"

/* This many bytes are a whole number of vectors, and of pixels in every
 * format. */
#define CF_FILL_PERIOD (3 * VECTOR_BYTES)

/* A pattern holds the bytes that repeat along a row. */
typedef struct {
  /* These are the colour's sample values, without the format's shift. */
  uint32_t samples[CF_FILL_PERIOD / 4];
  /* This mask has all bits set in the samples of colour components. */
  uint32_t painted[CF_FILL_PERIOD / 4];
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
#endif
