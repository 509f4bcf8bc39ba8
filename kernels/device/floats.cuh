/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Cheap ways between integers and floats, whose results are the CPU's. */
#pragma once

#include "kernels/device/packed.cuh"

/* An integer's bits, read as a float, are that many times DENORMAL. Weights are
 * ENLARGED to make up for it; see "Integers as denormal floats" in
 * docs/packed-arithmetic.md. */
constexpr float DENORMAL = 0x1p-149f, ENLARGED = 0x1p126f;

/* The same backwards: @value / @scale, rounded with ties to even. That holds
 * from 0 to 2^23; beyond either end, the result lies beyond it too. */
CF_DEVICE int
round_to_int (float value, float scale = 1)
{
  return __float_as_int (value * (DENORMAL / scale));
}

/* The bytes nearest to four @values / @scale. */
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
