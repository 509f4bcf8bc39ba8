/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This code filters an aligned frame with any small window, in registers. The
 * grid's first column of blocks handles the vectors at both ends of a row, so
 * that the other blocks need no border code for columns.
 *
 * A Filter works on two samples at once, each in a halfword. It has these
 * members:
 *
 * - RADIUS is at most 2 for 8-bit samples, and 1 for deeper ones.
 * - across (taps, parity) reduces one row of a window to a Filter::Row.
 * - down (rows) returns the result for the window, from its Filter::Rows. */
#pragma once

#include "kernels/window/common.cuh"

#include <type_traits>

/* A window can reach this many words on either side of a vector. */
constexpr int SIDE_WORDS = 2;

/* Returns the byte offset at which the inner vectors end. Those are the vectors
 * whose windows lie wholly inside the row. */
CF_DEVICE int
inner_vectors_end (const CfWindowPlane &plane, int sample_size)
{
  return max ((cf_window_pixels_end (&plane) * sample_size - 4 * SIDE_WORDS) &
          -VECTOR_BYTES,
      VECTOR_BYTES);
}

/* Finds the rows of the warp's windows, from row @first on. At the border, each
 * lane computes one of them, because that takes many instructions. */
template <int COUNT>
CF_DEVICE void
find_rows (const uint8_t *(&rows)[COUNT], const CfWindowPlane &plane, int first)
{
  if (first >= 0 && first + COUNT <= plane.rows) {
#pragma unroll
    for (int r = 0; r < COUNT; r++)
      rows[r] = plane_row (plane.in, first + r);
    return;
  }

  int own = cf_border_index (first + threadIdx.x, plane.rows, plane.border);
#pragma unroll
  for (int r = 0; r < COUNT; r++)
    rows[r] = plane_row (plane.in, __shfl_sync (WHOLE_WARP, own, r));
}

/* Filters the samples at both ends of the rows. Each lane takes one sample at a
 * time, in the low halfword. */
template <int SAMPLE_SIZE, typename Filter, int COUNT>
CF_DEVICE void
filter_row_ends (const Filter &filter, const CfWindowPlane &plane,
    const uint8_t *(&rows)[COUNT], int top)
{
  using Sample = std::conditional_t<SAMPLE_SIZE == 1, uint8_t, uint16_t>;
  constexpr int HEAD = VECTOR_BYTES / SAMPLE_SIZE, RADIUS = Filter::RADIUS;
  int skipped = inner_vectors_end (plane, SAMPLE_SIZE) / SAMPLE_SIZE - HEAD;

  for (int n = threadIdx.x; n + skipped < plane.length; n += WARP) {
    int i = n < HEAD ? n : n + skipped, step = plane.parity[i & 1].step;
    uint32_t bits = i == plane.spare ? 0 : UINT32_MAX << plane.shift;
    int columns[2 * RADIUS + 1];
    typename Filter::Row across[COUNT];

#pragma unroll
    for (int k = -RADIUS; k <= RADIUS; k++)
      columns[RADIUS + k] =
          k == 0 ? i : cf_window_column (&plane, i + k * step);
#pragma unroll
    for (int r = 0; r < COUNT; r++) {
      uint32_t taps[2 * RADIUS + 1];

#pragma unroll
      for (int k = 0; k <= 2 * RADIUS; k++)
        taps[k] = __ldg ((const Sample *) rows[r] + columns[k]);
      across[r] = filter.across (taps, i & 1);
    }

#pragma unroll
    for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
      if (top + r < plane.bottom)
        ((Sample *) plane_row (plane.out, top + r))[i] =
            filter.down (across + r) & bits;
    }
  }
}

/* Returns, as halfwords, the samples at bytes @offset and @offset + 2 of
 * @words. */
template <int SAMPLE_SIZE>
CF_DEVICE uint32_t
halfwords_at (const uint32_t *words, int offset)
{
  auto halfwords = [&] (int w) {
    return SAMPLE_SIZE == 1 ? spread<1> (words[w], offset % 2, 0) : words[w];
  };

  return offset % 4 < 2 ? halfwords (offset / 4)
                        : __byte_perm (halfwords (offset / 4),
                              halfwords (offset / 4 + 1), 0x5432);
}

/* The whole warp must call this, as a lane gets the words beside its vector
 * from its two neighbours. */
template <int SAMPLE_SIZE, typename Step, typename Filter, int COUNT>
CF_DEVICE void
filter_vectors (const Filter &filter, const CfWindowPlane &plane,
    const Words<4> (&vectors)[COUNT], int top, int offset, bool writes)
{
  constexpr int RADIUS = Filter::RADIUS, PAIRS = 8 / SAMPLE_SIZE;
  constexpr int SIDE = (RADIUS * Step::PERIOD * SAMPLE_SIZE + 3) / 4;
  static_assert (SIDE <= SIDE_WORDS, "the window reaches too far");
  typename Filter::Row across[PAIRS][COUNT];

#pragma unroll
  for (int r = 0; r < COUNT; r++) {
    uint32_t words[4 + 2 * SIDE];

#pragma unroll
    for (int w = 0; w < 4; w++)
      words[SIDE + w] = vectors[r][w];
#pragma unroll
    for (int w = 0; w < SIDE; w++) {
      words[w] = __shfl_up_sync (WHOLE_WARP, vectors[r][4 - SIDE + w], 1);
      words[SIDE + 4 + w] = __shfl_down_sync (WHOLE_WARP, vectors[r][w], 1);
    }

#pragma unroll
    for (int pair = 0; pair < PAIRS; pair++) {
      int parity = SAMPLE_SIZE == 1 ? pair % 2 : 0;
      int centre = 4 * (SIDE + pair * SAMPLE_SIZE / 2) + parity;
      uint32_t taps[2 * RADIUS + 1];

#pragma unroll
      for (int k = -RADIUS; k <= RADIUS; k++)
        taps[RADIUS + k] = halfwords_at<SAMPLE_SIZE> (
            words, centre + k * Step::of (parity) * SAMPLE_SIZE);
      across[pair][r] = filter.across (taps, parity);
    }

    int first = r - 2 * RADIUS;
    if (first < 0)
      continue;
    Words<4> result = make_words<4> ([&] (int w) {
      if constexpr (SAMPLE_SIZE == 1)
        return join_bytes (filter.down (across[2 * w] + first),
            filter.down (across[2 * w + 1] + first));
      else
        return filter.down (across[w] + first) &
            (0xffff >> plane.shift << plane.shift) * EACH_HALFWORD;
    });
    if (writes && top + first < plane.bottom)
      *(uint4 *) (plane_row (plane.out, top + first) + offset) =
          result.vector (0);
  }
}

template <int SAMPLE_SIZE, typename Filter>
CF_DEVICE void
filter_small_window (
    const CfWindowFrame &frame, const Band &band, const Filter &filter)
{
  constexpr int COUNT = CF_WINDOW_WARP_ROWS + 2 * Filter::RADIUS;
  const CfWindowPlane plane = frame.plane[band.index];
  int top = plane.top +
      (band.number * CF_WINDOW_WARPS + threadIdx.y) * CF_WINDOW_WARP_ROWS;
  int left = (blockIdx.x - 1) * CF_WINDOW_WARP_VECTORS * VECTOR_BYTES;
  int offset = left + (threadIdx.x - 1) * VECTOR_BYTES;
  int end = inner_vectors_end (plane, SAMPLE_SIZE);
  bool reads = offset > 0 && offset < plane.length * SAMPLE_SIZE;
  bool writes =
      threadIdx.x - 1 < CF_WINDOW_WARP_VECTORS && offset > 0 && offset < end;
  const uint8_t *rows[COUNT];
  Words<4> vectors[COUNT];

  if (top >= plane.bottom || left >= end)
    return;
  find_rows (rows, plane, top - Filter::RADIUS);
  if (blockIdx.x == 0)
    return filter_row_ends<SAMPLE_SIZE> (
        filter, frame.plane[band.index], rows, top);

#pragma unroll
  for (int r = 0; r < COUNT; r++)
    vectors[r].set_vector (
        0, __ldg ((const uint4 *) (rows[r] + (reads ? offset : 0))));
  with_steps<SAMPLE_SIZE> (plane, [&] (auto steps) {
    filter_vectors<SAMPLE_SIZE, decltype (steps)> (
        filter, plane, vectors, top, offset, writes);
  });
}
