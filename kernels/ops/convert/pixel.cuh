/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The convert kernels apply these steps to resampled pixels. */
#pragma once

#include "kernels/ops/convert/launch.h"
#include "kernels/pixel/color-writer.cuh"

constexpr int THREADS = WARP * CF_CONVERT_WARPS;

/* Scattered reads cost less in shared memory than in the cache. */
__shared__ uint32_t staged_palette[CF_PALETTE_SIZE];

CF_DEVICE void
stage_palette (const CfConvertPlan &plan)
{
#pragma unroll
  for (int i = 0; plan.palette && i < CF_PALETTE_SIZE; i += THREADS) {
    int index = i + threadIdx.y * WARP + threadIdx.x;

    staged_palette[index] = __ldg (plan.palette + index);
  }
}

/* Returns byte @i of @word as a float. Subtracting the bias is cheaper than a
 * conversion instruction. */
CF_DEVICE float
byte_value (uint32_t word, int i)
{
  return __uint_as_float (
             __byte_perm (word, __float_as_uint (CF_BIAS), 0x7440 + i)) -
      CF_BIAS;
}

/* Applies the levels to the first @n_colors values of each pixel, and then the
 * palette. */
template <int N>
CF_DEVICE void
tone (const CfConvertPlan &plan, int n_colors, const uint32_t *palette,
    CfPixel (&pixels)[N], const float *factor = nullptr,
    const float *chroma_factor = nullptr, const float *dark = nullptr)
{
#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (plan.has_levels && c < n_colors) {
#pragma unroll
      for (CfPixel &pixel : pixels)
        pixel.value[c] = cf_convert_level (&plan, c, pixel.value[c],
            c ? chroma_factor : factor, c && plan.has_chroma ? nullptr : dark);
    }
  }

  if (plan.palette) {
#pragma unroll
    for (CfPixel &pixel : pixels) {
      uint32_t color = palette[cf_convert_gray (
          &plan, pixel.value[0], pixel.value[1], pixel.value[2])];

#pragma unroll
      for (int c = 0; c < 3; c++)
        pixel.value[c] = byte_value (color, 2 - c);
    }
  }
}

/* Converts a coordinate of the frame to the nearest one in the picture. */
CF_DEVICE int
in_picture (int index, int start, int length)
{
  return max (min (index - start, length - 1), 0);
}
