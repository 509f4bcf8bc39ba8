/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/window/neighbours.cuh"
#include "kernels/ops/morphology/across.cuh"
#include "kernels/ops/morphology/down.cuh"

template <bool ERODES> struct Extreme3x3 {
  static constexpr int RADIUS = 1;
  using Row = uint32_t;

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    return down (taps);
  }

  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    return ERODES ? __vimin3_u16x2 (rows[0], rows[1], rows[2])
                  : __vimax3_u16x2 (rows[0], rows[1], rows[2]);
  }
};

template <int SAMPLE_SIZE, bool ERODES>
CF_DEVICE void
filter_3x3 (const CfWindowFrame &frame)
{
  filter_small_window<SAMPLE_SIZE> (
      frame, Band (frame.bands), Extreme3x3<ERODES> ());
}

#define MORPHOLOGY_KERNELS(bits) \
  CF_KERNEL (cf_erode_3x3_##bits, CfWindowFrame, (WARP * CF_WINDOW_WARPS, 8), \
      filter_3x3<bits / 8, true>) \
  CF_KERNEL (cf_dilate_3x3_##bits, CfWindowFrame, (WARP * CF_WINDOW_WARPS, 8), \
      filter_3x3<bits / 8, false>) \
  CF_KERNEL (cf_morphology_across_##bits, CfMorphologyArguments, \
      (CF_MORPHOLOGY_MAX_THREADS, 4), filter_across<bits / 8>) \
  CF_KERNEL (cf_morphology_down_##bits, CfMorphologyArguments, \
      (WARP * CF_MORPHOLOGY_GROUPS, 4), filter_down<bits / 8>)

MORPHOLOGY_KERNELS (8)
MORPHOLOGY_KERNELS (16)
