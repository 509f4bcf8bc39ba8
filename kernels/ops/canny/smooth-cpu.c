/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The Gaussian: down the columns, then along the row, and rounded once. */
#include "kernels/ops/canny/rows.h"

/* The loops add one pair of taps at a time, in the narrowest type that fits. */
#define DEFINE_SMOOTH(name, Sample, ColumnSum, Sum) \
  static CF_VECTORIZED void name (const CfCannyPlan *plan, \
      const CfCannySmoother *smoother, uint8_t *const *window, \
      uint8_t *smoothed) \
  { \
    const int bits = 16 * sizeof (Sample); \
    int width = plan->reader.width, radius = plan->blur.radius; \
    __typeof__ (ColumnSum) *restrict columns = (void *) smoother->column_sums; \
    __typeof__ (Sum) *restrict sums = (void *) smoother->sums; \
    const Sample *middle = (const Sample *) window[0]; \
    ColumnSum centre = plan->blur.taps[0]; \
\
    for (int x = 0; x < width; x++) \
      columns[x] = centre * middle[x]; \
    for (int i = 1; i <= radius; i++) { \
      const Sample *above = (const Sample *) window[-i]; \
      const Sample *below = (const Sample *) window[i]; \
      ColumnSum tap = plan->blur.taps[i]; \
\
      for (int x = 0; x < width; x++) \
        columns[x] += tap * (above[x] + below[x]); \
    } \
\
    for (int i = 1; i <= radius; i++) { \
      columns[-i] = columns[mirror (-i, width)]; \
      columns[width - 1 + i] = columns[mirror (width - 1 + i, width)]; \
    } \
    for (int x = 0; x < width; x++) \
      sums[x] = (Sum) centre * columns[x] + ((Sum) 1 << (bits - 1)); \
    for (int i = 1; i <= radius; i++) { \
      ColumnSum tap = plan->blur.taps[i]; \
\
      for (int x = 0; x < width; x++) \
        sums[x] += (Sum) tap * columns[x - i] + (Sum) tap * columns[x + i]; \
    } \
    for (int x = 0; x < width; x++) \
      cf_sample_set (smoothed, x, sizeof (Sample), sums[x] >> bits); \
  }

static int
mirror (int index, int size)
{
  return cf_border_index (index, size, CF_BORDER_REFLECT101);
}

DEFINE_SMOOTH (smooth_8bit, uint8_t, uint16_t, uint32_t)
DEFINE_SMOOTH (smooth_16bit, uint16_t, uint32_t, uint64_t)

void
cf_canny_smooth_row (const CfCannyPlan *plan, CfCannySmoother *smoother, int y,
    uint8_t *smoothed)
{
  const CfGrayReader *reader = &plan->reader;
  int radius = plan->blur.radius, n_rows = 2 * radius + 1;
  uint8_t *window[G_N_ELEMENTS (smoother->gray)];

  if (radius == 0) {
    cf_gray_read_row (reader, 0, y, reader->width, smoothed);
    return;
  }

  for (; smoother->n_read < MIN (y + radius + 1, reader->height);
       smoother->n_read++)
    cf_gray_read_row (reader, 0, smoother->n_read, reader->width,
        smoother->gray[smoother->n_read % n_rows]);
  for (int i = 0; i < n_rows; i++)
    window[i] =
        smoother->gray[mirror (y - radius + i, reader->height) % n_rows];

  if (cf_packing_sample_size (reader->packing) == 1)
    smooth_8bit (plan, smoother, window + radius, smoothed);
  else
    smooth_16bit (plan, smoother, window + radius, smoothed);
}
