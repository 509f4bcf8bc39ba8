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
  CfRect region;
  uint32_t count; /* of samples */
  uint32_t clipped; /* samples dropped at each end */
  int dark_threshold; /* at most the largest code; -1 is off */
  CfDifference difference;
} CfStatsPlan;

/* What a launch counts for low and high; launch.h says when. */
typedef enum {
  CF_COUNT_NOTHING,
  CF_COUNT_CODES,
  CF_COUNT_HIGH_BYTES,
  CF_COUNT_LOW_BYTES,
} CfStatsCounting;

typedef struct {
  CfStatsCounting counting;
  int n_bins, column_bits;
  uint32_t rank[2]; /* how many samples sort before low, and before high */
} CfStatsClipping;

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

typedef struct {
  CfTask task;
  CfStatsPlan plan;
  CfStats stats; /* as collected */
  CfScratch kept; /* the last frame's samples, for the difference */

  /* On CUDA. */
  CfScratch state, result;
  CfStatsClipping clipping; /* by which the last run's histograms are read */
} CfStatsTask;

extern const CfImplementation cf_stats_cpu, cf_stats_cuda;

/* The bin, of the first @n_bins, of the sample that has @rank samples before
 * it. Leaves in @rank how many of those are in that bin. */
int cf_stats_find_bin (const uint32_t *bins, int n_bins, uint32_t *rank);
#endif
