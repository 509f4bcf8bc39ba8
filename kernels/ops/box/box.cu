/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/box/sliding.cuh"
#include "kernels/ops/box/small.cuh"

#define BOX_KERNELS(name, bounds, function) \
  CF_KERNEL (name##_8, CfBoxArguments, bounds, function<1, true>) \
  CF_KERNEL (name##_16, CfBoxArguments, bounds, function<2, true>) \
  CF_KERNEL (name##_8_unaligned, CfBoxArguments, bounds, function<1, false>) \
  CF_KERNEL (name##_16_unaligned, CfBoxArguments, bounds, function<2, false>)

CF_KERNEL (
    cf_box_3x3_8, CfWindowFrame, (WARP * CF_WINDOW_WARPS, 8), blur_3x3<1>)
CF_KERNEL (
    cf_box_3x3_16, CfWindowFrame, (WARP * CF_WINDOW_WARPS, 8), blur_3x3<2>)
BOX_KERNELS (cf_box_groups, (WARP * CF_BOX_STACK, 4), sum_groups)
BOX_KERNELS (cf_box_sliding, (CF_BOX_MAX_STRIP, 3), blur_sliding)
