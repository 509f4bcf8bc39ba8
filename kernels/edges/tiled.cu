/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Every format, operator and output. A block converts a tile of the frame to
 * gray in shared memory, then filters that. As only gray passes between the two
 * steps, formats and operators add to the code and do not multiply it. */
#include "kernels/edges/output.cuh"
#include "kernels/edges/strength.cuh"

constexpr int TILE_WIDTH = CF_TILE_RUNS * CF_RUN;
constexpr int TILE_THREADS = CF_TILE_RUNS * CF_TILE_BLOCK_HEIGHT;

template <int SIZE> struct Tile {
  /* A spare vector on either side holds the columns next to the tile. */
  uint4 vector[CF_TILE_ROWS][CF_TILE_RUNS * SIZE + 2];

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
template <CfLayout L, int RADIUS>
CF_DEVICE void
load_tile (
    const CfEdgesPlan &plan, Tile<SAMPLE_SIZE<L>> &tile, int left, int top)
{
  constexpr int SIZE = SAMPLE_SIZE<L>;
  constexpr int BATCH = RUN_VECTORS<L> <= 2 ? 4 : RUN_VECTORS<L> <= 4 ? 2 : 1;
  const CfGrayReader &reader = plan.reader;
  auto frame_row = [&] (int row) {
    return cf_edges_inside (&plan.border_y, top + row, reader.height);
  };

  /* One pixel for each thread, from the columns next to the tile. */
  static_assert (2 * RADIUS * CF_TILE_ROWS <= TILE_THREADS);
  int thread = threadIdx.y * CF_TILE_RUNS + threadIdx.x;
  int columns = min (reader.width - left, TILE_WIDTH);
  int side_row = thread / (2 * RADIUS), side = thread % (2 * RADIUS) - RADIUS;
  int side_x = side < 0 ? side : columns + side;
  uint32_t side_code = cf_gray_code_at (&reader, L, &reader.mix,
      cf_edges_inside (&plan.border_x, left + side_x, reader.width),
      frame_row (side_row % CF_TILE_ROWS));

#pragma unroll 1
  for (int first = threadIdx.y; first < CF_TILE_ROWS;
       first += BATCH * CF_TILE_BLOCK_HEIGHT) {
    RawRun<L> runs[BATCH];

    load_runs<L> (reader, runs, [&] (int i) {
      return make_int2 (left + threadIdx.x * CF_RUN,
          frame_row (first + i * CF_TILE_BLOCK_HEIGHT));
    });
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      GrayRun<SIZE> gray = gray_run<L> (reader, runs[i]);

#pragma unroll
      for (int k = 0; k < SIZE; k++)
        tile.own_run (first + i * CF_TILE_BLOCK_HEIGHT)[k] = gray.vector (k);
    }
  }

  /* At the right of the frame, the border replaces what a run wrote there. */
  if (columns < TILE_WIDTH)
    __syncthreads ();
  if (reader.expands)
    side_code = SIZE == 1 ? cf_gray_expand8 (side_code)
                          : cf_gray_expand16 (&reader.expansion, side_code);
  if (side_row < CF_TILE_ROWS)
    cf_sample_set (
        (uint8_t *) &tile.vector[side_row][1], side_x, SIZE, side_code);
  __syncthreads ();
}

template <int SIZE, int RADIUS>
CF_DEVICE void
load_any_tile (const CfEdgesPlan &plan, Tile<SIZE> &tile, int left, int top)
{
#define LOAD_IF(LAYOUT) \
  if constexpr (SAMPLE_SIZE<CF_LAYOUT_##LAYOUT> == SIZE) { \
    if (plan.reader.layout == CF_LAYOUT_##LAYOUT) \
      return load_tile<CF_LAYOUT_##LAYOUT, RADIUS> (plan, tile, left, top); \
  }
  CF_FOR_EACH_LAYOUT (LOAD_IF)
#undef LOAD_IF
}

template <int SIZE, int RADIUS, bool IN_PAIRS>
CF_DEVICE void
find_edges (const CfEdgesArguments &arguments)
{
  constexpr int HEIGHT = CF_TILE_ROWS - 2 * RADIUS;
  const CfEdgesPlan &plan = arguments.plan;
  int left = blockIdx.x * TILE_WIDTH, top = blockIdx.y * HEIGHT;
  __shared__ Tile<SIZE> tile;

  load_any_tile<SIZE, RADIUS> (plan, tile, left, top - RADIUS);

  int first = threadIdx.y * CF_TILE_THREAD_ROWS;
  int end =
      min (first + CF_TILE_THREAD_ROWS, min (HEIGHT, plan.reader.height - top));
  [[maybe_unused]] Pairs above, middle;
  Output<SIZE> output;

  if constexpr (IN_PAIRS) {
    above = make_columns<1> (tile.wide_run (first));
    middle = make_columns<1> (tile.wide_run (first + 1));
  }

#pragma unroll 1
  for (int row = first; row < end; row++) {
    GrayRun<SIZE> strength;

    if constexpr (IN_PAIRS) {
      Pairs below = make_columns<1> (tile.wide_run (row + 2));

      strength = plan.norm == CF_EDGES_L2
          ? pair_strength<CF_EDGES_L2> (
                arguments.pair_taps, above, middle, below)
          : pair_strength<CF_EDGES_L1> (
                arguments.pair_taps, above, middle, below);
      above = middle;
      middle = below;
    } else {
      strength = integer_strength<SIZE, RADIUS> (
          plan, [&] (int i) { return tile.wide_run (row + RADIUS + i); });
    }
    output.write (arguments, left + threadIdx.x * CF_RUN, top + row, strength);
  }
}

#define TILED_KERNEL(name, SIZE, RADIUS, IN_PAIRS) \
  extern "C" __global__ void __launch_bounds__ ( \
      TILE_THREADS, SIZE == 1 ? 6 : 5) \
      name (const __grid_constant__ CfEdgesArguments arguments) \
  { \
    find_edges<SIZE, RADIUS, IN_PAIRS> (arguments); \
  }

TILED_KERNEL (cf_edges_pairs, 1, 1, true)
TILED_KERNEL (cf_edges_8bit_5x5, 1, 2, false)
TILED_KERNEL (cf_edges_16bit_3x3, 2, 1, false)
TILED_KERNEL (cf_edges_16bit_5x5, 2, 2, false)
