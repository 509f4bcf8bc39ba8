/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/warp/plan.h"

extern const unsigned long long cf_warp_fatbin[];

/* Returns the kernel that reads and writes whole units, or NULL. */
static const char *
find_unit_kernel (const CfTask *task)
{
  const CfWarpPlan *plan = &((const CfWarpTask *) task)->plan;
  bool has_pairs = plan->n_layers > 1 && plan->layers[1].n_samples == 2;

  switch (cf_format_packing (&task->call.in->format)) {
    case CF_PACKING_PLANE8:
    case CF_PACKING_PLANAR_RGB:
      return has_pairs ? "cf_warp_semi_planar" : "cf_warp_planar";
    case CF_PACKING_PLANE16:
      return has_pairs ? "cf_warp_semi_planar16" : "cf_warp_planar16";
    case CF_PACKING_PACKED_YUV:
      return "cf_warp_packed_yuv";
    case CF_PACKING_RGB24:
      return "cf_warp_rgb24";
    case CF_PACKING_RGB32:
      return "cf_warp_rgb32";
    default:
      return NULL;
  }
}

static gboolean
suits_units (const CfTask *task)
{
  const CfWarpPlan *plan = &((const CfWarpTask *) task)->plan;

  for (int i = 0; i < plan->n_layers; i++) {
    const CfWarpLayer *layer = &plan->layers[i];
    uintptr_t all = (uintptr_t) layer->in | (uintptr_t) layer->out |
        layer->in_stride | layer->out_stride;

    if (layer->step != 3 && all % layer->step != 0)
      return FALSE;
  }
  return find_unit_kernel (task) && cf_warp_can_gather (task);
}

/* The grid covers the layers from @first on. */
static gboolean
launch_layers (CfTask *task, const char *kernel, int first, GError **error)
{
  CfWarpPlan *plan = &((CfWarpTask *) task)->plan;
  CfLaunch launch = {
    .fatbin = cf_warp_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (plan->layers[first].out_width, WARP) },
    .block = { WARP, CF_WARP_BLOCK_WARPS },
  };

  for (int i = first; i < CF_MAX_PLANES; i++) {
    plan->layers[i].first_block = launch.grid[1];
    launch.grid[1] +=
        cf_ceil_div (plan->layers[i].out_height, CF_WARP_BLOCK_ROWS);
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, plan, error);
}

static gboolean
launch_units (CfTask *task, GError **error)
{
  return launch_layers (task, find_unit_kernel (task),
      cf_format_packing (&task->call.in->format) == CF_PACKING_PACKED_YUV,
      error);
}

static gboolean
launch_samples (CfTask *task, GError **error)
{
  const CfWarpPlan *plan = &((const CfWarpTask *) task)->plan;

  return launch_layers (task,
      plan->method != CF_SCALE_CUBIC ? "cf_warp_linear"
          : plan->sample_size == 1   ? "cf_warp_cubic8"
                                     : "cf_warp_cubic16",
      0, error);
}

const CfImplementation cf_warp_cuda = {
  .paths = {
      { "units", suits_units, launch_units },
      { "general", .launch = launch_samples },
  },
};
