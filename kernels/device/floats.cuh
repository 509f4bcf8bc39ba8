/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These conversions between integers and floats are cheap, and give the same
 * results as the CPU. */
#pragma once

#include "kernels/device/packed.cuh"

/* The bits of a small integer, read as a float, equal that integer times
 * DENORMAL. Weights are multiplied by ENLARGED to compensate; see "Integers as
 * denormal floats" in docs/packed-arithmetic.md. */
constexpr float DENORMAL = 0x1p-149f, ENLARGED = 0x1p126f;

/* Returns @value / @scale, rounded with ties to even, by reading a denormal as
 * an integer. The result is exact from 0 to 2^23. For a quotient outside that
 * range, the result lies outside it on the same side. */
CF_DEVICE int
round_to_int (float value, float scale = 1)
{
  return __float_as_int (value * (DENORMAL / scale));
}

/* Divides four @values by @scale, rounds and saturates them to bytes, and
 * returns those as one word. */
CF_DEVICE uint32_t
saturate_bytes (const float *values, float scale = 1)
{
  uint32_t word = 0;

#pragma unroll
  for (int i = 2; i >= 0; i -= 2)
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
        : "+r"(word)
        : "r"(round_to_int (values[i + 1], scale)),
        "r"(round_to_int (values[i], scale)));
  return word;
}
