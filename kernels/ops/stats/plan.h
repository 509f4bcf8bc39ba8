/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a measurement reads, as numbers that both back ends work from. */
#pragma once

#include "kernels/ops/stats/stats.h"
#include "kernels/pixel/reader.h"

#define CF_STATS_MAX_CHANNELS 3

typedef struct {
  CfGrayReader reader;
  /* A pixel gives one sample for each of these. */
  int n_channels;
  CfGrayMix channel[CF_STATS_MAX_CHANNELS];
  int n_areas;
  bool clips, sharpness;
  /* At most the largest code. The first is -1 when it is off. */
  int dark_threshold, below_bright, most_unchanged;
  bool counts_bright, counts_changed;
  CfDifference difference;
  int n_bins, depth;
} CfStatsPlan;

CF_INLINE uint32_t
cf_stats_bin (const CfStatsPlan *plan, uint32_t code)
{
  return code * plan->n_bins >> plan->depth;
}

/* Whether the pixel at @x, @y has a sample of @value. */
CF_INLINE bool
cf_stats_pixel_has (
    const CfStatsPlan *plan, CfPacking packing, int x, int y, uint32_t value)
{
  bool found = false;

  for (int i = 0; i < plan->n_channels; i++)
    found |= cf_gray_code_at (
                 &plan->reader, packing, &plan->channel[i], x, y) == value;
  return found;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  CfStatsPlan plan;
  /* A copy of the call's, or of its region. The rectangles last for the run. */
  CfArea areas[CF_STATS_MAX_AREAS];
  CfRect region;
  double clip;
  CfScratch results; /* as collected */
  CfScratch kept; /* the last frame's samples, for the difference */

  /* On CUDA. */
  CfScratch states, pinned_results, host_masks;
  CfTable masks;
} CfStatsTask;

extern const CfImplementation cf_stats_cpu, cf_stats_cuda;

CF_INLINE uint32_t
cf_stats_count (const CfStatsTask *task, int area)
{
  return task->plan.n_channels * task->areas[area].n_pixels;
}

/* How many of an area's samples are dropped at each end. */
uint32_t cf_stats_clipped (const CfStatsTask *task, int area);

/* Fills an area's histogram in the results from one with a bin for each code.
 */
void cf_stats_gather_bins (
    const CfStatsTask *task, int area, const uint32_t *codes);

/* The bin, of the first @n_bins, of the sample that has @rank samples before
 * it. Leaves in @rank how many of those are in that bin. */
int cf_stats_find_bin (const uint32_t *bins, int n_bins, uint32_t *rank);
#endif
