/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/band-cpu.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* This many source rows of a block fit the L1 cache as floats. */
#define MAX_SHARED_ROWS 64

/* The hardware prefetcher cannot follow so many rows at once, so the loops
 * prefetch this many bytes ahead. */
#define PREFETCHED_BYTES 256

/* A Quad holds four floats as integers, which some processors shuffle twice as
 * fast. */
typedef int32_t Quad __attribute__ ((vector_size (16), aligned (4), may_alias));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle (a, b, (Quad){ __VA_ARGS__ })
#endif

CF_INLINE void
transpose_square (
    float *to, ptrdiff_t to_pitch, const float *from, ptrdiff_t from_pitch)
{
  Quad a = *(const Quad *) from, b = *(const Quad *) (from + from_pitch);
  Quad c = *(const Quad *) (from + 2 * from_pitch);
  Quad d = *(const Quad *) (from + 3 * from_pitch);
  Quad left_ab = SHUFFLE (a, b, 0, 4, 1, 5),
       left_cd = SHUFFLE (c, d, 0, 4, 1, 5);
  Quad right_ab = SHUFFLE (a, b, 2, 6, 3, 7);
  Quad right_cd = SHUFFLE (c, d, 2, 6, 3, 7);

  *(Quad *) to = SHUFFLE (left_ab, left_cd, 0, 1, 4, 5);
  *(Quad *) (to + to_pitch) = SHUFFLE (left_ab, left_cd, 2, 3, 6, 7);
  *(Quad *) (to + 2 * to_pitch) = SHUFFLE (right_ab, right_cd, 0, 1, 4, 5);
  *(Quad *) (to + 3 * to_pitch) = SHUFFLE (right_ab, right_cd, 2, 3, 6, 7);
}

/* Compilers vectorise the plain loops well only with AVX-512. */
CF_INLINE void
block_to_columns (float *restrict columns, const float *restrict rows)
{
  if (CF_HAS_AVX512) {
    for (int x = 0; x < CF_BAND_BLOCK; x++) {
      for (int r = 0; r < CF_BAND_ROWS; r++)
        columns[x * CF_BAND_ROWS + r] = rows[r * CF_BAND_BLOCK + x];
    }
    return;
  }
  for (int x = 0; x < CF_BAND_BLOCK; x += 4) {
    for (int r = 0; r < CF_BAND_ROWS; r += 4)
      transpose_square (columns + x * CF_BAND_ROWS + r, CF_BAND_ROWS,
          rows + r * CF_BAND_BLOCK + x, CF_BAND_BLOCK);
  }
}

/* Computes one block of output row @y. @row is the source row of its first
 * tap. */
CF_INLINE void
weigh_block (float *restrict to, const uint8_t *row, ptrdiff_t stride,
    int sample_size, int shift, const CfFilter *filter, int y)
{
  const float *weight = filter->weights + y;
  float sums[CF_BAND_BLOCK];

  if (sample_size != sizeof (float))
    __builtin_prefetch (row + PREFETCHED_BYTES);
  for (int i = 0; i < CF_BAND_BLOCK; i++)
    sums[i] = *weight * cf_rows_sample (row, i, sample_size, shift);
  for (int k = 1; k < filter->taps; k++) {
    row += stride;
    if (sample_size != sizeof (float))
      __builtin_prefetch (row + PREFETCHED_BYTES);
    weight += filter->size;
    for (int i = 0; i < CF_BAND_BLOCK; i++)
      sums[i] =
          fmaf (*weight, cf_rows_sample (row, i, sample_size, shift), sums[i]);
  }
  for (int i = 0; i < CF_BAND_BLOCK; i++)
    to[i] = sums[i];
}

CF_INLINE void
filter_down_sized (CfBand band, int end, CfRows rows, int sample_size,
    CfFilter filter, int y, int n_rows)
{
  _Alignas(64) float sums[CF_BAND_ROWS * CF_BAND_BLOCK];
  _Alignas(64) float shared[MAX_SHARED_ROWS][CF_BAND_BLOCK];
  int top = filter.first[y];
  int n_sources = filter.first[y + n_rows - 1] + filter.taps - top;
  /* Rows that several outputs use are converted to floats only once. */
  bool shares =
      n_sources <= MAX_SHARED_ROWS && 2 * n_sources <= n_rows * filter.taps;

  memset (sums + n_rows * CF_BAND_BLOCK, 0,
      (CF_BAND_ROWS - n_rows) * CF_BAND_BLOCK * sizeof *sums);
  for (int next = band.start; next < end; next += CF_BAND_BLOCK) {
    int x = MIN (next, rows.length - CF_BAND_BLOCK);
    const uint8_t *block = rows.data + top * rows.stride + x * sample_size;

    for (int r = 0; shares && r < n_sources; r++) {
      __builtin_prefetch (block + r * rows.stride + PREFETCHED_BYTES);
      for (int i = 0; i < CF_BAND_BLOCK; i++)
        shared[r][i] = cf_rows_sample (
            block + r * rows.stride, i, sample_size, rows.shift);
    }
    for (int r = 0; r < n_rows; r++) {
      int first = filter.first[y + r] - top;
      float *to = band.pitch ? band.data + r * band.pitch + x - band.start
                             : sums + r * CF_BAND_BLOCK;

      if (shares)
        weigh_block (to, (const uint8_t *) shared[first], sizeof *shared,
            sizeof (float), 0, &filter, y + r);
      else
        weigh_block (to, block + first * rows.stride, rows.stride, sample_size,
            rows.shift, &filter, y + r);
    }
    if (!band.pitch)
      block_to_columns (band.data + (x - band.start) * CF_BAND_ROWS, sums);
  }
}

static CF_VECTORIZED_FMA void
filter_down (
    CfBand band, int end, CfRows rows, CfFilter filter, int y, int n_rows)
{
  if (rows.sample_size == 1)
    filter_down_sized (band, end, rows, 1, filter, y, n_rows);
  else
    filter_down_sized (band, end, rows, 2, filter, y, n_rows);
}

/* Computes @n_vectors vectors of @lanes floats for each output. A column takes
 * @size floats, and the vectors lie the band's pitch apart. The loops over the
 * lanes are not unrolled, so that each becomes one vector instruction. */
CF_INLINE void
filter_vectors (CfBand to, CfBand from, CfBandChannels channels,
    CfFilter filter, int taps, int n_vectors, int lanes, ptrdiff_t size)
{
  for (int x = channels.first; x < channels.end; x++) {
    const float *samples = from.data +
        size *
            (filter.first[x] * channels.from_step + channels.from_offset -
                from.start);
    float *restrict result =
        to.data + size * (x * channels.to_step + channels.to_offset - to.start);
    const float *weight = filter.weights + x;
    float sums[CF_BAND_ROWS][CF_BAND_ROWS];

#pragma GCC unroll 8
    for (int v = 0; v < n_vectors; v++) {
#pragma GCC unroll 1
      for (int i = 0; i < lanes; i++)
        sums[v][i] = *weight * samples[v * from.pitch + i];
    }
    for (int k = 1; k < taps; k++) {
      samples += size * channels.from_step;
      weight += filter.size;
#pragma GCC unroll 8
      for (int v = 0; v < n_vectors; v++) {
#pragma GCC unroll 1
        for (int i = 0; i < lanes; i++)
          sums[v][i] = fmaf (*weight, samples[v * from.pitch + i], sums[v][i]);
      }
    }
#pragma GCC unroll 8
    for (int v = 0; v < n_vectors; v++) {
#pragma GCC unroll 1
      for (int i = 0; i < lanes; i++)
        result[v * to.pitch + i] = sums[v][i];
    }
  }
}

CF_INLINE void
filter_with_taps (
    CfBand to, CfBand from, CfBandChannels channels, CfFilter filter, int taps)
{
  if (channels.count == 1) {
    filter_vectors (
        to, from, channels, filter, taps, 1, CF_BAND_ROWS, CF_BAND_ROWS);
  } else if (channels.count == 2) {
    to.pitch = from.pitch = CF_BAND_ROWS;
    filter_vectors (
        to, from, channels, filter, taps, 2, CF_BAND_ROWS, CF_BAND_ROWS);
  } else {
    /* A pixel of three samples writes a fourth, which the next pixel
     * overwrites. */
    filter_vectors (to, from, channels, filter, taps, CF_BAND_ROWS, 4, 1);
  }
}

static CF_VECTORIZED_FMA void
filter_across (CfBand to, CfBand from, CfBandChannels channels, CfFilter filter)
{
  if (filter.taps == 2)
    filter_with_taps (to, from, channels, filter, 2);
  else
    filter_with_taps (to, from, channels, filter, filter.taps);
}

static CF_VECTORIZED void
to_rows (float *rows, ptrdiff_t pitch, const float *columns, int length)
{
  if (CF_HAS_AVX512) {
#ifndef __clang__
#pragma GCC ivdep /* The rows do not overlap. */
#endif
    for (ptrdiff_t x = 0; x < length; x++) {
      for (int r = 0; r < CF_BAND_ROWS; r++)
        rows[r * pitch + x] = columns[x * CF_BAND_ROWS + r];
    }
    return;
  }
  for (int x = 0; x < length; x += 4) {
    for (int r = 0; r < CF_BAND_ROWS; r += 4)
      transpose_square (rows + r * pitch + x, pitch,
          columns + x * CF_BAND_ROWS + r, CF_BAND_ROWS);
  }
}

/* These wrappers exist because GCC exports a CF_VECTORIZED function from the
 * library unless it is static. */
void
cf_band_filter_down (CfBand band, int end, CfRows rows, const CfFilter *filter,
    int y, int n_rows)
{
  filter_down (band, end, rows, *filter, y, n_rows);
}

void
cf_band_filter_across (
    CfBand to, CfBand from, CfBandChannels channels, const CfFilter *filter)
{
  filter_across (to, from, channels, *filter);
}

void
cf_band_to_rows (CfBand rows, CfBand columns, int length)
{
  to_rows (
      rows.data + columns.start - rows.start, rows.pitch, columns.data, length);
}
