/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What both back ends work on, and their arithmetic for descriptors. Each goes
 * from the frame to gray, peaks, features and links; the host does the rest. */
#pragma once

#include "kernels/ops/match/match.h"
#include "kernels/ops/match/score.h"
#include "kernels/pixel/reader.h"

#include <math.h>

/* The planes' rows are padded to a multiple of this. */
#define CF_MATCH_ROW_UNIT 64

/* A patch is the square of gray that a descriptor reads. Beyond the frame, the
 * edge is repeated. */
#define CF_MATCH_PATCH_RADIUS (CF_MATCH_DISC_RADIUS + CF_MATCH_MAX_SPOT_RADIUS)
#define CF_MATCH_PATCH_SIDE (2 * CF_MATCH_PATCH_RADIUS + 1)

#define CF_MATCH_WORDS (CF_MATCH_BITS / 32)
#define CF_MATCH_NO_FEATURE UINT16_MAX

typedef struct __attribute__ ((aligned (16))) {
  uint32_t word[CF_MATCH_WORDS];
} CfMatchDescriptor;

/* In raster order. */
typedef struct {
  CfMatchDescriptor descriptors[CF_MATCH_MAX_FEATURES];
  CfMatchPoint points[CF_MATCH_MAX_FEATURES];
  int count;
} CfMatchFeatures;

typedef enum {
  CF_MATCH_FRAME,
  CF_MATCH_REFERENCE,
  CF_MATCH_SIDES,
} CfMatchSide;

/* From a feature to the one on the other side that is most like it. */
typedef struct __attribute__ ((aligned (8))) {
  CfMatchPoint point;
  uint16_t nearest, distance;
} CfMatchLink;

typedef struct {
  CfMatchLink side[CF_MATCH_SIDES][CF_MATCH_MAX_FEATURES];
  int n_features; /* of the frame */
} CfMatchLinks;

/* The features are the peaks above @score, and the first @ties that have it. */
typedef struct {
  uint32_t score, ties;
} CfMatchCut;

typedef struct {
  CfGrayReader reader;
  int threshold, max_features;
  CfArea area;
  /* A byte for each pixel. A peak is the score of a corner in the area that
   * beats its neighbours, and all else is 0. So the memory that is needed does
   * not depend on how many there are. */
  CfPlane gray, peaks;
  CfMatchFeatures *features[CF_MATCH_SIDES]; /* the reference may be NULL */
  CfMatchLinks *links;
} CfMatchPlan;

typedef struct {
  float cosine, sine;
} CfMatchDirection;

/* From the disc's first moments, which single precision holds exactly. */
CF_INLINE CfMatchDirection
cf_match_direction (int moment_x, int moment_y)
{
  float x = moment_x, y = moment_y, length = sqrtf (x * x + y * y);
  CfMatchDirection direction = { 1, 0 };

  if (length > 0) {
    direction.cosine = x / length;
    direction.sine = y / length;
  }
  return direction;
}

CF_INLINE bool
cf_match_disc_holds (int x, int y)
{
  return x * x + y * y <= CF_MATCH_DISC_RADIUS * CF_MATCH_DISC_RADIUS;
}

/* The mean of a turned spot, times a multiple of the areas of all spots. */
CF_INLINE uint32_t
cf_match_spot_level (const uint8_t *corner, ptrdiff_t stride, CfMatchSpot spot,
    CfMatchDirection direction)
{
  int x = (int) rintf (direction.cosine * spot.x - direction.sine * spot.y);
  int y = (int) rintf (direction.sine * spot.x + direction.cosine * spot.y);
  int side = 2 * spot.radius + 1;
  const uint8_t *row = corner + (y - spot.radius) * stride + x - spot.radius;
  uint32_t sum = 0;

  for (int i = 0; i < side; i++, row += stride) {
    for (int k = 0; k < side; k++)
      sum += row[k];
  }
  return sum * (25 * 49 * 81 / (side * side));
}

/* A rank orders the other side's features: by distance, then by index. */
#define CF_MATCH_WORST_RANK (CF_MATCH_BITS << 16 | CF_MATCH_NO_FEATURE)

typedef struct {
  uint32_t first, second;
} CfMatchRanks;

CF_INLINE void
cf_match_rank (CfMatchRanks *ranks, uint32_t distance, uint32_t index)
{
  uint32_t rank = distance << 16 | index;
  uint32_t beaten = rank > ranks->first ? rank : ranks->first;

  ranks->first = rank < ranks->first ? rank : ranks->first;
  ranks->second = beaten < ranks->second ? beaten : ranks->second;
}

/* The nearest counts only if it is clearly so, as on a fence none is. */
CF_INLINE CfMatchLink
cf_match_link (CfMatchPoint point, CfMatchRanks ranks)
{
  CfMatchLink link = { point, (uint16_t) ranks.first,
    (uint16_t) (ranks.first >> 16) };

  if (8U * link.distance >= 7 * (ranks.second >> 16))
    link.nearest = CF_MATCH_NO_FEATURE;
  return link;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  CfMatchPlan plan;
  CfMatchParams params;
  int reference; /* which of the two sets of features */
  CfScratch planes, features, links;
  CfScratch results, zone_matches;

  /* On CUDA. */
  CfScratch tally;
  CfTable rects, pattern;
} CfMatchTask;

extern const CfImplementation cf_match_cpu, cf_match_cuda;

/* Makes the results from the links. */
gconstpointer cf_match_finish (CfTask *task, GError **error);

/* On the CPU, fills the planes and then the points of the frame's features. */
gboolean cf_match_find_corners (CfTask *task, GError **error);
#endif
