/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the scale operation keeps between frames. */
#pragma once

#include "kernels/ops/scale/launch.h"
#include "kernels/pixel/filter-set.h"

typedef struct {
  CfTask task;
  CfScalePlan plan;

  CfFilterSet filters;
  CfScratch chroma_map;
  unsigned chroma_map_serial;

  /* On CUDA. */
  CfScaleArguments arguments;
  CfTable device_maps[2];
  CfScratch between_passes;
} CfScaleTask;

extern const CfImplementation cf_scale_cpu, cf_scale_cuda;
