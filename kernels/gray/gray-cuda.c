/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/gray/gray-cuda.h"
#include "kernels/backend.h"
#include "kernels/bands.h"
#include "kernels/cuda/stream.h"

extern const unsigned long long cf_gray_fatbin[];

#define KERNEL_NAME(LAYOUT) [CF_LAYOUT_##LAYOUT] = "cf_gray_" #LAYOUT,
static const char *const kernels[] = { CF_FOR_EACH_LAYOUT (KERNEL_NAME) };

gboolean
cf_gray_cuda (CfWorker *worker, const CfImage *in, const CfImage *out,
    const CfGrayParams *params, GError **error)
{
  CfGrayPlan plan;

  cf_gray_plan_init (&plan, in, out, params);

  CfLaunch launch = {
    .fatbin = cf_gray_fatbin,
    .kernel = kernels[plan.reader.layout],
    .grid = { cf_ceil_div (in->width, CF_GRAY_BLOCK_RUNS * CF_RUN),
        cf_ceil_div (in->height, CF_GRAY_BLOCK_ROWS) },
    .block = { CF_GRAY_BLOCK_RUNS, CF_GRAY_BLOCK_ROWS },
  };
  return cf_stream_launch (worker->stream, &launch, &plan, error);
}
