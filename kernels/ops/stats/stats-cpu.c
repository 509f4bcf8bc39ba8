/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/stats/plan.h"

#include <stdlib.h>
#include <string.h>

/* What a slice leaves for collect(). A scratch row follows the histogram. */
typedef struct {
  CfStats stats;
  uint32_t histogram[]; /* empty without clipping */
} SliceResult;

typedef struct {
  CfStatsPlan plan;
  CfStats *stats;
  uint8_t *scratch_row;
  uint8_t *kept; /* the samples of the last frame; moves on with each row */
  uint32_t *histogram;
} Measurement;

/* @lower lies below all that @stats covers, so it loses a tie. */
CF_INLINE void
merge_stats (CfStats *stats, const CfStats *lower)
{
  if (lower->min < stats->min) {
    stats->min = lower->min;
    stats->min_x = lower->min_x;
    stats->min_y = lower->min_y;
  }
  if (lower->max > stats->max) {
    stats->max = lower->max;
    stats->max_x = lower->max_x;
    stats->max_y = lower->max_y;
  }
  stats->sum += lower->sum;
  stats->sum_of_squares += lower->sum_of_squares;
  stats->dark_count += lower->dark_count;
  stats->sum_of_differences += lower->sum_of_differences;
}

/* Written so that the compiler finds its instructions for a sum of distances,
 * here from white, and for a dot product of signed 16-bit values. */
CF_INLINE CfStats
total_row8 (const uint8_t *row, int count)
{
  uint8_t min = UINT8_MAX, max = 0;
  int distances = 0, products = 0;

  for (int x = 0; x < count; x++) {
    int16_t centred = row[x] - 128;

    min = MIN (min, row[x]);
    max = MAX (max, row[x]);
    distances += abs (UINT8_MAX - row[x]);
    products += centred * centred;
  }

  int64_t sum = UINT8_MAX * count - distances;
  return (CfStats){ min, max, .sum = sum,
    .sum_of_squares = products + 256 * sum - 128 * 128 * count };
}

CF_INLINE CfStats
total_row16 (const CfSample16 *row, int count)
{
  uint16_t min = UINT16_MAX, max = 0;
  uint32_t sum = 0;
  uint64_t squares = 0;

  for (int x = 0; x < count; x++) {
    uint16_t sample = row[x];

    min = MIN (min, sample);
    max = MAX (max, sample);
    sum += sample;
    squares += (uint32_t) sample * sample;
  }
  return (CfStats){ min, max, .sum = sum, .sum_of_squares = squares };
}

CF_INLINE uint32_t
count_dark (const uint8_t *row, int count, int size, uint16_t threshold)
{
  uint16_t dark = 0;

  for (int x = 0; x < count; x++)
    dark += (uint16_t) cf_sample_get (row, x, size) <= threshold;
  return dark;
}

CF_INLINE int
sum_differences (const uint8_t *row, const uint8_t *last, int count, int size)
{
  int sum = 0;

  for (int x = 0; x < count; x++)
    sum += abs ((int) cf_sample_get (row, x, size) -
        (int) cf_sample_get (last, x, size));
  return sum;
}

CF_INLINE void
add_samples (Measurement *measurement, const uint8_t *row, int size, int y)
{
  const CfStatsPlan *plan = &measurement->plan;
  uint32_t *histogram = measurement->histogram;
  int count = plan->region.width;
  CfStats totals = size == 1 ? total_row8 (row, count)
                             : total_row16 ((const CfSample16 *) row, count);

  totals.min_y = totals.max_y = y;
  if (plan->dark_threshold >= 0)
    totals.dark_count = count_dark (row, count, size, plan->dark_threshold);
  if (plan->difference == CF_DIFFERENCE_COMPARE)
    totals.sum_of_differences =
        sum_differences (row, measurement->kept, count, size);
  merge_stats (measurement->stats, &totals);
  if (measurement->kept) {
    memcpy (measurement->kept, row, count * size);
    measurement->kept += count * size;
  }

  /* In a flat row, every increment would wait for the one before. */
  if (histogram && totals.min == totals.max) {
    histogram[totals.min] += count;
  } else if (histogram) {
    for (int x = 0; x < count; x++)
      histogram[cf_sample_get (row, x, size)]++;
  }
}

static CF_VECTORIZED void
add_rows (Measurement *measurement, int top, int bottom)
{
  const CfStatsPlan *plan = &measurement->plan;
  const CfRect *region = &plan->region;
  CfGrayReader reader = plan->reader;

  for (int y = top; y < bottom; y++) {
    for (int i = 0; i < plan->n_channels; i++) {
      reader.mix = plan->channel[i];
      const uint8_t *row = cf_gray_peek_row (
          &reader, region->x, y, region->width, measurement->scratch_row);

      if (cf_packing_sample_size (reader.packing) == 1)
        add_samples (measurement, row, 1, y);
      else
        add_samples (measurement, row, 2, y);
    }
  }
}

static int
find_in_row (const CfStatsPlan *plan, int y, int value)
{
  int x = plan->region.x, last = x + plan->region.width - 1;

  while (
      x < last && !cf_stats_pixel_has (plan, plan->reader.packing, x, y, value))
    x++;
  return x;
}

static int
count_bins (const CfStatsPlan *plan)
{
  return plan->clipped ? plan->reader.max_code + 1 : 0;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  gsize size = task->call.in->format.sample_size;

  task->slice_bytes = sizeof (SliceResult) +
      count_bins (plan) * sizeof (uint32_t) + plan->region.width * size;
  return plan->difference == CF_DIFFERENCE_OFF ||
      cf_task_reserve (
          task, &self->kept, CF_MEMORY_HOST, plan->count * size, error);
}

static void
measure_slice (const CfTask *task, const CfSlice *slice)
{
  const CfStatsTask *self = (const CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  const CfRect *region = &plan->region;
  SliceResult *result = slice->scratch;
  CfStats *stats = &result->stats;
  int top = MAX (slice->top, region->y);
  int bottom = MIN (slice->bottom, region->y + region->height);
  Measurement measurement = {
    .plan = *plan,
    .stats = stats,
    .scratch_row = (uint8_t *) (result->histogram + count_bins (plan)),
    .histogram = plan->clipped ? result->histogram : NULL,
  };

  *stats = (CfStats){ .min = G_MAXINT, .max = -1 };
  memset (result->histogram, 0, count_bins (plan) * sizeof (uint32_t));
  if (top >= bottom)
    return;

  if (plan->difference != CF_DIFFERENCE_OFF)
    measurement.kept = (uint8_t *) self->kept.data +
        (gsize) (top - region->y) * region->width * plan->n_channels *
            task->call.in->format.sample_size;
  add_rows (&measurement, top, bottom);
  stats->min_x = find_in_row (plan, stats->min_y, stats->min);
  stats->max_x = find_in_row (plan, stats->max_y, stats->max);
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  SliceResult *first = cf_task_slice_scratch (task, 0);
  CfStats *stats = &self->stats;
  int n_bins = count_bins (plan);

  *stats = first->stats;
  for (int i = 1; i < task->n_slices; i++) {
    const SliceResult *next = cf_task_slice_scratch (task, i);

    merge_stats (stats, &next->stats);
    for (int bin = 0; bin < n_bins; bin++)
      first->histogram[bin] += next->histogram[bin];
  }

  uint32_t ranks[] = { plan->clipped, plan->count - 1 - plan->clipped };
  stats->count = plan->count;
  stats->low = n_bins ? cf_stats_find_bin (first->histogram, n_bins, &ranks[0])
                      : stats->min;
  stats->high = n_bins ? cf_stats_find_bin (first->histogram, n_bins, &ranks[1])
                       : stats->max;
  return stats;
}

const CfImplementation cf_stats_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = measure_slice } },
  .collect = collect,
};
