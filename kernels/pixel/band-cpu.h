/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions apply filters on the CPU to a band of a few rows, held as
 * floats. If the band is stored by columns, each column is one vector, so a
 * horizontal filter works on whole vectors in any sample layout. Pixels of
 * three or four samples are vectors already, so their bands are stored by
 * rows. */
#pragma once

#include "kernels/pixel/filter-cpu.h"

#define CF_BAND_ROWS 8
/* Columns are handled this many at a time, and no row may be shorter. */
#define CF_BAND_BLOCK 64

typedef struct {
  float *data;
  /* Rows lie this many floats apart. It is 0 if the band is stored by
   * columns. */
  ptrdiff_t pitch;
  int start; /* This is the first column that the band holds. */
} CfBand;

/* This selects one or more adjacent channels, and the range of outputs to
 * compute for them. */
typedef struct {
  int count;
  /* The offsets and steps are in columns. */
  int from_offset, from_step, to_offset, to_step;
  int first, end;
} CfBandChannels;

/* Computes outputs @y to @y + @n_rows - 1 of @filter, for the columns of @rows
 * from the band's start up to @end. The rows hold integer samples. In this
 * function and the next, a filter has at most CF_FILTER_RUN taps. */
void cf_band_filter_down (CfBand band, int end, CfRows rows,
    const CfFilter *filter, int y, int n_rows);

/* Filters @from horizontally into @to. Both are stored by columns for 1 or 2
 * channels. For 3 or 4 channels, both are stored by rows and need a spare
 * column. */
void cf_band_filter_across (
    CfBand to, CfBand from, CfBandChannels channels, const CfFilter *filter);

/* Copies @length columns, a multiple of CF_BAND_BLOCK, into a band that is
 * stored by rows. */
void cf_band_to_rows (CfBand rows, CfBand columns, int length);
