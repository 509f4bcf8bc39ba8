/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/convert/move.cuh"
#include "kernels/ops/convert/passes.cuh"
#include "kernels/ops/convert/tiles.cuh"

constexpr int MOVE_THREADS = WARP * CF_CONVERT_MOVE_WARPS;

CF_KERNEL (cf_convert_quads, CfQuadArguments, (MOVE_THREADS), move_quads)
CF_KERNEL (cf_convert_pairs, CfPairArguments, (MOVE_THREADS), move_pairs)
CF_KERNEL (cf_convert_planes, CfPlaneArguments, (MOVE_THREADS), move_planes)

/* With more blocks per multiprocessor, a thread would have too few
 * registers. */
constexpr int TILE_BLOCKS = 5;

CF_KERNEL (cf_convert_tiles, CfTileArguments, (THREADS, TILE_BLOCKS),
    convert_tile<false>)
CF_KERNEL (cf_convert_bayer_tiles, CfTileArguments, (THREADS, TILE_BLOCKS),
    convert_tile<true>)

CF_KERNEL (cf_convert_first_pass, CfPassArguments, (CF_CONVERT_PASS_THREADS),
    first_pass)
CF_KERNEL (cf_convert_second_pass, CfPassArguments, (CF_CONVERT_PASS_THREADS),
    second_pass)
