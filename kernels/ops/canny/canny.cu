/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels are listed in the order in which they run. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/canny/blur.cuh"
#include "kernels/ops/canny/draw.cuh"
#include "kernels/ops/canny/hysteresis.cuh"
#include "kernels/ops/canny/peaks.cuh"

#define BLUR_KERNEL(name, ...) \
  CF_KERNEL (cf_canny_blur_##name, CfCannyBlurArguments, (CF_CANNY_BLOCK, 4), \
      __VA_ARGS__)

BLUR_KERNEL (narrow, blur_narrow<false>)
BLUR_KERNEL (narrow_expanding, blur_narrow<true>)
BLUR_KERNEL (8bit, blur_wide<1, uint32_t>)
BLUR_KERNEL (16bit, blur_wide<2, uint64_t>)

#define PEAK_KERNEL(name, blocks, EXPANDS, ...) \
  CF_EARLY_KERNEL (cf_canny_peaks_##name, CfCannyPeakArguments, \
      (CF_CANNY_BLOCK, blocks), find_peaks<__VA_ARGS__, EXPANDS>)

PEAK_KERNEL (pairs, 4, false, PairArithmetic)
PEAK_KERNEL (pairs_expanding, 4, true, PairArithmetic)
PEAK_KERNEL (8bit_l1, 4, false, IntegerArithmetic<1, CF_EDGES_L1, int>)
PEAK_KERNEL (8bit_l2, 4, false, IntegerArithmetic<1, CF_EDGES_L2, int>)
PEAK_KERNEL (16bit_l1, 4, false, IntegerArithmetic<2, CF_EDGES_L1, int>)
PEAK_KERNEL (16bit_l2, 3, false, IntegerArithmetic<2, CF_EDGES_L2, int64_t>)

CF_EARLY_KERNEL (
    cf_canny_label, CfCannyLinkArguments, (CF_CANNY_LINK_BLOCK), label_tiles)
CF_EARLY_KERNEL (
    cf_canny_join, CfCannyLinkArguments, (CF_CANNY_LINK_BLOCK), join_tiles)
CF_EARLY_KERNEL (
    cf_canny_finish, CfCannyLinkArguments, (CF_CANNY_LINK_BLOCK), finish_tiles)

#define DRAW_KERNEL(name, SIZE, DRAWING) \
  CF_EARLY_KERNEL (cf_canny_##name, CfCannyDrawArguments, (CF_CANNY_BLOCK), \
      draw_edges<SIZE, DRAWING>)

DRAW_KERNEL (plain_8bit, 1, PLAIN_MASK)
DRAW_KERNEL (plain_16bit, 2, PLAIN_MASK)
DRAW_KERNEL (mask_8bit, 1, MASK)
DRAW_KERNEL (mask_16bit, 2, MASK)
DRAW_KERNEL (overlay_8bit, 1, OVERLAY)
DRAW_KERNEL (overlay_16bit, 2, OVERLAY)
