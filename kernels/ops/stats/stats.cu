/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* As many blocks as fit the card stride over the region's runs. Extremes are
 * tracked to a run; only the winners are searched for their pixel. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/stats/histogram.cuh"
#include "kernels/pixel/reader.cuh"

/* What one thread has seen. */
template <int SIZE> struct Tally {
  static constexpr int WORDS = 4 * SIZE;
  using Run = GrayRun<SIZE>;

  int min = UINT16_MAX + 1, max = -1;
  int2 min_at = {}, max_at = {};
  Total sum = 0, squares = 0, differences = 0;
  uint32_t dark = 0;

  /* Comparing 16-bit fields orders their high bytes. Shifted up, the low bytes
   * get their turn. */
  template <bool IS_MAX> CF_DEVICE int extreme (const Run &run)
  {
    auto pick = [] (uint32_t a, uint32_t b) {
      return IS_MAX ? __vmaxu2 (a, b) : __vminu2 (a, b);
    };
    uint32_t best = run[0];

#pragma unroll
    for (int i = 1; i < WORDS; i++)
      best = pick (best, run[i]);
#pragma unroll
    for (int i = 0; SIZE == 1 && i < WORDS; i++)
      best = pick (best, run[i] << 8);
    return pick (best, best << 16) >> (32 - 8 * SIZE);
  }

  /* A thread meets its runs in raster order, so the first keeps a tie. */
  __device__ __forceinline__ void add_extremes (
      int run_min, int run_max, int2 at)
  {
    if (run_min < min) {
      min = run_min;
      min_at = at;
    }
    if (run_max > max) {
      max = run_max;
      max_at = at;
    }
  }

  /* A 16-bit sample is multiplied by its low and its high byte apart, so that
   * the dot products of a run fit 32 bits. */
  __device__ __forceinline__ void add_sums (const Run &run)
  {
    uint32_t run_sum = 0, by_low = 0, by_high = 0;

#pragma unroll
    for (int i = 0; i < WORDS; i++) {
      if (SIZE == 1) {
        run_sum = __dp4a (run[i], EACH_BYTE, run_sum);
        by_low = __dp4a (run[i], run[i], by_low);
      } else {
        uint32_t lows_then_highs = __byte_perm (run[i], 0, 0x3120);

        run_sum = __dp2a_lo (run[i], EACH_BYTE, run_sum);
        by_low = __dp2a_lo (run[i], lows_then_highs, by_low);
        by_high = __dp2a_hi (run[i], lows_then_highs, by_high);
      }
    }
    sum += run_sum;
    squares += by_low + ((Total) by_high << 8);
  }

  __device__ __forceinline__ void add_dark (const Run &run, uint32_t threshold)
  {
    uint32_t counts = 0;

#pragma unroll
    for (int i = 0; i < WORDS; i++)
      counts += SIZE == 1 ? __vsetleu4 (run[i], threshold * EACH_BYTE)
                          : __vsetleu2 (run[i], threshold * EACH_FIELD);
    dark = __dp4a (counts, EACH_BYTE, dark);
  }

  /* Puts @run in the place of the last frame's, which is at @kept. */
  __device__ __forceinline__ void add_differences (
      const Run &run, uint4 *kept, CfDifference difference)
  {
    if (difference == CF_DIFFERENCE_COMPARE) {
      uint32_t run_differences = 0;
      Run last;

#pragma unroll
      for (int i = 0; i < SIZE; i++)
        last.set_vector (i, kept[i]);
#pragma unroll
      for (int i = 0; i < WORDS; i++)
        run_differences +=
            SIZE == 1 ? __vsadu4 (run[i], last[i]) : __vsadu2 (run[i], last[i]);
      differences += run_differences;
    }
#pragma unroll
    for (int i = 0; i < SIZE; i++)
      kept[i] = run.vector (i);
  }
};

/* Makes the samples outside the region zeros in @run, and the largest value in
 * what it returns. */
template <int SIZE>
CF_DEVICE GrayRun<SIZE>
cut_to_region (const CfRect &region, int x, GrayRun<SIZE> &run)
{
  int start = region.x - x, end = start + region.width;
  GrayRun<SIZE> raised = run;

  if (start > 0 || end < CF_RUN) {
#pragma unroll
    for (int i = 0; i < 4 * SIZE; i++) {
      uint32_t inside =
          first_bytes (i, SIZE * end) & ~first_bytes (i, SIZE * start);

      run[i] &= inside;
      raised[i] |= ~inside;
    }
  }
  return raised;
}

template <int SIZE>
CF_DEVICE void
add_run (const CfStatsArguments &arguments, const Histogram &histogram,
    Tally<SIZE> &tally, GrayRun<SIZE> run, int2 at, int channel)
{
  const CfStatsPlan &plan = arguments.plan;
  GrayRun<SIZE> raised = cut_to_region<SIZE> (plan.region, at.x, run);

  if (plan.clipped)
    histogram.count (run);
  if (SIZE == 2 && arguments.clipping.counting == CF_COUNT_HIGH_BYTES)
    return;

  tally.add_extremes (Tally<SIZE>::template extreme<false> (raised),
      Tally<SIZE>::template extreme<true> (run), at);
  tally.add_sums (run);
  if (plan.dark_threshold >= 0)
    tally.add_dark (run, plan.dark_threshold);
  if (plan.difference != CF_DIFFERENCE_OFF) {
    int row = channel * plan.region.height + at.y - plan.region.y;
    int index = row * arguments.runs_per_row + (at.x - arguments.left) / CF_RUN;

    tally.add_differences (
        run, (uint4 *) arguments.kept + index * SIZE, plan.difference);
  }
}

CF_DEVICE int2
next_run (const CfStatsArguments &arguments, int2 at)
{
  int width = arguments.runs_per_row * CF_RUN;
  bool wraps = at.x + arguments.step_x >= arguments.left + width;

  return make_int2 (at.x + arguments.step_x - (wraps ? width : 0),
      at.y + arguments.step_y + wraps);
}

template <CfPacking PACKING>
CF_DEVICE void
measure (const CfStatsArguments &arguments)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  constexpr int BATCH =
      RUN_VECTORS<PACKING> <= 2 ? 4 / RUN_VECTORS<PACKING> : 1;
  extern __shared__ __align__ (16) CfStatsShared shared[];
  const CfStatsPlan &plan = arguments.plan;
  int bottom = plan.region.y + plan.region.height;
  uint32_t first = blockIdx.x * CF_STATS_THREADS + threadIdx.x;
  int2 next =
      make_int2 (arguments.left + first % arguments.runs_per_row * CF_RUN,
          plan.region.y + first / arguments.runs_per_row);
  Histogram histogram = { arguments, *shared };
  Tally<SIZE> tally;

  /* Every thread goes round once, and starts the histogram while it waits for
   * its first loads. */
  for (bool is_first = true; is_first || next.y < bottom; is_first = false) {
    RawRun<PACKING> runs[BATCH];
    int2 at[BATCH];

#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      at[i] = next;
      next = next_run (arguments, next);
    }
    load_runs<PACKING> (plan.reader, runs,
        [&] (int i) { return make_int2 (at[i].x, min (at[i].y, bottom - 1)); });
    if (is_first && plan.clipped)
      histogram.start ();

#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (at[i].y >= bottom)
        break;
#pragma unroll 1
      for (int c = 0; c < (IS_RGB<PACKING> ? plan.n_channels : 1); c++)
        add_run (arguments, histogram, tally,
            gray_codes<PACKING> (plan.reader, plan.channel[c], runs[i]), at[i],
            c);
    }
  }

  if (plan.clipped)
    histogram.merge ();
  if (SIZE == 2 && arguments.clipping.counting == CF_COUNT_HIGH_BYTES)
    return;

  bool idle = tally.max < 0;
  finish<PACKING> (arguments, *shared,
      { tally.sum, tally.squares, tally.dark, tally.differences,
          idle ? 0 : extreme_key (UINT16_MAX - tally.min, tally.min_at),
          idle ? 0 : extreme_key (tally.max, tally.max_at) });
}

#define STATS_KERNEL(PACKING) \
  CF_KERNEL (cf_stats_##PACKING, CfStatsArguments, \
      (CF_STATS_THREADS, CF_STATS_BLOCKS_PER_MULTIPROCESSOR), \
      measure<CF_PACKING_##PACKING>)

CF_FOR_EACH_PACKING (STATS_KERNEL)
