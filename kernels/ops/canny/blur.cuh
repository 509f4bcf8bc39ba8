/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* There are two Gaussian blurs. The narrow one handles small radii on 8-bit
 * samples, entirely in registers. The wide one handles the rest through shared
 * memory. Both round only once, at the end. */
#pragma once

#include "kernels/ops/canny/source.cuh"

/* Sums along a row are dot products of bytes. They fit 16 bits, so those of two
 * rows share a word, and sums down a column are dot products too. */
template <bool EXPANDS>
CF_DEVICE void
blur_narrow (const CfCannyBlurArguments &arguments)
{
  constexpr int RADIUS = CF_CANNY_NARROW_RADIUS, WIDTH = CF_CANNY_HALF_RUN;
  constexpr int ROWS = CF_CANNY_NARROW_ROWS + 2 * RADIUS, AHEAD = 8;
  const CfCannySource &source = arguments.source;
  Place place = find_place (arguments.strips);
  int top = place.band * CF_CANNY_NARROW_ROWS;
  StripRow<2> loaded[ROWS];
  uint32_t pairs[ROWS / 2][WIDTH];

  if (top >= source.height)
    return;

  auto load = [&] (int i) {
    int y = abs (top - RADIUS + i);

    loaded[i] = load_strip<2> (
        source, place.strip, max (min (y, 2 * (source.height - 1) - y), 0));
  };
  auto sum_row = [&] (const StripRow<2> &row, int x) {
    uint32_t sum = 0;

#pragma unroll
    for (int k = 0; k < 3; k++)
      sum = __dp4a (row.word[x / 4 + k], arguments.row_taps[x % 4][k], sum);
    return sum;
  };
  auto sum_column = [&] (int row, int x) {
    uint32_t sum = 1 << 15;

#pragma unroll
    for (int k = 0; k <= RADIUS; k++) {
      uint32_t pair = pairs[row / 2 + k][x];
      uint32_t taps = arguments.column_taps[row % 2][k / 2];

      sum = k % 2 ? __dp2a_hi (pair, taps, sum) : __dp2a_lo (pair, taps, sum);
    }
    return sum;
  };
  /* A sum's byte 2 is its rounded result. */
  auto smooth_word = [&] (int row, int x) {
    return join_halfwords (
        __byte_perm (sum_column (row, x), sum_column (row, x + 1), 0x62),
        __byte_perm (sum_column (row, x + 2), sum_column (row, x + 3), 0x62));
  };

#pragma unroll
  for (int i = 0; i < AHEAD; i++)
    load (i);
#pragma unroll
  for (int i = 0; i < ROWS; i += 2) {
    if (i + AHEAD < ROWS) {
      load (i + AHEAD);
      load (i + AHEAD + 1);
    }

    auto even = finish_strip<2, EXPANDS> (source, place.strip, loaded[i]);
    auto odd = finish_strip<2, EXPANDS> (source, place.strip, loaded[i + 1]);
#pragma unroll
    for (int x = 0; x < WIDTH; x++)
      pairs[i / 2][x] = join_halfwords (sum_row (even, x), sum_row (odd, x));

      /* The smoothed plane has room for whole strips and bands. */
#pragma unroll
    for (int row = i - 2 * RADIUS; row >= 0 && row < i - 2 * RADIUS + 2; row++)
      ((uint2 *) plane_row (arguments.smoothed, top + row))[place.strip] =
          make_uint2 (smooth_word (row, 0), smooth_word (row, 4));
  }
}

constexpr int WIDE_HALO = 32;
static_assert (WIDE_HALO >= CF_CANNY_MAX_RADIUS);

struct WideTile {
  alignas (VECTOR_BYTES) uint32_t
      column_sums[CF_CANNY_WIDE_ROWS][CF_CANNY_WIDE_COLUMNS + 2 * WIDE_HALO];
  int frame_rows[CF_CANNY_WIDE_ROWS + 2 * WIDE_HALO];
  /* The index is the signed distance + WIDE_HALO + 4. Taps beyond the radius
   * are zeros. */
  alignas (VECTOR_BYTES) uint32_t taps[2 * WIDE_HALO + 12];

  __device__ __forceinline__ const uint32_t *centre_tap () const
  {
    return taps + WIDE_HALO + 4;
  }
};

/* Sums down the columns of the tile and of its @halo. A thread takes one word
 * in four rows at a time. Sums of 8-bit samples fit 16 bits, so a word of
 * samples gives two words of sums at either depth. */
template <int SIZE>
CF_DEVICE void
sum_columns (
    const CfCannyBlurArguments &arguments, WideTile &tile, int left, int halo)
{
  constexpr int WORD_PIXELS = 4 / SIZE;
  const CfCannySource &source = arguments.source;
  int radius = arguments.blur.radius,
      first = max (left - halo, 0) / WORD_PIXELS;
  int words = min ((left + CF_CANNY_WIDE_COLUMNS + halo) / WORD_PIXELS,
                  source.last_word + 1) -
      first;

  for (int i = threadIdx.x; i < words * (CF_CANNY_WIDE_ROWS / 4);
       i += CF_CANNY_BLOCK) {
    int word = first + i % words, top = i / words * 4;
    uint32_t even[4] = {}, odd[4] = {};

#pragma unroll 4
    for (int k = -radius; k < radius + 4; k++) {
      uint32_t samples = __ldg ((const uint32_t *) plane_row (source.plane,
                                    tile.frame_rows[WIDE_HALO + top + k]) +
          word);

#pragma unroll
      for (int row = 0; row < 4; row++) {
        uint32_t tap = tile.centre_tap ()[k - row];

        even[row] +=
            tap * (SIZE == 1 ? even_bytes (samples) : samples & 0xffff);
        odd[row] += tap * (SIZE == 1 ? odd_bytes (samples) : samples >> 16);
      }
    }
#pragma unroll
    for (int row = 0; row < 4; row++) {
      uint32_t *to =
          &tile.column_sums[top + row][WIDE_HALO + word * WORD_PIXELS - left];

      if (SIZE == 1)
        *(uint4 *) to = make_uint4 (even[row] & 0xffff, odd[row] & 0xffff,
            even[row] >> 16, odd[row] >> 16);
      else
        *(uint2 *) to = make_uint2 (even[row], odd[row]);
    }
  }
}

/* Fills in the sums of the columns beyond either end of the frame. */
CF_DEVICE void
mirror_columns (const CfCannyBlurArguments &arguments, WideTile &tile, int left)
{
  int radius = arguments.blur.radius, width = arguments.source.width;

  for (int i = threadIdx.x; i < 2 * radius * CF_CANNY_WIDE_ROWS;
       i += CF_CANNY_BLOCK) {
    uint32_t *sums = tile.column_sums[i % CF_CANNY_WIDE_ROWS] + WIDE_HALO;
    int beyond = i / CF_CANNY_WIDE_ROWS - radius;
    int x = beyond < 0 ? beyond : width + beyond;

    if (x >= left - radius && x < left + CF_CANNY_WIDE_COLUMNS + radius)
      sums[x - left] =
          sums[cf_border_index (x, width, CF_BORDER_REFLECT101) - left];
  }
}

/* Sums along the rows, for four pixels at a time. */
template <int SIZE, class Sum>
CF_DEVICE void
sum_rows (const CfCannyBlurArguments &arguments, const WideTile &tile, int left,
    int top, int halo)
{
  constexpr int GROUPS = CF_CANNY_WIDE_COLUMNS / 4, BITS = 16 * SIZE;
  int x = threadIdx.x % GROUPS * 4;

  if (left + x >= arguments.source.width)
    return;
  for (int row = threadIdx.x / GROUPS; row < CF_CANNY_WIDE_ROWS;
       row += CF_CANNY_BLOCK / GROUPS) {
    Sum sums[4] = {};

    for (int k = -halo; k <= halo; k += 4) {
      Words<4> columns;
      Words<8> taps;

      columns.set_vector (
          0, *(const uint4 *) &tile.column_sums[row][WIDE_HALO + x + k]);
      taps.set_vector (0, *(const uint4 *) (tile.centre_tap () + k - 4));
      taps.set_vector (1, *(const uint4 *) (tile.centre_tap () + k));
#pragma unroll
      for (int i = 0; i < 16; i++)
        sums[i % 4] += (Sum) columns[i / 4] * taps[4 + i / 4 - i % 4];
    }

    auto smoothed = pack_samples<SIZE, 4> ([&] (int i) {
      return (uint32_t) ((sums[i % 4] + ((Sum) 1 << (BITS - 1))) >> BITS);
    });
    uint8_t *to = plane_row (arguments.smoothed, top + row) + (left + x) * SIZE;
    if (SIZE == 1)
      *(uint32_t *) to = smoothed[0];
    else
      *(uint2 *) to = make_uint2 (smoothed[0], smoothed[1]);
  }
}

template <int SIZE, class Sum>
CF_DEVICE void
blur_wide (const CfCannyBlurArguments &arguments)
{
  const CfCannyBlur &blur = arguments.blur;
  int left = blockIdx.x * CF_CANNY_WIDE_COLUMNS,
      top = blockIdx.y * CF_CANNY_WIDE_ROWS;
  int halo = (blur.radius + 3) & -4, thread = threadIdx.x;
  int distance = abs (thread - WIDE_HALO - 4);
  __shared__ WideTile tile;

  if (thread < sizeof tile.taps / sizeof *tile.taps)
    tile.taps[thread] = distance <= blur.radius ? blur.taps[distance] : 0;
  if (thread < CF_CANNY_WIDE_ROWS + 2 * WIDE_HALO)
    tile.frame_rows[thread] = cf_border_index (top + thread - WIDE_HALO,
        arguments.source.height, CF_BORDER_REFLECT101);
  __syncthreads ();
  sum_columns<SIZE> (arguments, tile, left, halo);
  __syncthreads ();
  mirror_columns (arguments, tile, left);
  __syncthreads ();
  sum_rows<SIZE, Sum> (arguments, tile, left, top, halo);
}
