/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/scale/filter.h"

#include <glib.h>
#include <math.h>

/* Weights this far below the peak count as zero. That drops the taps on a
 * kernel's zero crossings, and keeps every product clear of underflow. */
#define NEGLIGIBLE 1e-7

static double
sinc (double x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

/* How far from an output's centre a source sample counts, in source samples. */
static double
reach (CfScaleMethod method, double ratio)
{
  switch (method) {
    case CF_SCALE_AREA:
      return (ratio + 1) / 2;
    case CF_SCALE_CUBIC:
      return 2 * MAX (ratio, 1);
    case CF_SCALE_LANCZOS:
      return 3 * MAX (ratio, 1);
    default:
      return 1;
  }
}

/* The weight of @source in output @index, before normalisation. */
static double
weigh (const CfFilter *filter, CfScaleMethod method, int index, int source)
{
  double ratio = (double) filter->source_size / filter->size;
  double distance = fabs (source + 0.5 - (index + 0.5) * ratio);
  double t = distance / MAX (ratio, 1), weight;

  if (distance >= reach (method, ratio))
    return 0;

  switch (method) {
    case CF_SCALE_NEAREST:
      return source ==
          (2 * index + 1) * (int64_t) filter->source_size / (2 * filter->size);
    case CF_SCALE_AREA:
      weight = MIN ((reach (method, ratio) - distance) / MIN (ratio, 1), 1);
      break;
    case CF_SCALE_CUBIC:
      weight = t < 1 ? (1.5 * t - 2.5) * t * t + 1
                     : ((-0.5 * t + 2.5) * t - 4) * t + 2;
      break;
    case CF_SCALE_LANCZOS:
      weight = sinc (t) * sinc (t / 3);
      break;
    default:
      weight = 1 - distance;
  }
  return fabs (weight) < NEGLIGIBLE ? 0 : weight;
}

/* The first and last source samples that output @index depends on. */
static void
find_support (const CfFilter *filter, CfScaleMethod method, int index,
    int *first, int *last)
{
  double ratio = (double) filter->source_size / filter->size;
  double centre = (index + 0.5) * ratio - 0.5;

  *first = MAX (ceil (centre - reach (method, ratio)), 0);
  *last = MIN (floor (centre + reach (method, ratio)), filter->source_size - 1);
  while (weigh (filter, method, index, *first) == 0)
    ++*first;
  while (weigh (filter, method, index, *last) == 0)
    --*last;
}

size_t
cf_filter_measure (CfFilter *filter, CfScaleMethod method)
{
  int lowest = filter->source_size;

  /* An output centred on a sample has that one tap, yet its successor may
   * start further left: each window starts no later than the next one. */
  filter->taps = 1;
  for (int i = filter->size - 1; i >= 0; i--) {
    int first, last;

    find_support (filter, method, i, &first, &last);
    lowest = MIN (lowest, first);
    filter->taps = MAX (filter->taps, last - lowest + 1);
  }
  return filter->size * (sizeof (int) + filter->taps * sizeof (float));
}

/* Rounds the running total of the weights, so that they still add up to one. */
static void
quantize (float *weights, int taps, int step)
{
  double total = 0, rounded = 0;

  for (int k = 0; k < taps; k++) {
    double before = rounded;

    total += weights[k * step];
    rounded = rint (total * CF_FILTER_ONE) / CF_FILTER_ONE;
    weights[k * step] = rounded - before;
  }
}

void
cf_filter_build (
    CfFilter *filter, CfScaleMethod method, bool for_bytes, void *memory)
{
  int *firsts = memory;
  float *weights = (float *) (firsts + filter->size);
  int lowest = filter->source_size - filter->taps;

  for (int i = filter->size - 1; i >= 0; i--) {
    int first, last;
    double sum = 0;

    find_support (filter, method, i, &first, &last);
    firsts[i] = lowest = MIN (lowest, first);
    for (int source = first; source <= last; source++)
      sum += weigh (filter, method, i, source);
    for (int k = 0; k < filter->taps; k++)
      weights[k * filter->size + i] =
          weigh (filter, method, i, lowest + k) / sum;
    if (for_bytes && filter->taps <= CF_FILTER_MAX_QUANTIZED)
      quantize (weights + i, filter->taps, filter->size);
  }
  filter->first = firsts;
  filter->weights = weights;
}
