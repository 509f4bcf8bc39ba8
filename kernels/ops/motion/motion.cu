/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/ops/motion/cells.h"
#include "kernels/ops/motion/compare.h"
#include "kernels/ops/motion/group.h"
#include "kernels/ops/motion/learn.h"
#include "kernels/ops/motion/range.h"
#include "kernels/pixel/reader.cuh"
#include "kernels/pixel/writer.cuh"

constexpr int ROW_THREADS = CF_MOTION_BLOCK_RUNS * CF_MOTION_BLOCK_ROWS;
constexpr int TILE_THREADS = CF_MOTION_TILE * CF_MOTION_TILE;
constexpr int PROBES = CF_MOTION_LATTICE * CF_MOTION_LATTICE;

static_assert (CF_N_TALLIES <= WARP, "Each tally needs a lane.");

/* This runs as one block, with a thread for each sample. */
CF_DEVICE void
measure_range (const CfMotionPlan &plan)
{
  __shared__ int samples[CF_MOTION_RANGE_SAMPLES];

  samples[threadIdx.x] = cf_motion_range_sample (&plan, threadIdx.x);
  __syncthreads ();
  if (threadIdx.x == 0)
    cf_motion_update_stretch (&plan, samples);
}

CF_KERNEL (cf_motion_measure_range, CfMotionPlan, (CF_MOTION_RANGE_SAMPLES),
    measure_range)

/* Adds four rows of a run to @sums. Each sum covers four columns. */
template <CfPacking PACKING>
CF_DEVICE void
add_rows (const CfGrayReader &reader, int x, int y, uint32_t (&sums)[4])
{
  RawRun<PACKING> runs[4];

  load_runs<PACKING> (
      reader, runs, [&] (int i) { return make_int2 (x, y + i); });
#pragma unroll
  for (int i = 0; i < 4; i++) {
    auto gray = gray_values<PACKING> (reader, reader.mix, runs[i]);

#pragma unroll
    for (int k = 0; k < 4; k++) {
      if constexpr (SAMPLE_SIZE<PACKING> == 1)
        sums[k] = __dp4a (gray[k], EACH_BYTE, sums[k]);
      else
        sums[k] = __dp2a_lo (gray[2 * k], EACH_BYTE,
            __dp2a_lo (gray[2 * k + 1], EACH_BYTE, sums[k]));
    }
  }
}

/* A thread computes the N cells of a run, or one cell that spans several
 * runs. */
template <CfPacking PACKING, int N>
CF_DEVICE void
reduce_cells (const CfMotionPlan &plan)
{
  int size = N > 1 ? CF_RUN / N : 1 << plan.cell_shift;
  int first = (blockIdx.x * CF_MOTION_BLOCK_RUNS + threadIdx.x) * N;
  int row = blockIdx.y * CF_MOTION_BLOCK_ROWS + threadIdx.y;
  uint32_t sums[4] = {};
  CfMotionColor colors[N];

  if (!cf_motion_in_grid (&plan, first, row))
    return;
  for (int y = 0; y < size; y += 4) {
    for (int x = 0; x < size; x += CF_RUN)
      add_rows<PACKING> (plan.reader, first * size + x, row * size + y, sums);
  }

  CfMotionStretch stretch = cf_motion_get_stretch (&plan, PACKING);
  /* No store comes between the loads, so that all are in flight at once. */
#pragma unroll
  for (int i = 0; i < N; i++) {
    uint32_t sum = 0;

#pragma unroll
    for (int k = 0; k < 4 / N; k++)
      sum += sums[4 / N * i + k];
    colors[i] = cf_motion_color (
        &plan, stretch, min (first + i, plan.columns - 1), row, sum);
  }
#pragma unroll
  for (int i = 0; i < N; i++) {
    if (first + i < plan.columns)
      plan.seen[row * plan.columns + first + i] = colors[i];
  }
}

template <CfPacking PACKING>
CF_DEVICE void
reduce (const CfMotionPlan &plan)
{
  if (1 << plan.cell_shift == CF_RUN / 4)
    reduce_cells<PACKING, 4> (plan);
  else if (1 << plan.cell_shift == CF_RUN / 2)
    reduce_cells<PACKING, 2> (plan);
  else
    reduce_cells<PACKING, 1> (plan);
}

#define REDUCER(PACKING) \
  CF_KERNEL (cf_motion_reduce_##PACKING, CfMotionPlan, (ROW_THREADS), \
      reduce<CF_PACKING_##PACKING>)
CF_FOR_EACH_PACKING (REDUCER)

/* All lanes of the warp must call this. */
CF_DEVICE int
find_median (const uint32_t *votes, int measure)
{
  constexpr int PER_LANE = CF_MOTION_BINS / WARP;
  const uint32_t *bins =
      votes + measure * CF_MOTION_BINS + threadIdx.x % WARP * PER_LANE;
  uint32_t own = 0, below_half = 0;

#pragma unroll
  for (int i = 0; i < PER_LANE; i++)
    own += bins[i];

  uint32_t all = warp_sum (own);
  uint32_t so_far = cg::exclusive_scan (this_warp (), own);
#pragma unroll
  for (int i = 0; i < PER_LANE; i++) {
    so_far += bins[i];
    below_half += 2 * so_far < all;
  }

  int bin = warp_sum (below_half);
  return (int) all < cf_motion_least_votes (measure) ? 0
                                                     : bin - CF_MOTION_BINS / 2;
}

/* This runs as one block, with a thread for each probe and a warp for each
 * median. */
CF_DEVICE void
measure_exposure (const CfMotionPlan &plan)
{
  __shared__ __align__ (16) uint32_t votes[CF_N_MEASURES * CF_MOTION_BINS];
  __shared__ int medians[CF_N_MEASURES];
  int thread = threadIdx.x, warp = thread / WARP;
  CfMotionProbe probe = cf_motion_probe (&plan, thread);

  auto find_medians = [&] (int first, int end) {
    __syncthreads ();
    if (warp >= first && warp < end) {
      int median = find_median (votes, warp);

      if (thread % WARP == 0)
        medians[warp] = median;
    }
    __syncthreads ();
  };

  for (int i = thread; i < CF_N_MEASURES * CF_MOTION_BINS; i += PROBES)
    votes[i] = 0;
  if (thread < CF_N_TALLIES)
    plan.scene->totals[thread] = 0;
  if (thread < CF_MOTION_MAX_AREAS)
    plan.scene->moving[thread] = 0;
  __syncthreads ();

#pragma unroll
  for (int i = 0; i < CF_N_FIRST_MEASURES; i++) {
    int vote = cf_motion_first_vote (&probe, i);

    if (probe.counts && vote != CF_MOTION_NO_VOTE)
      atomicAdd (&votes[vote], 1);
  }
  find_medians (0, CF_N_FIRST_MEASURES);

  int gain = cf_motion_gain (medians);
#pragma unroll
  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    if (probe.counts)
      atomicAdd (&votes[cf_motion_second_vote (&probe, gain, c)], 1);
  }
  find_medians (CF_N_FIRST_MEASURES, CF_N_MEASURES);

  if (thread == 0)
    cf_motion_set_exposure (&plan, medians);
}

CF_EARLY_KERNEL (
    cf_motion_measure_exposure, CfMotionPlan, (PROBES), measure_exposure)

/* The first warp calls this once the block has its @counts. The last block to
 * get here judges the scene. */
CF_DEVICE void
close_tile (const CfMotionPlan &plan, uint32_t *counts)
{
  CfMotionScene *scene = plan.scene;
  int tally = threadIdx.x, tile = blockIdx.y * gridDim.x + blockIdx.x;

  if (tally < CF_N_TALLIES) {
    uint32_t share = cf_motion_close_tile (&plan, tile, counts, tally);

    if (share > 0)
      atomicAdd (&scene->totals[tally], share);
  }
  __syncwarp ();
  if (tally == 0 && is_last_block (&scene->blocks_done, gridDim.x * gridDim.y))
    cf_motion_judge_scene (&plan);
}

/* There is a block for each tile, and a thread for each cell. */
CF_DEVICE void
compare_tiles (const CfMotionPlan &plan)
{
  __shared__ CfMotionPair patch[CF_MOTION_PATCH * CF_MOTION_PATCH];
  __shared__ uint32_t counts[CF_N_TALLIES];
  const CfMotionExposure *exposure = &plan.scene->exposure;
  int thread = threadIdx.x, lane = thread % WARP;
  int left = blockIdx.x * CF_MOTION_TILE, top = blockIdx.y * CF_MOTION_TILE;
  int x = thread % CF_MOTION_TILE, y = thread / CF_MOTION_TILE;
  uint32_t tallies = 0, count = 0;

#pragma unroll
  for (int i = 0; i < CF_MOTION_PATCH * CF_MOTION_PATCH; i += TILE_THREADS) {
    int at = i + thread;

    if (at < CF_MOTION_PATCH * CF_MOTION_PATCH)
      patch[at] = cf_motion_pair (&plan, exposure,
          left + at % CF_MOTION_PATCH - CF_MOTION_MARGIN,
          top + at / CF_MOTION_PATCH - CF_MOTION_MARGIN);
  }
  if (thread < CF_N_TALLIES)
    counts[thread] = 0;
  __syncthreads ();

  if (cf_motion_in_grid (&plan, left + x, top + y))
    tallies = cf_motion_compare (&plan, exposure,
        &patch[(y + CF_MOTION_MARGIN) * CF_MOTION_PATCH + x + CF_MOTION_MARGIN],
        (top + y) * plan.columns + left + x);

    /* Each lane counts one tally for its warp. */
#pragma unroll
  for (int i = 0; i < CF_N_TALLIES; i++) {
    uint32_t holders = __ballot_sync (WHOLE_WARP, tallies >> i & 1);

    count = lane == i ? holders : count;
  }
  if (count)
    atomicAdd (&counts[lane], __popc (count));
  __syncthreads ();

  if (thread < WARP)
    close_tile (plan, counts);
}

CF_EARLY_KERNEL (
    cf_motion_compare_tiles, CfMotionPlan, (TILE_THREADS, 4), compare_tiles)

/* A warp computes one row of each given layer at a time. All threads of the
 * block must call this. */
CF_DEVICE void
fill_window (const CfMotionPlan &plan, bool is_lighting, CfMotionWindow *window)
{
  constexpr int WARPS = TILE_THREADS / WARP;
  constexpr int ROUNDS = (CF_MOTION_WINDOW + WARPS - 1) / WARPS;
  int thread = threadIdx.x, lane = thread % WARP, warp = thread / WARP;
  int left = blockIdx.x * CF_MOTION_TILE - CF_MOTION_RIM;
  int top = blockIdx.y * CF_MOTION_TILE - CF_MOTION_RIM;
  int jitter = cf_motion_jitter (plan.scene->jitter);
  uint32_t layers[ROUNDS][2];

#pragma unroll
  for (int i = 0; i < 2 * ROUNDS; i++) {
    int x = i % 2 * WARP + lane;

    layers[i / 2][i % 2] = x < CF_MOTION_WINDOW
        ? cf_motion_layers_at (
              &plan, jitter, is_lighting, left + x, top + i / 2 * WARPS + warp)
        : 0;
  }
#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    int y = round * WARPS + warp;

#pragma unroll
    for (int layer = 0; layer < CF_N_GIVEN_LAYERS; layer++) {
      uint64_t low = __ballot_sync (WHOLE_WARP, layers[round][0] >> layer & 1);
      uint64_t high = __ballot_sync (WHOLE_WARP, layers[round][1] >> layer & 1);

      if (lane == 0 && y < CF_MOTION_WINDOW)
        window->rows[layer][y] = high << WARP | low;
    }
  }

#pragma unroll
  for (int layer = CF_N_GIVEN_LAYERS; layer < CF_N_LAYERS; layer++) {
    __syncthreads ();
    if (thread < CF_MOTION_WINDOW)
      cf_motion_make_row (&plan, window, layer, thread);
  }
  __syncthreads ();
}

CF_DEVICE void
finish_tiles (const CfMotionPlan &plan)
{
  __shared__ CfMotionWindow window;
  __shared__ uint32_t around[CF_N_LOCAL_TALLIES];
  int thread = threadIdx.x;
  int x = thread % CF_MOTION_TILE, y = thread / CF_MOTION_TILE;
  int column = blockIdx.x * CF_MOTION_TILE + x;
  int row = blockIdx.y * CF_MOTION_TILE + y;
  bool moves = false;

  if (thread < CF_N_LOCAL_TALLIES)
    around[thread] =
        cf_motion_sum_around (&plan, blockIdx.x, blockIdx.y, thread);
  __syncthreads ();

  if (cf_motion_may_move (plan.scene, around)) {
    fill_window (plan, cf_motion_is_lighting (around), &window);
    moves = cf_motion_window_holds (&window, x, y);
  }
  if (cf_motion_in_grid (&plan, column, row))
    cf_motion_learn (&plan, plan.scene, column, row, moves,
        cf_motion_timeouts (&plan, plan.scene,
            plan.tiles[blockIdx.y * gridDim.x + blockIdx.x], around));
}

CF_EARLY_KERNEL (
    cf_motion_finish_tiles, CfMotionPlan, (TILE_THREADS, 4), finish_tiles)

/* There is a warp for each span. The last block writes the counts to the
 * host. */
CF_DEVICE void
count_moving (const CfMotionPlan &plan)
{
  CfMotionScene *scene = plan.scene;
  int thread = threadIdx.x, lane = thread % WARP;
  int index = blockIdx.x * CF_MOTION_SPANS_PER_BLOCK + thread / WARP;

  if (index < plan.n_spans) {
    CfMotionSpan span = plan.spans[index];
    uint32_t count = 0;

#pragma unroll 16
    for (uint32_t x = lane; x < span.n_cells; x += WARP)
      count += plan.mask.data[span.first + x] & 1;
    count = warp_sum (count);
    if (lane == 0 && count > 0)
      atomicAdd (&scene->moving[span.area], count * span.n_pixels);
  }
  __syncthreads ();
  if (!__syncthreads_or (thread == 0 && is_last_block (&scene->blocks_done)))
    return;

  if (thread < CF_MOTION_MAX_AREAS)
    plan.results->moving[thread] = __ldcg (&scene->moving[thread]);
  if (thread == 0)
    plan.results->scene_changed = scene->restarts && !plan.restarts;
}

CF_EARLY_KERNEL (cf_motion_count_moving, CfMotionPlan,
    (CF_MOTION_SPANS_PER_BLOCK * WARP), count_moving)

/* There is a thread for each run. No word of a run spans two cells. */
template <int SIZE>
CF_DEVICE void
draw (const CfMotionPlan &plan)
{
  int x = (blockIdx.x * CF_MOTION_BLOCK_RUNS + threadIdx.x) * CF_RUN;
  int y = blockIdx.y * CF_MOTION_BLOCK_ROWS + threadIdx.y;

  if (x < plan.reader.width && y < plan.reader.height)
    write_gray (plan.writer, x, y, make_words<4 * SIZE> ([&] (int i) {
      return cf_motion_mask_at (&plan, x + i / SIZE * 4, y) * EACH_BYTE;
    }));
}

CF_KERNEL (cf_motion_draw_8, CfMotionPlan, (ROW_THREADS), draw<1>)
CF_KERNEL (cf_motion_draw_16, CfMotionPlan, (ROW_THREADS), draw<2>)
