/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel computes the Laplacian and the histogram of deep samples, for
 * which the measuring kernel has too few registers. It leaves both in the
 * state, and the measuring kernel reports them. */
#pragma once

#include "kernels/ops/stats/finish.cuh"
#include "kernels/pixel/reader.cuh"

template <CfPacking PACKING>
CF_DEVICE void
add_laplacians (const CfGrayReader &reader, const RawRun<PACKING> &raw, int2 at,
    uint32_t inside, long long &sum, Total &squares)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  RawRun<PACKING> around[2];
  auto mirrored = [] (int index, int size) {
    return index < 0   ? min (1, size - 1)
        : index < size ? index
                       : max (size - 2, 0);
  };

  load_runs<PACKING> (reader, around, [&] (int i) {
    return make_int2 (at.x, mirrored (at.y + 2 * i - 1, reader.height));
  });
  int last = min (reader.width - 1 - at.x, CF_RUN - 1), run_sum = 0;
  int before = cf_gray_value_at (
      &reader, PACKING, &reader.mix, mirrored (at.x - 1, reader.width), at.y);
  int after = cf_gray_value_at (&reader, PACKING, &reader.mix,
      mirrored (at.x + last + 1, reader.width), at.y);
  auto own = gray_values<PACKING> (reader, reader.mix, raw);
  auto above = gray_values<PACKING> (reader, reader.mix, around[0]);
  auto below = gray_values<PACKING> (reader, reader.mix, around[1]);
  std::conditional_t<SIZE == 1, int, long long> run_squares = 0;

#pragma unroll
  for (int i = 0; i < CF_RUN; i++) {
    int value = sample_of<SIZE> (above, i) + sample_of<SIZE> (below, i) -
        4 * sample_of<SIZE> (own, i) +
        (i ? sample_of<SIZE> (own, i - 1) : before) +
        (i < last ? sample_of<SIZE> (own, (i + 1) % CF_RUN) : after);

    if (inside >> i & 1) {
      run_sum += value;
      run_squares += (decltype (run_squares)) value * value;
    }
  }
  sum += run_sum;
  squares += run_squares;
}

template <CfPacking PACKING>
CF_DEVICE void
count_deep_bins (const Share &share, const RawRun<PACKING> &raw,
    uint32_t inside, uint32_t *counters)
{
  const CfStatsPlan &plan = share.arguments.plan;
  int bits = share.arguments.clipping.column_bits;

#pragma unroll 1
  for (int c = 0; c < plan.n_channels; c++) {
    auto run = gray_values<PACKING> (plan.reader, plan.channel[c], raw);

#pragma unroll
    for (int i = 0; i < CF_RUN; i++) {
      uint32_t bin =
          cf_stats_bin (&plan, inside >> i & 1 ? sample_of<2> (run, i) : 0);

      atomicAdd (counters + (bin << bits) + threadIdx.x % (1U << bits), 1);
    }
  }
}

template <CfPacking PACKING>
CF_DEVICE void
survey (const CfStatsArguments &arguments)
{
  extern __shared__ __align__ (16) CfStatsShared shared[];
  const CfStatsPlan &plan = arguments.plan;
  const Share share (arguments);
  int n_bins = arguments.clipping.n_bins, bits = arguments.clipping.column_bits;
  int2 step = share.step ();
  long long sum = 0;
  Total squares = 0;

  for (int i = threadIdx.x; i < n_bins << bits; i += CF_STATS_THREADS)
    shared->counters[i] = 0;
  __syncthreads ();

  for (int2 at = share.first_run (); at.y < share.bottom;
       at = share.next_run (at, step)) {
    uint32_t inside = share.inside (at);
    RawRun<PACKING> raw[1];

    load_runs<PACKING> (plan.reader, raw, [&] (int) { return at; });
    if (plan.sharpness)
      add_laplacians<PACKING> (plan.reader, *raw, at, inside, sum, squares);
    if constexpr (SAMPLE_SIZE<PACKING> == 2) {
      if (n_bins)
        count_deep_bins<PACKING> (share, *raw, inside, shared->counters);
    }
  }

  const Total totals[] = { merge_warp (CF_TOTAL_SUM, sum),
    merge_warp (CF_TOTAL_SUM, squares) };
  if (threadIdx.x % WARP < 2)
    shared->total[threadIdx.x % WARP][threadIdx.x / WARP] =
        threadIdx.x % WARP ? totals[1] : totals[0];
  __syncthreads ();
  if (threadIdx.x < 2 * WARP && plan.sharpness) {
    int which = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    Total total = merge_warp (CF_TOTAL_SUM,
        lane < CF_STATS_THREADS / WARP ? shared->total[which][lane] : 0);

    if (lane == 0)
      atomicAdd (which ? &share.state ()->laplacian_squares
                       : &share.state ()->laplacian_sum,
          total);
  }

  for (int bin = threadIdx.x; bin < n_bins; bin += CF_STATS_THREADS) {
    uint32_t count = 0;

    for (int i = 0; i < 1 << bits; i++)
      count +=
          shared->counters[(bin << bits) + ((bin + i) & ((1 << bits) - 1))];
    if (count)
      atomicAdd (&share.state ()->histograms.deep_bins[bin], count);
  }
}
