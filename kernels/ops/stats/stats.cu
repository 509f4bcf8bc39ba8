/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* As many blocks as the GPU can run at once stride over the areas' runs. Only
 * the run of each extreme is tracked, and the winning runs are searched for the
 * pixel at the end. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/stats/histogram.cuh"
#include "kernels/ops/stats/survey.cuh"

/* A tally holds the totals of one thread. */
template <int SIZE> struct Tally {
  static constexpr int WORDS = 4 * SIZE;
  using Run = GrayRun<SIZE>;

  int min = UINT16_MAX + 1, max = -1;
  int2 min_at = {}, max_at = {};
  Total sum = 0, squares = 0, differences = 0;
  uint32_t dark = 0, below_bright = 0, changed = 0;

  /* Returns the minimum or the maximum of @run. Comparing halfwords orders
   * their high bytes, so 8-bit samples are compared again with the low bytes
   * shifted up. */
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

  /* A thread visits its runs in raster order, so the first run wins a tie. */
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

  /* A 16-bit sample is multiplied by its low and its high byte separately, so
   * that the dot products of a run fit 32 bits. */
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

  CF_DEVICE uint32_t count_up_to (const Run &run, uint32_t threshold)
  {
    uint32_t counts = 0;

#pragma unroll
    for (int i = 0; i < WORDS; i++)
      counts += SIZE == 1 ? __vsetleu4 (run[i], threshold * EACH_BYTE)
                          : __vsetleu2 (run[i], threshold * EACH_HALFWORD);
    return __dp4a (counts, EACH_BYTE, 0U);
  }

  /* Compares @run with the last frame's run at @kept if the plan asks for that,
   * and then stores @run there. */
  __device__ __forceinline__ void add_differences (
      const Run &run, uint4 *kept, const CfStatsPlan &plan)
  {
    if (plan.difference == CF_DIFFERENCE_COMPARE) {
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
      if (plan.counts_changed)
        changed += CF_RUN -
            count_up_to (make_words<WORDS> ([&] (int i) {
              return SIZE == 1 ? __vabsdiffu4 (run[i], last[i])
                               : __vabsdiffu2 (run[i], last[i]);
            }),
                plan.most_unchanged);
    }
#pragma unroll
    for (int i = 0; i < SIZE; i++)
      kept[i] = run.vector (i);
  }
};

/* Sets the samples of @run that are not @inside to zero. Returns a copy in
 * which those samples have the largest value. */
template <int SIZE>
CF_DEVICE GrayRun<SIZE>
cut_to_area (uint32_t inside, GrayRun<SIZE> &run)
{
  GrayRun<SIZE> raised = run;

  if (inside != WHOLE_RUN) {
#pragma unroll
    for (int i = 0; i < 4 * SIZE; i++) {
      run[i] &= spread_bits<SIZE> (inside, i);
      raised[i] |= ~spread_bits<SIZE> (inside, i);
    }
  }
  return raised;
}

template <int SIZE>
CF_DEVICE void
add_run (const Share &share, const Histogram &histogram, Tally<SIZE> &tally,
    GrayRun<SIZE> run, int2 at, int channel)
{
  const CfStatsPlan &plan = share.arguments.plan;
  CfStatsCounting counting = share.arguments.clipping.counting;
  uint32_t inside = share.inside (at);
  GrayRun<SIZE> raised = cut_to_area<SIZE> (inside, run);

  if (counting != CF_COUNT_NOTHING)
    histogram.count (run);
  if (SIZE == 2 && counting == CF_COUNT_HIGH_BYTES)
    return;

  if (inside)
    tally.add_extremes (Tally<SIZE>::template extreme<false> (raised),
        Tally<SIZE>::template extreme<true> (run), at);
  tally.add_sums (run);
  if (is_needed (plan, CF_TOTAL_DARK))
    tally.dark += tally.count_up_to (run, plan.dark_threshold);
  if (is_needed (plan, CF_TOTAL_BELOW_BRIGHT))
    tally.below_bright += tally.count_up_to (run, plan.below_bright);
  if (plan.difference != CF_DIFFERENCE_OFF) {
    size_t index = share.area.kept + share.run_index (at) +
        channel * share.area.height * share.runs_per_row;

    tally.add_differences (
        run, (uint4 *) share.arguments.kept + index * SIZE, plan);
  }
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
  const Share share (arguments);
  bool counts = arguments.clipping.counting != CF_COUNT_NOTHING;
  int bottom = share.bottom;
  int2 next = share.first_run (), step = share.step ();
  Histogram histogram = { share, *shared };
  Tally<SIZE> tally;

  /* Every thread runs the loop at least once, and sets up the histogram while
   * it waits for its first loads. */
  for (bool is_first = true; is_first || next.y < bottom; is_first = false) {
    RawRun<PACKING> runs[BATCH];
    int2 at[BATCH];

#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      at[i] = next;
      next = share.next_run (next, step);
    }
    load_runs<PACKING> (plan.reader, runs,
        [&] (int i) { return make_int2 (at[i].x, min (at[i].y, bottom - 1)); });
    if (is_first && counts)
      histogram.start ();

#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (at[i].y >= bottom)
        break;
#pragma unroll 1
      for (int c = 0; c < (IS_RGB<PACKING> ? plan.n_channels : 1); c++)
        add_run (share, histogram, tally,
            gray_values<PACKING> (plan.reader, plan.channel[c], runs[i]), at[i],
            c);
    }
  }

  if (counts)
    histogram.merge ();
  if (SIZE == 2 && arguments.clipping.counting == CF_COUNT_HIGH_BYTES)
    return;

  bool idle = tally.max < 0;
  finish<PACKING> (share, *shared,
      { tally.sum, tally.squares, tally.dark, tally.below_bright,
          tally.differences, tally.changed,
          idle ? 0 : extreme_key (UINT16_MAX - tally.min, tally.min_at),
          idle ? 0 : extreme_key (tally.max, tally.max_at) });
}

#define STATS_KERNEL(PACKING) \
  CF_EARLY_KERNEL (cf_stats_##PACKING, CfStatsArguments, \
      (CF_STATS_THREADS, CF_STATS_BLOCKS_PER_MULTIPROCESSOR), \
      measure<CF_PACKING_##PACKING>) \
  CF_KERNEL (cf_stats_survey_##PACKING, CfStatsArguments, \
      (CF_STATS_THREADS, CF_STATS_BLOCKS_PER_MULTIPROCESSOR), \
      survey<CF_PACKING_##PACKING>)

CF_FOR_EACH_PACKING (STATS_KERNEL)
