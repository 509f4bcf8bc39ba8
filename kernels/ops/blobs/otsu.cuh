/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel counts a histogram of the gray. Its last block then chooses the
 * threshold by Otsu's method. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/blobs/foreground.h"
#include "kernels/pixel/reader.cuh"

constexpr int OTSU_THREADS = CF_BLOBS_OTSU_THREADS;
constexpr int COUNTERS = CF_BLOBS_OTSU_COUNTERS;

/* At 8 bits, each lane has a counter of its own for each bin, which avoids bank
 * conflicts. At 16 bits, a block counts only the range of bins that blockIdx.y
 * selects. */
template <CfPacking PACKING>
CF_DEVICE void
count_pixels (const CfBlobsOtsuArguments &args, uint32_t *counters)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  uint32_t row_runs = (args.reader.width + CF_RUN - 1) / CF_RUN;

  for (uint32_t i = blockIdx.x * OTSU_THREADS + threadIdx.x;
       i < row_runs * args.reader.height; i += gridDim.x * OTSU_THREADS) {
    int x = i % row_runs * CF_RUN, y = i / row_runs;
    auto run = load_run<PACKING, true> (args.reader, make_int2 (x, y));
    uint32_t allowed = args.mask
        ? args.mask[y * args.words_per_row + x / CF_BLOBS_WORD] >>
            x % CF_BLOBS_WORD
        : __funnelshift_lc (UINT32_MAX, 0, args.reader.width - x);

#pragma unroll
    for (int k = 0; k < CF_RUN; k++) {
      uint32_t value = sample_of<SIZE> (run, k);
      uint32_t counter = SIZE == 1 ? value * WARP + threadIdx.x % WARP
                                   : value - blockIdx.y * COUNTERS;

      if (allowed >> k & 1 && (SIZE == 1 || counter < COUNTERS))
        atomicAdd (&counters[counter], 1);
    }
  }
}

template <int SIZE>
CF_DEVICE void
merge_counters (const uint32_t *counters, uint32_t *bins)
{
  for (int i = threadIdx.x; i < COUNTERS; i += OTSU_THREADS) {
    uint32_t count = SIZE == 1 ? warp_sum (counters[i]) : counters[i];

    if (count && (SIZE == 2 || i % WARP == 0))
      atomicAdd (
          &bins[SIZE == 1 ? i / WARP : blockIdx.y * COUNTERS + i], count);
  }
}

/* Returns the pixels of all threads before this one, and sets @all. */
CF_DEVICE CfBlobsClass
scan_classes (CfBlobsClass own, CfBlobsClass &all)
{
  __shared__ CfBlobsClass warps[OTSU_THREADS / WARP];
  static_assert (OTSU_THREADS == WARP * WARP);
  auto scan = [] (CfBlobsClass each) {
    return CfBlobsClass{ cg::inclusive_scan (this_warp (), each.count),
      cg::inclusive_scan (this_warp (), each.sum) };
  };
  CfBlobsClass in_warp = scan (own);

  if (threadIdx.x % WARP == WARP - 1)
    warps[threadIdx.x / WARP] = in_warp;
  __syncthreads ();
  if (threadIdx.x < WARP)
    warps[threadIdx.x] = scan (warps[threadIdx.x]);
  __syncthreads ();

  CfBlobsClass earlier =
      threadIdx.x < WARP ? CfBlobsClass{} : warps[threadIdx.x / WARP - 1];
  all = warps[WARP - 1];
  return { earlier.count + in_warp.count - own.count,
    earlier.sum + in_warp.sum - own.sum };
}

/* Each thread tries its share of the bins, and clears them for the next frame.
 * Of equal scores, the lowest threshold wins. */
template <int SIZE>
CF_DEVICE void
choose_threshold (CfBlobsOtsuState &state)
{
  constexpr int SHARE = SIZE == 1 ? 1 : (1 << 16) / OTSU_THREADS;
  __shared__ unsigned long long best_score;
  __shared__ uint32_t best_bin;
  uint32_t first = threadIdx.x * SHARE, own_bin = 0;
  CfBlobsClass own = {}, all;
  double own_score = 0;

  if (threadIdx.x == 0) {
    best_score = 0;
    best_bin = UINT32_MAX;
  }
#pragma unroll 16
  for (int i = 0; i < SHARE; i++)
    cf_blobs_class_add (&own, first + i, state.bins[first + i]);

  CfBlobsClass dark = scan_classes (own, all);
  for (uint32_t bin = first; own.count && bin < first + SHARE; bin++) {
    cf_blobs_class_add (&dark, bin, state.bins[bin]);
    state.bins[bin] = 0;

    double score = cf_blobs_otsu_score (dark, all);
    if (score > own_score) {
      own_score = score;
      own_bin = bin;
    }
  }

  /* Doubles that are not negative have the same order as their bits. */
  unsigned long long bits = __double_as_longlong (own_score);
  unsigned long long highest =
      cg::reduce (this_warp (), bits, cg::greater<unsigned long long> ());
  if (threadIdx.x % WARP == 0)
    atomicMax (&best_score, highest);
  __syncthreads ();
  if (bits == best_score)
    atomicMin (&best_bin, own_bin);
  __syncthreads ();
  if (threadIdx.x == 0)
    state.least_value = best_bin + 1;
}

template <CfPacking PACKING>
CF_DEVICE void
find_otsu_threshold (const CfBlobsOtsuArguments &args)
{
  __shared__ uint32_t counters[COUNTERS];

  for (int i = threadIdx.x; i < COUNTERS; i += OTSU_THREADS)
    counters[i] = 0;
  __syncthreads ();
  count_pixels<PACKING> (args, counters);
  __syncthreads ();
  merge_counters<SAMPLE_SIZE<PACKING>> (counters, args.state->bins);
  __syncthreads ();
  if (__syncthreads_or (threadIdx.x == 0 &&
          is_last_block (&args.state->blocks_done, gridDim.x * gridDim.y)))
    choose_threshold<SAMPLE_SIZE<PACKING>> (*args.state);
}
