/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Canny's settings as numbers, and its arithmetic per pixel.
 *
 * Both back ends smooth the gray, and find its peaks: pixels whose gradient is
 * above the low threshold and above their neighbours' across the edge. A peak
 * above the high threshold is an edge at once. The others are pending, until
 * hysteresis makes edges of those that are connected to one. */
#pragma once

#include "kernels/ops/canny/canny.h"
#include "kernels/pixel/paint.h"
#include "kernels/pixel/reader.h"

#define CF_CANNY_MAX_RADIUS (3 * CF_CANNY_MAX_SIGMA)

typedef struct {
  int radius; /* 0 smooths nothing */
  uint32_t taps[CF_CANNY_MAX_RADIUS + 1]; /* by distance from the centre */
} CfCannyBlur;

typedef struct {
  CfGrayReader reader;
  CfCannyBlur blur;
  CfEdgesNorm norm;
  int64_t low, high; /* magnitudes, which are squared for the L2 norm */
  /* A pixel is drawn if an edge lies this far before or after it, both ways. */
  int reach_before, reach_after;
  CfEdgesOutput output;
  CfGrayWriter writer;
  CfPaint paint;
} CfCannyPlan;

/* Where a gradient points, and so which two neighbours a peak must beat. */
typedef enum {
  CF_CANNY_ALONG_ROW,
  CF_CANNY_ALONG_COLUMN,
  CF_CANNY_FALLING, /* from the top left to the bottom right */
  CF_CANNY_RISING,
} CfCannyDirection;

/* OpenCV's tangent of 22.5 degrees, in 2^-15. That of 67.5 is 2 more. */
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
  CfScratch gray, smoothed, bits, parents; /* on the device */
  CfScratch map; /* on the CPU */
} CfCannyTask;

extern const CfImplementation cf_canny_cpu, cf_canny_cuda;
#endif
