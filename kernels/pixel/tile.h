/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A tile is a rectangle of gray in shared memory, with a halo of the pixels
 * around it, for filters that look at a pixel's neighbours. */
#pragma once

#include "kernels/pixel/reader.h"

#define CF_HALO_MAX_RADIUS 2

/* A tile's rows include those of the halo. */
#define CF_GRAY_TILE_RUNS 16
#define CF_GRAY_TILE_BLOCK_HEIGHT 8
#define CF_GRAY_TILE_THREAD_ROWS 4
#define CF_GRAY_TILE_ROWS (CF_GRAY_TILE_BLOCK_HEIGHT * CF_GRAY_TILE_THREAD_ROWS)

/* These are the indices of the rows or columns that the border mode uses beyond
 * the frame's edges, nearest first. */
typedef struct {
  int before[CF_HALO_MAX_RADIUS], after[CF_HALO_MAX_RADIUS];
} CfHalo;

CF_INLINE CfHalo
cf_halo_new (int size, CfBorder border)
{
  CfHalo halo;

  for (int i = 0; i < CF_HALO_MAX_RADIUS; i++) {
    halo.before[i] = cf_border_index (-1 - i, size, border);
    halo.after[i] = cf_border_index (size + i, size, border);
  }
  return halo;
}

/* This is cf_border_index() without its division. Further out than
 * CF_HALO_MAX_RADIUS, it returns an arbitrary index inside the frame. */
CF_INLINE int
cf_halo_index (const CfHalo *halo, int index, int size)
{
  if (index < 0)
    return index == -1 ? halo->before[0] : halo->before[1];
  if (index >= size)
    return index == size ? halo->after[0] : halo->after[1];
  return index;
}
