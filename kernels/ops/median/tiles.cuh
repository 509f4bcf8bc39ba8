/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel finds the median of any window, from a tile in shared memory. A
 * thread moves down two columns of samples, one in each halfword. It sorts each
 * row of its windows once. It computes two output rows at a time, because their
 * windows share all rows but one. */
#pragma once

#include "kernels/window/common.cuh"
#include "kernels/ops/median/launch.h"
#include "kernels/ops/median/sorting.cuh"

#include <type_traits>

/* The margin is whole vectors that cover the widest reach, which is three
 * pixels of eight bytes. */
constexpr int TILE_MARGIN = 2 * VECTOR_BYTES;
constexpr int TILE_PITCH = CF_MEDIAN_TILE_BYTES + 2 * TILE_MARGIN;
constexpr int TILE_HEIGHT = CF_MEDIAN_TILE_ROWS + 2 * CF_MEDIAN_MAX_RADIUS;

struct Tile {
  const CfWindowPlane &plane;
  uint8_t *bytes; /* This starts at the left margin of the first input row. */
  int sample_size;
  int left; /* The first sample of a row to write. */
  int top, rows; /* The first row to write, and the number of rows. */
};

CF_DEVICE void
load_tile (const Tile &tile)
{
  constexpr int ROW_VECTORS = TILE_PITCH / VECTOR_BYTES, BATCH = 4;
  const CfWindowPlane &plane = tile.plane;
  int size = tile.sample_size, first_byte = tile.left * size - TILE_MARGIN;
  int height = tile.rows + 2 * plane.radius_y, total = height * ROW_VECTORS;
  auto source_row = [&] (int r) {
    return cf_border_index (
        tile.top - plane.radius_y + r, plane.rows, plane.border);
  };

  for (int start = threadIdx.x; start < total; start += BATCH * blockDim.x) {
    uint4 batch[BATCH];

#pragma unroll
    for (int k = 0; k < BATCH; k++) {
      int n = min (start + k * (int) blockDim.x, total - 1);

      batch[k] = load_vector (plane.in, source_row (n / ROW_VECTORS),
          max (first_byte + n % ROW_VECTORS * VECTOR_BYTES, 0),
          plane.length * size);
    }
#pragma unroll
    for (int k = 0; k < BATCH; k++) {
      if (start + k * blockDim.x < total)
        ((uint4 *) tile.bytes)[start + k * blockDim.x] = batch[k];
    }
  }
  __syncthreads ();

  /* Fills in the border for the samples from @from up to @to, which lie beyond
   * the row's ends. */
  auto fill = [&] (int from, int to) {
    int count = to - from;

    for (int n = threadIdx.x; n < count * height; n += blockDim.x) {
      int r = n / count, i = from + n % count;

      cf_sample_set (tile.bytes + r * TILE_PITCH - first_byte, i, size,
          cf_sample_get (plane_row (plane.in, source_row (r)),
              cf_window_column (&plane, i), size));
    }
  };
  int reach = cf_window_reach (&plane);
  fill (tile.left - reach, 0);
  fill (cf_window_pixels_end (&plane),
      min (tile.left + CF_MEDIAN_TILE_BYTES / size, plane.length) + reach);
  __syncthreads ();
}

template <int COUNT, int N>
CF_DEVICE Values<COUNT * N>
merge_all (const Values<N> *lists)
{
  if constexpr (COUNT == 0)
    return {};
  else
    return merge (merge_all<COUNT - 1> (lists), lists[COUNT - 1]);
}

/* Writes the medians of the tile's column @column, and of the column half a
 * tile to its right. */
template <int RADIUS_X, int RADIUS_Y>
CF_DEVICE void
walk_down (const Tile &tile, int column)
{
  constexpr int WIDTH = 2 * RADIUS_X + 1, HALF = CF_MEDIAN_TILE_BYTES / 2;
  const CfWindowPlane &plane = tile.plane;
  int size = tile.sample_size, step = plane.parity[column & 1].step;
  int offsets[WIDTH];
  uint32_t selectors[WIDTH];

  /* A sample is extracted from an aligned word, and an 8-bit sample fills both
   * bytes of its halfword. So one kernel serves both sample sizes. */
#pragma unroll
  for (int k = 0; k < WIDTH; k++) {
    int offset = TILE_MARGIN + (column + (k - RADIUS_X) * step) * size;

    offsets[k] = offset & -4;
    selectors[k] = (size == 1 ? 0x4400 : 0x5410) + (offset & 3) * 0x1111;
  }
  auto sorted_row = [&] (int r) {
    Values<WIDTH> row;

#pragma unroll
    for (int k = 0; k < WIDTH; k++) {
      const uint8_t *at = tile.bytes + r * TILE_PITCH + offsets[k];

      row.at[k] = __byte_perm (*(const uint32_t *) at,
          *(const uint32_t *) (at + HALF), selectors[k]);
    }
    return sort (row);
  };

  int offset = (tile.left + column) * size, row_bytes = plane.length * size;
  uint32_t bits = (0xffff >> plane.shift << plane.shift) * EACH_HALFWORD &
      ~((offset == plane.spare) * 0xffffU) &
      ~((offset + HALF == plane.spare) * 0xffff0000U);
  CfPlane out = { plane_row (plane.out, tile.top) + offset, plane.out.stride };
  auto store = [&] (int r, uint32_t medians) {
    uint8_t *to = plane_row (out, r);

    medians &= bits;
    if (r < tile.rows && offset < row_bytes)
      cf_sample_set (to, 0, size, medians);
    if (r < tile.rows && offset + HALF < row_bytes)
      cf_sample_set (to + HALF, 0, size, medians >> 16);
  };

  /* The two windows span @rows. They share all but the first and the last, and
   * @pairs holds those merged in twos. */
  Values<WIDTH> rows[2 * RADIUS_Y + 2] = {};
  Values<2 * WIDTH> pairs[RADIUS_Y + 1] = {};

#pragma unroll 1
  for (int r = -2 * RADIUS_Y; r < tile.rows; r += 2) {
    rows[2 * RADIUS_Y] = sorted_row (r + 2 * RADIUS_Y);
    rows[2 * RADIUS_Y + 1] = sorted_row (r + 2 * RADIUS_Y + 1);
    if constexpr (RADIUS_Y > 0)
      pairs[RADIUS_Y - 1] = merge (rows[2 * RADIUS_Y - 1], rows[2 * RADIUS_Y]);

    if (r >= 0) {
      auto shared = merge_all<RADIUS_Y> (pairs);

      store (r, median_of (shared, rows[0]));
      store (r + 1, median_of (shared, rows[2 * RADIUS_Y + 1]));
    }

#pragma unroll
    for (int k = 0; k < 2 * RADIUS_Y; k++)
      rows[k] = rows[k + 2];
#pragma unroll
    for (int k = 0; k < RADIUS_Y - 1; k++)
      pairs[k] = pairs[k + 1];
  }
}

/* Calls @function with @radius as a compile-time constant. */
template <int RADIUS = CF_MEDIAN_MAX_RADIUS, typename Function>
CF_DEVICE void
with_radius (int radius, Function function)
{
  if (RADIUS == 0 || radius == RADIUS)
    function (std::integral_constant<int, RADIUS> ());
  else if constexpr (RADIUS > 0)
    with_radius<RADIUS - 1> (radius, function);
}

CF_DEVICE void
filter_tile (const CfWindowFrame &frame)
{
  static_assert (CF_MEDIAN_TILE_ROWS % 2 == 0, "rows are made in pairs");
  __shared__ uint4 vectors[TILE_HEIGHT * TILE_PITCH / VECTOR_BYTES];
  Band band (frame.bands);
  const CfWindowPlane &plane = frame.plane[band.index];
  int top = plane.top + band.number * CF_MEDIAN_TILE_ROWS;
  Tile tile = { plane, (uint8_t *) vectors, frame.sample_size,
    (int) (blockIdx.x * 2 * blockDim.x), top,
    min (plane.bottom - top, CF_MEDIAN_TILE_ROWS) };

  /* All lanes of a warp have the same parity, because the parities may differ
   * in radius. */
  int warp = threadIdx.x / WARP;
  int column = warp / 2 * 2 * WARP + threadIdx.x % WARP * 2 + warp % 2;

  if (tile.left >= plane.length)
    return;
  load_tile (tile);
  with_radius (plane.parity[column & 1].radius, [&] (auto x) {
    with_radius (plane.radius_y, [&] (auto y) {
      walk_down<decltype (x)::value, decltype (y)::value> (tile, column);
    });
  });
}
