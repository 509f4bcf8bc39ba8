/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Statistics of luma codes, gray samples, or the bt601 gray of RGB. */
#pragma once

#include "kernels/core/call.h"

typedef enum {
  CF_STATS_LUMA,
  CF_STATS_ALL, /* R, G and B of an RGB frame; otherwise as CF_STATS_LUMA */
} CfStatsChannels;

typedef enum {
  CF_DIFFERENCE_OFF,
  CF_DIFFERENCE_KEEP, /* keeps the samples for the next frame */
  /* Also compares with the samples kept last, which must be of the same format,
   * region and channels. */
  CF_DIFFERENCE_COMPARE,
} CfDifference;

typedef struct {
  CfRect region; /* inside the frame, and not empty */
  CfStatsChannels channels;
  double clip; /* the share of samples dropped at each end for low and high */
  int dark_threshold; /* a code, which may exceed the largest; -1 is off */
  CfDifference difference;
} CfStatsParams;

typedef struct {
  int min, max;
  int min_x, min_y, max_x, max_y; /* in the frame; the first in raster order */
  int low, high;
  uint64_t count; /* of samples */
  uint64_t sum, sum_of_squares;
  uint64_t dark_count; /* 0 when off */
  uint64_t sum_of_differences; /* absolute; 0 unless compared */
} CfStats;

/* Has no output. Its results are a CfStats. */
CF_DECLARE_OPERATION (stats, CfStatsParams)
