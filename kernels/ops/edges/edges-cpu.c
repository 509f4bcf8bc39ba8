/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU works row by row. It filters the gray of the latest few rows down the
 * columns, and then along the row. */
#include "kernels/ops/edges/plan.h"

#include <stdlib.h>

#define MAX_WINDOW (2 * CF_HALO_MAX_RADIUS + 1)
#define ROW_MARGIN 64

/* Every row has a margin, so that indices may lie a radius outside it. */
typedef struct {
  uint8_t *gray[MAX_WINDOW]; /* The top row of the window is first. */
  /* These hold signed sums, each twice the size of a sample. */
  uint8_t *smoothed, *derived;
  uint8_t *strength;
  uint8_t *marks; /* This marks the pixels that share a chroma sample. */
} Rows;

CF_INLINE int
sum_get (const uint8_t *row, int x, int size)
{
  return size == 1 ? ((const int16_t *) row)[x] : ((const int32_t *) row)[x];
}

CF_INLINE void
sum_set (uint8_t *row, int x, int size, int value)
{
  if (size == 1)
    ((int16_t *) row)[x] = value;
  else
    ((int32_t *) row)[x] = value;
}

/* Sums of 8-bit samples fit 16 bits. The cast tells the compiler so, which
 * doubles the number of sums in a vector. */
CF_INLINE int
narrow (int sum, int size)
{
  return size == 1 ? (int16_t) sum : sum;
}

CF_INLINE void
filter_columns (const CfEdgesPlan *plan, Rows rows, int size, int radius,
    uint8_t *restrict smoothed, uint8_t *restrict derived)
{
  const CfEdgesTaps taps = plan->along_columns;
  int end = plan->reader.width + radius;

  for (int x = -radius; x < end; x++) {
    int sum = taps.smoothing[0] * cf_sample_get (rows.gray[radius], x, size);
    int difference = 0;

    for (int i = 1; i <= radius; i++) {
      int above = cf_sample_get (rows.gray[radius - i], x, size);
      int below = cf_sample_get (rows.gray[radius + i], x, size);

      sum += taps.smoothing[i] * (below + above);
      difference += taps.derivative[i] * (below - above);
    }
    sum_set (smoothed, x, size, sum);
    sum_set (derived, x, size, difference);
  }
}

CF_INLINE void
filter_row (const CfEdgesPlan *plan, Rows rows, int size, int radius,
    CfEdgesNorm norm, bool has_gain, uint8_t *restrict strength)
{
  const CfEdgesTaps taps = plan->along_rows;
  int width = plan->reader.width, max = size == 1 ? UINT8_MAX : UINT16_MAX;
  float gain = plan->gain;

  for (int x = 0; x < width; x++) {
    int gx = 0, gy = taps.smoothing[0] * sum_get (rows.derived, x, size);

    for (int i = 1; i <= radius; i++) {
      gx += taps.derivative[i] *
          (sum_get (rows.smoothed, x + i, size) -
              sum_get (rows.smoothed, x - i, size));
      gy += taps.smoothing[i] *
          (sum_get (rows.derived, x + i, size) +
              sum_get (rows.derived, x - i, size));
    }
    gx = narrow (gx, size);
    gy = narrow (gy, size);

    int magnitude = norm == CF_EDGES_L1 ? narrow (abs (gx) + abs (gy), size)
                                        : cf_edges_length (gx, gy);
    cf_sample_set (strength, x, size,
        has_gain ? cf_edges_apply_gain (magnitude, gain, max)
                 : (uint32_t) MIN (magnitude, max));
  }
}

CF_INLINE void
filter_window (const CfEdgesPlan *plan, const Rows *rows, int size, int radius)
{
  filter_columns (plan, *rows, size, radius, rows->smoothed, rows->derived);
  if (plan->norm == CF_EDGES_L2)
    filter_row (plan, *rows, size, radius, CF_EDGES_L2, true, rows->strength);
  else if (plan->gain != 1)
    filter_row (plan, *rows, size, radius, CF_EDGES_L1, true, rows->strength);
  else
    filter_row (plan, *rows, size, radius, CF_EDGES_L1, false, rows->strength);
}

/* Leaves the strength, or a mask, in the strength row. */
CF_INLINE void
find_values (const CfEdgesPlan *plan, const Rows *rows, int size)
{
  uint32_t threshold = plan->threshold;
  int width = plan->reader.width;
  uint8_t *row = rows->strength;

  if (plan->radius == 1)
    filter_window (plan, rows, size, 1);
  else
    filter_window (plan, rows, size, 2);

  if (plan->output != CF_EDGES_STRENGTH) {
    for (int x = 0; x < width; x++)
      cf_sample_set (row, x, size,
          cf_sample_get (row, x, size) >= threshold ? UINT16_MAX : 0);
  }
}

static CF_VECTORIZED void
find_row_values (const CfEdgesPlan *plan, const Rows *rows)
{
  if (plan->writer.image.format.sample_size == 1)
    find_values (plan, rows, 1);
  else
    find_values (plan, rows, 2);
}

/* Moves the window down by reading row @y, with its border, as the last row. */
static void
read_next_row (const CfEdgesPlan *plan, Rows *rows, int y)
{
  const CfGrayReader *reader = &plan->reader;
  int size = cf_packing_sample_size (reader->packing), width = reader->width;
  uint8_t *row = rows->gray[0];

  memmove (rows->gray, rows->gray + 1, 2 * plan->radius * sizeof row);
  rows->gray[2 * plan->radius] = row;

  cf_gray_read_row (
      reader, 0, cf_halo_index (&plan->halo_y, y, reader->height), width, row);
  for (int i = 0; i < 2 * plan->radius; i++) {
    int x = i < plan->radius ? -1 - i : width + i - plan->radius;

    cf_sample_set (row, x, size,
        cf_sample_get (row, cf_halo_index (&plan->halo_x, x, width), size));
  }
}

static gsize
row_pitch (const CfImage *in)
{
  return (2 * in->width * in->format.sample_size / ROW_MARGIN + 3) * ROW_MARGIN;
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = (MAX_WINDOW + 4) * row_pitch (task->call.in);
  return TRUE;
}

static void
find_edges (const CfTask *task, const CfSlice *slice)
{
  const CfEdgesPlan *plan = &((const CfEdgesTask *) task)->plan;
  gsize pitch = row_pitch (task->call.in);
  uint8_t *first = (uint8_t *) slice->scratch + ROW_MARGIN;
  Rows rows = { .smoothed = first,
    .derived = first + pitch,
    .strength = first + 2 * pitch,
    .marks = first + 3 * pitch };

  for (int i = 0; i < MAX_WINDOW; i++)
    rows.gray[i] = first + (4 + i) * pitch;

  for (int y = slice->top - plan->radius; y < slice->top + plan->radius; y++)
    read_next_row (plan, &rows, y);
  for (int y = slice->top; y < slice->bottom; y++) {
    read_next_row (plan, &rows, y + plan->radius);
    find_row_values (plan, &rows);
    if (plan->output == CF_EDGES_OVERLAY)
      cf_paint_row (&plan->writer, &plan->paint, y, rows.strength, rows.marks);
    else
      cf_gray_write_row (&plan->writer, y, rows.strength);
  }
}

const CfImplementation cf_edges_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = find_edges } },
  .slices_per_thread = 2,
};
