/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This code applies a filter of any length on the GPU. */
#pragma once

#include "kernels/device/vector.cuh"
#include "kernels/pixel/filter.h"

/* Returns output @index of @filter. @fetch returns the source's value at an
 * index. */
template <typename Fetch>
CF_DEVICE float
apply_filter (const CfFilter &filter, int index, Fetch fetch)
{
  int first = filter.first[index];
  double total = 0;

  for (int run = 0; run < filter.taps; run += CF_FILTER_RUN) {
    float sum = 0;

#pragma unroll 8
    for (int k = run; k < min (run + CF_FILTER_RUN, filter.taps); k++)
      sum = fmaf (
          filter.weights[k * filter.size + index], fetch (first + k), sum);
    total += sum;
  }
  return total;
}
