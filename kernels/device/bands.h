/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* CfBands lets one launch cover several planes. Each plane is cut into bands of
 * rows, and the grid's y runs through the bands of one plane after another. */
#pragma once

#include "kernels/core/image.h"

typedef struct {
  int n_planes;
  int first[CF_MAX_PLANES];
} CfBands;

/* Extends @grid by a plane that is @columns blocks wide and @n_bands blocks
 * high. If another plane is wider, this one gets blocks beyond @columns too. */
CF_INLINE void
cf_bands_append (
    CfBands *bands, unsigned grid[3], unsigned columns, int n_bands)
{
  bands->first[bands->n_planes++] = grid[1];
  grid[0] = grid[0] > columns ? grid[0] : columns;
  grid[1] += n_bands;
}

/* Returns the plane that row @y of the grid belongs to. */
CF_INLINE int
cf_bands_plane (const CfBands *bands, int y)
{
  int plane = 0;

  for (int i = 1; i < CF_MAX_PLANES; i++)
    plane += i < bands->n_planes && y >= bands->first[i];
  return plane;
}

CF_INLINE int
cf_ceil_div (int count, int per_group)
{
  return (count + per_group - 1) / per_group;
}

/* This describes planes whose bands may have any height. */
typedef struct {
  int n_planes;
  int columns[CF_MAX_PLANES]; /* Each plane is this many blocks wide. */
  int rows[CF_MAX_PLANES];
} CfBandWork;

CF_INLINE int
cf_band_work_blocks (const CfBandWork *work, int band_rows)
{
  int blocks = 0;

  for (int i = 0; i < work->n_planes; i++)
    blocks += work->columns[i] * cf_ceil_div (work->rows[i], band_rows);
  return blocks;
}

/* Appends the planes of @work, and returns the height of their bands in rows.
 * The height is a multiple of @step, and at most 32, one row for each lane of a
 * warp.
 *
 * Tall bands need less setup. However, a GPU runs blocks in waves of @at_once,
 * and a nearly empty last wave takes as long as a full one. This function
 * therefore picks the lowest height that needs no more waves than 32 rows
 * would, or than @min_rounds if that is more. */
CF_INLINE int
cf_bands_balance (CfBands *bands, unsigned grid[3], const CfBandWork *work,
    int at_once, int min_rounds, int step)
{
  const int lowest = 4, highest = 32;
  int rounds = cf_ceil_div (cf_band_work_blocks (work, highest), at_once);
  int blocks = at_once * (rounds > min_rounds ? rounds : min_rounds);
  int rows = cf_band_work_blocks (work, 1) / blocks;

  rows = step * cf_ceil_div (rows > lowest ? rows : lowest, step);
  while (cf_band_work_blocks (work, rows) > blocks)
    rows += step;

  for (int i = 0; i < work->n_planes; i++)
    cf_bands_append (
        bands, grid, work->columns[i], cf_ceil_div (work->rows[i], rows));
  return rows;
}

/* Returns whether all rows of all planes start at a multiple of @bytes. */
CF_INLINE bool
cf_image_is_aligned (const CfImage *image, int bytes)
{
  uintptr_t bits = 0;

  for (int i = 0; i < image->format.n_planes; i++)
    bits |= (uintptr_t) image->plane[i].data | image->plane[i].stride;
  return bits % bytes == 0;
}
