/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Statistics of a dense tensor's samples, which may be signed or floats. The
 * input is one row of bytes. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"
#include "kernels/core/tensor.h"

#define CF_TENSORSTATS_MAX_AREAS 65

typedef struct {
  CfTensorType type;
  int width; /* samples in each of the rows that areas and places speak of */
  /* Their @serial, above 0, changes whenever they or the above do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfTensorStatsParams;

/* NaNs are left out. Without any other sample, all but their count is 0. The
 * two back ends add floats in different orders, and so differ a little in their
 * mean and deviation. */
typedef struct {
  double min, max;
  int min_x, min_y, max_x, max_y; /* the first in raster order */
  int count, nan_count;
  double mean, stddev;
} CfTensorStats;

/* Has no output. Its results are a CfTensorStats for each area. */
CF_DECLARE_OPERATION (tensorstats, CfTensorStatsParams)
