/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each sweep over a row applies two symmetric pairs of taps. The first sweep
 * also applies the centre tap. */
#include "kernels/pixel/gaussian-cpu.h"
#include "kernels/pixel/sample.h"

#include <glib.h>

/* The sums of this many samples stay in the L1 cache while all taps are
 * applied. */
#define CHUNK 1024

/* A sweep holds the taps at the distances @near and @far from the centre. A tap
 * beyond the radius has a weight of 0. */
typedef struct {
  int near, far;
  uint32_t centre, near_tap, far_tap;
} Sweep;

CF_INLINE Sweep
sweep_at (const uint32_t *taps, int radius, int distance)
{
  return (Sweep){ MIN (distance, radius), MIN (distance + 1, radius), taps[0],
    distance <= radius ? taps[distance] : 0,
    distance < radius ? taps[distance + 1] : 0 };
}

/* Defines sweep_down_SIZE(), for samples of SIZE bytes. */
#define DEFINE_SWEEP_DOWN(SIZE, Column) \
  CF_INLINE void sweep_down_##SIZE (gpointer restrict to, \
      const uint8_t *const *rows, Sweep sweep, bool is_first, int shift, \
      int start, int end) \
  { \
    __typeof__ (Column) *columns = to; \
    const uint8_t *middle = rows[0], *above = rows[-sweep.near], \
                  *below = rows[sweep.near], *top = rows[-sweep.far], \
                  *bottom = rows[sweep.far]; \
\
    for (int i = start; i < end; i++) { \
      Column own = cf_sample_get (middle, i, SIZE) >> shift; \
      Column near = (cf_sample_get (above, i, SIZE) >> shift) + \
          (cf_sample_get (below, i, SIZE) >> shift); \
      Column far = (cf_sample_get (top, i, SIZE) >> shift) + \
          (cf_sample_get (bottom, i, SIZE) >> shift); \
\
      columns[i] = (is_first ? (Column) sweep.centre * own : columns[i]) + \
          (Column) sweep.near_tap * near + (Column) sweep.far_tap * far; \
    } \
  }

DEFINE_SWEEP_DOWN (1, uint16_t)
DEFINE_SWEEP_DOWN (2, uint32_t)

static CF_VECTORIZED void
sum_down (gpointer columns, const uint8_t *const *rows, CfGaussianAxis axis,
    int length, int sample_size, int shift)
{
  for (int start = 0; start < length; start += CHUNK) {
    int end = MIN (start + CHUNK, length);
    Sweep sweep = sweep_at (axis.taps, axis.radius, 1);

    if (sample_size == 1)
      sweep_down_1 (columns, rows, sweep, true, 0, start, end);
    else
      sweep_down_2 (columns, rows, sweep, true, shift, start, end);

    for (int distance = 3; distance <= axis.radius; distance += 2) {
      sweep = sweep_at (axis.taps, axis.radius, distance);
      if (sample_size == 1)
        sweep_down_1 (columns, rows, sweep, false, 0, start, end);
      else
        sweep_down_2 (columns, rows, sweep, false, shift, start, end);
    }
  }
}

/* Returns the sweep's weighted sum at @column, modulo 2^16. Each value is first
 * shifted right by @shift. */
CF_INLINE uint16_t
weigh_columns (
    const uint16_t *column, Sweep sweep, int step, bool is_first, int shift)
{
  uint16_t near = (column[-sweep.near * step] >> shift) +
      (column[sweep.near * step] >> shift);
  uint16_t far = (column[-sweep.far * step] >> shift) +
      (column[sweep.far * step] >> shift);

  return (is_first ? (uint16_t) sweep.centre * (*column >> shift) : 0) +
      (uint16_t) sweep.near_tap * near + (uint16_t) sweep.far_tap * far;
}

/* A total needs 24 bits, but 16-bit lanes are twice as fast as 32-bit ones. The
 * weighted sums of the columns' high bytes and of their low bytes each fit 16
 * bits. The low bytes' sum is recovered from the high bytes' sum and the total
 * modulo 2^16. */
CF_INLINE void
sum_bytes_across (uint8_t *restrict to, const uint16_t *columns,
    CfGaussianAxis axis, int step, int count)
{
  uint16_t highs[CHUNK], totals[CHUNK];
  Sweep sweep = sweep_at (axis.taps, axis.radius, 1);

  for (int i = 0; i < count; i++) {
    highs[i] = weigh_columns (columns + i, sweep, step, true, 8);
    totals[i] = weigh_columns (columns + i, sweep, step, true, 0);
  }
  for (int distance = 3; distance <= axis.radius; distance += 2) {
    sweep = sweep_at (axis.taps, axis.radius, distance);
    /* This also keeps GCC from joining two sweeps into one scalar loop. */
    if (!sweep.near_tap && !sweep.far_tap)
      continue;
    for (int i = 0; i < count; i++) {
      highs[i] += weigh_columns (columns + i, sweep, step, false, 8);
      totals[i] += weigh_columns (columns + i, sweep, step, false, 0);
    }
  }
  for (int i = 0; i < count; i++) {
    uint16_t lows = totals[i] - (highs[i] << 8);

    to[i] = (uint16_t) (highs[i] + (lows >> 8) + 128) >> 8;
  }
}

CF_INLINE void
sum_words_across (uint8_t *restrict to, const uint32_t *columns,
    CfGaussianAxis axis, int step, int count, int shift)
{
  uint64_t totals[CHUNK];

  for (int i = 0; i < count; i++)
    totals[i] = (1U << 31) + (uint64_t) axis.taps[0] * columns[i];
  for (int k = 1; k <= axis.radius; k++) {
    const uint32_t *left = columns - k * step, *right = columns + k * step;
    uint64_t tap = axis.taps[k];

    for (int i = 0; i < count; i++)
      totals[i] += tap * left[i] + tap * right[i];
  }
  for (int i = 0; i < count; i++)
    cf_sample_set (to, i, 2, totals[i] >> 32 << shift);
}

static CF_VECTORIZED void
sum_across (uint8_t *to, gconstpointer columns, CfGaussianAxis axis, int step,
    int length, int sample_size, int shift)
{
  for (int start = 0; start < length; start += CHUNK) {
    int count = MIN (CHUNK, length - start);

    if (sample_size == 1)
      sum_bytes_across (
          to + start, (const uint16_t *) columns + start, axis, step, count);
    else
      sum_words_across (to + 2 * start, (const uint32_t *) columns + start,
          axis, step, count, shift);
  }
}

static CF_VECTORIZED void
sum_sixteenths_across (uint8_t *restrict to, const uint16_t *columns,
    Sweep sweep, int step, int length)
{
  for (int i = 0; i < length; i++)
    to[i] =
        (uint16_t) (weigh_columns (columns + i, sweep, step, true, 0) + 128) >>
        8;
}

/* These wrappers exist because GCC exports a CF_VECTORIZED function from the
 * library unless it is static. */
void
cf_gaussian_sum_down (gpointer columns, const uint8_t *const *rows,
    CfGaussianAxis axis, int length, int sample_size, int shift)
{
  sum_down (columns, rows, axis, length, sample_size, shift);
}

void
cf_gaussian_sum_across (uint8_t *to, gconstpointer columns, CfGaussianAxis axis,
    int step, int length, int sample_size, int shift)
{
  sum_across (to, columns, axis, step, length, sample_size, shift);
}

void
cf_gaussian_sum_sixteenths_across (uint8_t *to, const uint16_t *columns,
    CfGaussianAxis axis, int step, int length)
{
  sum_sixteenths_across (
      to, columns, sweep_at (axis.taps, axis.radius, 1), step, length);
}
