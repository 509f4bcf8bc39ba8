/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions apply a filter on the CPU, and produce a row of floats. */
#pragma once

#include "kernels/pixel/filter.h"
#include "kernels/pixel/sample.h"

/* Samples of 1 or 2 bytes are integers, and those of 4 bytes are floats. */
typedef struct {
  const uint8_t *data;
  ptrdiff_t stride;
  int length, sample_size, shift;
} CfRows;

CF_INLINE float
cf_rows_sample (const uint8_t *row, int i, int sample_size, int shift)
{
  if (sample_size == 4)
    return ((const float *) row)[i];
  return (int) cf_sample_get (row, i, sample_size) >>
      (sample_size == 2 ? shift : 0);
}

/* Computes output @y of @filter for every column of @rows, into @sums. @totals
 * is working space. */
void cf_filter_rows (
    double *totals, float *sums, CfRows rows, const CfFilter *filter, int y);

/* Filters one channel of a row horizontally. */
void cf_filter_channel (
    float *to, int step, const float *from, int source_step, CfFilter filter);
