/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/stats/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  CfStatsPlan *plan = &((CfStatsTask *) task)->plan;
  const CfImage *in = task->call.in;
  const CfStatsParams *params = task->call.params;
  const CfFormat *format = &in->format;
  bool all =
      params->channels == CF_STATS_ALL && format->family == CF_FAMILY_RGB;

  *plan = (CfStatsPlan){
    .n_channels = all ? CF_STATS_MAX_CHANNELS : 1,
    .region = params->region,
    .dark_threshold = MIN (params->dark_threshold, cf_format_max_code (format)),
    .difference = params->difference,
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, false);
  for (int i = 0; i < plan->n_channels; i++)
    plan->channel[i] =
        all ? cf_gray_mix (format, CF_GRAY_RED + i) : plan->reader.mix;

  plan->count = plan->n_channels * plan->region.width * plan->region.height;
  plan->clipped =
      MIN ((uint32_t) (params->clip * plan->count), (plan->count - 1) / 2);
  return TRUE;
}

const CfOperation cf_stats_operation = { "stats", sizeof (CfStatsTask),
  configure, &cf_stats_cpu, CF_IF_CUDA (&cf_stats_cuda) };

int
cf_stats_find_bin (const uint32_t *bins, int n_bins, uint32_t *rank)
{
  int bin = 0;

  while (bin < n_bins - 1 && bins[bin] <= *rank)
    *rank -= bins[bin++];
  return bin;
}
