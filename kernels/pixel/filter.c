/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/filter.h"

#include "kernels/pixel/sampler.h"

#include <glib.h>

/* Weights below this fraction of the peak count as zero. That drops the taps on
 * the filter kernel's zero crossings, and keeps every product from
 * underflowing. */
#define NEGLIGIBLE 1e-7

/* This is added to a position, so that one exactly between two samples always
 * picks the later sample, however it was rounded. */
#define TIE 1e-9

/* Returns the position of sample @index, in pixels from the picture's start. */
static double
position_of (const CfSampling *sampling, int index)
{
  return (index << sampling->shift) - sampling->start +
      (sampling->cosited ? 0.5 : (1 << sampling->shift) / 2.0);
}

CfAxis
cf_axis_new (CfSampling from, bool mirrored, CfSampling to)
{
  int first = from.start >> from.shift,
      last = (from.start + from.length - 1) >> from.shift;
  double zoom = (double) from.length / to.length, step = 1 << from.shift;
  double origin = mirrored ? from.length - position_of (&from, last)
                           : position_of (&from, first);

  return (CfAxis){
    .start =
        (position_of (&to, to.start >> to.shift) * zoom - origin) / step + 0.5,
    .ratio = zoom * (1 << to.shift) / step,
    .source_size = last - first + 1,
    .size = cf_subsampled (to.length, to.shift),
  };
}

bool
cf_axis_is_identity (const CfAxis *axis)
{
  return axis->start == 0.5 && axis->ratio == 1 && axis->repeat_shift == 0;
}

static double
place_of (const CfAxis *axis, int index)
{
  double place = axis->start + (index >> axis->repeat_shift) * axis->ratio;

  return CLAMP (place, 0, axis->source_size - 1e-6);
}

/* Returns how far the filter reaches from an output's centre, in source
 * samples. */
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

/* Returns the weight of sample @source in output @index, before
 * normalisation. */
static double
weigh (const CfAxis *axis, CfScaleMethod method, int index, int source)
{
  double ratio = axis->ratio, place = place_of (axis, index);
  double distance = fabs (source + 0.5 - place);

  if (method == CF_SCALE_NEAREST)
    return source == (int) (place + TIE);
  if (distance >= reach (method, ratio) - NEGLIGIBLE)
    return 0;

  double weight = method == CF_SCALE_LINEAR
      ? 1 - distance
      : cf_sampler_kernel (method, distance, ratio);
  return fabs (weight) < NEGLIGIBLE * MIN (ratio, 1) ? 0 : weight;
}

/* Finds the first and last source samples that output @index depends on. */
static void
find_support (
    const CfAxis *axis, CfScaleMethod method, int index, int *first, int *last)
{
  double ratio = axis->ratio, centre = place_of (axis, index) - 0.5;

  *first = MAX (ceil (centre - reach (method, ratio)), 0);
  *last = MIN (floor (centre + reach (method, ratio)), axis->source_size - 1);
  while (weigh (axis, method, index, *first) == 0)
    ++*first;
  while (weigh (axis, method, index, *last) == 0)
    --*last;
}

size_t
cf_filter_measure (CfFilter *filter, const CfAxis *axis, CfScaleMethod method)
{
  int lowest = axis->source_size;

  /* An output that is centred on a sample has only that tap, so the next output
   * may start further left. Windows are widened so that their starts ascend. */
  *filter = (CfFilter){ axis->source_size, axis->size, .taps = 1 };
  for (int i = filter->size - 1; i >= 0; i--) {
    int first, last;

    find_support (axis, method, i, &first, &last);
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
cf_filter_build (CfFilter *filter, const CfAxis *axis, CfScaleMethod method,
    bool for_bytes, void *memory)
{
  int *firsts = memory;
  float *weights = (float *) (firsts + filter->size);
  int lowest = filter->source_size - filter->taps;

  for (int i = filter->size - 1; i >= 0; i--) {
    int first, last;
    double sum = 0;

    find_support (axis, method, i, &first, &last);
    firsts[i] = lowest = MIN (lowest, first);
    for (int source = first; source <= last; source++)
      sum += weigh (axis, method, i, source);
    for (int k = 0; k < filter->taps; k++)
      weights[k * filter->size + i] = weigh (axis, method, i, lowest + k) / sum;
    if (for_bytes && filter->taps <= CF_FILTER_MAX_QUANTIZED)
      quantize (weights + i, filter->taps, filter->size);
  }
  filter->first = firsts;
  filter->weights = weights;
}
