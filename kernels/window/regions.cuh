/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions find which bytes of a frame the regions cover. */
#pragma once

#include "kernels/window/common.cuh"

/* Returns a bit for each byte of the vector at @offset. The bit is set if
 * @region covers that byte's column. */
CF_DEVICE uint32_t
covered_bytes (
    const CfWindowPlane &plane, CfRect region, int offset, int sample_size)
{
  uint32_t even = sample_size == 1 ? 0x5555 : 0x3333, bits = 0;

#pragma unroll
  for (int parity = 0; parity < 2; parity++) {
    CfRect span = cf_window_region (&plane, &plane.parity[parity], region);
    auto bytes_before = [&] (int sample) {
      int count = min (max (sample * sample_size - offset, 0), VECTOR_BYTES);
      return (1U << count) - 1;
    };

    bits |= (bytes_before (span.x + span.width) - bytes_before (span.x)) &
        (parity ? ~even : even);
  }
  return bits;
}

/* Calls @function with the index of each of the @count rectangles that touches
 * the warp's rows, which start at @top. The warp tests 32 rectangles at a
 * time. */
template <typename Function>
CF_DEVICE void
for_each_touching (const CfWindowPlane &plane, const CfRect *rects, int count,
    int top, Function function)
{
  for (int start = 0; start < count; start += WARP) {
    int own = min (start + (int) threadIdx.x, count - 1);
    CfRect rows = cf_window_region (&plane, plane.parity, rects[own]);
    unsigned touching = __ballot_sync (WHOLE_WARP,
        own == start + threadIdx.x && rows.y < top + CF_WINDOW_WARP_ROWS &&
            rows.y + rows.height > top);

    for (; touching; touching &= touching - 1)
      function (start + __ffs (touching) - 1);
  }
}

/* Adds the covered_bytes() of all regions to @covered, which has a mask for
 * each of the warp's rows from @top on. */
CF_DEVICE void
find_cover (uint32_t *covered, const CfRegionList &list,
    const CfWindowPlane &plane, int sample_size, int offset, int top)
{
  auto add_bundle = [&] (int bundle) {
    const CfRect *regions = list.regions + bundle * CF_REGION_BUNDLE;
    int count = min (list.count - bundle * CF_REGION_BUNDLE, CF_REGION_BUNDLE);

    for_each_touching (plane, regions, count, top, [&] (int i) {
      uint32_t bits = covered_bytes (plane, regions[i], offset, sample_size);
      CfRect rows = cf_window_region (&plane, plane.parity, regions[i]);

#pragma unroll
      for (int r = 0; r < CF_WINDOW_WARP_ROWS; r++) {
        if (top + r >= rows.y && top + r < rows.y + rows.height)
          covered[r] |= bits;
      }
    });
  };

  if (top >= plane.bottom || top + CF_WINDOW_WARP_ROWS <= plane.top)
    return;
  if (list.count <= CF_REGION_BUNDLE)
    add_bundle (0);
  else
    for_each_touching (plane, list.bundle_rows,
        cf_ceil_div (list.count, CF_REGION_BUNDLE), top, add_bundle);
}
