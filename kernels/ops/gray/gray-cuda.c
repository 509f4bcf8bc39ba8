/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/gray/plan.h"

extern const unsigned long long cf_gray_fatbin[];

#define KERNEL_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_gray_" #PACKING,
static const char *const kernels[] = { CF_FOR_EACH_PACKING (KERNEL_NAME) };

static gboolean
launch_runs (CfTask *task, GError **error)
{
  const CfGrayPlan *plan = &((CfGrayTask *) task)->plan;
  CfLaunch launch = {
    .fatbin = cf_gray_fatbin,
    .kernel = kernels[plan->reader.packing],
    .grid = { cf_ceil_div (plan->reader.width, CF_GRAY_BLOCK_RUNS * CF_RUN),
        cf_ceil_div (plan->reader.height, CF_GRAY_BLOCK_ROWS) },
    .block = { CF_GRAY_BLOCK_RUNS, CF_GRAY_BLOCK_ROWS },
  };

  return cf_stream_launch (CF_TASK_STREAM (task), &launch, plan, error);
}

const CfImplementation cf_gray_cuda = {
  .paths = { { "general", .launch = launch_runs } },
};
