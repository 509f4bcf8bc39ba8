/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Statistics of luma codes, gray samples, or the bt601 gray of RGB. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_STATS_MAX_AREAS 65
#define CF_STATS_MAX_BINS 4096

typedef enum {
  CF_STATS_LUMA,
  CF_STATS_ALL, /* R, G and B of an RGB frame; otherwise as CF_STATS_LUMA */
} CfStatsChannels;

typedef enum {
  CF_DIFFERENCE_OFF,
  CF_DIFFERENCE_KEEP, /* keeps the samples for the next frame */
  /* Also compares with the samples kept last, which must be of the same format,
   * areas and channels. */
  CF_DIFFERENCE_COMPARE,
} CfDifference;

typedef struct {
  CfRect region; /* inside the frame, and not empty */
  CfStatsChannels channels;
  double clip; /* the share of samples dropped at each end for low and high */
  int dark_threshold; /* a code, which may exceed the largest; -1 is off */
  CfDifference difference;
  /* A sample that differs by at least this has changed; 0 is off. */
  int least_change;
  /* The same as the dark threshold, from above. */
  bool counts_bright;
  int bright_threshold;
  int n_bins; /* of the histogram, or 0 */
  bool sharpness;

  /* If there are any, these are measured in place of the region. Their @serial,
   * above 0, changes whenever they do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfStatsParams;

/* What is off is 0, and so is all of an area without pixels. */
typedef struct {
  int min, max;
  int min_x, min_y, max_x, max_y; /* in the frame; the first in raster order */
  int low, high;
  uint64_t count; /* of samples */
  uint64_t sum, sum_of_squares;
  uint64_t dark_count, bright_count;
  uint64_t sum_of_differences; /* absolute */
  uint64_t changed_count;
  /* Of the gray's 4-neighbour Laplacian, with the frame mirrored at its edge.
   */
  int64_t laplacian_sum;
  uint64_t laplacian_squares;
} CfStats;

/* Has no output. Its results are a CfStats for each area, then their
 * histograms. */
CF_DECLARE_OPERATION (stats, CfStatsParams)

CF_INLINE uint32_t *
cf_stats_histogram (const CfStats *results, int n_areas, int n_bins, int area)
{
  return (uint32_t *) (results + n_areas) + (size_t) area * n_bins;
}
