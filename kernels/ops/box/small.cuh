/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The 3x3 box, as filters for neighbours.cuh. */
#pragma once

#include "kernels/ops/box/neighbours.cuh"

struct ByteMean3x3 {
  static constexpr int RADIUS = 1;
  using Row = uint32_t;

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    return taps[0] + taps[1] + taps[2];
  }

  /* Half precision holds integers up to 2048, and a window's sum reaches 2295,
   * so 170 * 9 is taken off before the division and 170 added after it. 0x8000
   * is the sign bit: see "Integers as half precision" in
   * docs/packed-arithmetic.md. */
  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    half2 sum = __hadd2 (
        as_halves ((0x8000 + 170 * 9) * EACH_FIELD - rows[0] - rows[2]),
        as_halves (rows[1]));

    return as_fields (__hfma2 (
        sum, __float2half2_rn (1.0f / 9), as_halves (170 * EACH_FIELD)));
  }
};

/* Sums of deeper samples overflow their fields. So whole words are added up,
 * and the upper fields again by themselves, to be taken off at the end. */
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
      uint32_t codes = taps[i] >> shift & (0xffff >> shift) * EACH_FIELD;

      row.words += codes;
      row.uppers += codes >> 16;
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

    return join_fields (mean (words - (uppers << 16)), mean (uppers)) << shift;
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
