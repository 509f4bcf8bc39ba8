/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/match/corners.cuh"

static_assert (CF_MATCH_THREADS == CF_MATCH_BITS);

constexpr int RADIUS = CF_MATCH_PATCH_RADIUS, SIDE = CF_MATCH_PATCH_SIDE;

/* Loads the patch around @corner, and adds the disc's moments to @moments. */
CF_DEVICE void
load_patch (const CfMatchPlan &plan, CfMatchPoint corner, uint8_t *patch,
    uint32_t moments[2])
{
  constexpr int ROUNDS = (SIDE * SIDE - 1) / CF_MATCH_THREADS + 1;
  int moment_x = 0, moment_y = 0;

#pragma unroll
  for (int round = 0; round < ROUNDS; round++) {
    int i = round * CF_MATCH_THREADS + threadIdx.x;
    int x = i % SIDE - RADIUS, y = i / SIDE - RADIUS;
    int value = plane_row (plan.gray,
        min (max (corner.y + y, 0),
            plan.reader.height -
                1))[min (max (corner.x + x, 0), plan.reader.width - 1)];

    if (i < SIDE * SIDE)
      patch[i] = value;
    if (cf_match_disc_holds (x, y)) {
      moment_x += x * value;
      moment_y += y * value;
    }
  }

  uint32_t sum_x = warp_sum (moment_x), sum_y = warp_sum (moment_y);
  if (threadIdx.x % WARP == 0) {
    atomicAdd (&moments[0], sum_x);
    atomicAdd (&moments[1], sum_y);
  }
}

/* A block computes the descriptor of one feature. */
CF_DEVICE void
describe (const CfMatchLaunch &args)
{
  __shared__ uint8_t patch[SIDE * SIDE];
  __shared__ uint32_t moments[2], levels[CF_MATCH_SPOTS];
  CfMatchFeatures &features = *args.plan.features[CF_MATCH_FRAME];
  const CfMatchPattern &pattern = *args.pattern;
  int thread = threadIdx.x;

  if ((int) blockIdx.x >= features.count)
    return;
  if (thread < 2)
    moments[thread] = 0;
  __syncthreads ();
  load_patch (args.plan, features.points[blockIdx.x], patch, moments);
  __syncthreads ();

  if (thread < CF_MATCH_SPOTS)
    levels[thread] = cf_match_spot_level (patch + RADIUS * SIDE + RADIUS, SIDE,
        pattern.spots[thread], cf_match_direction (moments[0], moments[1]));
  __syncthreads ();

  const uint8_t *spots = pattern.compared[thread];
  uint32_t word =
      __ballot_sync (WHOLE_WARP, levels[spots[0]] > levels[spots[1]]);
  if (thread % WARP == 0)
    features.descriptors[blockIdx.x].word[thread / WARP] = word;
}

/* All lanes of the warp must call this. */
CF_DEVICE CfMatchRanks
rank_others (CfMatchDescriptor own, const CfMatchFeatures *others)
{
  CfMatchRanks ranks = { CF_MATCH_WORST_RANK, CF_MATCH_WORST_RANK };
  int count = others ? others->count : 0;

#pragma unroll 4
  for (int i = threadIdx.x % WARP; i < count; i += WARP) {
    CfMatchDescriptor other = others->descriptors[i];
    uint32_t distance = 0;

#pragma unroll
    for (int k = 0; k < CF_MATCH_WORDS; k++)
      distance += __popc (own.word[k] ^ other.word[k]);
    cf_match_rank (&ranks, cf_match_rank_of (distance, i));
  }

  uint32_t first = ~warp_max (~ranks.first);
  uint32_t rest = ranks.first == first ? ranks.second : ranks.first;
  return { first, ~warp_max (~rest) };
}

/* A warp links one feature at a time, and blockIdx.y is the side. The loop is
 * needed because the reference may have more features than the frame's
 * max_features. */
CF_DEVICE void
link_features (const CfMatchLaunch &args)
{
  const CfMatchPlan &plan = args.plan;
  const CfMatchFeatures &own = *plan.features[blockIdx.y];
  int count = own.count;

  if (blockIdx.x == 0 && blockIdx.y == CF_MATCH_FRAME && threadIdx.x == 0) {
    plan.links->n_features = count;
    plan.links->n_strong_corners = args.tally->n_strong_corners;
  }
  for (int i = blockIdx.x * CF_MATCH_WARPS + threadIdx.x / WARP; i < count;
       i += gridDim.x * CF_MATCH_WARPS) {
    CfMatchLink link = cf_match_link (own.points[i],
        rank_others (own.descriptors[i], plan.features[!blockIdx.y]));

    if (threadIdx.x % WARP == 0)
      plan.links->side[blockIdx.y][i] = link;
  }
}

#define GRAY_KERNEL(PACKING) \
  CF_KERNEL (cf_match_gray_##PACKING, CfMatchLaunch, (CF_MATCH_THREADS), \
      read_gray<CF_PACKING_##PACKING>)
CF_FOR_EACH_PACKING (GRAY_KERNEL)

CF_EARLY_KERNEL (cf_match_peaks, CfMatchLaunch, (CF_MATCH_THREADS), find_peaks)
CF_EARLY_KERNEL (
    cf_match_priorities, CfMatchLaunch, (CF_MATCH_THREADS), find_priorities)
CF_EARLY_KERNEL (cf_match_count, CfMatchLaunch, (CF_MATCH_THREADS), count_rows)
CF_EARLY_KERNEL (
    cf_match_list, CfMatchLaunch, (CF_MATCH_THREADS), list_features)
CF_EARLY_KERNEL (cf_match_describe, CfMatchLaunch, (CF_MATCH_THREADS), describe)
CF_EARLY_KERNEL (
    cf_match_links, CfMatchLaunch, (CF_MATCH_THREADS), link_features)
