/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block keeps a histogram of sample values in shared memory. */
#pragma once

#include "kernels/ops/stats/finish.cuh"

/* Does what cf_stats_find_bin() does for a histogram of bytes, using a whole
 * warp. The bin's index is the number of bins that end at or before the
 * rank. */
CF_DEVICE uint32_t
find_byte_bin (const uint32_t *bins, uint32_t rank)
{
  constexpr int SHARE = CF_STATS_BYTE_BINS / WARP;
  int lane = threadIdx.x % WARP;
  Words<SHARE> counts;
  uint32_t own = 0, passed = 0;

#pragma unroll
  for (int i = 0; i < SHARE / 4; i++)
    counts.set_vector (i, ((const uint4 *) &bins[lane * SHARE])[i]);
#pragma unroll
  for (int i = 0; i < SHARE; i++)
    own += counts[i];

  uint32_t end = cg::inclusive_scan (this_warp (), own);
#pragma unroll
  for (int i = SHARE - 1; i >= 0; i--) {
    passed += end <= rank;
    end -= counts[i];
  }
  return warp_sum (passed);
}

struct Histogram {
  const Share &share;
  CfStatsShared &shared;
  uint32_t low_key = 0, high_key = 0;

  __device__ __forceinline__ void start ()
  {
    const CfStatsClipping &clipping = share.arguments.clipping;
    int warp = threadIdx.x / WARP;

    if (clipping.counting == CF_COUNT_LOW_BYTES && warp < 2) {
      uint32_t bin = find_byte_bin (
          share.state ()->histograms.high_bytes, share.area.rank[warp]);

      if (threadIdx.x % WARP == 0)
        shared.high_byte[warp] = bin;
    }
    for (int i = threadIdx.x; i < sizeof shared.counters / VECTOR_BYTES;
         i += CF_STATS_THREADS)
      ((uint4 *) shared.counters)[i] = {};
    __syncthreads ();

    /* If low and high share a high byte, low's bins serve both. */
    if (clipping.counting == CF_COUNT_LOW_BYTES) {
      uint32_t low = shared.high_byte[0], high = shared.high_byte[1];

      low_key = (low << 8) * EACH_HALFWORD;
      high_key = ((high == low ? low ^ 1 : high) << 8 | 0xff) * EACH_HALFWORD;
    }
  }

  /* A dot product picks a bin out of a word, scales it and adds the column. */
  template <int SIZE>
  __device__ __forceinline__ void count_bins (uint32_t bins, int sample) const
  {
    int bits = share.arguments.clipping.column_bits;
    uint32_t column = threadIdx.x % (1U << bits) * sizeof (uint32_t);
    uint32_t pick = sizeof (uint32_t) << bits << 8 * sample;
    uint32_t offset = SIZE == 1 ? __dp4a (bins, pick, column)
                                : __dp2a_lo (bins, pick, column);

    atomicAdd ((uint32_t *) ((uint8_t *) shared.counters + offset), 1);
  }

  __device__ __forceinline__ void count (const Words<4> &run) const
  {
#pragma unroll
    for (int i = 0; i < CF_RUN; i++)
      count_bins<1> (run[i / 4], i % 4);
  }

  /* XOR with a key gives less than 256 only for sample values that have the
   * key's high byte. */
  __device__ __forceinline__ uint32_t low_byte_bins (uint32_t values) const
  {
    constexpr uint32_t OTHER = CF_STATS_BYTE_BINS * EACH_HALFWORD;

    return __vminu2 (values ^ low_key, OTHER) + OTHER -
        __vminu2 (values ^ high_key, OTHER);
  }

  __device__ __forceinline__ void count (Words<8> run) const
  {
    if (share.arguments.clipping.counting == CF_COUNT_HIGH_BYTES) {
#pragma unroll
      for (int i = 0; i < CF_RUN; i++)
        count_bins<1> (run[i / 2], i % 2 * 2 + 1);
      return;
    }

    if (share.arguments.clipping.counting == CF_COUNT_LOW_BYTES)
      run = make_words<8> ([&] (int i) { return low_byte_bins (run[i]); });
#pragma unroll
    for (int i = 0; i < CF_RUN; i++)
      count_bins<2> (run[i / 2], i % 2);
  }

  /* Adds the counters to the state. */
  __device__ __forceinline__ void merge () const
  {
    const CfStatsClipping &clipping = share.arguments.clipping;
    CfStatsHistograms &all = share.state ()->histograms;
    uint32_t *bins =
        clipping.counting == CF_COUNT_HIGH_BYTES ? all.high_bytes : all.bins;
    int vectors = 1 << (clipping.column_bits - 2);

    __syncthreads ();
    for (int bin = threadIdx.x; bin < clipping.n_bins;
         bin += CF_STATS_THREADS) {
      const uint4 *columns = (const uint4 *) shared.counters + bin * vectors;
      uint32_t count = 0;

      /* Starting each bin at another column spreads a warp over the banks. */
#pragma unroll 2
      for (int i = 0; i < vectors; i++) {
        uint4 four = columns[(bin + i) & (vectors - 1)];

        count += four.x + four.y + four.z + four.w;
      }
      if (count)
        atomicAdd (&bins[bin], count);
    }
  }
};
