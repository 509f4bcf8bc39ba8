/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels handle every format, operator and output. A block converts a
 * tile of the frame to gray in shared memory, then filters it. Only gray passes
 * between the two steps, so no code is needed for each combination of format
 * and operator. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/edges/output.cuh"
#include "kernels/ops/edges/strength.cuh"

template <int SIZE, int RADIUS, bool IN_PAIRS>
CF_DEVICE void
find_edges (const CfEdgesArguments &arguments)
{
  constexpr int HEIGHT = CF_GRAY_TILE_ROWS - 2 * RADIUS;
  const CfEdgesPlan &plan = arguments.plan;
  int left = blockIdx.x * TILE_WIDTH, top = blockIdx.y * HEIGHT;
  __shared__ Tile<SIZE> tile;

  load_any_tile<SIZE, RADIUS> (
      plan.reader, plan.halo_x, plan.halo_y, tile, left, top - RADIUS);

  int first = threadIdx.y * CF_GRAY_TILE_THREAD_ROWS;
  int end = min (
      first + CF_GRAY_TILE_THREAD_ROWS, min (HEIGHT, plan.reader.height - top));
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
  CF_KERNEL (name, CfEdgesArguments, (TILE_THREADS, SIZE == 1 ? 6 : 5), \
      find_edges<SIZE, RADIUS, IN_PAIRS>)

TILED_KERNEL (cf_edges_pairs, 1, 1, true)
TILED_KERNEL (cf_edges_8bit_5x5, 1, 2, false)
TILED_KERNEL (cf_edges_16bit_3x3, 2, 1, false)
TILED_KERNEL (cf_edges_16bit_5x5, 2, 2, false)
