/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cpu.h"
#include "kernels/ops/pixelate/plan.h"

static CF_VECTORIZED void
add_row_to_blocks (uint32_t *restrict sums, const uint8_t *row, int length,
    int sample_size, int shift)
{
  for (int i = 0; i < length; i++)
    sums[i] += cf_sample_get (row, i, sample_size) >> shift;
}

static void
pixelate_rows (const CfWindowRows *rows)
{
  const CfPixelateTask *self = (const CfPixelateTask *) rows->task;
  const CfWindowPlane *plane = rows->plane;
  int size = rows->sample_size, height = self->block_height;
  int n_blocks = cf_ceil_div (rows->task->call.in->width, self->block_width);
  uint32_t *sums = rows->scratch;
  uint8_t *means = (uint8_t *) (sums + plane->length);

  for (int y = rows->top; y < rows->bottom;) {
    int index = (y << plane->y_shift) / height;
    int top = cf_pixelate_start (index, height, plane->y_shift, plane->rows);
    int bottom =
        cf_pixelate_start (index + 1, height, plane->y_shift, plane->rows);

    memset (sums, 0, plane->length * sizeof *sums);
    for (int row = top; row < bottom; row++)
      add_row_to_blocks (sums, cf_window_input_row (plane, row), plane->length,
          size, plane->shift);
    for (int slot = 0; slot < cf_pixelate_period (plane); slot++) {
      for (int i = 0; i < n_blocks; i++)
        cf_pixelate_average (plane, size, self->block_width, i, slot, sums, 0,
            bottom - top, means);
    }
    for (; y < MIN (bottom, rows->bottom); y++)
      memcpy (
          cf_window_output_row (plane, y), means, (gsize) plane->length * size);
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (task,
      cf_window_padded_length (task) * (sizeof (uint32_t) + sizeof (uint16_t)));
  return TRUE;
}

const CfImplementation cf_pixelate_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = cf_window_run_slice,
      .data = pixelate_rows } },
};
