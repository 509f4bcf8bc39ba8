/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These filters compute the 3x3 box for the kernel in neighbours.cuh. */
#pragma once

#include "kernels/ops/box/launch.h"
#include "kernels/window/neighbours.cuh"

struct ByteMean3x3 {
  static constexpr int RADIUS = 1;
  using Row = uint32_t;

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    return taps[0] + taps[1] + taps[2];
  }

  /* Half precision holds integers up to 2048, and a window's sum reaches 2295,
   * so 170 * 9 is subtracted before the division and 170 is added after it.
   * 0x8000 is the sign bit: see "Integers as half precision" in
   * docs/packed-arithmetic.md. */
  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    half2 sum = __hadd2 (
        as_halves ((0x8000 + 170 * 9) * EACH_HALFWORD - rows[0] - rows[2]),
        as_halves (rows[1]));

    return as_halfwords (__hfma2 (
        sum, __float2half2_rn (1.0f / 9), as_halves (170 * EACH_HALFWORD)));
  }
};

/* Sums of samples above 8 bits can overflow a halfword. So whole words are
 * added up, and the upper halfwords are also summed separately. Subtracting
 * those at the end leaves the sum of the lower halfwords. */
struct DeepMean3x3 {
  static constexpr int RADIUS = 1;
  struct Row {
    uint32_t words, uppers;
  };
  int shift;

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    Row row = {};

#pragma unroll
    for (int i = 0; i < 3; i++) {
      uint32_t values = taps[i] >> shift & (0xffff >> shift) * EACH_HALFWORD;

      row.words += values;
      row.uppers += values >> 16;
    }
    return row;
  }

  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    uint32_t words = rows[0].words + rows[1].words + rows[2].words;
    uint32_t uppers = rows[0].uppers + rows[1].uppers + rows[2].uppers;
    auto mean = [] (uint32_t sum) {
      return __umulhi (sum + 4, UINT32_MAX / 9 + 1);
    };

    return join_halfwords (mean (words - (uppers << 16)), mean (uppers))
        << shift;
  }
};

template <int SAMPLE_SIZE>
CF_DEVICE void
blur_3x3 (const CfWindowFrame &frame)
{
  Band band (frame.bands);

  if constexpr (SAMPLE_SIZE == 1)
    filter_small_window<1> (frame, band, ByteMean3x3 ());
  else
    filter_small_window<2> (frame, band, DeepMean3x3{ frame.plane[0].shift });
}
