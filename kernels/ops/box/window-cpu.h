/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the CPU code of all filters over a window shares. Each function's task
 * is a CfWindowTask. */
#pragma once

#include "kernels/ops/box/plan.h"

#include <string.h>

/* The largest cf_box_margin(). */
#define CF_WINDOW_MARGIN ((CF_BOX_MAX_RADIUS + 1) * CF_MAX_SLOTS)

/* The rows of one plane that a slice has to filter: at least one. */
typedef struct {
  const CfTask *task;
  const CfBoxPlane *plane;
  int index; /* of the plane */
  int sample_size;
  int top, bottom;
  gpointer scratch;
} CfWindowRows;

/* For an implementation's configure(): a CfWindowRows' scratch has @size. */
void cf_window_set_slice_bytes (CfTask *task, gsize size);

/* Filters the rows that hold a region, then puts the input back around them. */
void cf_window_run_slice (const CfTask *task, const CfSlice *slice,
    void (*filter) (const CfWindowRows *rows));

/* The samples of the longest row with both margins, in whole cache lines. */
gsize cf_window_padded_length (const CfTask *task);

/* Row @y, or the one that stands in for it. */
CF_INLINE const uint8_t *
cf_window_input_row (const CfBoxPlane *plane, int y)
{
  return plane->in.data +
      cf_border_index (y, plane->rows, plane->border) * plane->in.stride;
}

CF_INLINE uint8_t *
cf_window_output_row (const CfBoxPlane *plane, int y)
{
  return plane->out.data + y * plane->out.stride;
}

/* Whether the even and the odd samples of a row have different windows. */
CF_INLINE bool
cf_window_parities_differ (const CfBoxPlane *plane)
{
  return plane->parity[0].step != plane->parity[1].step;
}

/* Continues @row, whose items have @size, by @margin beyond either end. */
CF_INLINE void
cf_window_fill_margins (
    const CfBoxPlane *plane, gpointer row, int size, int margin)
{
  uint8_t *bytes = row;

  for (int i = -margin; i < 0; i++)
    memcpy (bytes + i * size, bytes + cf_box_column (plane, i) * size, size);
  for (int i = cf_box_pixels_end (plane); i < plane->length + margin; i++)
    memcpy (bytes + i * size, bytes + cf_box_column (plane, i) * size, size);
}

/* Where the parities differ, joins the results of their two windows. */
void cf_window_take_odd_bytes (
    uint8_t *restrict to, const uint8_t *from, int count);

/* Copies a row of @rows' plane, with the bits of @flip inverted and those below
 * a code cleared. */
void cf_window_copy_codes (uint8_t *restrict to, const uint8_t *from,
    const CfWindowRows *rows, uint16_t flip);
