/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Filters applied on the CPU to a band: a few rows of floats. Stored by
 * columns, each column is one vector, so that a filter along the rows runs on
 * whole vectors however the samples are laid out. Pixels of three or four
 * samples are vectors already, and so stay in rows. */
#pragma once

#include "kernels/pixel/filter-cpu.h"

#define CF_BAND_ROWS 8
/* Columns are handled this many at a time, and no row may be shorter. */
#define CF_BAND_BLOCK 64

typedef struct {
  float *data;
  ptrdiff_t pitch; /* floats from row to row, or 0 if it is stored by columns */
  int start; /* the column that it holds first */
} CfBand;

/* One or more adjacent channels, and the outputs of them to make. */
typedef struct {
  int count;
  int from_offset, from_step, to_offset, to_step; /* in columns */
  int first, end;
} CfBandChannels;

/* Outputs @y to @y + @n_rows - 1 of @filter, for the columns of @rows from the
 * band's start up to @end. The rows hold codes. Here and below, a filter has at
 * most one run of taps. */
void cf_band_filter_down (CfBand band, int end, CfRows rows,
    const CfFilter *filter, int y, int n_rows);

/* Between bands that are stored alike: by columns for 1 or 2 channels, and by
 * rows for 3 or 4, when both need a column to spare. */
void cf_band_filter_across (
    CfBand to, CfBand from, CfBandChannels channels, const CfFilter *filter);

/* Copies @length columns, a multiple of the block, into a band of rows. */
void cf_band_to_rows (CfBand rows, CfBand columns, int length);
