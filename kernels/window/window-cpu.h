/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU code of all window filters shares these functions. Their task
 * argument is always a CfWindowTask. */
#pragma once

#include "kernels/window/plan.h"

#include <string.h>

/* cf_window_margin() never returns more than this many samples. */
#define CF_WINDOW_MARGIN ((CF_WINDOW_MAX_RADIUS + 1) * CF_MAX_SLOTS)

/* These are the rows of one plane that a slice has to filter. There is at least
 * one. */
typedef struct {
  const CfTask *task;
  const CfWindowPlane *plane;
  int index; /* This is the index of the plane. */
  int sample_size;
  int top, bottom;
  gpointer scratch;
} CfWindowRows;

/* An implementation's configure() calls this, so that the scratch memory of a
 * CfWindowRows has at least @size bytes. */
void cf_window_set_slice_bytes (CfTask *task, gsize size);

typedef void (*CfWindowFunc) (const CfWindowRows *rows);

/* This is the run_slice() of every path, whose data is a CfWindowFunc. It
 * filters the rows that the regions span, and then restores the input outside
 * the regions. Without regions, it filters all rows. */
void cf_window_run_slice (const CfTask *task, const CfSlice *slice);

/* Returns the length in samples of the longest row with both margins, rounded
 * up to whole cache lines. */
gsize cf_window_padded_length (const CfTask *task);

/* Returns input row @y. Outside the plane, the border mode chooses the row. */
CF_INLINE const uint8_t *
cf_window_input_row (const CfWindowPlane *plane, int y)
{
  return plane->in.data +
      cf_border_index (y, plane->rows, plane->border) * plane->in.stride;
}

CF_INLINE uint8_t *
cf_window_output_row (const CfWindowPlane *plane, int y)
{
  return plane->out.data + y * plane->out.stride;
}

/* Returns whether the even and the odd samples of a row have different
 * windows. */
CF_INLINE bool
cf_window_parities_differ (const CfWindowPlane *plane)
{
  return plane->parity[0].step != plane->parity[1].step;
}

/* Extends @row by @margin items beyond either end, according to the border
 * mode. Each item has @size bytes. */
CF_INLINE void
cf_window_fill_margins (
    const CfWindowPlane *plane, gpointer row, int size, int margin)
{
  uint8_t *bytes = row;

  for (int i = -margin; i < 0; i++)
    memcpy (bytes + i * size, bytes + cf_window_column (plane, i) * size, size);
  for (int i = cf_window_pixels_end (plane); i < plane->length + margin; i++)
    memcpy (bytes + i * size, bytes + cf_window_column (plane, i) * size, size);
}

/* This lists what cf_window_fill_margins() copies for a 3x3 window. Such a row
 * is so little work that it pays to find those samples once for all rows. */
typedef struct {
  int count;
  /* There is a step at either end, and perhaps the spare sample. */
  int to[2 * CF_MAX_SLOTS + 2], from[2 * CF_MAX_SLOTS + 2];
} CfWindowBorder;

CfWindowBorder cf_window_border_3x3 (const CfWindowPlane *plane);

/* Copies the odd bytes of @from into @to. If the parities differ, this merges
 * the results of their two windows. */
void cf_window_take_odd_bytes (
    uint8_t *restrict to, const uint8_t *from, int count);

/* Copies a row of the plane of @rows. It inverts the bits of @flip, and clears
 * the bits below each sample value. */
void cf_window_copy_values (uint8_t *restrict to, const uint8_t *from,
    const CfWindowRows *rows, uint16_t flip);
