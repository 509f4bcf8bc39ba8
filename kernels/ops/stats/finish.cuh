/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Merges the threads' totals into the result. They pass through warps and
 * blocks into the state, which the last block to finish reads and resets. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/stats/area.cuh"

using Total = unsigned long long;

/* Returns total @which merged over the whole warp. The hardware reduces 32 bits
 * at a time, so a sum is split into pieces that leave room for the carries. */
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

/* The greatest key has the greatest @score and, among equal scores, the first
 * run in raster order. */
CF_DEVICE Total
extreme_key (uint32_t score, int2 run)
{
  return (Total) score << 32 | ~((uint32_t) run.y << 16 | run.x);
}

/* Each half of the warp searches the run of its @key for the first pixel that
 * has @value. */
template <CfPacking PACKING>
CF_DEVICE int2
find_pixel (const Share &share, Total key, uint32_t value)
{
  int left = ~key & 0xffff, y = ~key >> 16 & 0xffff;
  int x = left + threadIdx.x % CF_RUN;
  bool found = share.inside (make_int2 (left, y)) >> (x - left) & 1 &&
      cf_stats_pixel_has (&share.arguments.plan, PACKING, x, y, value);
  uint32_t finders =
      __ballot_sync (WHOLE_WARP, found) >> (threadIdx.x & CF_RUN);

  return make_int2 (left + __ffs (finders) - 1, y);
}

template <CfPacking PACKING>
CF_DEVICE void
report_totals (const Share &share)
{
  CfStatsState *state = share.state ();
  Total total[CF_N_TOTALS];

#pragma unroll
  for (int i = 0; i < CF_N_TOTALS; i++)
    total[i] = __ldcg (&state->total[i]);
  long long laplacian_sum = __ldcg (&state->laplacian_sum);
  Total laplacian_squares = __ldcg (&state->laplacian_squares);

  /* The first half of the warp takes the minimum, the second the maximum. */
  int min = UINT16_MAX - (total[CF_TOTAL_MIN] >> 32);
  int max = total[CF_TOTAL_MAX] >> 32;
  int2 at = find_pixel<PACKING> (share,
      threadIdx.x < CF_RUN ? total[CF_TOTAL_MIN] : total[CF_TOTAL_MAX],
      threadIdx.x < CF_RUN ? min : max);
  int max_x = __shfl_sync (WHOLE_WARP, at.x, CF_RUN);
  int max_y = __shfl_sync (WHOLE_WARP, at.y, CF_RUN);

  __syncwarp ();
  if (threadIdx.x < CF_N_TOTALS)
    state->total[threadIdx.x] = 0;
  if (threadIdx.x == 0) {
    state->laplacian_sum = state->laplacian_squares = 0;
    share.arguments.results[share.index].stats = { min, max, at.x, at.y, max_x,
      max_y, min, max, 0, total[CF_TOTAL_SUM], total[CF_TOTAL_SQUARES],
      total[CF_TOTAL_DARK], total[CF_TOTAL_BELOW_BRIGHT],
      total[CF_TOTAL_DIFFERENCES], total[CF_TOTAL_CHANGED], laplacian_sum,
      laplacian_squares };
  }
}

/* Moves @count counters, from byte @offset of the histograms, to the result.
 * All warps but the first call this. */
CF_DEVICE void
report_counters (const Share &share, int offset, int count)
{
  uint4 *counted =
      (uint4 *) &share.state ()->histograms + offset / VECTOR_BYTES;
  uint4 *reported = (uint4 *) &share.arguments.results[share.index].histograms +
      offset / VECTOR_BYTES;

  for (int i = threadIdx.x - WARP; 4 * i < count;
       i += CF_STATS_THREADS - WARP) {
    reported[i] = __ldcg (&counted[i]);
    counted[i] = {};
  }
}

CF_DEVICE bool
is_needed (const CfStatsPlan &plan, int total)
{
  switch (total) {
    case CF_TOTAL_DARK:
      return plan.dark_threshold >= 0;
    case CF_TOTAL_BELOW_BRIGHT:
      return plan.counts_bright && plan.below_bright >= 0;
    case CF_TOTAL_DIFFERENCES:
      return plan.difference == CF_DIFFERENCE_COMPARE;
    case CF_TOTAL_CHANGED:
      return plan.counts_changed;
    default:
      return true;
  }
}

/* Adds the block's totals to the state. The first warp calls this. Lane i
 * handles total i, so that two atomic instructions cover all totals. */
CF_DEVICE void
merge_block (const Share &share, const CfStatsShared &shared)
{
  CfStatsState *state = share.state ();
  bool has_warp = threadIdx.x < CF_STATS_THREADS / WARP;
  Total own = 0;

#pragma unroll
  for (int i = 0; i < CF_N_TOTALS; i++) {
    Total merged = is_needed (share.arguments.plan, i)
        ? merge_warp (i, has_warp ? shared.total[i][threadIdx.x] : 0)
        : 0;

    own = threadIdx.x == i ? merged : own;
  }
  if (threadIdx.x < CF_TOTAL_MIN)
    atomicAdd (&state->total[threadIdx.x], own);
  else if (threadIdx.x < CF_N_TOTALS)
    atomicMax (&state->total[threadIdx.x], own);
}

template <CfPacking PACKING>
CF_DEVICE void
finish (const Share &share, CfStatsShared &shared,
    const Total (&total)[CF_N_TOTALS])
{
  const CfStatsPlan &plan = share.arguments.plan;
  const CfStatsClipping &clipping = share.arguments.clipping;

#pragma unroll
  for (int i = 0; i < CF_N_TOTALS; i++) {
    Total merged = is_needed (plan, i) ? merge_warp (i, total[i]) : 0;

    if (threadIdx.x % WARP == 0)
      shared.total[i][threadIdx.x / WARP] = merged;
  }
  __syncthreads ();
  if (threadIdx.x < WARP)
    merge_block (share, shared);
  __syncwarp ();
  if (!__syncthreads_or (threadIdx.x == 0 &&
          is_last_block (&share.state ()->blocks_done, share.area.n_blocks)))
    return;

  if (threadIdx.x < WARP) {
    report_totals<PACKING> (share);
    return;
  }
  if (clipping.counting != CF_COUNT_NOTHING)
    report_counters (share, 0, CF_STATS_BYTE_BINS + clipping.n_bins);
  if (plan.depth > CF_STATS_DIRECT_DEPTH)
    report_counters (
        share, offsetof (CfStatsHistograms, deep_bins), plan.n_bins);
}
