/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/tensorstats/tensorstats.h"

/* Treats the frame's bytes as a tensor, with one sample for each pixel. */
static void
as_tensor (Workload *workload)
{
  CfTensorStatsParams *params = workload->params;
  CfArea *area = workload->operand = g_new (CfArea, 1);
  int width = workload->in.width, height = workload->in.height;

  *area = (CfArea){ { 0, 0, width, height }, width * height, &area->bounds, 1 };
  workload->bytes_written = 0;
  /* A task caches its areas by serial, so each size and type needs its
   * own. */
  *params = (CfTensorStatsParams){ params->type, width, area, 1,
    CF_N_TENSOR_TYPES * width + params->type };
}

static const Recipe recipes[] = {
  { "minmax-float32", &(const CfTensorStatsParams){ CF_TENSOR_FLOAT32 },
      as_tensor },
  { "minmax-int32", &(const CfTensorStatsParams){ CF_TENSOR_INT32 },
      as_tensor },
  { "minmax-float16", &(const CfTensorStatsParams){ CF_TENSOR_FLOAT16 },
      as_tensor },
  { "minmax-int16", &(const CfTensorStatsParams){ CF_TENSOR_INT16 },
      as_tensor },
  { NULL },
};

/* The formats only set the number of bytes per sample. */
static const Group groups[] = {
  { "minmax-float32|minmax-int32", "RGBA", "4K" },
  { "minmax-float16|minmax-int16", "GRAY16_LE", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "minmax-float32", ".*", 1.3 },
  { NULL },
};

/* The mean and the deviation of floats differ between the back ends. */
const Benchmark benchmark_tensorstats = { &cf_tensorstats_operation,
  sizeof (CfTensorStatsParams), recipes, groups, targets,
  offsetof (CfTensorStats, mean) };
