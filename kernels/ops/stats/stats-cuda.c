/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/stats/launch.h"

extern const unsigned long long cf_stats_fatbin[];

#define KERNEL_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_stats_" #PACKING,
static const char *const kernels[] = { CF_FOR_EACH_PACKING (KERNEL_NAME) };

static gboolean
reserve_memory (CfStatsTask *self, CfStatsArguments *arguments, GError **error)
{
  CfTask *task = &self->task;
  gsize samples = self->plan.count + arguments->added_zeros;

  if (self->plan.difference != CF_DIFFERENCE_OFF &&
      !(arguments->kept = cf_task_reserve (task, &self->kept, CF_MEMORY_DEVICE,
            samples * task->call.in->format.sample_size, error)))
    return FALSE;
  return (arguments->result = cf_task_reserve (task, &self->result,
              CF_MEMORY_PINNED, sizeof (CfStatsResult), error)) &&
      (arguments->state = cf_task_reserve (
           task, &self->state, CF_MEMORY_DEVICE, sizeof (CfStatsState), error));
}

static gboolean
launch (CfStream *stream, CfStatsArguments *arguments, CfStatsCounting counting,
    GError **error)
{
  const CfStatsPlan *plan = &arguments->plan;
  CfStatsClipping *clipping = &arguments->clipping;
  int blocks = MIN (cf_ceil_div (arguments->runs_per_row * plan->region.height,
                        CF_STATS_THREADS),
      stream->device->multiprocessors * CF_STATS_BLOCKS_PER_MULTIPROCESSOR);
  CfLaunch description = {
    .fatbin = cf_stats_fatbin,
    .kernel = kernels[plan->reader.packing],
    .grid = { blocks },
    .block = { CF_STATS_THREADS },
    .shared_bytes = counting == CF_COUNT_NOTHING
        ? offsetof (CfStatsShared, counters)
        : sizeof (CfStatsShared),
  };

  arguments->step_x =
      blocks * CF_STATS_THREADS % arguments->runs_per_row * CF_RUN;
  arguments->step_y = blocks * CF_STATS_THREADS / arguments->runs_per_row;

  clipping->counting = counting;
  if (counting == CF_COUNT_HIGH_BYTES)
    clipping->n_bins = CF_STATS_BYTE_BINS;
  else if (counting == CF_COUNT_LOW_BYTES)
    clipping->n_bins = CF_STATS_HIGH_BINS_START + CF_STATS_BYTE_BINS;
  else
    clipping->n_bins = plan->reader.max_code + 1;
  clipping->column_bits =
      CF_STATS_COUNTER_BITS - g_bit_nth_msf (clipping->n_bins, -1);

  return cf_stream_launch (stream, &description, arguments, error);
}

static gboolean
measure (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  CfStream *stream = CF_TASK_STREAM (task);
  const CfStatsPlan *plan = &self->plan;
  const CfRect *region = &plan->region;
  CfStatsArguments arguments = { *plan, .left = region->x / CF_RUN * CF_RUN };
  CfStatsCounting counting = CF_COUNT_NOTHING;

  arguments.runs_per_row =
      cf_ceil_div (region->x + region->width - arguments.left, CF_RUN);

  uint32_t samples =
      plan->n_channels * region->height * arguments.runs_per_row * CF_RUN;
  arguments.added_zeros = samples - plan->count;
  arguments.clipping.rank[0] = arguments.added_zeros + plan->clipped;
  arguments.clipping.rank[1] = samples - 1 - plan->clipped;
  if (!reserve_memory (self, &arguments, error))
    return FALSE;

  if (plan->clipped && task->call.in->format.depth <= CF_STATS_DIRECT_DEPTH) {
    counting = CF_COUNT_CODES;
  } else if (plan->clipped) {
    counting = CF_COUNT_LOW_BYTES;
    if (!launch (stream, &arguments, CF_COUNT_HIGH_BYTES, error))
      return FALSE;
  }

  if (!launch (stream, &arguments, counting, error)) {
    /* High bytes may have been counted, and nothing will reset them. */
    cf_task_release (task, &self->state);
    return FALSE;
  }
  self->clipping = arguments.clipping;
  return TRUE;
}

static void
find_clipped (const CfStatsHistograms *histograms, CfStatsClipping clipping,
    CfStats *stats)
{
  bool is_deep = clipping.counting == CF_COUNT_LOW_BYTES;
  int n_bins = is_deep ? CF_STATS_BYTE_BINS : clipping.n_bins;
  int high_byte[2] = { 0 }, code[2];

  for (int i = 0; i < 2; i++) {
    const uint32_t *bins = histograms->bins;
    uint32_t *rank = &clipping.rank[i];

    if (is_deep)
      high_byte[i] = cf_stats_find_bin (histograms->high_bytes, n_bins, rank);
    if (high_byte[i] != high_byte[0])
      bins += CF_STATS_HIGH_BINS_START;
    code[i] = high_byte[i] << 8 | cf_stats_find_bin (bins, n_bins, rank);
  }
  stats->low = code[0];
  stats->high = code[1];
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  const CfStatsResult *result = self->result.data;

  if (!cf_stream_finish (CF_TASK_STREAM (task), error))
    return NULL;

  self->stats = result->stats;
  if (self->clipping.counting != CF_COUNT_NOTHING)
    find_clipped (&result->histograms, self->clipping, &self->stats);
  return &self->stats;
}

const CfImplementation cf_stats_cuda = {
  .paths = { { "general", .launch = measure } },
  .collect = collect,
};
