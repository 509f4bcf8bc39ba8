/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are Canny's settings as numbers, and its arithmetic for each pixel.
 *
 * Both back ends smooth the gray and find its peaks. A peak is a pixel whose
 * gradient exceeds the low threshold and survives non-maximum suppression. A
 * peak above the high threshold is an edge at once. The other peaks are
 * pending, and hysteresis makes edges of those that are connected to an
 * edge. */
#pragma once

#include "kernels/ops/canny/canny.h"
#include "kernels/pixel/paint.h"
#include "kernels/pixel/reader.h"

#define CF_CANNY_MAX_RADIUS (3 * CF_CANNY_MAX_SIGMA)

typedef struct {
  int radius; /* In pixels; 0 disables smoothing. */
  /* The taps are indexed by distance from the centre. */
  uint32_t taps[CF_CANNY_MAX_RADIUS + 1];
} CfCannyBlur;

typedef struct {
  CfGrayReader reader;
  CfCannyBlur blur;
  CfEdgesNorm norm;
  /* The thresholds as magnitudes, which are squared for the L2 norm. */
  int64_t low, high;
  /* A pixel is drawn if an edge lies within this many pixels before or after
   * it, in both x and y. */
  int reach_before, reach_after;
  CfEdgesOutput output;
  CfGrayWriter writer;
  CfPaint paint;
} CfCannyPlan;

/* The direction of a gradient decides which two neighbours a peak must
 * exceed. */
typedef enum {
  CF_CANNY_ALONG_ROW,
  CF_CANNY_ALONG_COLUMN,
  CF_CANNY_FALLING, /* from the top left to the bottom right */
  CF_CANNY_RISING,
} CfCannyDirection;

/* This is OpenCV's tangent of 22.5 degrees, in units of 2^-15. The tangent of
 * 67.5 degrees is greater by exactly 2. */
#define CF_CANNY_TANGENT 13573

CF_INLINE CfCannyDirection
cf_canny_direction (int gx, int gy)
{
  int x = gx < 0 ? -gx : gx, y = gy < 0 ? -gy : gy;
  uint32_t rise = (uint32_t) x * CF_CANNY_TANGENT;
  bool is_flat = y < (int) ((rise + 0x7fff) >> 15);
  bool is_steep = y > (int) (rise >> 15) + 2 * x;
  CfCannyDirection diagonal =
      (gx ^ gy) < 0 ? CF_CANNY_RISING : CF_CANNY_FALLING;

  return is_flat ? CF_CANNY_ALONG_ROW
      : is_steep ? CF_CANNY_ALONG_COLUMN
                 : diagonal;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfCannyPlan plan;
  CfScratch gray, smoothed, bits, parents; /* The CUDA back end uses these. */
  CfScratch map; /* The CPU back end uses this. */
} CfCannyTask;
#endif
