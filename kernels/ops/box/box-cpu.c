/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU keeps the sum of each column of the window as it moves down. A
 * window's sum is then the difference of two running totals along the row. */
#include "kernels/ops/box/plan.h"
#include "kernels/window/window-cpu.h"

#include <string.h>

typedef struct {
  CfWindowPlane plane;
  int sample_size;
  int top; /* The first row to blur. */
  uint32_t *columns, *totals; /* Both have margins on either side. */
} Blur;

/* Adds the row @entering to the column sums, and subtracts the row @leaving
 * unless it is NULL. */
static CF_VECTORIZED void
slide_columns (uint32_t *restrict columns, const uint8_t *entering,
    const uint8_t *leaving, int length, int sample_size, int shift)
{
  for (int i = 0; i < length; i++) {
    columns[i] += cf_sample_get (entering, i, sample_size) >> shift;
    if (leaving)
      columns[i] -= cf_sample_get (leaving, i, sample_size) >> shift;
  }
}

/* The totals may wrap around, but their differences are still correct. */
CF_INLINE void
accumulate_by (uint32_t *restrict totals, const uint32_t *restrict columns,
    int length, int even_step, int odd_step)
{
  int period = MAX (even_step, odd_step);
  uint32_t sums[4] = { 0 };

  for (int i = 0; i < length; i += period) {
    for (int c = 0; c < period; c++)
      totals[i + c] = sums[c % (c & 1 ? odd_step : even_step)] +=
          columns[i + c];
  }
}

static CF_VECTORIZED void
accumulate (uint32_t *totals, const uint32_t *columns, int length,
    int even_step, int odd_step)
{
  if (even_step < odd_step)
    accumulate_by (totals, columns, length, 2, 4);
  else if (even_step > odd_step)
    accumulate_by (totals, columns, length, 4, 2);
  else if (even_step == 1)
    accumulate_by (totals, columns, length, 1, 1);
  else if (even_step == 2)
    accumulate_by (totals, columns, length, 2, 2);
  else if (even_step == 3)
    accumulate_by (totals, columns, length, 3, 3);
  else
    accumulate_by (totals, columns, length, 4, 4);
}

/* Writes the means of one row, at intervals of @every samples. */
CF_INLINE void
write_parity (uint8_t *restrict row, const uint32_t *totals, int length,
    CfWindowParity parity, int every, int sample_size, int shift)
{
  const uint32_t *ahead = totals + parity.radius * parity.step;
  const uint32_t *behind = totals - (parity.radius + 1) * parity.step;

  for (int i = 0; i < length; i += every)
    cf_sample_set (row, i, sample_size,
        cf_window_mean (ahead[i] - behind[i], parity.divisor) << shift);
}

static CF_VECTORIZED void
write_means (uint8_t *row, const uint32_t *totals, const CfWindowPlane *plane,
    int sample_size)
{
  const CfWindowParity *parity = plane->parity;

  if (sample_size == 2)
    write_parity (row, totals, plane->length, *parity, 1, 2, plane->shift);
  else if (parity[0].step == parity[1].step)
    write_parity (row, totals, plane->length, *parity, 1, 1, 0);
  else {
    write_parity (row, totals, plane->length, parity[0], 2, 1, 0);
    write_parity (row + 1, totals + 1, plane->length - 1, parity[1], 2, 1, 0);
  }
}

static void
blur_row (const Blur *blur, uint8_t *row, int y)
{
  const CfWindowPlane *plane = &blur->plane;
  const CfWindowParity *parity = plane->parity;
  int radius = plane->radius_y, margin = cf_window_margin (plane);
  uint32_t *columns = blur->columns;

  if (y == blur->top) {
    memset (columns, 0, plane->length * sizeof *columns);
    for (int k = -radius; k <= radius; k++)
      slide_columns (columns, cf_window_input_row (plane, y + k), NULL,
          plane->length, blur->sample_size, plane->shift);
  } else {
    slide_columns (columns, cf_window_input_row (plane, y + radius),
        cf_window_input_row (plane, y - radius - 1), plane->length,
        blur->sample_size, plane->shift);
  }

  cf_window_fill_margins (plane, columns, sizeof *columns, margin);
  accumulate (blur->totals - margin, columns - margin,
      plane->length + 2 * margin, parity[0].step, parity[1].step);
  write_means (row, blur->totals, plane, blur->sample_size);
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (
      task, 2 * cf_window_padded_length (task) * sizeof (uint32_t));
  return TRUE;
}

static void
blur_rows_sliding (const CfWindowRows *rows)
{
  uint32_t *columns = (uint32_t *) rows->scratch + CF_WINDOW_MARGIN;
  Blur blur = { *rows->plane, rows->sample_size, rows->top, columns,
    columns + cf_window_padded_length (rows->task) };

  for (int y = rows->top; y < rows->bottom; y++)
    blur_row (&blur, cf_window_output_row (rows->plane, y), y);
}

/* The default window on 8-bit samples has sums that fit 16 bits, and needs no
 * running totals. The sums of even and odd columns are kept apart, so that
 * bytes are widened and narrowed by shifts instead of shuffles. */
typedef struct {
  uint16_t *even, *odd;
} Sums;

CF_INLINE uint16_t *
sum_at (Sums sums, int column)
{
  return (column & 1 ? sums.odd : sums.even) + (column >> 1);
}

static CF_VECTORIZED void
sum_three_rows (uint16_t *restrict even, uint16_t *restrict odd,
    const CfWindowPlane *plane, int y)
{
  const uint8_t *above = cf_window_input_row (plane, y - 1);
  const uint8_t *middle = cf_window_input_row (plane, y);
  const uint8_t *below = cf_window_input_row (plane, y + 1);
  int n_pairs = plane->length / 2, last = plane->length - 1;

  for (int i = 0; i < n_pairs; i++) {
    uint16_t a = cf_sample_get (above, i, 2), b = cf_sample_get (middle, i, 2),
             c = cf_sample_get (below, i, 2);
    uint16_t high = (a >> 8) + (b >> 8) + (c >> 8);

    odd[i] = high;
    even[i] = a + b + c - (high << 8);
  }
  /* A row of odd length ends with an even column. */
  even[n_pairs] = above[last] + middle[last] + below[last];
}

CF_INLINE uint16_t
mean_of_nine (const uint16_t *const sums[3], int i)
{
  return (uint16_t) (sums[0][i] + sums[1][i] + sums[2][i] + 4) / 9;
}

static CF_VECTORIZED void
write_means_3x3 (uint8_t *restrict row, Sums sums, const CfWindowPlane *plane)
{
  const uint16_t *even[3], *odd[3];
  int length = plane->length;

  for (int k = 0; k < 3; k++) {
    even[k] = sum_at (sums, (k - 1) * plane->parity[0].step);
    odd[k] = sum_at (sums, 1 + (k - 1) * plane->parity[1].step);
  }
  for (int i = 0; i < length / 2; i++)
    cf_sample_set (
        row, i, 2, mean_of_nine (even, i) | mean_of_nine (odd, i) << 8);
  if (length % 2)
    row[length - 1] = mean_of_nine (even, length / 2);
}

static void
blur_rows_3x3 (const CfWindowRows *rows)
{
  const CfWindowPlane *plane = rows->plane;
  uint16_t *even = (uint16_t *) rows->scratch + CF_WINDOW_MARGIN;
  Sums sums = { even, even + cf_window_padded_length (rows->task) };
  CfWindowBorder border = cf_window_border_3x3 (plane);

  for (int y = rows->top; y < rows->bottom; y++) {
    sum_three_rows (sums.even, sums.odd, plane, y);
    for (int i = 0; i < border.count; i++)
      *sum_at (sums, border.to[i]) = *sum_at (sums, border.from[i]);
    write_means_3x3 (cf_window_output_row (plane, y), sums, plane);
  }
}

static gboolean
suits_3x3 (const CfTask *task)
{
  const CfWindowParams *params = task->call.params;

  return task->call.in->format.sample_size == 1 && params->radius_x == 1 &&
      params->radius_y == 1;
}

const CfImplementation cf_box_cpu = {
  .configure = configure,
  .paths = {
      { "3x3", suits_3x3, .run_slice = cf_window_run_slice,
          .data = blur_rows_3x3 },
      { "general", .run_slice = cf_window_run_slice,
          .data = blur_rows_sliding },
  },
};
