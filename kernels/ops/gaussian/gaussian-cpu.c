/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cpu.h"
#include "kernels/ops/gaussian/plan.h"
#include "kernels/pixel/gaussian-cpu.h"

#define MAX_SMALL_RADIUS 2

/* Returns the column sums for row @y, with margins on either side. */
static uint8_t *
sum_columns (const CfWindowRows *rows, const uint32_t *taps, int y)
{
  const CfWindowPlane *plane = rows->plane;
  const uint8_t *window[2 * CF_WINDOW_MAX_RADIUS + 1];
  int size = rows->sample_size, radius = plane->radius_y;
  uint8_t *columns = (uint8_t *) rows->scratch + CF_WINDOW_MARGIN * 2 * size;

  for (int k = -radius; k <= radius; k++)
    window[radius + k] = cf_window_input_row (plane, y + k);
  cf_gaussian_sum_down (columns, window + radius,
      (CfGaussianAxis){ taps, radius }, plane->length, size, plane->shift);
  cf_window_fill_margins (plane, columns, 2 * size, cf_window_reach (plane));
  return columns;
}

static void
blur_rows (const CfWindowRows *rows)
{
  const CfGaussianWeights *weights =
      &((const CfGaussianTask *) rows->task)->weights;
  const CfWindowPlane *plane = rows->plane;
  /* The column sums of 8-bit samples take only half of the scratch memory, so
   * the odd samples' results can use the other half. */
  uint8_t *others = (uint8_t *) rows->scratch +
      cf_window_padded_length (rows->task) * sizeof (uint16_t);

  for (int y = rows->top; y < rows->bottom; y++) {
    uint8_t *columns = sum_columns (rows, weights->down[plane->y_shift], y);
    uint8_t *out = cf_window_output_row (plane, y);

    for (int odd = 0; odd <= cf_window_parities_differ (plane); odd++) {
      const CfWindowParity *parity = &plane->parity[odd];

      cf_gaussian_sum_across (odd ? others : out, columns,
          (CfGaussianAxis){ weights->across[parity->x_shift], parity->radius },
          parity->step, plane->length, rows->sample_size, plane->shift);
    }
    if (cf_window_parities_differ (plane))
      cf_window_take_odd_bytes (out, others, plane->length);
  }
}

static bool
is_in_sixteenths (const uint32_t *taps, int radius)
{
  for (int i = 0; i <= radius; i++) {
    if (i > MAX_SMALL_RADIUS || taps[i] % 16)
      return false;
  }
  return true;
}

/* The usual 3x3 and 5x5 windows have weights in sixteenths, so their totals
 * need only 16 bits. */
static gboolean
suits_sixteenths (const CfTask *task)
{
  const CfGaussianTask *self = (const CfGaussianTask *) task;
  bool suits = task->call.in->format.sample_size == 1;

  for (int i = 0; i < task->call.in->format.n_planes; i++) {
    const CfWindowPlane *plane = &self->base.plane[i];

    suits &= !cf_window_parities_differ (plane) &&
        is_in_sixteenths (
            self->weights.down[plane->y_shift], plane->radius_y) &&
        is_in_sixteenths (self->weights.across[plane->parity->x_shift],
            plane->parity->radius);
  }
  return suits;
}

static void
blur_rows_in_sixteenths (const CfWindowRows *rows)
{
  const CfGaussianWeights *weights =
      &((const CfGaussianTask *) rows->task)->weights;
  const CfWindowPlane *plane = rows->plane;
  const CfWindowParity *parity = plane->parity;
  uint32_t down[MAX_SMALL_RADIUS + 1], across[MAX_SMALL_RADIUS + 1];

  for (int i = 0; i <= MAX_SMALL_RADIUS; i++) {
    down[i] = weights->down[plane->y_shift][i] / 16;
    across[i] = weights->across[parity->x_shift][i] / 16;
  }
  for (int y = rows->top; y < rows->bottom; y++)
    cf_gaussian_sum_sixteenths_across (cf_window_output_row (plane, y),
        (const uint16_t *) sum_columns (rows, down, y),
        (CfGaussianAxis){ across, parity->radius }, parity->step,
        plane->length);
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (
      task, cf_window_padded_length (task) * sizeof (uint32_t));
  return TRUE;
}

const CfImplementation cf_gaussian_cpu = {
  .configure = configure,
  .paths = {
      { "sixteenths", suits_sixteenths, .run_slice = cf_window_run_slice,
          .data = blur_rows_in_sixteenths },
      { "general", .run_slice = cf_window_run_slice, .data = blur_rows },
  },
};
