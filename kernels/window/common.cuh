/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels of all window filters share these definitions. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/window/launch.h"

/* This holds the steps of a plane's even and odd samples as constants. */
template <int EVEN, int ODD> struct Steps {
  static constexpr int PERIOD = EVEN > ODD ? EVEN : ODD;

  static __device__ constexpr int of (int sample)
  {
    return sample & 1 ? ODD : EVEN;
  }
};

/* Calls @function with the Steps of @plane. */
template <int SAMPLE_SIZE, typename Function>
CF_DEVICE void
with_steps (const CfWindowPlane &plane, Function function)
{
  int even = plane.parity[0].step, odd = plane.parity[1].step;

  if (even == 1)
    function (Steps<1, 1> ());
  else if (even + odd == 4)
    function (Steps<2, 2> ());
  else if (even + odd == 8)
    function (Steps<4, 4> ());
  else if constexpr (SAMPLE_SIZE == 1) {
    if (even == 3)
      function (Steps<3, 3> ());
    else if (even == 2)
      function (Steps<2, 4> ());
    else
      function (Steps<4, 2> ());
  }
}

/* Returns the even or the odd samples of @word, widened so that they can be
 * summed. Bytes come as two halfwords, so that one addition serves two
 * samples. */
template <int SAMPLE_SIZE>
CF_DEVICE uint32_t
spread (uint32_t word, int parity, int shift)
{
  if (SAMPLE_SIZE == 1)
    return parity ? odd_bytes (word) : even_bytes (word);
  return sample_of<2> (&word, parity) >> shift;
}

/* This is load_vector() with the alignment known at compile time, so that no
 * branch separates the loads. */
template <bool ALIGNED>
CF_DEVICE uint4
load_row (const uint8_t *row, int offset, int row_bytes)
{
  return ALIGNED ? __ldg ((const uint4 *) (row + offset))
                 : load_unaligned (row, offset, row_bytes);
}

/* Returns a mask of the bits that hold sample values in the word at byte
 * @offset of a row. It leaves out the spare sample. */
CF_DEVICE uint32_t
value_bits (const CfWindowPlane &plane, int offset)
{
  uint32_t bits = (0xffff >> plane.shift << plane.shift) * EACH_HALFWORD;
  unsigned spare = plane.spare - offset;

  return plane.spare >= 0 && spare < 4 ? bits & ~(0xffU << 8 * spare) : bits;
}

/* Writes to row @y from @offset, a multiple of 4, up to @row_bytes at most. */
CF_DEVICE void
store_word (
    const CfPlane &plane, int y, int offset, int row_bytes, uint32_t word)
{
  uint8_t *to = plane_row (plane, y) + offset;

  if ((uintptr_t) to % 4 == 0 && offset + 4 <= row_bytes)
    *(uint32_t *) to = word;
  else if (offset < row_bytes)
    store_unaligned (
        to, min (row_bytes - offset, 4), make_uint4 (word, 0, 0, 0));
}

/* This locates a block's work: @index is the plane, and @number the band in
 * it. */
struct Band {
  int index, number;

  __device__ __forceinline__ Band (const CfBands &bands)
      : index (cf_bands_plane (&bands, blockIdx.y)),
        number (blockIdx.y - bands.first[index])
  {
  }
};
