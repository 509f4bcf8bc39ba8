/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes statistics of a dense tensor's samples, which may be signed or
 * floating point. The input is one row of bytes. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"
#include "kernels/core/tensor.h"

#define CF_TENSORSTATS_MAX_AREAS 65

typedef struct {
  CfTensorType type;
  /* Areas and coordinates treat the tensor as rows of this many samples. */
  int width;
  /* @serial is above 0, and must change whenever the areas, the type or the
   * width do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfTensorStatsParams;

/* NaNs are left out. If an area has only NaNs, every member but @nan_count is
 * 0. The two back ends add floats in different orders, so their mean and
 * standard deviation differ slightly. */
typedef struct {
  double min, max;
  /* These locate the first minimum and maximum in raster order. */
  int min_x, min_y, max_x, max_y;
  int count, nan_count;
  double mean, stddev;
} CfTensorStats;

/* The operation has no output frame. Its results are a CfTensorStats for each
 * area. */
CF_DECLARE_OPERATION (tensorstats, CfTensorStatsParams)
