/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/tensor/plan.h"

#define BLOCK_ROWS 8

extern const unsigned long long cf_tensor_fatbin[];

static gboolean
launch (CfTask *task, const char *kernel, GError **error)
{
  const CfTensorTask *self = (CfTensorTask *) task;
  CfLaunch description = { cf_tensor_fatbin, kernel,
    { cf_ceil_div (self->plan.width, WARP),
        cf_ceil_div (self->plan.height, BLOCK_ROWS), self->batch_size },
    { WARP, BLOCK_ROWS } };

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
launch_general (CfTask *task, GError **error)
{
  return launch (task, "cf_tensor_general", error);
}

const CfImplementation cf_tensor_cuda = {
  .paths = { { "linear", suits_linear, launch_linear },
      { "general", .launch = launch_general } },
};
