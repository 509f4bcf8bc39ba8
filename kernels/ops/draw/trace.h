/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A trace shows counts as an oscilloscope's phosphor would: the more there are
 * in one place, the brighter it is. */
#pragma once

#include "kernels/ops/draw/draw.h"
#include "kernels/pixel/sample.h"

#include <math.h>

/* This describes a tent filter along one axis. It is at least as wide as a
 * pixel, so that a small trace loses no thin line. */
typedef struct {
  float middle, slope;
  int first, last;
} CfTent;

/* Returns the filter for @pixel, where @n_pixels cover @n_counts. */
CF_INLINE CfTent
cf_trace_tent (int pixel, float n_pixels, int n_counts)
{
  float scale = n_counts / n_pixels, reach = scale > 1 ? scale : 1;
  float middle = (pixel + 0.5F) * scale - 0.5F;
  int first = (int) (middle - reach + 1), last = (int) (middle + reach);
  CfTent tent = { middle, 1 / reach, first > 0 ? first : 0,
    last < n_counts ? last : n_counts - 1 };

  return tent;
}

CF_INLINE float
cf_trace_weight (const CfTent *tent, int index)
{
  float weight = 1 - fabsf (index - tent->middle) * tent->slope;

  return weight > 0 ? weight : 0;
}

/* Returns the coverage of the pixel that lies @x from the left and @y from the
 * bottom of @trace. The GPU keeps this out of line, because most frames have no
 * trace and should not pay for its registers. */
#ifdef __CUDACC__
static __host__ __device__ __noinline__ float
#else
CF_INLINE float
#endif
cf_trace_coverage (CfPlane counts, CfDrawShape trace, int x, int y)
{
  CfTent across =
      cf_trace_tent (x, trace.x1 - trace.x0, trace.data >> 10 & 1023);
  CfTent up = cf_trace_tent (y, trace.y1 - trace.y0, trace.data & 1023);
  float sum = 0, weights = 0;

  for (int i = across.first; i <= across.last; i++) {
    const uint8_t *row = counts.data + ((trace.data >> 20) + i) * counts.stride;

    for (int k = up.first; k <= up.last; k++) {
      float weight = cf_trace_weight (&across, i) * cf_trace_weight (&up, k);

      sum += weight * (int) cf_sample_get (row, k, 2);
      weights += weight;
    }
  }
  return sum > 0 ? sqrtf (sum / (sum + weights * trace.radius)) : 0;
}
