/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel handles a Gaussian of any radius. A block sums the columns of a
 * strip into shared memory, and then each warp sums along one of its rows. */
#pragma once

#include "kernels/window/common.cuh"
#include "kernels/ops/gaussian/launch.h"

#include <type_traits>

constexpr int STRIP_THREADS = WARP * CF_GAUSSIAN_ROWS;

/* Calls add (n, weight, value (n + k)) with weight k of a window, for each n
 * below COUNT. Neighbouring windows overlap, so each value is fetched once. */
template <int COUNT, typename Fetch, typename Add>
CF_DEVICE void
slide_weights (const uint32_t *weights, int radius, Fetch value, Add add)
{
  static_assert (CF_GAUSSIAN_BATCH == 4, "a batch is one vector");
  decltype (value (0)) values[COUNT + CF_GAUSSIAN_BATCH - 1];

#pragma unroll
  for (int n = 0; n < COUNT - 1; n++)
    values[n] = value (n);

#pragma unroll 2
  for (int start = 0; start <= 2 * radius; start += CF_GAUSSIAN_BATCH) {
    Words<4> batch;

    batch.set_vector (0, *(const uint4 *) (weights + start));
#pragma unroll
    for (int k = 0; k < CF_GAUSSIAN_BATCH; k++)
      values[COUNT - 1 + k] = value (start + COUNT - 1 + k);
#pragma unroll
    for (int k = 0; k < CF_GAUSSIAN_BATCH; k++) {
#pragma unroll
      for (int n = 0; n < COUNT; n++)
        add (n, batch[k], values[n + k]);
    }
#pragma unroll
    for (int n = 0; n < COUNT - 1; n++)
      values[n] = values[n + CF_GAUSSIAN_BATCH];
  }
}

CF_DEVICE void
fill_tables (CfGaussianTables &tables, const CfGaussianWeights &weights,
    const CfWindowPlane &plane, int top, int thread)
{
  auto unfold = [&] (uint32_t *to, const uint32_t *by_distance, int radius) {
    if (thread < 2 * radius + CF_GAUSSIAN_BATCH)
      to[thread] =
          thread <= 2 * radius ? by_distance[abs (thread - radius)] : 0;
  };

  static_assert (STRIP_THREADS == CF_GAUSSIAN_MAX_TAPS, "a thread for each");
  unfold (tables.down, weights.down[plane.y_shift], plane.radius_y);
#pragma unroll
  for (int odd = 0; odd < 2; odd++)
    unfold (tables.across[odd], weights.across[plane.parity[odd].x_shift],
        plane.parity[odd].radius);

  int count =
      min (2 * plane.radius_y + CF_GAUSSIAN_BATCH, CF_GAUSSIAN_MAX_TAPS);
  for (int r = thread; r < count + CF_GAUSSIAN_ROWS; r += STRIP_THREADS)
    tables.rows[r] =
        cf_border_index (top - plane.radius_y + r, plane.rows, plane.border);
}

/* Computes the column sums of the word at byte @offset for each of the block's
 * rows, and writes them to @to, @pitch elements apart. */
template <int SAMPLE_SIZE, bool ALIGNED>
CF_DEVICE void
sum_down (uint32_t *to, int pitch, const CfGaussianTables &tables,
    const CfWindowPlane &plane, int offset)
{
  CfPlane column = { plane.in.data + offset, plane.in.stride };
  int last = plane.length * SAMPLE_SIZE - 1 - offset, shift = plane.shift;
  uint32_t even[CF_GAUSSIAN_ROWS] = {}, odd[CF_GAUSSIAN_ROWS] = {};

  slide_weights<CF_GAUSSIAN_ROWS> (
      tables.down, plane.radius_y,
      [&] (int r) {
        const uint8_t *from = plane_row (column, tables.rows[r]);
        uint32_t word = 0;

        if (ALIGNED)
          word = __ldg ((const uint32_t *) from);
#pragma unroll
        for (int b = 0; b < (ALIGNED ? 0 : 4); b++)
          word |= (uint32_t) __ldg (from + min (b, last)) << 8 * b;
        return make_uint2 (spread<SAMPLE_SIZE> (word, 0, shift),
            spread<SAMPLE_SIZE> (word, 1, shift));
      },
      [&] (int r, uint32_t weight, uint2 samples) {
        even[r] += weight * samples.x;
        odd[r] += weight * samples.y;
      });

#pragma unroll
  for (int r = 0; r < CF_GAUSSIAN_ROWS; r++) {
    if (SAMPLE_SIZE == 1)
      *(uint4 *) (to + r * pitch) = make_uint4 (
          even[r] & 0xffff, odd[r] & 0xffff, even[r] >> 16, odd[r] >> 16);
    else
      *(uint2 *) (to + r * pitch) = make_uint2 (even[r], odd[r]);
  }
}

/* @sums holds a row's column sums from @first up to @end. The warp fills in the
 * sums beyond the row's ends, except those that no window of the strip
 * needs. */
CF_DEVICE void
fill_margins (uint32_t *sums, const CfWindowPlane &plane, int first, int end)
{
  auto fill = [&] (int from, int to) {
    for (int i = from + threadIdx.x; i < to; i += WARP) {
      int column = cf_window_column (&plane, i);

      /* Chroma that follows a spare byte maps to itself. It must not be
       * written, because other lanes read it. */
      if (column != i && column >= first && column < end)
        sums[i - first] = sums[column - first];
    }
  };

  fill (first, 0);
  fill (cf_window_pixels_end (&plane), end);
  __syncwarp ();
}

/* Replaces a row of column sums with the @width samples that they give. Samples
 * are smaller than sums, so they never overwrite a sum that is still needed. */
template <int SAMPLE_SIZE>
CF_DEVICE void
sum_across (uint32_t *sums, const CfGaussianTables &tables,
    const CfWindowPlane &plane, int margin, int width)
{
  using Sample = std::conditional_t<SAMPLE_SIZE == 1, uint8_t, uint16_t>;
  using Total = std::conditional_t<SAMPLE_SIZE == 1, uint32_t, uint64_t>;
  int period = max (plane.parity[0].step, plane.parity[1].step);
  int step = plane.parity[threadIdx.x & 1].step;
  int radius = plane.parity[threadIdx.x & 1].radius;

  for (int base = 0; base / period * period * CF_GAUSSIAN_RUN < width;
       base += WARP) {
    /* The runs of @period lanes interleave, and so cover a stretch of the row.
     * In packed 4:2:2, two runs of luma follow each other in that stretch. */
    int run = base + threadIdx.x, phase = run % period;
    int start = (run - phase % step) * CF_GAUSSIAN_RUN + phase % step;
    const uint32_t *window = sums + margin + start - radius * step;
    Total totals[CF_GAUSSIAN_RUN];

#pragma unroll
    for (Total &total : totals)
      total = Total (1) << (16 * SAMPLE_SIZE - 1);
    if (start < width)
      slide_weights<CF_GAUSSIAN_RUN> (
          tables.across[threadIdx.x & 1], radius,
          [&] (int n) { return window[n * step]; },
          [&] (int n, uint32_t weight, uint32_t sum) {
            totals[n] += Total (weight) * sum;
          });
    __syncwarp ();

    if (start < width) {
#pragma unroll
      for (int n = 0; n < CF_GAUSSIAN_RUN; n++)
        ((Sample *) sums)[start + n * step] = totals[n] >> 16 * SAMPLE_SIZE;
    }
  }
  __syncwarp ();
}

template <int SAMPLE_SIZE>
CF_DEVICE void
blur_strip (const CfGaussianArguments &args)
{
  constexpr int WORD_SAMPLES = 4 / SAMPLE_SIZE;
  extern __shared__ uint4 shared[];
  CfGaussianTables &tables = *(CfGaussianTables *) shared;
  uint32_t *sums = (uint32_t *) (&tables + 1);
  Band band (args.frame.bands);
  const CfWindowPlane &plane = args.frame.plane[band.index];
  const CfGaussianStrips strips = args.strips[band.index];
  int top = plane.top + band.number * CF_GAUSSIAN_ROWS;
  int left = blockIdx.x * strips.width;
  int width = min (strips.width, plane.length - left);
  int first = left - strips.margin, end = left + width + strips.margin;
  int thread = threadIdx.y * WARP + threadIdx.x;

  if (width <= 0)
    return;
  fill_tables (tables, args.weights, plane, top, thread);
  __syncthreads ();

  for (int i = max (first, 0) + thread * WORD_SAMPLES;
       i < min (end, plane.length); i += STRIP_THREADS * WORD_SAMPLES) {
    if (plane_is_aligned (plane.in))
      sum_down<SAMPLE_SIZE, true> (
          sums + i - first, strips.pitch, tables, plane, i * SAMPLE_SIZE);
    else
      sum_down<SAMPLE_SIZE, false> (
          sums + i - first, strips.pitch, tables, plane, i * SAMPLE_SIZE);
  }
  __syncthreads ();

  int y = top + threadIdx.y, row_bytes = plane.length * SAMPLE_SIZE;
  uint32_t *row = sums + threadIdx.y * strips.pitch;
  if (y >= plane.bottom)
    return;
  fill_margins (row, plane, first, end);
  sum_across<SAMPLE_SIZE> (row, tables, plane, strips.margin, width);

  for (int v = threadIdx.x; v * VECTOR_BYTES < width * SAMPLE_SIZE; v += WARP) {
    int offset = left * SAMPLE_SIZE + v * VECTOR_BYTES;
    Words<4> sample_values;

    sample_values.set_vector (0, ((const uint4 *) row)[v]);
    store_words (plane.out, y, offset, row_bytes, make_words<4> ([&] (int w) {
      return sample_values[w] << plane.shift &
          value_bits (plane, offset + 4 * w);
    }));
  }
}
