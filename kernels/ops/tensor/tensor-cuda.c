/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/tensor/plan.h"

extern const unsigned long long cf_tensor_fatbin[];

static gboolean
launch (CfTask *task, const char *kernel, GError **error)
{
  const CfTensorTask *self = (CfTensorTask *) task;
  CfLaunch description = { cf_tensor_fatbin, kernel,
    { cf_ceil_div (self->plan.width, WARP),
        cf_ceil_div (self->plan.height, CF_SAMPLER_TILE_ROWS),
        self->batch_size },
    { WARP, CF_SAMPLER_TILE_ROWS } };

  return cf_stream_launch (
      CF_TASK_STREAM (task), &description, &self->plan, error);
}

static gboolean
suits_linear (const CfTask *task)
{
  const CfTensorPlan *plan = &((const CfTensorTask *) task)->plan;

  return plan->method == CF_SCALE_LINEAR && !plan->is_bayer && plan->is_aligned;
}

static gboolean
launch_linear (CfTask *task, GError **error)
{
  return launch (task,
      task->call.in->format.sample_size == 1 ? "cf_tensor_linear_8"
                                             : "cf_tensor_linear_16",
      error);
}

static gboolean
suits_tiles (const CfTask *task)
{
  const CfTensorPlan *plan = &((const CfTensorTask *) task)->plan;
  bool suits = !cf_sampler_has_two_taps (plan->method) && !plan->is_bayer &&
      plan->is_aligned;

  for (int i = 0; i < plan->n_items; i++)
    suits &= MAX (plan->sides[i][0].zoom, plan->sides[i][1].zoom) <=
        CF_SAMPLER_MAX_TILE_ZOOM;
  return suits;
}

static gboolean
launch_tiles (CfTask *task, GError **error)
{
  return launch (task,
      task->call.in->format.sample_size == 1 ? "cf_tensor_tiles_8"
                                             : "cf_tensor_tiles_16",
      error);
}

static gboolean
launch_general (CfTask *task, GError **error)
{
  return launch (task, "cf_tensor_general", error);
}

const CfImplementation cf_tensor_cuda = {
  .paths = { { "linear", suits_linear, launch_linear },
      { "tiles", suits_tiles, launch_tiles },
      { "general", .launch = launch_general } },
};
