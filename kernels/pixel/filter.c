/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/filter.h"

#include <glib.h>
#include <math.h>

/* Weights this far below the peak count as zero. That drops the taps on a
 * kernel's zero crossings, and keeps every product clear of underflow. */
#define NEGLIGIBLE 1e-7

/* Settles a place on the line between two samples, however it was rounded. */
#define TIE 1e-9

/* Where sample @index lies, in pixels from the start of the picture. */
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
weigh (const CfAxis *axis, CfScaleMethod method, int index, int source)
{
  double ratio = axis->ratio, place = place_of (axis, index);
  double distance = fabs (source + 0.5 - place);
  double t = distance / MAX (ratio, 1), weight;

  if (distance >= reach (method, ratio))
    return 0;

  switch (method) {
    case CF_SCALE_NEAREST:
      return source == (int) (place + TIE);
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

  /* An output centred on a sample has that one tap, yet its successor may
   * start further left: each window starts no later than the next one. */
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
