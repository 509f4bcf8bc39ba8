/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plane as a filter over a window sees it, and the mean's arithmetic. The
 * gaussian, median, morphology and fill operations build on this plan too. */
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

/* The samples of a row that belong to a pixel end here. */
CF_INLINE int
cf_box_pixels_end (const CfBoxPlane *plane)
{
  return plane->spare < 0 ? plane->length : plane->spare;
}

/* The samples from the centre of a window to either end. */
CF_INLINE int
cf_box_reach (const CfBoxPlane *plane)
{
  int even = plane->parity[0].radius * plane->parity[0].step;
  int odd = plane->parity[1].radius * plane->parity[1].step;

  return even > odd ? even : odd;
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

/* The task of every filter over a window begins with this. */
typedef struct {
  CfTask task;
  CfBoxParams window;
  CfBoxPlane plane[CF_MAX_PLANES];
  CfScratch regions; /* on the device */
  CfScratch sent_regions; /* the host's copy of those */
  gsize region_capacity; /* of both */
} CfWindowTask;

typedef struct {
  CfWindowTask base;
  CfScratch group_sums; /* on the device */
} CfBoxTask;

/* Fills in a CfWindowTask for its call. */
void cf_window_configure (CfTask *task, const CfBoxParams *window);

/* Of a call whose parameters begin with a CfBoxParams. */
CfFootprint cf_window_footprint (const CfCall *call);

/* Rounds up to a power of two, so that a varying count soon stops allocating.
 */
static inline gsize
cf_window_region_capacity (const CfWindowTask *task)
{
  return (gsize) 1 << g_bit_storage (MAX (task->window.n_regions, 1023));
}

extern const CfImplementation cf_box_cpu, cf_box_cuda;
#endif
