/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the box kernels share. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/ops/box/launch.h"

/* The steps of a plane's even and odd samples, as constants. */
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
with_steps (const CfBoxPlane &plane, Function function)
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

/* A word's even or odd samples, with room to add up: two 16-bit fields for
 * bytes, so that one addition serves two samples. */
template <int SAMPLE_SIZE>
CF_DEVICE uint32_t
spread (uint32_t word, int parity, int shift)
{
  if (SAMPLE_SIZE == 1)
    return parity ? odd_bytes (word) : even_bytes (word);
  return sample_of<2> (&word, parity) >> shift;
}

/* The samples of a row that belong to a pixel end here. */
CF_DEVICE int
pixels_end (const CfBoxPlane &plane)
{
  return plane.spare < 0 ? plane.length : plane.spare;
}

/* load_vector() with the alignment known, so that no branch separates loads. */
template <bool ALIGNED>
CF_DEVICE uint4
load_row (const uint8_t *row, int offset, int row_bytes)
{
  return ALIGNED ? __ldg ((const uint4 *) (row + offset))
                 : load_unaligned (row, offset, row_bytes);
}
