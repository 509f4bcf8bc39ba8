/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plan describes a measurement as numbers that both back ends work from. */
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
  /* None of these exceeds the largest sample value. @dark_threshold is -1 if
   * the dark count is disabled. */
  int dark_threshold, below_bright, most_unchanged;
  bool counts_bright, counts_changed;
  CfDifference difference;
  int n_bins, depth, bin_base, bin_bits;
} CfStatsPlan;

CF_INLINE uint32_t
cf_stats_bin (const CfStatsPlan *plan, uint32_t sample)
{
  int above = (int) sample - plan->bin_base, most = (1 << plan->bin_bits) - 1;

  above = above < 0 ? 0 : above > most ? most : above;
  return above * plan->n_bins >> plan->bin_bits;
}

/* Returns whether any channel of the pixel at (@x, @y) has @value. */
CF_INLINE bool
cf_stats_pixel_has (
    const CfStatsPlan *plan, CfPacking packing, int x, int y, uint32_t value)
{
  bool found = false;

  for (int i = 0; i < plan->n_channels; i++)
    found |= cf_gray_value_at (
                 &plan->reader, packing, &plan->channel[i], x, y) == value;
  return found;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  CfStatsPlan plan;
  /* This is a copy of the call's areas, or of its region. The rectangles are
   * valid only during the run. */
  CfArea areas[CF_STATS_MAX_AREAS];
  CfRect region;
  double clip;
  CfScratch results; /* The results that are returned to the caller. */
  CfScratch kept; /* The last frame's samples, for the difference. */

  /* Only the CUDA back end uses these. */
  CfScratch states, pinned_results, host_masks;
  CfTable masks;
} CfStatsTask;

CF_INLINE uint32_t
cf_stats_count (const CfStatsTask *task, int area)
{
  return task->plan.n_channels * task->areas[area].n_pixels;
}

/* Returns how many of an area's samples are dropped at each end. */
uint32_t cf_stats_clipped (const CfStatsTask *task, int area);

/* Fills an area's histogram in the results from @values, which has a bin for
 * each sample value. */
void cf_stats_gather_bins (
    const CfStatsTask *task, int area, const uint32_t *values);

/* Returns the bin, among the first @n_bins, of the sample that has @rank
 * samples before it. Sets @rank to how many of those are in the same bin. */
int cf_stats_find_bin (const uint32_t *bins, int n_bins, uint32_t *rank);
#endif
