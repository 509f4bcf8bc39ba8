/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions wrap single instructions that the compiler does not choose by
 * itself. */
#pragma once

#include "kernels/device/floats.cuh"
#include "kernels/pixel/filter.h"

/* Packs two weights for dot_bytes(). They must be multiples of 1 /
 * CF_FILTER_ONE. */
CF_DEVICE uint32_t
join_weights (float first, float second)
{
  auto low_bits = [] (float weight) {
    return __float_as_int (fmaf (weight, CF_FILTER_ONE, 0x1.8p23f));
  };

  return join_halfwords (low_bits (first), low_bits (second));
}

/* Returns @sum plus the dot product of two signed @weights with the lower or
 * the upper two of @bytes. */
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

/* This is plane_row() in one instruction, for a plane whose data pointer starts
 * at the thread's column. */
CF_DEVICE uint8_t *
column_row (const CfPlane &column, int y)
{
  auto *at = (uint8_t *) advance (column.data, y, column.stride);

  __builtin_assume (__isGlobal (at));
  return at;
}

CF_DEVICE void
prefetch (const uint8_t *address)
{
  asm volatile("prefetch.global.L1 [%0];" : : "l"(address));
}
