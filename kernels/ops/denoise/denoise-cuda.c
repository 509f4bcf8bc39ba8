/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/ops/denoise/plan.h"

extern const unsigned long long cf_denoise_fatbin[];

static gboolean
launch (CfTask *task, GError **error)
{
  static const char *const filters[2][2] = {
    { "cf_denoise_average_8", "cf_denoise_average_16" },
    { "cf_denoise_adaptive_8", "cf_denoise_adaptive_16" },
  };
  CfDenoiseTask *self = (CfDenoiseTask *) task;
  const CfFormat *format = &task->call.in->format;
  gboolean is_deep = format->sample_size == 2;
  CfDenoisePlan plan = self->plan;
  CfLaunch survey = { cf_denoise_fatbin,
    is_deep ? "cf_denoise_survey_16" : "cf_denoise_survey_8",
    { CF_SURVEY_TILES / CF_SURVEY_BLOCK_TILES, format->n_planes },
    { CF_SURVEY_WARPS * WARP } };
  CfLaunch filter = { cf_denoise_fatbin, filters[self->is_adaptive][is_deep],
    .block = { CF_DENOISE_WARPS * WARP }, .starts_early = self->surveys };

  if (self->is_adaptive &&
      !(plan.surveys = cf_task_reserve (task, &self->device_surveys,
            CF_MEMORY_DEVICE, CF_MAX_PLANES * sizeof (CfSurvey), error)))
    return FALSE;
  plan.goes_up = self->went_up = !self->went_up;
  for (int p = 0; p < format->n_planes; p++)
    cf_bands_append (&plan.bands, filter.grid,
        cf_ceil_div (
            plan.plane[p].tile_columns, CF_DENOISE_WARPS * CF_WARP_TILES),
        plan.plane[p].tile_rows);
  return (!self->surveys ||
             cf_stream_launch (CF_TASK_STREAM (task), &survey, &plan, error)) &&
      cf_stream_launch (CF_TASK_STREAM (task), &filter, &plan, error);
}

const CfImplementation cf_denoise_cuda = {
  .paths = { { "general", .launch = launch } },
};
