/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file describes a plane as a window filter sees it, and computes
 * means. */
#pragma once

#include "kernels/window/params.h"
#include "kernels/pixel/row.h"

/* The rounded mean is (sum + bias) * multiplier >> 32 >> shift. */
typedef struct {
  uint32_t bias, multiplier;
  int shift;
} CfDivisor;

/* This describes the even or the odd samples of a row. The two differ only in
 * packed 4:2:2, where one is luma and the other chroma. */
typedef struct {
  int step; /* Neighbours of one component lie this many samples apart. */
  int width, radius; /* Both are counted in steps. */
  int x_shift;
  CfDivisor divisor;
} CfWindowParity;

typedef struct {
  CfPlane in, out;
  int length; /* A row has this many samples. */
  int spare; /* See cf_image_spare_byte(). */
  int rows, radius_y, y_shift;
  int top, bottom; /* Only these rows hold filtered samples. */
  int shift; /* This many bits lie below the value in a sample. */
  CfBorder border;
  CfWindowParity parity[2];
} CfWindowPlane;

CF_INLINE uint32_t
cf_window_mean (uint32_t sum, CfDivisor divisor)
{
  uint64_t product = (uint64_t) (sum + divisor.bias) * divisor.multiplier;

  return (uint32_t) (product >> 32) >> divisor.shift;
}

/* Returns the index of the sample that the border mode gives to @index, which
 * may lie beyond either end of the row. */
CF_INLINE int
cf_window_column (const CfWindowPlane *plane, int index)
{
  const CfWindowParity *parity = &plane->parity[index & 1];
  /* A step is from 1 to 4, so this floor division needs only constants. */
  int pixel = parity->step == 3 ? (index < 0 ? index - 2 : index) / 3
                                : index >> parity->step / 2;

  return index +
      (cf_border_index (pixel, parity->width, plane->border) - pixel) *
      parity->step;
}

/* Returns the length of a row in samples, without the spare sample. */
CF_INLINE int
cf_window_pixels_end (const CfWindowPlane *plane)
{
  return plane->spare < 0 ? plane->length : plane->spare;
}

/* Returns the distance in samples from the centre of a window to either end. */
CF_INLINE int
cf_window_reach (const CfWindowPlane *plane)
{
  int even = plane->parity[0].radius * plane->parity[0].step;
  int odd = plane->parity[1].radius * plane->parity[1].step;

  return even > odd ? even : odd;
}

/* Returns how many samples a row needs beyond either end. That is a window's
 * reach plus one step, which holds the running total before the window. */
CF_INLINE int
cf_window_margin (const CfWindowPlane *plane)
{
  int even = (plane->parity[0].radius + 1) * plane->parity[0].step;
  int odd = (plane->parity[1].radius + 1) * plane->parity[1].step;

  return even > odd ? even : odd;
}

/* Converts @region from pixels to the plane's rows and the samples of
 * @parity. */
CF_INLINE CfRect
cf_window_region (
    const CfWindowPlane *plane, const CfWindowParity *parity, CfRect region)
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

/* The task of every window filter begins with a CfWindowTask. */
typedef struct {
  CfTask task;
  CfWindowParams window;
  CfWindowPlane plane[CF_MAX_PLANES];
  CfScratch regions; /* This is the GPU's list of regions. */
  CfScratch sent_regions; /* This is the host's copy of that list. */
  gsize region_capacity; /* Both lists have room for this many regions. */
} CfWindowTask;

/* Fills in a CfWindowTask for its call. */
void cf_window_configure (CfTask *task, const CfWindowParams *window);

/* Returns the footprint of a call whose parameters begin with a
 * CfWindowParams. */
CfFootprint cf_window_footprint (const CfCall *call);

/* Returns how many regions to make room for. It is a power of two, so that a
 * varying count soon stops causing allocations. */
static inline gsize
cf_window_region_capacity (const CfWindowTask *task)
{
  return (gsize) 1 << g_bit_storage (MAX (task->window.n_regions, 1023));
}
#endif
