/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/stats/plan.h"

#include <string.h>

static gboolean
configure (CfTask *task, GError **error)
{
  CfStatsTask *self = (CfStatsTask *) task;
  CfStatsPlan *plan = &self->plan;
  const CfImage *in = task->call.in;
  const CfStatsParams *params = task->call.params;
  const CfFormat *format = &in->format;
  int max_value = cf_format_max_value (format);
  bool all =
      params->channels == CF_STATS_ALL && format->family == CF_FAMILY_RGB;

  *plan = (CfStatsPlan){
    .n_channels = all ? CF_STATS_MAX_CHANNELS : 1,
    .n_areas = MAX (params->n_areas, 1),
    .clips = params->clip > 0,
    .sharpness = params->sharpness,
    .dark_threshold = MIN (params->dark_threshold, max_value),
    .below_bright = MIN (params->bright_threshold - 1, max_value),
    .most_unchanged = MIN (params->least_change - 1, max_value),
    .counts_bright = params->counts_bright,
    .counts_changed =
        params->least_change > 0 && params->difference == CF_DIFFERENCE_COMPARE,
    .difference = params->difference,
    .n_bins = params->n_bins,
    .depth = format->depth,
    .bin_base = params->bin_base,
    .bin_bits = params->bin_bits ? params->bin_bits : format->depth,
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, false);
  for (int i = 0; i < plan->n_channels; i++)
    plan->channel[i] =
        all ? cf_gray_mix (format, CF_GRAY_RED + i) : plan->reader.mix;

  self->clip = params->clip;
  self->region = params->region;
  self->areas[0] = (CfArea){ self->region,
    self->region.width * self->region.height, &self->region, 1 };
  for (int i = 0; i < params->n_areas; i++)
    self->areas[i] = params->areas[i];
  return cf_task_reserve (task, &self->results, CF_MEMORY_HOST,
             plan->n_areas *
                 (sizeof (CfStats) + plan->n_bins * sizeof (uint32_t)),
             error) != NULL;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfStatsParams *params = call->params;
  CfFootprint footprint = { .luma_only = true };
  int margin = params->sharpness;

  if (params->n_areas == 0)
    cf_footprint_add (&footprint, call->in, params->region, margin);
  for (int i = 0; i < params->n_areas; i++)
    cf_footprint_add (&footprint, call->in, params->areas[i].bounds, margin);
  return footprint;
}

const CfOperation cf_stats_operation = { "stats", sizeof (CfStatsTask),
  configure, &cf_stats_cpu, CF_IF_CUDA (&cf_stats_cuda), find_footprint };

int
cf_stats_find_bin (const uint32_t *bins, int n_bins, uint32_t *rank)
{
  int bin = 0;

  while (bin < n_bins - 1 && bins[bin] <= *rank)
    *rank -= bins[bin++];
  return bin;
}

uint32_t
cf_stats_clipped (const CfStatsTask *task, int area)
{
  uint32_t count = cf_stats_count (task, area);

  return MIN ((uint32_t) (task->clip * count), (count - 1) / 2);
}

void
cf_stats_gather_bins (const CfStatsTask *task, int area, const uint32_t *values)
{
  const CfStatsPlan *plan = &task->plan;
  uint32_t *bins = cf_stats_histogram (
      task->results.data, plan->n_areas, plan->n_bins, area);

  memset (bins, 0, plan->n_bins * sizeof *bins);
  for (int value = 0; plan->n_bins > 0 && value <= plan->reader.max_value;
       value++)
    bins[cf_stats_bin (plan, value)] += values[value];
}
