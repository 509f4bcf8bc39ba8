/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* In a 3x3 window with sorted columns, the median is the middle one of three
 * values: the largest of the lows, the middle of the middles and the smallest
 * of the highs. Each column is sorted once, for all three of its windows. */
#include "kernels/ops/median/3x3-cpu.h"

enum {
  LOWS,
  MIDDLES,
  HIGHS,
  ODD_MEDIANS,
  N_ROWS
};

/* Defines the loops for samples of SIZE bytes. */
#define DEFINE_LOOPS(SIZE, Sample) \
  CF_INLINE Sample least_##SIZE (Sample a, Sample b, Sample c) \
  { \
    Sample less = MIN (a, b); \
\
    return MIN (less, c); \
  } \
\
  CF_INLINE Sample most_##SIZE (Sample a, Sample b, Sample c) \
  { \
    Sample more = MAX (a, b); \
\
    return MAX (more, c); \
  } \
\
  CF_INLINE Sample middle_##SIZE (Sample a, Sample b, Sample c) \
  { \
    Sample less = MIN (a, b), more = MAX (a, b), rest = MIN (more, c); \
\
    return MAX (less, rest); \
  } \
\
  static CF_VECTORIZED void sort_columns_##SIZE (uint8_t *restrict lows, \
      uint8_t *restrict middles, uint8_t *restrict highs, \
      const CfWindowPlane *plane, int y) \
  { \
    const uint8_t *above = cf_window_input_row (plane, y - 1); \
    const uint8_t *own = cf_window_input_row (plane, y); \
    const uint8_t *below = cf_window_input_row (plane, y + 1); \
\
    for (int i = 0, length = plane->length; i < length; i++) { \
      Sample a = cf_sample_get (above, i, SIZE); \
      Sample b = cf_sample_get (own, i, SIZE); \
      Sample c = cf_sample_get (below, i, SIZE); \
\
      cf_sample_set (lows, i, SIZE, least_##SIZE (a, b, c)); \
      cf_sample_set (middles, i, SIZE, middle_##SIZE (a, b, c)); \
      cf_sample_set (highs, i, SIZE, most_##SIZE (a, b, c)); \
    } \
  } \
\
  /* The bits below a sample's value cannot change the values' order, so it is \
   * enough to clear them in the result. */ \
  static CF_VECTORIZED void select_medians_##SIZE (uint8_t *restrict to, \
      uint8_t *const sorted[], const CfWindowPlane *plane, int step) \
  { \
    const __typeof__ (Sample) *lows = (gpointer) sorted[LOWS], \
                              *middles = (gpointer) sorted[MIDDLES], \
                              *highs = (gpointer) sorted[HIGHS]; \
    Sample bits = (SIZE) == 1 ? UINT8_MAX : UINT16_MAX << plane->shift; \
\
    for (int i = 0, length = plane->length; i < length; i++) { \
      Sample low = most_##SIZE (lows[i - step], lows[i], lows[i + step]); \
      Sample middle = \
          middle_##SIZE (middles[i - step], middles[i], middles[i + step]); \
      Sample high = least_##SIZE (highs[i - step], highs[i], highs[i + step]); \
\
      cf_sample_set (to, i, SIZE, middle_##SIZE (low, middle, high) & bits); \
    } \
  }

DEFINE_LOOPS (1, uint8_t)
DEFINE_LOOPS (2, uint16_t)

void
cf_median_filter_3x3 (const CfWindowRows *work)
{
  const CfWindowPlane *plane = work->plane;
  CfWindowBorder border = cf_window_border_3x3 (plane);
  int size = work->sample_size;
  uint8_t *rows[N_ROWS];

  for (int r = 0; r < N_ROWS; r++)
    rows[r] = (uint8_t *) work->scratch +
        (r * cf_window_padded_length (work->task) + CF_WINDOW_MARGIN) * size;

  for (int y = work->top; y < work->bottom; y++) {
    uint8_t *out = cf_window_output_row (plane, y);

    (size == 1 ? sort_columns_1 : sort_columns_2) (
        rows[LOWS], rows[MIDDLES], rows[HIGHS], plane, y);
    for (int r = LOWS; r <= HIGHS; r++) {
      for (int i = 0; i < border.count; i++)
        cf_sample_set (rows[r], border.to[i], size,
            cf_sample_get (rows[r], border.from[i], size));
    }
    (size == 1 ? select_medians_1 : select_medians_2) (
        out, rows, plane, plane->parity[0].step);
    if (cf_window_parities_differ (plane)) {
      select_medians_1 (rows[ODD_MEDIANS], rows, plane, plane->parity[1].step);
      cf_window_take_odd_bytes (out, rows[ODD_MEDIANS], plane->length);
    }
  }
}
