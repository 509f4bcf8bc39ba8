/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the maximum of several words, sample by sample. */
#pragma once

#include "kernels/window/common.cuh"
#include "kernels/ops/morphology/launch.h"

/* The GPU compares halfwords, not bytes. But the larger halfword has the larger
 * high byte, whatever the low bytes are. So comparing words as they are orders
 * their odd bytes, and comparing them shifted up orders their even bytes. */
template <int SAMPLE_SIZE> struct Largest {
  uint32_t halfwords, shifted;

  __device__ __forceinline__ Largest (uint32_t word = 0)
      : halfwords (word), shifted (word << 8)
  {
  }

  __device__ __forceinline__ void add (Largest other)
  {
    halfwords = __vmaxu2 (halfwords, other.halfwords);
    shifted = __vmaxu2 (shifted, other.shifted);
  }

  __device__ __forceinline__ uint32_t word () const
  {
    return SAMPLE_SIZE == 1 ? __byte_perm (shifted, halfwords, 0x7351)
                            : halfwords;
  }
};
