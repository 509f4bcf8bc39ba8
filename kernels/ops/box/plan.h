/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plane as the box filter sees it, and the arithmetic of both back ends. */
#pragma once

#include "kernels/ops/box/box.h"
#include "kernels/pixel/row.h"

/* Gives the rounded mean as (sum + bias) * multiplier >> 32 >> shift. */
typedef struct {
  uint32_t bias, multiplier;
  int shift;
} CfDivisor;

/* The even or the odd samples of a row. They differ only in packed 4:2:2, where
 * one is luma and the other chroma. */
typedef struct {
  int step; /* samples from a pixel to the next */
  int width, radius; /* in steps */
  int x_shift;
  CfDivisor divisor;
} CfBoxParity;

typedef struct {
  CfPlane in, out;
  int length; /* samples in a row */
  int spare; /* see cf_image_spare_byte() */
  int rows, radius_y, y_shift;
  int top, bottom; /* the rows that hold blurred samples */
  int shift; /* bits below a code */
  CfBorder border;
  CfBoxParity parity[2];
} CfBoxPlane;

CF_INLINE uint32_t
cf_box_mean (uint32_t sum, CfDivisor divisor)
{
  uint64_t product = (uint64_t) (sum + divisor.bias) * divisor.multiplier;

  return (uint32_t) (product >> 32) >> divisor.shift;
}

/* The sample that stands in for @index, inside a row or beyond its ends. */
CF_INLINE int
cf_box_column (const CfBoxPlane *plane, int index)
{
  const CfBoxParity *parity = &plane->parity[index & 1];
  /* Rounds down, by constants: a step is from 1 to 4. */
  int pixel = parity->step == 3 ? (index < 0 ? index - 2 : index) / 3
                                : index >> parity->step / 2;

  return index +
      (cf_border_index (pixel, parity->width, plane->border) - pixel) *
      parity->step;
}

/* Samples that a row needs beyond either end: a window's reach, and one step
 * more, where the running total before the window lies. */
CF_INLINE int
cf_box_margin (const CfBoxPlane *plane)
{
  int even = (plane->parity[0].radius + 1) * plane->parity[0].step;
  int odd = (plane->parity[1].radius + 1) * plane->parity[1].step;

  return even > odd ? even : odd;
}

/* The samples of @parity and the rows that @region covers, as a rectangle. */
CF_INLINE CfRect
cf_box_region (
    const CfBoxPlane *plane, const CfBoxParity *parity, CfRect region)
{
  int left = region.x >> parity->x_shift, top = region.y >> plane->y_shift;
  int right = cf_subsampled (region.x + region.width, parity->x_shift);
  int bottom = cf_subsampled (region.y + region.height, plane->y_shift);
  CfRect covered = { left * parity->step, top, (right - left) * parity->step,
    bottom - top };

  return covered;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfBoxPlane plane[CF_MAX_PLANES];
  CfScratch regions, group_sums; /* on the device */
} CfBoxTask;

extern const CfImplementation cf_box_cpu, cf_box_cuda;
#endif
