/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/stats/plan.h"

#include <stdlib.h>
#include <string.h>

#define ALIGNED(bytes) \
  (((bytes) + CF_MEMORY_ALIGNMENT - 1) & -CF_MEMORY_ALIGNMENT)

/* count_bytes() pays off for rows of at least this many samples. */
#define MIN_COUNTED_APART 256
/* The squares of this many Laplacians of 8-bit samples fit an int. */
#define LAPLACIAN_RUN 2048

/* A slice leaves one of these for each area, for collect(). Its scratch rows
 * follow them. */
typedef struct {
  CfStats stats;
  /* This has a bin for each sample value, if a histogram is needed. */
  uint32_t histogram[];
} AreaResult;

typedef struct {
  CfStatsPlan plan;
  CfStats *stats;
  uint8_t *scratch_rows[3];
  /* This points to the last frame's samples, and advances with each row. */
  uint8_t *kept;
  uint32_t *histogram;
} Measurement;

CF_INLINE bool
comes_before (int x, int y, int other_x, int other_y)
{
  return y < other_y || (y == other_y && x < other_x);
}

CF_INLINE void
merge_stats (CfStats *stats, const CfStats *more)
{
  if (more->min < stats->min ||
      (more->min == stats->min &&
          comes_before (
              more->min_x, more->min_y, stats->min_x, stats->min_y))) {
    stats->min = more->min;
    stats->min_x = more->min_x;
    stats->min_y = more->min_y;
  }
  if (more->max > stats->max ||
      (more->max == stats->max &&
          comes_before (
              more->max_x, more->max_y, stats->max_x, stats->max_y))) {
    stats->max = more->max;
    stats->max_x = more->max_x;
    stats->max_y = more->max_y;
  }
  stats->sum += more->sum;
  stats->sum_of_squares += more->sum_of_squares;
  stats->dark_count += more->dark_count;
  stats->bright_count += more->bright_count;
  stats->sum_of_differences += more->sum_of_differences;
  stats->changed_count += more->changed_count;
  stats->laplacian_sum += more->laplacian_sum;
  stats->laplacian_squares += more->laplacian_squares;
}

/* Both totals are dot products of signed 16-bit values, for which the compiler
 * has one instruction. Their difference gives the sum. */
CF_INLINE CfStats
total_row8 (const uint8_t *row, int count)
{
  uint8_t min = UINT8_MAX, max = 0;
  int squares = 0, products = 0;

  for (int x = 0; x < count; x++) {
    int16_t value = row[x], centred = value - 128;

    min = MIN (min, row[x]);
    max = MAX (max, row[x]);
    squares += centred * centred;
    products += centred * value;
  }

  int64_t sum = (products - squares) / 128 + 128 * count;
  return (CfStats){ min, max, .sum = sum,
    .sum_of_squares = squares + 256 * sum - 128 * 128 * count };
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
count_up_to (const uint8_t *row, int count, int size, uint16_t threshold)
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

CF_INLINE int
count_changed (const uint8_t *row, const uint8_t *last, int count, int size,
    int most_unchanged)
{
  int changed = 0;

  for (int x = 0; x < count; x++)
    changed += abs ((int) cf_sample_get (row, x, size) -
                   (int) cf_sample_get (last, x, size)) > most_unchanged;
  return changed;
}

/* Neighbouring samples are often equal, and then an increment waits for the one
 * before. So they are counted in four separate histograms. */
CF_INLINE void
count_bytes (uint32_t *restrict histogram, const uint8_t *row, int count)
{
  uint16_t parts[4][UINT8_MAX + 1] = { { 0 } };

  for (int x = 0; x < count / 4 * 4; x += 4) {
    for (int i = 0; i < 4; i++)
      parts[i][row[x + i]]++;
  }
  for (int x = count / 4 * 4; x < count; x++)
    parts[0][row[x]]++;
  for (int bin = 0; bin <= UINT8_MAX; bin++)
    histogram[bin] += (uint16_t) (parts[0][bin] + parts[1][bin] +
        parts[2][bin] + parts[3][bin]);
}

CF_INLINE void
add_samples (
    Measurement *measurement, const uint8_t *row, int count, int size, int y)
{
  const CfStatsPlan *plan = &measurement->plan;
  uint32_t *histogram = measurement->histogram;
  CfStats totals = size == 1 ? total_row8 (row, count)
                             : total_row16 ((const CfSample16 *) row, count);

  totals.min_y = totals.max_y = y;
  if (plan->dark_threshold >= 0)
    totals.dark_count = count_up_to (row, count, size, plan->dark_threshold);
  if (plan->counts_bright)
    totals.bright_count = count -
        (plan->below_bright < 0
                ? 0
                : count_up_to (row, count, size, plan->below_bright));
  if (plan->counts_changed)
    totals.changed_count = count_changed (
        row, measurement->kept, count, size, plan->most_unchanged);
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
  } else if (histogram && size == 1 && count >= MIN_COUNTED_APART) {
    count_bytes (histogram, row, count);
  } else if (histogram) {
    for (int x = 0; x < count; x++)
      histogram[cf_sample_get (row, x, size)]++;
  }
}

/* Adds the Laplacians of @count pixels from (@x, @y). @rows point at column @x
 * of the rows above, at and below @y. */
CF_INLINE void
add_laplacians (Measurement *measurement, const uint8_t *const rows[3], int x,
    int y, int count, int size)
{
  const CfGrayReader *reader = &measurement->plan.reader;
  int64_t sum = 0;
  uint64_t squares = 0;

  for (int start = 1; start < count - 1; start += LAPLACIAN_RUN) {
    int run_sum = 0, byte_squares = 0;

    for (int i = start; i < MIN (start + LAPLACIAN_RUN, count - 1); i++) {
      int value = cf_sample_get (rows[0], i, size) +
          cf_sample_get (rows[2], i, size) +
          cf_sample_get (rows[1], i - 1, size) +
          cf_sample_get (rows[1], i + 1, size) -
          4 * cf_sample_get (rows[1], i, size);

      run_sum += size == 1 ? (int16_t) value : value;
      if (size == 1)
        byte_squares += (int16_t) value * (int16_t) value;
      else
        squares += (int64_t) value * value;
    }
    sum += run_sum;
    squares += byte_squares;
  }
  for (int i = 0; i < count; i += MAX (count - 1, 1)) {
    int value = cf_sample_get (rows[0], i, size) +
        cf_sample_get (rows[2], i, size) - 4 * cf_sample_get (rows[1], i, size);

    for (int way = -1; way <= 1; way += 2)
      value += cf_gray_value_at (reader, reader->packing, &reader->mix,
          cf_border_index (x + i + way, reader->width, CF_BORDER_REFLECT101),
          y);
    sum += value;
    squares += (int64_t) value * value;
  }
  measurement->stats->laplacian_sum += sum;
  measurement->stats->laplacian_squares += squares;
}

static CF_VECTORIZED void
add_row (Measurement *measurement, int x, int y, int count)
{
  const CfStatsPlan *plan = &measurement->plan;
  CfGrayReader reader = plan->reader;
  bool has_bytes = cf_packing_sample_size (reader.packing) == 1;
  const uint8_t *rows[3];

  if (plan->sharpness) {
    for (int i = 0; i < 3; i++)
      rows[i] = cf_gray_peek_row (&reader, x,
          cf_border_index (y + i - 1, reader.height, CF_BORDER_REFLECT101),
          count, measurement->scratch_rows[i]);
    if (has_bytes)
      add_laplacians (measurement, rows, x, y, count, 1);
    else
      add_laplacians (measurement, rows, x, y, count, 2);
  }

  for (int i = 0; i < plan->n_channels; i++) {
    reader.mix = plan->channel[i];
    rows[0] =
        cf_gray_peek_row (&reader, x, y, count, measurement->scratch_rows[0]);
    if (has_bytes)
      add_samples (measurement, rows[0], count, 1, y);
    else
      add_samples (measurement, rows[0], count, 2, y);
  }
}

static int
find_in_row (const CfStatsPlan *plan, const CfRect *rect, int y, int value)
{
  int x = rect->x, last = x + rect->width - 1;

  while (
      x < last && !cf_stats_pixel_has (plan, plan->reader.packing, x, y, value))
    x++;
  return x;
}

static int
count_bins (const CfStatsPlan *plan)
{
  return plan->clips || plan->n_bins ? plan->reader.max_value + 1 : 0;
}

static AreaResult *
area_result (const CfStatsPlan *plan, gpointer scratch, int area)
{
  return (AreaResult *) ((uint8_t *) scratch +
      area *
          ALIGNED (
              sizeof (AreaResult) + count_bins (plan) * sizeof (uint32_t)));
}

static gsize
row_pitch (const CfTask *task)
{
  return ALIGNED (
      (gsize) task->call.in->width * task->call.in->format.sample_size);
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  gsize samples = 1;

  task->slice_bytes = 3 * row_pitch (task) +
      plan->n_areas *
          ALIGNED (sizeof (AreaResult) + count_bins (plan) * sizeof (uint32_t));
  for (int i = 0; i < plan->n_areas; i++)
    samples += cf_stats_count (self, i);
  return plan->difference == CF_DIFFERENCE_OFF ||
      cf_task_reserve (task, &self->kept, CF_MEMORY_HOST,
          samples * task->call.in->format.sample_size, error);
}

static const CfStats no_stats = { .min = G_MAXINT, .max = -1 };

/* Adds the rows of @rect from @top to @bottom to @total. */
static void
add_rect (Measurement *measurement, const CfRect *rect, int top, int bottom,
    CfStats *total)
{
  const CfStatsPlan *plan = &measurement->plan;
  CfStats *stats = measurement->stats;

  *stats = no_stats;
  for (int y = top; y < bottom; y++)
    add_row (measurement, rect->x, y, rect->width);
  if (stats->min <= total->min)
    stats->min_x = find_in_row (plan, rect, stats->min_y, stats->min);
  if (stats->max >= total->max)
    stats->max_x = find_in_row (plan, rect, stats->max_y, stats->max);
  merge_stats (total, stats);
}

static void
measure_slice (const CfTask *task, const CfSlice *slice)
{
  const CfStatsTask *self = (const CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  gsize pixel_bytes = plan->n_channels * task->call.in->format.sample_size,
        kept = 0;
  CfStats of_rect;
  Measurement measurement = { *plan, &of_rect };

  for (int i = 0; i < 3; i++)
    measurement.scratch_rows[i] =
        (uint8_t *) area_result (plan, slice->scratch, plan->n_areas) +
        i * row_pitch (task);

  for (int i = 0; i < plan->n_areas; i++) {
    const CfArea *area = &self->areas[i];
    AreaResult *result = area_result (plan, slice->scratch, i);

    result->stats = no_stats;
    memset (result->histogram, 0, count_bins (plan) * sizeof (uint32_t));
    measurement.histogram = count_bins (plan) ? result->histogram : NULL;
    for (int k = 0; k < area->n_rects; k++) {
      const CfRect *rect = &area->rects[k];
      int top = MAX (slice->top, rect->y),
          bottom = MIN (slice->bottom, rect->y + rect->height);

      if (top < bottom && plan->difference != CF_DIFFERENCE_OFF)
        measurement.kept = (uint8_t *) self->kept.data + kept +
            (top - rect->y) * pixel_bytes * rect->width;
      if (top < bottom)
        add_rect (&measurement, rect, top, bottom, &result->stats);
      kept += pixel_bytes * rect->width * rect->height;
    }
  }
}

static CfStats
collect_area (const CfStatsTask *self, int area)
{
  const CfStatsPlan *plan = &self->plan;
  AreaResult *first =
      area_result (plan, cf_task_slice_scratch (&self->task, 0), area);
  CfStats stats = first->stats;
  int n_bins = count_bins (plan);

  for (int i = 1; i < self->task.n_slices; i++) {
    const AreaResult *next =
        area_result (plan, cf_task_slice_scratch (&self->task, i), area);

    merge_stats (&stats, &next->stats);
    for (int bin = 0; bin < n_bins; bin++)
      first->histogram[bin] += next->histogram[bin];
  }
  cf_stats_gather_bins (self, area, first->histogram);

  stats.count = cf_stats_count (self, area);
  uint32_t clipped = cf_stats_clipped (self, area);
  uint32_t ranks[] = { clipped, stats.count - 1 - clipped };
  stats.low = clipped ? cf_stats_find_bin (first->histogram, n_bins, &ranks[0])
                      : stats.min;
  stats.high = clipped ? cf_stats_find_bin (first->histogram, n_bins, &ranks[1])
                       : stats.max;
  return stats.count > 0 ? stats : (CfStats){ 0 };
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  CfStats *results = self->results.data;

  for (int i = 0; i < self->plan.n_areas; i++)
    results[i] = collect_area (self, i);
  return results;
}

const CfImplementation cf_stats_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = measure_slice } },
  .collect = collect,
};
