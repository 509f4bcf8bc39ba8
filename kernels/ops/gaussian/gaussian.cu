/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/window/neighbours.cuh"
#include "kernels/ops/gaussian/strips.cuh"

/* This filter is for 8-bit samples. A row's weights add up to 256, so its sum
 * just fits a halfword. */
template <int R> struct SmallGaussian {
  static constexpr int RADIUS = R;
  using Row = uint32_t;
  uint32_t even[R + 1], odd[R + 1], columns[R + 1];

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    uint32_t sums = taps[R] * (parity ? odd[0] : even[0]);

#pragma unroll
    for (int k = 1; k <= R; k++)
      sums += (taps[R - k] + taps[R + k]) * (parity ? odd[k] : even[k]);
    return sums;
  }

  /* __dp2a_lo multiplies two halfwords by two bytes. A zero byte excludes its
   * halfword, so the halfwords need not be unpacked. */
  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    uint32_t low = 1 << 15, high = 1 << 15;

#pragma unroll
    for (int k = -R; k <= R; k++) {
      low = __dp2a_lo (rows[R + k], columns[k < 0 ? -k : k], low);
      high = __dp2a_lo (rows[R + k], columns[k < 0 ? -k : k] << 8, high);
    }
    return __byte_perm (low, high, 0x7632);
  }
};

template <int R>
CF_DEVICE void
blur_small (const CfSmallGaussianArguments &args)
{
  Band band (args.frame.bands);
  const CfWindowPlane &plane = args.frame.plane[band.index];
  SmallGaussian<R> filter;

#pragma unroll
  for (int k = 0; k <= R; k++) {
    filter.even[k] = args.across[plane.parity[0].x_shift][k];
    filter.odd[k] = args.across[plane.parity[1].x_shift][k];
    filter.columns[k] = args.down[plane.y_shift][k];
  }
  filter_small_window<1> (args.frame, band, filter);
}

CF_KERNEL (cf_gaussian_3x3, CfSmallGaussianArguments,
    (WARP * CF_WINDOW_WARPS, 8), blur_small<1>)
CF_KERNEL (cf_gaussian_5x5, CfSmallGaussianArguments,
    (WARP * CF_WINDOW_WARPS, 6), blur_small<2>)
CF_KERNEL (cf_gaussian_8, CfGaussianArguments, (WARP * CF_GAUSSIAN_ROWS, 4),
    blur_strip<1>)
CF_KERNEL (cf_gaussian_16, CfGaussianArguments, (WARP * CF_GAUSSIAN_ROWS, 3),
    blur_strip<2>)
