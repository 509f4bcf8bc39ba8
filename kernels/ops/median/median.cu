/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/window/neighbours.cuh"
#include "kernels/ops/median/tiles.cuh"

/* With sorted rows, the median is the middle one of three values: the largest
 * of the lows, the middle of the middles and the smallest of the highs. */
struct Median3x3 {
  static constexpr int RADIUS = 1;
  using Row = Values<3>;

  __device__ __forceinline__ Row across (const uint32_t *taps, int parity) const
  {
    return sort (Row{ { taps[0], taps[1], taps[2] } });
  }

  __device__ __forceinline__ uint32_t down (const Row *rows) const
  {
    auto rank = [&] (int i) {
      return sort (Row{ { rows[0].at[i], rows[1].at[i], rows[2].at[i] } });
    };

    return sort (Row{ { rank (0).at[2], rank (1).at[1], rank (2).at[0] } })
        .at[1];
  }
};

template <int SAMPLE_SIZE>
CF_DEVICE void
filter_3x3 (const CfWindowFrame &frame)
{
  filter_small_window<SAMPLE_SIZE> (frame, Band (frame.bands), Median3x3 ());
}

CF_KERNEL (
    cf_median_3x3_8, CfWindowFrame, (WARP * CF_WINDOW_WARPS, 5), filter_3x3<1>)
CF_KERNEL (
    cf_median_3x3_16, CfWindowFrame, (WARP * CF_WINDOW_WARPS, 6), filter_3x3<2>)
CF_KERNEL (cf_median, CfWindowFrame, (CF_MEDIAN_TILE_BYTES / 2, 4), filter_tile)
