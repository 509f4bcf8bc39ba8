/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the totals of threads to the result: through warps and blocks into the
 * state, which the last block to finish reads and resets. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/stats/launch.h"

using Total = unsigned long long;

/* Total @which of a whole warp. The hardware merges 32 bits at a time, so a sum
 * goes in pieces that leave room for the carries. */
CF_DEVICE Total
merge_warp (int which, Total value)
{
  if (which >= CF_TOTAL_MIN) {
    uint32_t high = warp_max (value >> 32);

    return (Total) high << 32 | warp_max (value >> 32 == high ? value : 0);
  }

  Total sum = 0;
#pragma unroll
  for (int shift = 0; shift < 64; shift += 24)
    sum += (Total) warp_sum (value >> shift & 0xffffff) << shift;
  return sum;
}

/* The greatest key is the greatest @score, and the first such run. */
CF_DEVICE Total
extreme_key (uint32_t score, int2 run)
{
  return (Total) score << 32 | ~((uint32_t) run.y << 16 | run.x);
}

/* Both halves of a warp look through the run of a key for the first pixel that
 * has @value. */
template <CfPacking PACKING>
CF_DEVICE int2
find_pixel (const CfStatsPlan &plan, Total key, uint32_t value)
{
  int left = ~key & 0xffff, y = ~key >> 16 & 0xffff;
  int x = left + threadIdx.x % CF_RUN;
  bool found = x >= plan.region.x && x < plan.region.x + plan.region.width &&
      cf_stats_pixel_has (&plan, PACKING, x, y, value);
  uint32_t finders =
      __ballot_sync (WHOLE_WARP, found) >> (threadIdx.x & CF_RUN);

  return make_int2 (left + __ffs (finders) - 1, y);
}

template <CfPacking PACKING>
CF_DEVICE void
report_totals (const CfStatsArguments &arguments)
{
  const CfStatsPlan &plan = arguments.plan;
  Total total[CF_N_TOTALS];

#pragma unroll
  for (int i = 0; i < CF_N_TOTALS; i++)
    total[i] = __ldcg (&arguments.state->total[i]);

  /* The first half of the warp takes the minimum, the second the maximum. */
  int min = UINT16_MAX - (total[CF_TOTAL_MIN] >> 32);
  int max = total[CF_TOTAL_MAX] >> 32;
  int2 at = find_pixel<PACKING> (plan,
      threadIdx.x < CF_RUN ? total[CF_TOTAL_MIN] : total[CF_TOTAL_MAX],
      threadIdx.x < CF_RUN ? min : max);
  int max_x = __shfl_sync (WHOLE_WARP, at.x, CF_RUN);
  int max_y = __shfl_sync (WHOLE_WARP, at.y, CF_RUN);

  __syncwarp ();
  if (threadIdx.x < CF_N_TOTALS)
    arguments.state->total[threadIdx.x] = 0;
  if (threadIdx.x == 0)
    arguments.result->stats = { min, max, at.x, at.y, max_x, max_y, min, max,
      plan.count, total[CF_TOTAL_SUM], total[CF_TOTAL_SQUARES],
      plan.dark_threshold < 0 ? 0
                              : total[CF_TOTAL_DARK] - arguments.added_zeros,
      total[CF_TOTAL_DIFFERENCES] };
}

/* With all warps but the first, moves the histograms to the result. */
CF_DEVICE void
report_histograms (const CfStatsArguments &arguments)
{
  uint4 *counted = (uint4 *) &arguments.state->histograms;
  int i = threadIdx.x - WARP;
  int used_bytes = offsetof (CfStatsHistograms, bins) +
      arguments.clipping.n_bins * sizeof (uint32_t);

  static_assert (
      sizeof (CfStatsHistograms) <= (CF_STATS_THREADS - WARP) * VECTOR_BYTES);
  if (i * VECTOR_BYTES < used_bytes) {
    ((uint4 *) &arguments.result->histograms)[i] = __ldcg (&counted[i]);
    counted[i] = {};
  }
}

/* With the first warp, adds the block's totals to the state. Lane i brings
 * total i, so that two atomic instructions carry them all. */
CF_DEVICE void
merge_block (CfStatsState *state, const CfStatsShared &shared)
{
  bool has_warp = threadIdx.x < CF_STATS_THREADS / WARP;
  Total own = 0;

#pragma unroll
  for (int i = 0; i < CF_N_TOTALS; i++) {
    Total merged = merge_warp (i, has_warp ? shared.total[i][threadIdx.x] : 0);

    own = threadIdx.x == i ? merged : own;
  }
  if (threadIdx.x < CF_TOTAL_MIN)
    atomicAdd (&state->total[threadIdx.x], own);
  else if (threadIdx.x < CF_N_TOTALS)
    atomicMax (&state->total[threadIdx.x], own);
}

template <CfPacking PACKING>
CF_DEVICE void
finish (const CfStatsArguments &arguments, CfStatsShared &shared,
    const Total (&total)[CF_N_TOTALS])
{
  const CfStatsPlan &plan = arguments.plan;

#pragma unroll
  for (int i = 0; i < CF_N_TOTALS; i++) {
    bool is_off = (i == CF_TOTAL_DARK && plan.dark_threshold < 0) ||
        (i == CF_TOTAL_DIFFERENCES && plan.difference != CF_DIFFERENCE_COMPARE);
    Total merged = is_off ? 0 : merge_warp (i, total[i]);

    if (threadIdx.x % WARP == 0)
      shared.total[i][threadIdx.x / WARP] = merged;
  }
  __syncthreads ();
  if (threadIdx.x < WARP)
    merge_block (arguments.state, shared);
  __syncwarp ();
  if (!__syncthreads_or (
          threadIdx.x == 0 && is_last_block (&arguments.state->blocks_done)))
    return;

  if (threadIdx.x < WARP)
    report_totals<PACKING> (arguments);
  else if (plan.clipped)
    report_histograms (arguments);
}
