/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the scale operation keeps between frames. */
#pragma once

#include "kernels/cuda/table.h"
#include "kernels/ops/scale/launch.h"

typedef struct {
  CfTask task;
  CfScalePlan plan;

  /* The filters' tables are built anew only when these three change. */
  CfFilterPair filters[2];
  CfScaleMethod method;
  float in_max;
  CfScratch tables;
  unsigned tables_serial; /* above 0, and changes with them */

  CfScratch chroma_map;
  unsigned chroma_map_serial;

  /* On CUDA. */
  CfScaleArguments arguments;
  CfTable device_tables, device_maps[2];
  CfScratch between_passes;
} CfScaleTask;

extern const CfImplementation cf_scale_cpu, cf_scale_cuda;
