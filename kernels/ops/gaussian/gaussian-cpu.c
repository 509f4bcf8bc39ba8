/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For each row, sums the window's columns, then those sums along the row. Each
 * step doubles the bits of a sample. */
#include "kernels/ops/box/window-cpu.h"
#include "kernels/ops/gaussian/plan.h"

/* Samples whose sums stay in the first cache while all weights are applied. */
#define CHUNK 512

/* Defines sum_down_SIZE() and sum_across_SIZE() for samples of SIZE bytes. The
 * first fills @count columns from sample @start of row @y; the second makes
 * @count samples from the columns. */
#define DEFINE_SUMS(SIZE, Column, Total) \
  static CF_VECTORIZED void sum_down_##SIZE (gpointer restrict to, \
      const CfBoxPlane *plane, const uint32_t *weights, int y, int start, \
      int count) \
  { \
    __typeof__ (Column) *columns = (Column *) to + start; \
    const uint8_t *middle = cf_window_input_row (plane, y); \
    int shift = (SIZE) == 1 ? 0 : plane->shift; \
\
    for (int i = 0; i < count; i++) \
      columns[i] = \
          weights[0] * (cf_sample_get (middle, start + i, SIZE) >> shift); \
    for (int k = 1; k <= plane->radius_y; k++) { \
      const uint8_t *above = cf_window_input_row (plane, y - k); \
      const uint8_t *below = cf_window_input_row (plane, y + k); \
      Column weight = weights[k]; \
\
      for (int i = 0; i < count; i++) \
        columns[i] += weight * \
            (Column) ((cf_sample_get (above, start + i, SIZE) >> shift) + \
                (cf_sample_get (below, start + i, SIZE) >> shift)); \
    } \
  } \
\
  static CF_VECTORIZED void sum_across_##SIZE (uint8_t *restrict to, \
      gconstpointer from, CfBoxParity parity, const uint32_t *weights, \
      int shift, int count) \
  { \
    const Column *columns = from; \
    Total totals[CHUNK], half = (Total) 1 << (16 * (SIZE) -1); \
\
    for (int i = 0; i < count; i++) \
      totals[i] = half + (Total) weights[0] * columns[i]; \
    for (int k = 1; k <= parity.radius; k++) { \
      const Column *left = columns - k * parity.step; \
      const Column *right = columns + k * parity.step; \
      Total weight = (Column) weights[k]; \
\
      for (int i = 0; i < count; i++) \
        totals[i] += weight * left[i] + weight * right[i]; \
    } \
    for (int i = 0; i < count; i++) \
      cf_sample_set (to, i, SIZE, totals[i] >> 16 * (SIZE) << shift); \
  }

DEFINE_SUMS (1, uint16_t, uint32_t)
DEFINE_SUMS (2, uint32_t, uint64_t)

static void
blur_row (const CfWindowRows *rows, int y)
{
  const CfGaussianWeights *weights =
      &((const CfGaussianTask *) rows->task)->weights;
  const CfBoxPlane *plane = rows->plane;
  const CfBoxParity *even = &plane->parity[0], *odd = &plane->parity[1];
  int size = rows->sample_size;
  uint8_t *columns = (uint8_t *) rows->scratch + CF_WINDOW_MARGIN * 2 * size;
  uint8_t *out = cf_window_output_row (plane, y);

  for (int i = 0; i < plane->length; i += CHUNK)
    (size == 1 ? sum_down_1 : sum_down_2) (columns, plane,
        weights->down[plane->y_shift], y, i, MIN (plane->length - i, CHUNK));
  cf_window_fill_margins (plane, columns, 2 * size, cf_box_reach (plane));

  for (int i = 0; i < plane->length; i += CHUNK) {
    int count = MIN (plane->length - i, CHUNK);
    uint8_t others[CHUNK];

    (size == 1 ? sum_across_1 : sum_across_2) (out + i * size,
        columns + i * 2 * size, *even, weights->across[even->x_shift],
        plane->shift, count);
    if (!cf_window_parities_differ (plane))
      continue;
    sum_across_1 (
        others, columns + i * 2, *odd, weights->across[odd->x_shift], 0, count);
    cf_window_take_odd_bytes (out + i, others, count);
  }
}

static void
blur_rows (const CfWindowRows *rows)
{
  for (int y = rows->top; y < rows->bottom; y++)
    blur_row (rows, y);
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (
      task, cf_window_padded_length (task) * sizeof (uint32_t));
  return TRUE;
}

static void
blur_slice (const CfTask *task, const CfSlice *slice)
{
  cf_window_run_slice (task, slice, blur_rows);
}

const CfImplementation cf_gaussian_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = blur_slice } },
};
