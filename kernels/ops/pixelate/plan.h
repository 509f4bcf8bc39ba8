/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends add up the columns of a row of blocks, turn those sums into
 * one row of means, and copy that to all of the blocks' rows. */
#pragma once

#include "kernels/window/launch.h"
#include "kernels/ops/pixelate/pixelate.h"

/* Each thread adds up the columns of one vector. Up to CF_PIXELATE_MAX_SHARES
 * threads divide a block's rows between them. */
#define CF_PIXELATE_THREADS 128
#define CF_PIXELATE_MAX_SHARES 8

typedef struct {
  CfWindowFrame frame;
  CfRegionList list;
  int block_width, block_height; /* They are in pixels. */
  int blocks_per_tile;
  CfPlane means[CF_MAX_PLANES]; /* These have a row for each row of blocks. */
} CfPixelateArguments;

/* Returns the first subsampled column or row of block @index, but at most
 * @count. A block is @size pixels long. */
CF_INLINE int
cf_pixelate_start (int index, int size, int shift, int count)
{
  int start = cf_subsampled (index * size, shift);

  return start < count ? start : count;
}

/* Writes the mean of one component of block @index to its samples in @means.
 * @slot is the index of the component's first sample in a row; if no component
 * starts there, nothing is written. @sums are the sums of the columns over
 * @n_rows rows, from sample @first on. */
CF_INLINE void
cf_pixelate_average (const CfWindowPlane *plane, int sample_size,
    int block_width, int index, int slot, const uint32_t *sums, int first,
    int n_rows, uint8_t *means)
{
  const CfWindowParity *parity = &plane->parity[slot & 1];
  int left =
      cf_pixelate_start (index, block_width, parity->x_shift, parity->width);
  int right = cf_pixelate_start (
      index + 1, block_width, parity->x_shift, parity->width);
  uint32_t count = (right - left) * n_rows, sum = count / 2;

  if (slot >= parity->step || count == 0)
    return;
  for (int x = left; x < right; x++)
    sum += sums[x * parity->step + slot - first];

  uint32_t mean = sum / count << plane->shift;
  for (int x = left; x < right; x++)
    cf_sample_set (means, x * parity->step + slot, sample_size, mean);
}

/* Returns the number of samples after which a row's layout repeats. */
CF_INLINE int
cf_pixelate_period (const CfWindowPlane *plane)
{
  int even = plane->parity[0].step, odd = plane->parity[1].step;

  return even > odd ? even : odd;
}

#ifndef __CUDACC__
typedef struct {
  CfWindowTask base;
  int block_width, block_height;
  CfScratch means; /* It is in GPU memory. */
} CfPixelateTask;
#endif
