/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Keeps the sum of each column of the window as it moves down. A window's sum
 * is then the difference of two running totals along the row. */
#include "kernels/ops/box/plan.h"
#include "kernels/pixel/sample.h"

#include <string.h>

/* The largest cf_box_margin(). */
#define MARGIN ((CF_BOX_MAX_RADIUS + 1) * 4)

typedef struct {
  CfBoxPlane plane;
  int sample_size;
  int top, bottom; /* the rows of the slice */
  uint32_t *columns, *totals; /* with margins */
  uint32_t *blurred_until; /* for each sample, the row where its regions end */
} Blur;

static const uint8_t *
input_row (const CfBoxPlane *plane, int y)
{
  return plane->in.data +
      cf_border_index (y, plane->rows, plane->border) * plane->in.stride;
}

/* Adds one row to the column sums and, unless it is NULL, takes one off. */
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

/* Totals wrap round, which leaves their differences right. */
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

/* Writes every @every'th sample of a row. */
CF_INLINE void
write_parity (uint8_t *restrict row, const uint32_t *totals, int length,
    CfBoxParity parity, int every, int sample_size, int shift)
{
  const uint32_t *ahead = totals + parity.radius * parity.step;
  const uint32_t *behind = totals - (parity.radius + 1) * parity.step;

  for (int i = 0; i < length; i += every)
    cf_sample_set (row, i, sample_size,
        cf_box_mean (ahead[i] - behind[i], parity.divisor) << shift);
}

static CF_VECTORIZED void
write_means (uint8_t *row, const uint32_t *totals, const CfBoxPlane *plane,
    int sample_size)
{
  const CfBoxParity *parity = plane->parity;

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
  const CfBoxPlane *plane = &blur->plane;
  const CfBoxParity *parity = plane->parity;
  int radius = plane->radius_y, margin = cf_box_margin (plane);
  uint32_t *columns = blur->columns;

  if (y == MAX (plane->top, blur->top)) {
    memset (columns, 0, plane->length * sizeof *columns);
    for (int k = -radius; k <= radius; k++)
      slide_columns (columns, input_row (plane, y + k), NULL, plane->length,
          blur->sample_size, plane->shift);
  } else {
    slide_columns (columns, input_row (plane, y + radius),
        input_row (plane, y - radius - 1), plane->length, blur->sample_size,
        plane->shift);
  }

  for (int i = -margin; i < 0; i++)
    columns[i] = columns[cf_box_column (plane, i)];
  for (int i = plane->spare < 0 ? plane->length : plane->spare;
       i < plane->length + margin; i++)
    columns[i] = columns[cf_box_column (plane, i)];

  accumulate (blur->totals - margin, columns - margin,
      plane->length + 2 * margin, parity[0].step, parity[1].step);
  write_means (row, blur->totals, plane, blur->sample_size);
}

/* The default window on bytes: its sums fit 16 bits, and need no totals. */
static CF_VECTORIZED void
blur_row_3x3 (const Blur *blur, uint8_t *restrict row, int y)
{
  const CfBoxPlane *plane = &blur->plane;
  const uint8_t *above = input_row (plane, y - 1);
  const uint8_t *middle = input_row (plane, y);
  const uint8_t *below = input_row (plane, y + 1);
  CfSample16 *restrict columns = (CfSample16 *) blur->columns;
  int length = plane->length;
  int even_step = plane->parity[0].step, odd_step = plane->parity[1].step;

  for (int i = 0; i < length; i++)
    columns[i] = above[i] + middle[i] + below[i];
  for (int i = -4; i < 4; i++) {
    columns[i] = columns[cf_box_column (plane, i)];
    columns[length + i] = columns[cf_box_column (plane, length + i)];
  }

  for (int i = 0; i < length; i++) {
    uint16_t even = columns[i - even_step] + columns[i + even_step];
    uint16_t odd = columns[i - odd_step] + columns[i + odd_step];
    uint16_t sum = ((uint8_t) i & 1 ? odd : even) + columns[i] + 4;

    row[i] = sum / 9;
  }
}

/* Records the regions that start on row @y, or above if it is the first. */
static void
open_regions (const Blur *blur, const CfBoxParams *params, int y)
{
  const CfBoxPlane *plane = &blur->plane;

  for (int n = 0; n < params->n_regions; n++) {
    if (MAX (params->regions[n].y >> plane->y_shift, blur->top) != y)
      continue;

    for (int odd = 0; odd < 2; odd++) {
      CfRect region =
          cf_box_region (plane, &plane->parity[odd], params->regions[n]);
      uint32_t bottom = region.y + region.height;

      for (int i = region.x + ((region.x ^ odd) & 1);
           i < region.x + region.width; i += 2)
        blur->blurred_until[i] = MAX (blur->blurred_until[i], bottom);
    }
  }
}

/* Puts the input back wherever no region covers row @y. */
static CF_VECTORIZED void
restore_row (uint8_t *restrict row, const uint8_t *input,
    const uint32_t *blurred_until, uint32_t y, int length, int sample_size,
    int shift)
{
  for (int i = 0; i < length; i++) {
    uint32_t blurred = cf_sample_get (row, i, sample_size);
    uint32_t original = cf_sample_get (input, i, sample_size) >> shift << shift;

    cf_sample_set (
        row, i, sample_size, y < blurred_until[i] ? blurred : original);
  }
}

typedef void BlurRowFunc (const Blur *blur, uint8_t *row, int y);

static void
blur_plane (
    const Blur *blur, const CfBoxParams *params, BlurRowFunc *blur_one_row)
{
  const CfBoxPlane *plane = &blur->plane;

  memset (blur->blurred_until, 0, plane->length * sizeof (uint32_t));
  for (int y = blur->top; y < blur->bottom; y++) {
    uint8_t *row = plane->out.data + y * plane->out.stride;

    if (y >= plane->top && y < plane->bottom)
      blur_one_row (blur, row, y);
    if (params->n_regions > 0) {
      open_regions (blur, params, y);
      restore_row (row, input_row (plane, y), blur->blurred_until, y,
          plane->length, blur->sample_size, plane->shift);
    }
  }
}

/* Of each of a Blur's three rows. */
static size_t
row_length (const CfImage *in)
{
  return CF_MAX_SLOTS * in->width + 2 * MARGIN;
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = 3 * row_length (task->call.in) * sizeof (uint32_t);
  return TRUE;
}

static void
blur_slice (const CfTask *task, const CfSlice *slice, BlurRowFunc *blur_one_row)
{
  const CfImage *in = task->call.in;
  uint32_t *rows = slice->scratch;

  for (int i = 0; i < in->format.n_planes; i++) {
    Blur blur = {
      .plane = ((const CfBoxTask *) task)->plane[i],
      .sample_size = in->format.sample_size,
      .top = slice->top,
      .bottom = slice->bottom,
      .columns = rows + MARGIN,
      .totals = rows + row_length (in) + MARGIN,
      .blurred_until = rows + 2 * row_length (in),
    };

    cf_image_plane_rows (in, i, &blur.top, &blur.bottom);
    blur_plane (&blur, task->call.params, blur_one_row);
  }
}

static gboolean
suits_3x3 (const CfTask *task)
{
  const CfBoxParams *params = task->call.params;

  return task->call.in->format.sample_size == 1 && params->radius_x == 1 &&
      params->radius_y == 1;
}

static void
blur_3x3 (const CfTask *task, const CfSlice *slice)
{
  blur_slice (task, slice, blur_row_3x3);
}

static void
blur_sliding (const CfTask *task, const CfSlice *slice)
{
  blur_slice (task, slice, blur_row);
}

const CfImplementation cf_box_cpu = {
  .configure = configure,
  .paths = {
      { "3x3", suits_3x3, .run_slice = blur_3x3 },
      { "general", .run_slice = blur_sliding },
  },
};
