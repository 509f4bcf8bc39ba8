/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the points of a frame's features, in five launches. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/match/launch.h"
#include "kernels/pixel/reader.cuh"

static_assert (CF_MATCH_THREADS == CF_MATCH_SCORES);

CF_DEVICE void
clear_counts (CfMatchTally &tally)
{
  for (int sector = 0; sector < CF_MATCH_SECTORS; sector++)
    tally.scores[sector][threadIdx.x] = 0;
  tally.histogram[threadIdx.x] = 0;
  if (threadIdx.x == 0)
    tally.n_strong_corners = 0;
}

/* This kernel also clears the counts that later launches add to. */
template <CfPacking PACKING>
CF_DEVICE void
read_gray (const CfMatchLaunch &args)
{
  const CfGrayReader &reader = args.plan.reader;
  int x = (blockIdx.x * WARP + threadIdx.x % WARP) * CF_RUN;
  int y = blockIdx.y * CF_MATCH_WARPS + threadIdx.x / WARP;
  RawRun<PACKING> runs[1];

  if (blockIdx.x == 0 && blockIdx.y == 0)
    clear_counts (*args.tally);
  if (x >= reader.width || y >= reader.height)
    return;
  load_runs<PACKING> (reader, runs, [&] (int) { return make_int2 (x, y); });

  auto gray = gray_run<PACKING> (reader, runs[0]);
  Words<4> bytes = make_words<4> ([&] (int i) {
    if constexpr (SAMPLE_SIZE<PACKING> == 1)
      return gray[i];
    else
      return __byte_perm (gray[2 * i], gray[2 * i + 1], 0x7531);
  });
  *(uint4 *) (plane_row (args.plan.gray, y) + x) = bytes.vector (0);
}

/* This holds a tile's gray and its scores, each with the margin that the next
 * step needs. */
struct PeakTile {
  static constexpr int MARGIN = CF_MATCH_RING_RADIUS + 1;
  static constexpr int GRAY_WIDTH = CF_MATCH_TILE_WIDTH + 2 * MARGIN;
  static constexpr int GRAY_HEIGHT = CF_MATCH_TILE_HEIGHT + 2 * MARGIN;
  static constexpr int SCORE_WIDTH = CF_MATCH_TILE_WIDTH + 2;
  static constexpr int SCORE_HEIGHT = CF_MATCH_TILE_HEIGHT + 2;
  static_assert (MARGIN == 4, "the margin is one word");

  uint32_t gray[GRAY_HEIGHT * GRAY_WIDTH / 4];
  uint8_t scores[SCORE_HEIGHT * SCORE_WIDTH];
  uint32_t histogram[CF_MATCH_SCORES];
};

/* The parts of the tile that lie beyond the frame are left undefined. */
CF_DEVICE void
load_gray (const CfMatchPlan &plan, PeakTile &tile, int left, int top)
{
  constexpr int ROW_WORDS = PeakTile::GRAY_WIDTH / 4;

#pragma unroll
  for (int first = 0; first < PeakTile::GRAY_HEIGHT * ROW_WORDS;
       first += CF_MATCH_THREADS) {
    int i = first + threadIdx.x;
    int x = left - PeakTile::MARGIN + 4 * (i % ROW_WORDS);
    int y = top - PeakTile::MARGIN + i / ROW_WORDS;

    if (i < PeakTile::GRAY_HEIGHT * ROW_WORDS && x >= 0 &&
        x < plan.reader.width && y >= 0 && y < plan.reader.height)
      tile.gray[i] = *(const uint32_t *) (plane_row (plan.gray, y) + x);
  }
}

CF_DEVICE void
score_tile (const CfMatchPlan &plan, PeakTile &tile, int left, int top)
{
  constexpr int RING = CF_MATCH_RING_RADIUS, STRIDE = PeakTile::GRAY_WIDTH;

  for (int i = threadIdx.x; i < (int) sizeof tile.scores;
       i += CF_MATCH_THREADS) {
    int column = i % PeakTile::SCORE_WIDTH, row = i / PeakTile::SCORE_WIDTH;
    int x = left - 1 + column, y = top - 1 + row;
    const uint8_t *pixel =
        (const uint8_t *) tile.gray + (row + RING) * STRIDE + column + RING;
    bool has_ring = x >= RING && x < plan.reader.width - RING && y >= RING &&
        y < plan.reader.height - RING;

    tile.scores[i] =
        has_ring && cf_match_may_be_corner (pixel, STRIDE, plan.threshold)
        ? cf_match_score (pixel, STRIDE, plan.threshold)
        : 0;
  }
}

/* A block finds the peaks of one tile. */
CF_DEVICE void
find_peaks (const CfMatchLaunch &args)
{
  constexpr int STRIDE = PeakTile::SCORE_WIDTH;
  __shared__ PeakTile tile;
  const CfMatchPlan &plan = args.plan;
  int left = blockIdx.x * CF_MATCH_TILE_WIDTH;
  int top = blockIdx.y * CF_MATCH_TILE_HEIGHT;
  int rows = min (plan.reader.height - top, CF_MATCH_TILE_HEIGHT);

  tile.histogram[threadIdx.x] = 0;
  load_gray (plan, tile, left, top);
  __syncthreads ();
  score_tile (plan, tile, left, top);
  __syncthreads ();

  for (int i = threadIdx.x; i < rows * CF_MATCH_TILE_WIDTH;
       i += CF_MATCH_THREADS) {
    int column = i % CF_MATCH_TILE_WIDTH, row = i / CF_MATCH_TILE_WIDTH;
    const uint8_t *scores = tile.scores + (row + 1) * STRIDE + 1;
    uint8_t peak = scores[column]
        ? cf_match_peak (scores - STRIDE, scores, scores + STRIDE, column)
        : 0;

    if (peak && cf_area_holds (&plan.area, left + column, top + row))
      atomicAdd (&tile.histogram[peak], 1);
    else
      peak = 0;
    plane_row (plan.peaks, top + row)[left + column] = peak;
  }
  __syncthreads ();

  uint32_t *counts =
      args.tally->scores[cf_match_sector_at (plan.grid, left, top)];
  if (tile.histogram[threadIdx.x])
    atomicAdd (&counts[threadIdx.x], tile.histogram[threadIdx.x]);
}

/* Returns the sum of @own over the block's earlier threads. All threads must
 * call this, and only once in a kernel. */
CF_DEVICE uint32_t
sum_earlier_threads (uint32_t own)
{
  __shared__ uint32_t warp_totals[CF_MATCH_WARPS];
  uint32_t sum = cg::exclusive_scan (this_warp (), own);

  if (threadIdx.x % WARP == WARP - 1)
    warp_totals[threadIdx.x / WARP] = sum + own;
  __syncthreads ();
  for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
    sum += warp_totals[warp];
  return sum;
}

/* A block handles one sector, and each thread one score, from the highest
 * down. */
CF_DEVICE void
find_priorities (const CfMatchLaunch &args)
{
  CfMatchTally &tally = *args.tally;
  uint32_t score = CF_MATCH_SCORES - 1 - threadIdx.x;
  uint32_t own = tally.scores[blockIdx.x][score];
  uint32_t rivals = sum_earlier_threads (own) + own;
  uint8_t priority = own ? cf_match_priority (score, rivals) : 0;

  tally.priorities[blockIdx.x][score] = priority;
  if (own)
    atomicAdd (&tally.histogram[priority], own);
  if (score == CF_MATCH_STRONG_SCORE)
    atomicAdd (&tally.n_strong_corners, rivals);
}

/* Returns the cut's priority. Each thread handles one priority, from the
 * highest down. The first block also stores the cut and the number of features
 * for later launches. */
CF_DEVICE uint32_t
find_cut_priority (const CfMatchLaunch &args)
{
  __shared__ uint32_t cut_priority;
  uint32_t priority = CF_MATCH_SCORES - 1 - threadIdx.x;
  uint32_t own = args.tally->histogram[priority];
  uint32_t above = sum_earlier_threads (own);
  uint32_t wanted = args.plan.max_features;

  if (above < wanted && (above + own >= wanted || priority == 1)) {
    cut_priority = priority;
    if (blockIdx.x == 0) {
      args.tally->cut = { priority, wanted - above };
      args.plan.features[CF_MATCH_FRAME]->count = min (above + own, wanted);
    }
  }
  __syncthreads ();
  return cut_priority;
}

/* Returns the priorities of a run of pixels, with 0 where there is no peak. */
CF_DEVICE Words<4>
load_peaks (const CfMatchLaunch &args, int x, int y)
{
  static_assert (CF_MATCH_TILE_WIDTH % CF_RUN == 0, "a run is in one sector");
  const CfMatchPlan &plan = args.plan;
  Words<4> scores = {}, peaks = {};

  if (x >= plan.reader.width)
    return peaks;

  const uint8_t *priorities =
      args.tally->priorities[cf_match_sector_at (plan.grid, x, y)];
  scores.set_vector (0, *(const uint4 *) (plane_row (plan.peaks, y) + x));
#pragma unroll
  for (int i = 0; i < CF_RUN; i++)
    peaks[i / 4] |= (uint32_t) priorities[sample_of<1> (scores, i)]
        << 8 * (i % 4);
  return peaks;
}

/* Returns the number of peaks above @priority in the low halfword, and the
 * number equal to it in the high halfword. */
CF_DEVICE uint32_t
count_peaks (const Words<4> &peaks, uint32_t priority)
{
  uint32_t above = 0, tied = 0;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    above += __popc (__vsetgtu4 (peaks[i], priority * EACH_BYTE));
    tied += __popc (__vseteq4 (peaks[i], priority * EACH_BYTE));
  }
  return join_halfwords (above, tied);
}

/* A warp counts the peaks of one row. */
CF_DEVICE void
count_rows (const CfMatchLaunch &args)
{
  const CfMatchPlan &plan = args.plan;
  int lane = threadIdx.x % WARP;
  int y = blockIdx.x * CF_MATCH_WARPS + threadIdx.x / WARP;
  uint32_t priority = find_cut_priority (args), counts = 0;

  if (y >= plan.reader.height)
    return;
#pragma unroll 4
  for (int x = lane * CF_RUN; x < plan.reader.width; x += WARP * CF_RUN)
    counts += count_peaks (load_peaks (args, x, y), priority);
  counts = warp_sum (counts);
  if (lane == 0)
    args.tally->rows[y] = { counts & 0xffff, counts >> 16 };
}

CF_DEVICE CfMatchCounts
count_rows_above (const CfMatchTally &tally, int y)
{
  CfMatchCounts sum = {};

#pragma unroll 8
  for (int i = threadIdx.x % WARP; i < y; i += WARP) {
    CfMatchCounts row = tally.rows[i];

    sum.above += row.above;
    sum.tied += row.tied;
  }
  return { warp_sum (sum.above), warp_sum (sum.tied) };
}

CF_DEVICE CfMatchCounts
add_halfwords (CfMatchCounts counts, uint32_t halfwords)
{
  return { counts.above + (halfwords & 0xffff),
    counts.tied + (halfwords >> 16) };
}

/* A warp lists the features of one row. The counts of the peaks before a
 * feature give its index in the list. */
CF_DEVICE void
list_features (const CfMatchLaunch &args)
{
  const CfMatchPlan &plan = args.plan;
  const CfMatchTally &tally = *args.tally;
  CfMatchPoint *points = plan.features[CF_MATCH_FRAME]->points;
  int y = blockIdx.x * CF_MATCH_WARPS + threadIdx.x / WARP;
  CfMatchCut cut = tally.cut;

  if (y >= plan.reader.height || tally.rows[y].above + tally.rows[y].tied == 0)
    return;

  CfMatchCounts passed = count_rows_above (tally, y);
  for (int left = 0; left < plan.reader.width; left += WARP * CF_RUN) {
    int x = left + threadIdx.x % WARP * CF_RUN;
    Words<4> peaks = load_peaks (args, x, y);
    uint32_t own = count_peaks (peaks, cut.priority);
    CfMatchCounts before =
        add_halfwords (passed, cg::exclusive_scan (this_warp (), own));

    passed = add_halfwords (passed, warp_sum (own));
    if (own == 0)
      continue;
#pragma unroll
    for (int i = 0; i < CF_RUN; i++) {
      uint32_t peak = sample_of<1> (peaks, i);

      if (peak > cut.priority ||
          (peak == cut.priority && before.tied < cut.ties))
        points[before.above + min (before.tied, cut.ties)] = {
          (uint16_t) (x + i), (uint16_t) y
        };
      before.above += peak > cut.priority;
      before.tied += peak == cut.priority;
    }
  }
}
