/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The largest of several words, sample by sample. */
#pragma once

#include "kernels/ops/box/common.cuh"
#include "kernels/ops/morphology/launch.h"

/* The card compares fields, not bytes. But the larger field has the larger high
 * byte, whatever the low ones are, so a word serves for its odd bytes as it is,
 * and for its even bytes once it is shifted up. */
template <int SAMPLE_SIZE> struct Largest {
  uint32_t fields, shifted;

  __device__ __forceinline__ Largest (uint32_t word = 0)
      : fields (word), shifted (word << 8)
  {
  }

  __device__ __forceinline__ void add (Largest other)
  {
    fields = __vmaxu2 (fields, other.fields);
    shifted = __vmaxu2 (shifted, other.shifted);
  }

  __device__ __forceinline__ uint32_t word () const
  {
    return SAMPLE_SIZE == 1 ? __byte_perm (shifted, fields, 0x7351) : fields;
  }
};
