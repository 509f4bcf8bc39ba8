/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Filters applied on the CPU, to make a row of floats. */
#pragma once

#include "kernels/pixel/filter.h"

/* Samples of 1 or 2 bytes are codes; those of 4 are floats. */
typedef struct {
  const uint8_t *data;
  ptrdiff_t stride;
  int length, sample_size, shift;
} CfRows;

/* Output @y of @filter, for every column of @rows. @totals is working space. */
void cf_filter_rows (
    double *totals, float *sums, CfRows rows, const CfFilter *filter, int y);

/* Along a row, on one channel. */
void cf_filter_channel (
    float *to, int step, const float *from, int source_step, CfFilter filter);

/* Along a row, on pixels of 2 to 4 samples, with at most one run of taps. Both
 * rows need two samples of padding. */
void cf_filter_pixels (float *to, const float *from, int step, CfFilter filter);
