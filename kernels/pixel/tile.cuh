/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This code loads a tile of gray from a frame of any packing. */
#pragma once

#include "kernels/pixel/tile.h"

#include "kernels/pixel/reader.cuh"

/* This holds a run of gray, with the word before it and the word after it. */
template <int SIZE> struct WideRun {
  uint32_t before;
  GrayRun<SIZE> run;
  uint32_t after;
};

constexpr int TILE_WIDTH = CF_GRAY_TILE_RUNS * CF_RUN;
constexpr int TILE_THREADS = CF_GRAY_TILE_RUNS * CF_GRAY_TILE_BLOCK_HEIGHT;

template <int SIZE> struct Tile {
  /* A spare vector on either side holds the columns next to the tile. */
  uint4 vector[CF_GRAY_TILE_ROWS][CF_GRAY_TILE_RUNS * SIZE + 2];

  __device__ __forceinline__ uint4 *own_run (int row)
  {
    return &vector[row][1 + threadIdx.x * SIZE];
  }

  __device__ __forceinline__ WideRun<SIZE> wide_run (int row)
  {
    const uint4 *own = own_run (row);
    WideRun<SIZE> wide = { own[-1].w, {}, own[SIZE].x };

#pragma unroll
    for (int i = 0; i < SIZE; i++)
      wide.run.set_vector (i, own[i]);
    return wide;
  }
};

/* Fills the tile whose first row is @top, which may lie outside the frame. */
template <CfPacking PACKING, int RADIUS>
CF_DEVICE void
load_tile (const CfGrayReader &reader, const CfHalo &halo_x,
    const CfHalo &halo_y, Tile<SAMPLE_SIZE<PACKING>> &tile, int left, int top)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  constexpr int BATCH = RUN_VECTORS<PACKING> <= 2 ? 4
      : RUN_VECTORS<PACKING> <= 4                 ? 2
                                                  : 1;
  auto frame_row = [&] (int row) {
    return cf_halo_index (&halo_y, top + row, reader.height);
  };

  /* Each thread loads one pixel of the columns next to the tile. */
  static_assert (2 * RADIUS * CF_GRAY_TILE_ROWS <= TILE_THREADS);
  int thread = threadIdx.y * CF_GRAY_TILE_RUNS + threadIdx.x;
  int columns = min (reader.width - left, TILE_WIDTH);
  int side_row = thread / (2 * RADIUS), side = thread % (2 * RADIUS) - RADIUS;
  int side_x = side < 0 ? side : columns + side;
  uint32_t side_value = cf_gray_value_at (&reader, PACKING, &reader.mix,
      cf_halo_index (&halo_x, left + side_x, reader.width),
      frame_row (side_row % CF_GRAY_TILE_ROWS));

#pragma unroll 1
  for (int first = threadIdx.y; first < CF_GRAY_TILE_ROWS;
       first += BATCH * CF_GRAY_TILE_BLOCK_HEIGHT) {
    RawRun<PACKING> runs[BATCH];

    load_runs<PACKING> (reader, runs, [&] (int i) {
      return make_int2 (left + threadIdx.x * CF_RUN,
          frame_row (first + i * CF_GRAY_TILE_BLOCK_HEIGHT));
    });
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      GrayRun<SIZE> gray = gray_run<PACKING> (reader, runs[i]);

#pragma unroll
      for (int k = 0; k < SIZE; k++)
        tile.own_run (first + i * CF_GRAY_TILE_BLOCK_HEIGHT)[k] =
            gray.vector (k);
    }
  }

  /* At the frame's right edge, the border pixels overwrite what a run stored,
   * so those stores must finish first. */
  if (columns < TILE_WIDTH)
    __syncthreads ();
  if (reader.expands)
    side_value = SIZE == 1 ? cf_gray_expand8 (side_value)
                           : cf_gray_expand16 (&reader.expansion, side_value);
  if (side_row < CF_GRAY_TILE_ROWS)
    cf_sample_set (
        (uint8_t *) &tile.vector[side_row][1], side_x, SIZE, side_value);
  __syncthreads ();
}

template <int SIZE, int RADIUS>
CF_DEVICE void
load_any_tile (const CfGrayReader &reader, const CfHalo &halo_x,
    const CfHalo &halo_y, Tile<SIZE> &tile, int left, int top)
{
#define LOAD_IF(PACKING) \
  if constexpr (SAMPLE_SIZE<CF_PACKING_##PACKING> == SIZE) { \
    if (reader.packing == CF_PACKING_##PACKING) \
      return load_tile<CF_PACKING_##PACKING, RADIUS> ( \
          reader, halo_x, halo_y, tile, left, top); \
  }
  CF_FOR_EACH_PACKING (LOAD_IF)
#undef LOAD_IF
}
