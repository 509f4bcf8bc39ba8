/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/convert/passes.cuh"
#include "kernels/ops/convert/tiles.cuh"

/* Reads along the input's rows, and writes along the output's. */
CF_DEVICE void
move_words (const CfMoveArguments &args)
{
  constexpr int SIDE = CF_CONVERT_MOVE_SIDE,
                PER_THREAD = SIDE * SIDE / (WARP * CF_CONVERT_MOVE_WARPS);
  __shared__ uint32_t square[SIDE][SIDE + 1];
  int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
  auto place = [] (int i) {
    return make_int2 (threadIdx.x + i % 2 * WARP,
        threadIdx.y + i / 2 * CF_CONVERT_MOVE_WARPS);
  };

#pragma unroll
  for (int i = 0; i < PER_THREAD; i++) {
    int x = args.transposes ? place (i).y : place (i).x,
        y = args.transposes ? place (i).x : place (i).y;

    square[y][x] = __ldg ((const uint32_t *) (args.from.origin +
        min (left + x, args.width - 1) * args.from.x_step +
        min (top + y, args.height - 1) * args.from.y_step));
  }
  __syncthreads ();
#pragma unroll
  for (int i = 0; i < PER_THREAD; i++) {
    auto [x, y] = place (i);

    if (left + x < args.width && top + y < args.height)
      ((uint32_t *) plane_row (args.to, top + y))[left + x] =
          __byte_perm (square[y][x], 0xff, args.selector);
  }
}

CF_KERNEL (cf_convert_move, CfMoveArguments, (WARP * CF_CONVERT_MOVE_WARPS),
    move_words)

/* The most that leave a thread enough registers. */
constexpr int TILE_BLOCKS = 5;

CF_KERNEL (cf_convert_tiles, CfTileArguments, (THREADS, TILE_BLOCKS),
    convert_tile<false>)
CF_KERNEL (cf_convert_mosaic_tiles, CfTileArguments, (THREADS, TILE_BLOCKS),
    convert_tile<true>)

CF_KERNEL (cf_convert_first_pass, CfPassArguments, (CF_CONVERT_PASS_THREADS),
    first_pass)
CF_KERNEL (cf_convert_second_pass, CfPassArguments, (CF_CONVERT_PASS_THREADS),
    second_pass)
