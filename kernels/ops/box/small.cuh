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

/* Sums of deeper samples need a word each. */
struct DeepMean3x3 {
  static constexpr int RADIUS = 1;
  using Row = uint2;
  int shift;

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    auto sum = [&] (int field) {
      return spread<2> (taps[0], field, shift) +
          spread<2> (taps[1], field, shift) + spread<2> (taps[2], field, shift);
    };

    return { sum (0), sum (1) };
  }

  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    return join_fields ((rows[0].x + rows[1].x + rows[2].x + 4) / 9,
               (rows[0].y + rows[1].y + rows[2].y + 4) / 9)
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
