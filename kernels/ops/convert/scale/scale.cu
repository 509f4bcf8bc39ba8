/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/convert/scale/bilinear.cuh"
#include "kernels/ops/convert/scale/bilinear16.cuh"
#include "kernels/ops/convert/scale/gain.cuh"
#include "kernels/ops/convert/scale/nearest.cuh"
#include "kernels/ops/convert/scale/tile.cuh"

#define BILINEAR_KERNEL(name, ...) \
  CF_KERNEL (name, CfScaleArguments, \
      (CF_BILINEAR_THREADS, CF_BILINEAR_BLOCKS), __VA_ARGS__)

CF_KERNEL (
    cf_scale_gain_8, CfGainArguments, (WARP * CF_GAIN_WARPS), apply_gain<1>)
CF_KERNEL (
    cf_scale_gain_16, CfGainArguments, (WARP * CF_GAIN_WARPS), apply_gain<2>)
BILINEAR_KERNEL (cf_scale_nearest, resize_nearest)
BILINEAR_KERNEL (cf_scale_bilinear_1, resize_bilinear<1>)
BILINEAR_KERNEL (cf_scale_bilinear_2, resize_bilinear<2>)
BILINEAR_KERNEL (cf_scale_bilinear_4, resize_bilinear<4>)
BILINEAR_KERNEL (cf_scale_bilinear_rgb, resize_bilinear<1, true>)
BILINEAR_KERNEL (cf_scale_bilinear_16, resize_bilinear_16)
CF_KERNEL (
    cf_scale_tile_8, CfScaleArguments, (CF_TILE_THREADS, 4), resize_tile<1>)
CF_KERNEL (
    cf_scale_tile_16, CfScaleArguments, (CF_TILE_THREADS, 4), resize_tile<2>)
