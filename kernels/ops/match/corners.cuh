/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the frame to the points of its features, in four launches. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/match/launch.h"
#include "kernels/pixel/reader.cuh"

static_assert (CF_MATCH_THREADS == CF_MATCH_SCORES);

/* Also empties the histogram. */
template <CfPacking PACKING>
CF_DEVICE void
read_gray (const CfMatchLaunch &args)
{
  const CfGrayReader &reader = args.plan.reader;
  int x = (blockIdx.x * WARP + threadIdx.x % WARP) * CF_RUN;
  int y = blockIdx.y * CF_MATCH_WARPS + threadIdx.x / WARP;
  RawRun<PACKING> runs[1];

  if (blockIdx.x == 0 && blockIdx.y == 0)
    args.tally->histogram[threadIdx.x] = 0;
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

/* A tile's gray and its scores, each with the margin that the next needs. */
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

/* What lies beyond the frame has no particular value. */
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
  if (tile.histogram[threadIdx.x])
    atomicAdd (
        &args.tally->histogram[threadIdx.x], tile.histogram[threadIdx.x]);
}

/* Each thread takes a score, from the highest down. The first block also keeps
 * the cut, and the number of features, for later launches. */
CF_DEVICE uint32_t
find_cut_score (const CfMatchLaunch &args)
{
  __shared__ uint32_t warp_totals[CF_MATCH_WARPS], cut_score;
  uint32_t score = CF_MATCH_SCORES - 1 - threadIdx.x;
  uint32_t own = args.tally->histogram[score];
  uint32_t above = cg::exclusive_scan (this_warp (), own);
  uint32_t wanted = args.plan.max_features;

  if (threadIdx.x % WARP == WARP - 1)
    warp_totals[threadIdx.x / WARP] = above + own;
  __syncthreads ();
  for (unsigned warp = 0; warp < threadIdx.x / WARP; warp++)
    above += warp_totals[warp];

  if (above < wanted && (above + own >= wanted || score == 1)) {
    cut_score = score;
    if (blockIdx.x == 0) {
      args.tally->cut = { score, wanted - above };
      args.plan.features[CF_MATCH_FRAME]->count = min (above + own, wanted);
    }
  }
  __syncthreads ();
  return cut_score;
}

CF_DEVICE Words<4>
load_peaks (const CfMatchPlan &plan, int x, int y)
{
  Words<4> peaks = {};

  if (x < plan.reader.width)
    peaks.set_vector (0, *(const uint4 *) (plane_row (plan.peaks, y) + x));
  return peaks;
}

/* Those above @score in the first field, and those that have it in the second.
 */
CF_DEVICE uint32_t
count_peaks (const Words<4> &peaks, uint32_t score)
{
  uint32_t above = 0, tied = 0;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    above += __popc (__vsetgtu4 (peaks[i], score * EACH_BYTE));
    tied += __popc (__vseteq4 (peaks[i], score * EACH_BYTE));
  }
  return join_fields (above, tied);
}

/* A warp takes a row. */
CF_DEVICE void
count_rows (const CfMatchLaunch &args)
{
  const CfMatchPlan &plan = args.plan;
  int lane = threadIdx.x % WARP;
  int y = blockIdx.x * CF_MATCH_WARPS + threadIdx.x / WARP;
  uint32_t score = find_cut_score (args), counts = 0;

  if (y >= plan.reader.height)
    return;
#pragma unroll 4
  for (int x = lane * CF_RUN; x < plan.reader.width; x += WARP * CF_RUN)
    counts += count_peaks (load_peaks (plan, x, y), score);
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
add_fields (CfMatchCounts counts, uint32_t fields)
{
  return { counts.above + (fields & 0xffff), counts.tied + (fields >> 16) };
}

/* A warp takes a row. The peaks before a feature give its place in the list. */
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
    Words<4> peaks = load_peaks (plan, x, y);
    uint32_t own = count_peaks (peaks, cut.score);
    CfMatchCounts before =
        add_fields (passed, cg::exclusive_scan (this_warp (), own));

    passed = add_fields (passed, warp_sum (own));
    if (own == 0)
      continue;
#pragma unroll
    for (int i = 0; i < CF_RUN; i++) {
      uint32_t peak = sample_of<1> (peaks, i);

      if (peak > cut.score || (peak == cut.score && before.tied < cut.ties))
        points[before.above + min (before.tied, cut.ties)] = {
          (uint16_t) (x + i), (uint16_t) y
        };
      before.above += peak > cut.score;
      before.tied += peak == cut.score;
    }
  }
}
