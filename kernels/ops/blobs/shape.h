/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A listed blob's shape is measured in two passes over its stretches. The first
 * adds up its moments, which give its principal axis. The second projects it
 * onto that axis. All totals are integers, so their order does not matter. */
#pragma once

#include "kernels/ops/blobs/blobs.h"

#include <math.h>

/* This is the length of a CfBlobAxis. Projections within a tile of the GPU then
 * fit 32 bits. */
#define CF_BLOBS_AXIS_UNIT (1 << 23)

/* A blob reaches this many ways: forwards and backwards along its axis, and to
 * both sides. */
#define CF_BLOBS_WAYS 4

typedef struct {
  CfBlob blob;
  unsigned long long sum_xx, sum_xy, sum_yy, sample_sums[3];
  /* This counts the pairs of stretches that touch, less the stretches. A blob
   * without holes is a tree of stretches and gives -1. Each hole adds 1. */
  long long cycles;
  /* These are the largest projections of a pixel onto each way. */
  long long reach[CF_BLOBS_WAYS];
} CfBlobTotals;

typedef struct {
  int x, y;
} CfBlobAxis;

CF_INLINE CfBlobTotals
cf_blob_totals_new (CfBlob blob)
{
  CfBlobTotals totals = { blob };

  for (int way = 0; way < CF_BLOBS_WAYS; way++)
    totals.reach[way] = INT64_MIN;
  return totals;
}

/* Returns the sum of the squares of @count whole numbers from @first on. */
CF_INLINE uint64_t
cf_blob_sum_squares (uint64_t first, uint64_t count)
{
  return count * first * (first + count - 1) +
      (count - 1) * count * (2 * count - 1) / 6;
}

/* Returns a central moment from the sums of two coordinates and of their
 * product. The whole part of the centre is taken out in integers, so a
 * symmetric blob gets exact results anywhere in the frame. */
CF_INLINE double
cf_blob_central_moment (uint64_t area, uint64_t a, uint64_t b, uint64_t product)
{
  uint64_t whole_a = a / area, whole_b = b / area;
  uint64_t rest_a = a - whole_a * area, rest_b = b - whole_b * area;

  return (double) (int64_t) (product - whole_a * b - whole_b * rest_a) -
      (double) (rest_a * rest_b) / (double) area;
}

/* Sets @x and @y to a vector at twice the angle of the principal axis. It is
 * zero if the blob has no such axis, as with a square. */
CF_INLINE void
cf_blob_double_angle (const CfBlobTotals *totals, double *x, double *y)
{
  uint64_t area = totals->blob.area;
  uint64_t sum_x = totals->blob.sum_x, sum_y = totals->blob.sum_y;

  *x = cf_blob_central_moment (area, sum_x, sum_x, totals->sum_xx) -
      cf_blob_central_moment (area, sum_y, sum_y, totals->sum_yy);
  *y = 2 * cf_blob_central_moment (area, sum_x, sum_y, totals->sum_xy);
}

/* The angle is halved with square roots, which both back ends round alike. */
CF_INLINE CfBlobAxis
cf_blob_axis (const CfBlobTotals *totals)
{
  CfBlobAxis axis = { CF_BLOBS_AXIS_UNIT, 0 };
  double x, y;

  cf_blob_double_angle (totals, &x, &y);
  if (x == 0 && y == 0)
    return axis;

  double larger = sqrt (x * x + y * y) + fabs (x);
  double scale = CF_BLOBS_AXIS_UNIT / sqrt (larger * larger + y * y);
  axis.x = (int) rint (scale * (x >= 0 ? larger : fabs (y)));
  axis.y = (int) rint (scale * (x >= 0 ? y : y < 0 ? -larger : larger));
  return axis;
}

/* Returns the direction of one of the ways. */
CF_INLINE CfBlobAxis
cf_blob_way (CfBlobAxis axis, int way)
{
  int sign = way % 2 ? -1 : 1;
  CfBlobAxis along = { sign * axis.x, sign * axis.y };
  CfBlobAxis across = { -along.y, along.x };

  return way < 2 ? along : across;
}

#ifndef __CUDACC__
#include "kernels/pixel/color.h"

/* @to_rgb converts the means of the frame's samples. */
CfBlobShape cf_blob_shape_new (
    const CfBlobTotals *totals, const CfColorMatrix *to_rgb);
#endif
