/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/device/vector.cuh"

/* This loads N words with the widest loads that divide them evenly; the address
 * must be aligned for those. An extra zero word follows, so that every word can
 * be the first of a pair. */
template <int N> struct Loaded {
  alignas (16) uint32_t word[N + 1] = {};

  __device__ __forceinline__ explicit Loaded (const uint8_t *from)
  {
#pragma unroll
    for (int i = 0; i < N; i += N % 4 == 0 ? 4 : N % 2 == 0 ? 2 : 1) {
      if constexpr (N % 4 == 0)
        *(uint4 *) (word + i) = __ldg ((const uint4 *) from + i / 4);
      else if constexpr (N % 2 == 0)
        *(uint2 *) (word + i) = __ldg ((const uint2 *) from + i / 2);
      else
        word[i] = __ldg ((const uint32_t *) from + i);
    }
  }
};
