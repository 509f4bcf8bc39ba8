/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resampling filters as tables of weights.
 *
 * Both back ends apply one as `sum = fmaf (weight, sample, sum)`, from the
 * first tap to the last, and so agree to the bit. */
#pragma once

#include "kernels/ops/scale/scale.h"

/* A float sum of more taps could drift by a 16-bit code. Longer filters add
 * up runs of this many in a double. */
#define CF_FILTER_RUN 128

/* Weights that are multiples of 1 / this give sums of bytes that are exact, in
 * floats and in a card's integer dot products alike. */
#define CF_FILTER_ONE 16384
/* Up to this many such weights are off by less than half a code together. */
#define CF_FILTER_MAX_QUANTIZED 64

/* Resamples one axis. All taps lie inside the source. */
typedef struct {
  int source_size, size;
  int taps;
  const int *first; /* the source index of each output's first tap; ascending */
  const float *weights; /* at [tap * size + output] */
} CfFilter;

#ifndef __CUDACC__
/* Sets the number of taps from the two sizes, and returns the bytes that the
 * tables need. */
size_t cf_filter_measure (CfFilter *filter, CfScaleMethod method);

/* Fills the tables of a measured filter, in @memory. With @for_bytes, weights
 * are multiples of 1 / CF_FILTER_ONE, unless there are too many. */
void cf_filter_build (
    CfFilter *filter, CfScaleMethod method, bool for_bytes, void *memory);
#endif
