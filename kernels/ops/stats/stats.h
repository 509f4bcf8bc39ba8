/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes statistics of the luma of YUV, the samples of gray, or the BT.601
 * gray of RGB. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_STATS_MAX_AREAS 65
#define CF_STATS_MAX_BINS 4096

typedef enum {
  CF_STATS_LUMA,
  /* This measures R, G and B in an RGB frame, and otherwise acts as
   * CF_STATS_LUMA. */
  CF_STATS_ALL,
} CfStatsChannels;

typedef enum {
  CF_DIFFERENCE_OFF,
  CF_DIFFERENCE_KEEP, /* keeps the samples for the next frame */
  /* This also compares the frame with the samples kept last, which must have
   * the same format, areas and channels. */
  CF_DIFFERENCE_COMPARE,
} CfDifference;

typedef struct {
  CfRect region; /* It must lie inside the frame, and not be empty. */
  CfStatsChannels channels;
  /* The fraction of the samples that is dropped at each end to find the
   * results' low and high. */
  double clip;
  /* Samples up to this value are dark. It may exceed the largest sample value,
   * and -1 disables the count. */
  int dark_threshold;
  CfDifference difference;
  /* A sample has changed if it differs by at least this. 0 disables the
   * count. */
  int least_change;
  /* If @counts_bright is set, samples of at least @bright_threshold are
   * counted. */
  bool counts_bright;
  int bright_threshold;
  int n_bins; /* The number of histogram bins, or 0 for no histogram. */
  bool sharpness;
  /* If @bin_bits is above 0, the bins cover only 2^bin_bits sample values from
   * @bin_base on. The first and the last bin also count the samples beyond. */
  int bin_base, bin_bits;

  /* If there are any areas, they are measured in place of the region. @serial
   * is above 0, and must change whenever they do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfStatsParams;

/* A measurement that is disabled gives 0. So does every member for an area
 * without pixels. */
typedef struct {
  int min, max;
  /* These are the frame coordinates of the first minimum and maximum in raster
   * order. */
  int min_x, min_y, max_x, max_y;
  int low, high;
  uint64_t count; /* The number of samples. */
  uint64_t sum, sum_of_squares;
  uint64_t dark_count, bright_count;
  uint64_t sum_of_differences; /* The differences are absolute. */
  uint64_t changed_count;
  /* These are the sum and the sum of squares of the gray's 4-neighbour
   * Laplacian. The frame is mirrored at its edges. */
  int64_t laplacian_sum;
  uint64_t laplacian_squares;
} CfStats;

/* The operation has no output frame. Its results are a CfStats for each area,
 * followed by the areas' histograms. */
CF_DECLARE_OPERATION (stats, CfStatsParams)

CF_INLINE uint32_t *
cf_stats_histogram (const CfStats *results, int n_areas, int n_bins, int area)
{
  return (uint32_t *) (results + n_areas) + (size_t) area * n_bins;
}
