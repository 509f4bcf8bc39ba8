/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Single instructions that the compiler does not find by itself. */
#pragma once

#include "kernels/device/floats.cuh"
#include "kernels/pixel/filter.h"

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
