/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/stats/launch.h"

#include <string.h>

G_STATIC_ASSERT (
    sizeof (CfStatsState) % 16 == 0 && sizeof (CfStatsResult) % 16 == 0);

extern const unsigned long long cf_stats_fatbin[];

#define KERNEL_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_stats_" #PACKING,
static const char *const kernels[] = { CF_FOR_EACH_PACKING (KERNEL_NAME) };
#define SURVEY_NAME(PACKING) \
  [CF_PACKING_##PACKING] = "cf_stats_survey_" #PACKING,
static const char *const surveys[] = { CF_FOR_EACH_PACKING (SURVEY_NAME) };

static uint32_t
count_runs (const CfArea *area)
{
  return cf_stats_runs_per_row (area->bounds.x, area->bounds.width) *
      area->bounds.height;
}

static uint32_t
count_added_zeros (const CfStatsTask *self, int area)
{
  return self->plan.n_channels * count_runs (&self->areas[area]) * CF_RUN -
      cf_stats_count (self, area);
}

static void
find_ranks (const CfStatsTask *self, int area, uint32_t rank[2])
{
  uint32_t zeros = count_added_zeros (self, area),
           clipped = cf_stats_clipped (self, area);

  rank[0] = zeros + clipped;
  rank[1] = zeros + cf_stats_count (self, area) - 1 - clipped;
}

static bool
is_deep (const CfStatsPlan *plan)
{
  return plan->depth > CF_STATS_DIRECT_DEPTH;
}

typedef struct {
  int blocks;
  gsize masked_runs, runs;
} Extent;

/* Divides the blocks that the GPU can run at once among the areas, in
 * proportion to their size. */
static Extent
place_areas (const CfStatsTask *self, CfStatsArea *placed)
{
  uint64_t fitting = CF_TASK_STREAM (&self->task)->device->multiprocessors *
      CF_STATS_BLOCKS_PER_MULTIPROCESSOR;
  uint64_t all_runs = 0;
  Extent extent = { 0 };

  for (int i = 0; i < self->plan.n_areas; i++)
    all_runs += count_runs (&self->areas[i]);

  for (int i = 0; i < self->plan.n_areas; i++) {
    const CfArea *area = &self->areas[i];
    const CfRect *bounds = &area->bounds;
    uint32_t runs = count_runs (area);
    int share = runs ? MAX (fitting * runs / all_runs, 1) : 0;
    bool is_masked = area->n_rects > 1;

    placed[i] =
        (CfStatsArea){ bounds->x, bounds->y, bounds->width, bounds->height,
          extent.blocks, MIN (share, cf_ceil_div (runs, CF_STATS_THREADS)),
          is_masked ? extent.masked_runs : CF_STATS_NO_MASK,
          extent.runs * self->plan.n_channels };
    find_ranks (self, i, placed[i].rank);
    extent.blocks += placed[i].n_blocks;
    extent.masked_runs += is_masked ? runs : 0;
    extent.runs += runs;
  }
  return extent;
}

static void
draw_mask (const CfArea *area, uint16_t *mask)
{
  const CfRect *bounds = &area->bounds;
  gsize pitch = cf_stats_runs_per_row (bounds->x, bounds->width);

  for (const CfRect *rect = area->rects; rect < area->rects + area->n_rects;
       rect++) {
    int start = rect->x - bounds->x / CF_RUN * CF_RUN,
        end = start + rect->width;

    for (int y = rect->y - bounds->y; y < rect->y - bounds->y + rect->height;
         y++) {
      for (int x = start / CF_RUN * CF_RUN; x < end; x += CF_RUN)
        mask[y * pitch + x / CF_RUN] |=
            (1U << MIN (end - x, CF_RUN)) - (1U << MAX (start - x, 0));
    }
  }
}

static gboolean
upload_masks (
    CfStatsTask *self, CfStatsArguments *arguments, gsize runs, GError **error)
{
  unsigned serial = ((const CfStatsParams *) self->task.call.params)->serial;
  gsize size = runs * sizeof (uint16_t);

  if (self->masks.serial != serial) {
    uint16_t *masks = cf_task_reserve (
        &self->task, &self->host_masks, CF_MEMORY_HOST, size, error);

    if (!masks)
      return FALSE;
    memset (masks, 0, size);
    for (int i = 0; i < self->plan.n_areas; i++) {
      if (arguments->areas[i].mask != CF_STATS_NO_MASK)
        draw_mask (&self->areas[i], masks + arguments->areas[i].mask);
    }
  }
  arguments->masks = cf_table_upload (
      &self->task, &self->masks, self->host_masks.data, size, serial, error);
  return arguments->masks != NULL;
}

static gboolean
reserve_memory (CfStatsTask *self, CfStatsArguments *arguments, Extent extent,
    GError **error)
{
  CfTask *task = &self->task;
  const CfStatsPlan *plan = &self->plan;

  if (extent.masked_runs &&
      !upload_masks (self, arguments, extent.masked_runs, error))
    return FALSE;
  if (plan->difference != CF_DIFFERENCE_OFF &&
      !(arguments->kept = cf_task_reserve (task, &self->kept, CF_MEMORY_DEVICE,
            extent.runs * CF_RUN * plan->n_channels *
                task->call.in->format.sample_size,
            error)))
    return FALSE;
  return (arguments->results =
                 cf_task_reserve (task, &self->pinned_results, CF_MEMORY_PINNED,
                     plan->n_areas * sizeof (CfStatsResult), error)) &&
      (arguments->states = cf_task_reserve (task, &self->states,
           CF_MEMORY_DEVICE, plan->n_areas * sizeof (CfStatsState), error));
}

static CfStatsClipping
describe_counters (CfStatsCounting counting, int n_bins)
{
  return (CfStatsClipping){ counting, n_bins,
    CF_STATS_COUNTER_BITS - g_bit_nth_msf (n_bins, -1) };
}

/* Returns what the measuring launch counts. */
static CfStatsClipping
choose_clipping (const CfStatsPlan *plan)
{
  if (is_deep (plan) && plan->clips)
    return describe_counters (
        CF_COUNT_LOW_BYTES, CF_STATS_HIGH_BINS_START + CF_STATS_BYTE_BINS);
  if (!is_deep (plan) && (plan->clips || plan->n_bins))
    return describe_counters (CF_COUNT_VALUES, plan->reader.max_value + 1);
  return (CfStatsClipping){ CF_COUNT_NOTHING };
}

static gboolean
launch (CfTask *task, CfStatsArguments *arguments, int blocks,
    const char *const *names, CfStatsClipping clipping, GError **error)
{
  CfLaunch description = {
    .fatbin = cf_stats_fatbin,
    .kernel = names[arguments->plan.reader.packing],
    .grid = { blocks },
    .block = { CF_STATS_THREADS },
    .shared_bytes = clipping.n_bins ? sizeof (CfStatsShared)
                                    : offsetof (CfStatsShared, counters),
    /* The launch before counts the high bytes, and does not write the frame. */
    .starts_early = clipping.counting == CF_COUNT_LOW_BYTES,
  };

  arguments->clipping = clipping;
  return cf_stream_launch (
      CF_TASK_STREAM (task), &description, arguments, error);
}

static gboolean
measure (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  CfStatsArguments arguments = { *plan };
  Extent extent = place_areas (self, arguments.areas);
  CfStatsClipping deep = { .n_bins = is_deep (plan) ? plan->n_bins : 0 };
  CfStatsClipping clipping = choose_clipping (plan);

  if (extent.blocks == 0)
    return TRUE;
  if (!reserve_memory (self, &arguments, extent, error))
    return FALSE;

  deep.column_bits =
      MIN (CF_STATS_COUNTER_BITS - (int) g_bit_storage (deep.n_bins), 5);
  if ((!(plan->sharpness || deep.n_bins) ||
          launch (task, &arguments, extent.blocks, surveys, deep, error)) &&
      (clipping.counting != CF_COUNT_LOW_BYTES ||
          launch (task, &arguments, extent.blocks, kernels,
              describe_counters (CF_COUNT_HIGH_BYTES, CF_STATS_BYTE_BINS),
              error)) &&
      launch (task, &arguments, extent.blocks, kernels, clipping, error))
    return TRUE;

  /* The last kernel will not run to reset the counters, so they are freed. */
  cf_task_release (task, &self->states);
  return FALSE;
}

static void
find_clipped (const CfStatsTask *self, int area,
    const CfStatsHistograms *histograms, CfStats *stats)
{
  bool deep = is_deep (&self->plan);
  int n_bins = deep ? CF_STATS_BYTE_BINS : self->plan.reader.max_value + 1;
  int high_byte[2] = { 0 }, value[2];
  uint32_t rank[2];

  find_ranks (self, area, rank);
  for (int i = 0; i < 2; i++) {
    const uint32_t *bins = histograms->bins;

    if (deep)
      high_byte[i] =
          cf_stats_find_bin (histograms->high_bytes, n_bins, &rank[i]);
    if (high_byte[i] != high_byte[0])
      bins += CF_STATS_HIGH_BINS_START;
    value[i] = high_byte[i] << 8 | cf_stats_find_bin (bins, n_bins, &rank[i]);
  }
  stats->low = value[0];
  stats->high = value[1];
}

static void
collect_area (const CfStatsTask *self, int area, CfStats *stats, uint32_t *bins)
{
  const CfStatsPlan *plan = &self->plan;
  const CfStatsResult *result =
      (const CfStatsResult *) self->pinned_results.data + area;
  uint32_t zeros = count_added_zeros (self, area);

  *stats = result->stats;
  stats->count = cf_stats_count (self, area);
  if (plan->dark_threshold >= 0)
    stats->dark_count -= zeros;
  /* The kernel counts the samples that are not bright. */
  if (plan->counts_bright)
    stats->bright_count = stats->count -
        (plan->below_bright < 0 ? 0 : stats->bright_count - zeros);
  if (plan->clips)
    find_clipped (self, area, &result->histograms, stats);

  if (plan->n_bins == 0)
    return;
  if (is_deep (plan))
    memcpy (bins, result->histograms.deep_bins, plan->n_bins * sizeof *bins);
  else
    cf_stats_gather_bins (self, area, result->histograms.bins);
  bins[cf_stats_bin (plan, 0)] -= zeros;
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  const CfStatsPlan *plan = &self->plan;
  CfStats *results = self->results.data;

  if (!cf_stream_finish (CF_TASK_STREAM (task), error))
    return NULL;

  for (int i = 0; i < plan->n_areas; i++) {
    uint32_t *bins =
        cf_stats_histogram (results, plan->n_areas, plan->n_bins, i);

    if (self->areas[i].n_pixels > 0) {
      collect_area (self, i, &results[i], bins);
    } else {
      results[i] = (CfStats){ 0 };
      memset (bins, 0, plan->n_bins * sizeof *bins);
    }
  }
  return results;
}

const CfImplementation cf_stats_cuda = {
  .paths = { { "general", .launch = measure } },
  .collect = collect,
};
