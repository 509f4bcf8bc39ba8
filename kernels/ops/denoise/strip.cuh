/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A strip is what one thread holds: one row of a tile's cells. A tile's four
 * strips are in the same warp, CF_WARP_TILES lanes apart. The history is stored
 * so that each load of a warp reads 512 consecutive bytes. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/ops/denoise/plan.h"

/* Makes the compiler unpack @rows again when they are next used. It would
 * otherwise keep their samples as floats, in far more registers. */
template <int N>
CF_DEVICE void
keep_packed (Words<N> (&rows)[CF_CELL_SIDE])
{
#pragma unroll
  for (int i = 0; i < N * CF_CELL_SIDE; i++)
    asm volatile("" : "+r"(rows[i / N][i % N]));
}

template <int SIZE> struct Strip {
  static constexpr int WORDS = CF_TILE_SIDE * SIZE / 4;

  const CfDenoisePlan &plan;
  const CfDenoisePlane &plane;
  int top, offset; /* The strip starts at this row and byte of the plane. */
  uint4 *kept_history, *kept_gains;
  Words<WORDS> in[CF_CELL_SIDE];
  Words<2 * WORDS> history[CF_CELL_SIDE];

  __device__ __forceinline__ Strip (const CfDenoisePlan &plan,
      const CfDenoisePlane &plane, int column, int row)
      : plan (plan), plane (plane)
  {
    int part = threadIdx.x % WARP / CF_WARP_TILES;
    int lane = part * CF_WARP_TILES + column % CF_WARP_TILES;
    size_t warp =
        (unsigned) (row * plane.tile_columns + column) / CF_WARP_TILES;

    top = row * CF_TILE_SIDE + part * CF_CELL_SIDE;
    offset = column * CF_TILE_SIDE * SIZE;
    kept_history = (uint4 *) plane.history +
        warp * (WARP * CF_CELL_SIDE * WORDS / 2) + lane;
    kept_gains = (uint4 *) plane.gains + warp * WARP + lane;
  }

  /* Returns whether the strip is whole, and its rows in @image are aligned. */
  __device__ __forceinline__ bool is_plain (const CfPlane &image) const
  {
    int end = plane.spare < 0 ? plane.row_bytes : plane.spare;

    return plane_is_aligned (image) && top + CF_CELL_SIDE <= plane.rows &&
        offset + 4 * WORDS <= end;
  }

  /* Returns a mask of the bytes of word @i of a row that hold samples. */
  __device__ __forceinline__ uint32_t sample_bytes (int i) const
  {
    return first_bytes (i, plane.row_bytes - offset) &
        ~(first_bytes (i, plane.spare + 1 - offset) ^
            first_bytes (i, plane.spare - offset));
  }

  __device__ __forceinline__ void load ()
  {
#pragma unroll
    for (int i = 0; i < CF_CELL_SIDE * WORDS / 2; i++)
      history[i / (WORDS / 2)].set_vector (
          i % (WORDS / 2), kept_history[i * WARP]);

    if (is_plain (plane.in)) {
#pragma unroll
      for (int i = 0; i < CF_CELL_SIDE * SIZE; i++)
        in[i / SIZE].set_vector (i % SIZE,
            __ldcs ((const uint4 *) (plane_row (plane.in, top + i / SIZE) +
                        offset) +
                i % SIZE));
      return;
    }
#pragma unroll
    for (int y = 0; y < CF_CELL_SIDE; y++) {
      in[y] = {};
      if (top + y < plane.rows)
        in[y] = load_words<WORDS> (plane.in, top + y, offset, plane.row_bytes);
#pragma unroll
      for (int i = 0; i < WORDS; i++)
        in[y][i] &= sample_bytes (i);
    }
  }

  /* An 8-bit sample and its history have CF_BIAS added, which takes one
   * instruction where a conversion would take two slow ones. */
  __device__ __forceinline__ float value (int x, int y) const
  {
    if constexpr (SIZE == 1)
      return __uint_as_float (__byte_perm (
          in[y][x / 4], cf_float_bits (CF_BIAS), 0x7404 + x % 4 * 0x10));
    else
      return __uint_as_float (sample_of<2> (in[y].word, x) >> plan.shift |
                 cf_float_bits (CF_BIAS)) -
          CF_BIAS;
  }

  __device__ __forceinline__ float kept (int x, int y) const
  {
    if constexpr (SIZE == 1)
      return __uint_as_float (__byte_perm (
          history[y][x / 2], cf_float_bits (CF_BIAS), x % 2 ? 0x7432 : 0x7410));
    else
      return __uint_as_float (history[y][x]);
  }

  __device__ __forceinline__ float difference (int x, int y) const
  {
    return value (x, y) - kept (x, y);
  }

  /* Blends every sample as @blend_at says for its column, and stores the new
   * history. */
  template <class Function>
  __device__ __forceinline__ void blend (Function blend_at)
  {
#pragma unroll
    for (int y = 0; y < CF_CELL_SIDE; y++) {
      history[y] = make_words<2 * WORDS> ([&] (int i) {
        auto blended = [&] (int x) {
          return cf_blend_apply (blend_at (x), value (x, y), difference (x, y));
        };

        if constexpr (SIZE == 1)
          return join_halfwords (
              __float_as_uint (cf_narrow_history (blended (2 * i))),
              __float_as_uint (cf_narrow_history (blended (2 * i + 1))));
        else
          return __float_as_uint (blended (i));
      });
#pragma unroll
      for (int i = 0; i < WORDS / 2; i++)
        kept_history[(y * WORDS / 2 + i) * WARP] = history[y].vector (i);
    }
  }

  /* Rounds output_at (x, y), which is in the units of the history, and writes
   * it to the output. */
  template <class Function>
  __device__ __forceinline__ void write (Function output_at) const
  {
    Words<WORDS> out[CF_CELL_SIDE];

#pragma unroll
    for (int y = 0; y < CF_CELL_SIDE; y++) {
      if constexpr (SIZE == 1) {
        const uint32_t half = EACH_HALFWORD << (CF_DENOISE_FRACTION_BITS - 1);
        Words<2 *WORDS> fine = pack_samples<2, 2 * WORDS> (
            [&] (int x) { return __float_as_uint (output_at (x, y)); });

        out[y] = make_words<WORDS> ([&] (int i) {
          return __byte_perm (
              fine[2 * i] + half, fine[2 * i + 1] + half, 0x7531);
        });
      } else {
        out[y] = pack_samples<2, WORDS> ([&] (int x) {
          return cf_round_sample (output_at (x, y), plan.max_value)
              << plan.shift;
        });
      }
    }

    /* Streaming loads and stores leave the cache to the history. */
    if (is_plain (plane.out)) {
#pragma unroll
      for (int i = 0; i < CF_CELL_SIDE * SIZE; i++)
        __stcs ((uint4 *) (plane_row (plane.out, top + i / SIZE) + offset) +
                i % SIZE,
            out[i / SIZE].vector (i % SIZE));
      return;
    }
#pragma unroll
    for (int y = 0; y < CF_CELL_SIDE; y++) {
#pragma unroll
      for (int i = 0; i < WORDS; i++)
        out[y][i] &= sample_bytes (i);
      if (top + y < plane.rows)
        store_words (plane.out, top + y, offset, plane.row_bytes, out[y]);
    }
  }
};

/* Returns the moments of at (x, y) over a cell. */
template <int PERIOD, class Function>
CF_DEVICE CfMoments
cell_moments (int cell, Function at)
{
  CfMoments of[CF_CELL_SIDE];

#pragma unroll
  for (int i = 0; i < CF_CELL_SIDE; i++) {
    int x = cf_cell_column (PERIOD, cell, i);

    of[i] = cf_column_moments (at (x, 0), at (x, 1), at (x, 2), at (x, 3));
  }
  return { cf_add_four (of[0].sum, of[1].sum, of[2].sum, of[3].sum),
    cf_add_four (of[0].squares, of[1].squares, of[2].squares, of[3].squares) };
}

/* Returns the total of @of_cell over a slot's cells in all strips of a tile. */
template <int PERIOD, class Function>
CF_DEVICE float
tile_total (int slot, Function of_cell)
{
  float total = of_cell (slot);

#pragma unroll
  for (int cell = slot + PERIOD; cell < CF_ROW_CELLS; cell += PERIOD)
    total += of_cell (cell);
  total += __shfl_xor_sync (WHOLE_WARP, total, CF_WARP_TILES);
  return total + __shfl_xor_sync (WHOLE_WARP, total, 2 * CF_WARP_TILES);
}

/* Finds the moments of the differences in a strip's cells, and of the sums of
 * each slot's. */
template <int PERIOD> struct Moments {
  CfMoments cell[CF_ROW_CELLS], tile[PERIOD];

  template <int SIZE>
  __device__ __forceinline__ explicit Moments (const Strip<SIZE> &strip)
  {
#pragma unroll
    for (int i = 0; i < CF_ROW_CELLS; i++)
      cell[i] = cell_moments<PERIOD> (
          i, [&] (int x, int y) { return strip.difference (x, y); });
#pragma unroll
    for (int slot = 0; slot < PERIOD; slot++)
      tile[slot] = {
        tile_total<PERIOD> (slot, [&] (int i) { return cell[i].sum; }),
        tile_total<PERIOD> (
            slot, [&] (int i) { return cell[i].sum * cell[i].sum; }),
      };
  }
};
