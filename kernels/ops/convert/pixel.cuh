/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What all kernels do with resampled pixels. */
#pragma once

#include "kernels/device/floats.cuh"
#include "kernels/device/units.h"
#include "kernels/ops/convert/launch.h"

constexpr int RUN = CF_CONVERT_RUN, THREADS = WARP * CF_CONVERT_WARPS;

/* A thread's pixels in the fast paths: the upper row, then the lower. */
using Runs = CfPixel[2 * RUN];

/* Scattered reads cost less here than in the cache. */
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

/* Byte @i of @word. Subtracting is cheaper than converting. */
CF_DEVICE float
byte_value (uint32_t word, int i)
{
  return __uint_as_float (
             __byte_perm (word, __float_as_uint (CF_BIAS), 0x7440 + i)) -
      CF_BIAS;
}

/* Applies levels and palette. Only the first @n_colors values count. */
template <int N>
CF_DEVICE void
tone (const CfConvertPlan &plan, int n_colors, const uint32_t *palette,
    CfPixel (&pixels)[N], const float *factor = nullptr)
{
#pragma unroll
  for (int c = 0; c < 3; c++) {
    if (plan.has_levels && c < n_colors) {
#pragma unroll
      for (CfPixel &pixel : pixels)
        pixel.value[c] = cf_convert_level (&plan, c, pixel.value[c], factor);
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

CF_DEVICE CfPixel
average (const CfPixel &first, const CfPixel &second, bool straddles = false,
    const CfPixel &before = {})
{
  CfPixel mean = {};

#pragma unroll
  for (int c = 0; c < 3; c++)
    mean.value[c] = cf_convert_average (
        straddles, before.value[c], first.value[c], second.value[c]);
  return mean;
}

/* The nearest place in a picture's side, from a place in the frame's. */
CF_DEVICE int
in_picture (int index, int start, int length)
{
  return max (min (index - start, length - 1), 0);
}
