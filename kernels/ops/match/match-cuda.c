/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/match/launch.h"

extern const unsigned long long cf_match_fatbin[];

#define KERNEL_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_match_gray_" #PACKING,
static const char *const readers[] = { CF_FOR_EACH_PACKING (KERNEL_NAME) };

static gboolean
reserve_memory (CfMatchTask *self, CfMatchLaunch *args, GError **error)
{
  CfTask *task = &self->task;
  CfArea *area = &args->plan.area;

  area->rects = area->n_rects == 0
      ? NULL
      : cf_table_upload (task, &self->rects, area->rects,
            area->n_rects * sizeof (CfRect), self->params.serial, error);
  return (area->rects || area->n_rects == 0) &&
      (args->pattern = cf_table_upload (task, &self->pattern,
           cf_match_get_pattern (), sizeof (CfMatchPattern), 1, error)) &&
      (args->tally = cf_task_reserve (
           task, &self->tally, CF_MEMORY_DEVICE, sizeof (CfMatchTally), error));
}

static gboolean
match (CfTask *task, GError **error)
{
  CfMatchTask *self = (CfMatchTask *) task;
  CfMatchLaunch args = { self->plan };
  int width = args.plan.reader.width, height = args.plan.reader.height;
  int bands = cf_ceil_div (height, CF_MATCH_WARPS);
  const struct {
    const char *kernel;
    unsigned columns, rows;
  } steps[] = {
    { readers[args.plan.reader.packing], cf_ceil_div (width, WARP * CF_RUN),
        bands },
    { "cf_match_peaks", cf_ceil_div (width, CF_MATCH_TILE_WIDTH),
        cf_ceil_div (height, CF_MATCH_TILE_HEIGHT) },
    { "cf_match_priorities", CF_MATCH_SECTORS },
    { "cf_match_count", bands },
    { "cf_match_list", bands },
    { "cf_match_describe", args.plan.max_features },
    { "cf_match_links", cf_ceil_div (args.plan.max_features, CF_MATCH_WARPS),
        self->params.has_reference ? CF_MATCH_SIDES : 1 },
  };

  if (!reserve_memory (self, &args, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    CfLaunch launch = { cf_match_fatbin, steps[i].kernel,
      { steps[i].columns, steps[i].rows }, { CF_MATCH_THREADS },
      .starts_early = i > 0 };

    if (!cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error))
      return FALSE;
  }
  return TRUE;
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  return cf_stream_finish (CF_TASK_STREAM (task), error)
      ? cf_match_finish (task, error)
      : NULL;
}

const CfImplementation cf_match_cuda = {
  .paths = { { "general", .launch = match } },
  .collect = collect,
};
