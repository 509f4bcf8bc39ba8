/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Cheap ways between integers and floats, whose results are the CPU's. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/ops/scale/filter.h"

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

/* Two weights that are multiples of 1 / CF_FILTER_ONE, for dot_bytes(). */
CF_DEVICE uint32_t
join_weights (float first, float second)
{
  auto low_bits = [] (float weight) {
    return __float_as_int (fmaf (weight, CF_FILTER_ONE, 0x1.8p23f));
  };

  return join_fields (low_bits (first), low_bits (second));
}

/* @sum plus two signed @weights times the lower or the upper two @bytes. */
CF_DEVICE int
dot_bytes (uint32_t weights, uint32_t bytes, bool upper, int sum)
{
  if (upper)
    asm("dp2a.hi.s32.u32 %0, %1, %2, %0;"
        : "+r"(sum)
        : "r"(weights), "r"(bytes));
  else
    asm("dp2a.lo.s32.u32 %0, %1, %2, %0;"
        : "+r"(sum)
        : "r"(weights), "r"(bytes));
  return sum;
}

/* plane_row() as one instruction, for planes that start at a thread's column.
 */
CF_DEVICE uint8_t *
column_row (const CfPlane &column, int y)
{
  uint8_t *at;

  asm("mad.wide.s32 %0, %1, %2, %3;"
      : "=l"(at)
      : "r"(y), "r"((int) column.stride), "l"(column.data));
  __builtin_assume (__isGlobal (at));
  return at;
}

CF_DEVICE void
prefetch (const uint8_t *address)
{
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
}
