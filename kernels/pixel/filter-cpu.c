/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/filter-cpu.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define PAIRS_AT_ONCE 256

CF_INLINE void
weigh_rows_sized (float *restrict sums, CfRows rows, int first, int taps,
    const float *weights, int weight_step, int sample_size)
{
  const uint8_t *row = rows.data + first * rows.stride;
  /* The first loop applies two taps, so a linear filter needs no other. */
  const uint8_t *second = taps > 1 ? row + rows.stride : row;
  float weight = weights[0], weight2 = taps > 1 ? weights[weight_step] : 0;

  for (int i = 0; i < rows.length; i++)
    sums[i] =
        fmaf (weight2, cf_rows_sample (second, i, sample_size, rows.shift),
            weight * cf_rows_sample (row, i, sample_size, rows.shift));

  for (int k = 2; k < taps; k++) {
    row = rows.data + (first + k) * rows.stride;
    weight = weights[k * weight_step];
    for (int i = 0; i < rows.length; i++)
      sums[i] = fmaf (
          weight, cf_rows_sample (row, i, sample_size, rows.shift), sums[i]);
  }
}

static CF_VECTORIZED_FMA void
weigh_rows (float *sums, CfRows rows, int first, int taps, const float *weights,
    int weight_step)
{
  if (rows.sample_size == 1)
    weigh_rows_sized (sums, rows, first, taps, weights, weight_step, 1);
  else if (rows.sample_size == 2)
    weigh_rows_sized (sums, rows, first, taps, weights, weight_step, 2);
  else
    weigh_rows_sized (sums, rows, first, taps, weights, weight_step, 4);
}

void
cf_filter_rows (
    double *totals, float *sums, CfRows rows, const CfFilter *filter, int y)
{
  for (int run = 0; run < filter->taps; run += CF_FILTER_RUN) {
    weigh_rows (sums, rows, filter->first[y] + run,
        MIN (filter->taps - run, CF_FILTER_RUN),
        filter->weights + run * filter->size + y, filter->size);
    if (filter->taps <= CF_FILTER_RUN)
      return;
    for (int i = 0; i < rows.length; i++)
      totals[i] = (run ? totals[i] : 0) + sums[i];
  }
  for (int i = 0; i < rows.length; i++)
    sums[i] = totals[i];
}

CF_INLINE void
filter_singly (float *restrict to, int step, const float *restrict from,
    int source_step, CfFilter filter, int taps)
{
  for (ptrdiff_t x = 0; x < filter.size; x++) {
    const float *samples = from + filter.first[x] * source_step;
    float sum = filter.weights[x] * samples[0];

    for (ptrdiff_t k = 1; k < taps; k++)
      sum = fmaf (
          filter.weights[k * filter.size + x], samples[k * source_step], sum);
    to[x * step] = sum;
  }
}

/* Applies two taps to a plane of one channel. Each pair of samples is fetched
 * with one copy, so that the arithmetic can be vectorised. */
CF_INLINE void
filter_pairs (float *restrict to, const float *restrict from, CfFilter filter)
{
  for (int start = 0; start < filter.size; start += PAIRS_AT_ONCE) {
    const float *left = filter.weights + start, *right = left + filter.size;
    int count = MIN (filter.size - start, PAIRS_AT_ONCE);
    float pairs[PAIRS_AT_ONCE][2];

#pragma GCC unroll 4
    for (int x = 0; x < count; x++)
      memcpy (pairs[x], from + filter.first[start + x], sizeof pairs[x]);
    for (int x = 0; x < count; x++)
      to[start + x] = fmaf (right[x], pairs[x][1], left[x] * pairs[x][0]);
  }
}

CF_INLINE float
filter_in_runs (CfFilter filter, int x, const float *from, int source_step)
{
  const float *samples = from + filter.first[x] * source_step;
  double total = 0;

  for (int run = 0; run < filter.taps; run += CF_FILTER_RUN) {
    float sum = 0;

    for (int k = run; k < MIN (filter.taps, run + CF_FILTER_RUN); k++)
      sum = fmaf (
          filter.weights[k * filter.size + x], samples[k * source_step], sum);
    total += sum;
  }
  return total;
}

static CF_VECTORIZED_FMA void
filter_channel (
    float *to, int step, const float *from, int source_step, CfFilter filter)
{
  if (filter.taps > CF_FILTER_RUN) {
    for (int x = 0; x < filter.size; x++)
      to[x * step] = filter_in_runs (filter, x, from, source_step);
  } else if (filter.taps == 2 && step == 1 && source_step == 1)
    filter_pairs (to, from, filter);
  else if (filter.taps == 1)
    filter_singly (to, step, from, source_step, filter, 1);
  else if (filter.taps == 2)
    filter_singly (to, step, from, source_step, filter, 2);
  else
    filter_singly (to, step, from, source_step, filter, filter.taps);
}

/* This wrapper exists because GCC exports a CF_VECTORIZED function from the
 * library unless it is static. */
void
cf_filter_channel (
    float *to, int step, const float *from, int source_step, CfFilter filter)
{
  filter_channel (to, step, from, source_step, filter);
}
