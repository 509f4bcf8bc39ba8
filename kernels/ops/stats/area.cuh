/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Share describes the part of an area that one block measures. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/ops/stats/launch.h"

constexpr uint32_t WHOLE_RUN = (1 << CF_RUN) - 1;

struct Share {
  const CfStatsArguments &arguments;
  const int index;
  const CfStatsArea &area;
  const int left, runs_per_row, bottom;

  /* Returns this block's area. An area without blocks has the same first_block
   * as the next, so the last match is taken. */
  CF_DEVICE int find_area (const CfStatsArguments &arguments)
  {
    int low = 0, high = arguments.plan.n_areas - 1;

    while (low < high) {
      int middle = (low + high + 1) / 2;

      if (arguments.areas[middle].first_block <= blockIdx.x)
        low = middle;
      else
        high = middle - 1;
    }
    return low;
  }

  __device__ __forceinline__ explicit Share (const CfStatsArguments &arguments)
      : arguments (arguments), index (find_area (arguments)),
        area (arguments.areas[index]), left (area.x / CF_RUN * CF_RUN),
        runs_per_row (cf_stats_runs_per_row (area.x, area.width)),
        bottom (area.y + area.height)
  {
  }

  __device__ __forceinline__ CfStatsState *state () const
  {
    return arguments.states + index;
  }

  /* Returns how far @count runs reach, in pixels across and rows down. */
  __device__ __forceinline__ int2 reach (uint32_t count) const
  {
    return make_int2 (count % runs_per_row * CF_RUN, count / runs_per_row);
  }

  __device__ __forceinline__ int2 first_run () const
  {
    int2 offset = reach (
        (blockIdx.x - area.first_block) * CF_STATS_THREADS + threadIdx.x);

    return make_int2 (left + offset.x, area.y + offset.y);
  }

  /* Returns the offset from one of a thread's runs to its next. */
  __device__ __forceinline__ int2 step () const
  {
    return reach (area.n_blocks * CF_STATS_THREADS);
  }

  __device__ __forceinline__ int2 next_run (int2 at, int2 step) const
  {
    int width = runs_per_row * CF_RUN;
    bool wraps = at.x + step.x >= left + width;

    return make_int2 (
        at.x + step.x - (wraps ? width : 0), at.y + step.y + wraps);
  }

  __device__ __forceinline__ uint32_t run_index (int2 at) const
  {
    return (at.y - area.y) * runs_per_row + (uint32_t) (at.x - left) / CF_RUN;
  }

  /* Returns a bit for each pixel of the run that belongs to the area. */
  __device__ __forceinline__ uint32_t inside (int2 at) const
  {
    int start = area.x - at.x;

    if (area.mask != CF_STATS_NO_MASK)
      return __ldg (arguments.masks + area.mask + run_index (at));
    return (1U << min (start + area.width, CF_RUN)) - (1U << max (start, 0));
  }
};

/* Returns a mask for word @i of a run, with all ones in the samples whose bits
 * are set in @pixels. */
template <int SIZE>
CF_DEVICE uint32_t
spread_bits (uint32_t pixels, int i)
{
  if (SIZE == 1)
    return bytes_from_bits (pixels >> 4 * i);
  return ((pixels >> 2 * i & 3) * 0x8001 & EACH_HALFWORD) * 0xffff;
}
