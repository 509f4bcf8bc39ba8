/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/canny/rows.h"
#include "kernels/pixel/gaussian-cpu.h"

#include <string.h>

static int
mirror (int index, int size)
{
  return cf_border_index (index, size, CF_BORDER_REFLECT101);
}

static void
smooth_window (const CfCannyPlan *plan, const uint8_t *const *window,
    uint8_t *columns, uint8_t *smoothed)
{
  CfGaussianAxis axis = { plan->blur.taps, plan->blur.radius };
  int size = cf_packing_sample_size (plan->reader.packing);
  int width = plan->reader.width, column_size = 2 * size;

  cf_gaussian_sum_down (columns, window, axis, width, size, 0);
  for (int i = 0; i < 2 * axis.radius; i++) {
    int x = i < axis.radius ? -1 - i : width + i - axis.radius;

    memcpy (columns + x * column_size,
        columns + mirror (x, width) * column_size, column_size);
  }
  cf_gaussian_sum_across (smoothed, columns, axis, 1, width, size, 0);
}

void
cf_canny_smooth_row (const CfCannyPlan *plan, CfCannySmoother *smoother, int y,
    uint8_t *smoothed)
{
  const CfGrayReader *reader = &plan->reader;
  int radius = plan->blur.radius, n_rows = 2 * radius + 1;
  const uint8_t *window[G_N_ELEMENTS (smoother->gray)];

  if (radius == 0) {
    cf_gray_read_row (reader, 0, y, reader->width, smoothed);
    return;
  }

  for (int next = MAX (smoother->unread, y - radius);
       next < MIN (y + radius + 1, reader->height); smoother->unread = ++next)
    smoother->gray[next % n_rows] = cf_gray_peek_row (
        reader, 0, next, reader->width, smoother->copies[next % n_rows]);
  for (int i = 0; i < n_rows; i++)
    window[i] =
        smoother->gray[mirror (y - radius + i, reader->height) % n_rows];
  smooth_window (plan, window + radius, smoother->column_sums, smoothed);
}
