/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends share this data, and this arithmetic for descriptors. A back
 * end converts the frame to gray, then finds the peaks, the features and the
 * links. Common code on the host does the rest. */
#pragma once

#include "kernels/ops/match/match.h"
#include "kernels/ops/match/sectors.h"
#include "kernels/pixel/reader.h"

#include <math.h>

/* The planes' rows are padded to a multiple of this many bytes. */
#define CF_MATCH_ROW_UNIT CF_MATCH_TILE_WIDTH

/* A patch is the square of gray that a descriptor reads. Beyond the frame, the
 * edge is repeated. */
#define CF_MATCH_PATCH_RADIUS (CF_MATCH_DISC_RADIUS + CF_MATCH_MAX_SPOT_RADIUS)
#define CF_MATCH_PATCH_SIDE (2 * CF_MATCH_PATCH_RADIUS + 1)

#define CF_MATCH_WORDS (CF_MATCH_BITS / 32)
#define CF_MATCH_NO_FEATURE UINT16_MAX

typedef struct __attribute__ ((aligned (16))) {
  uint32_t word[CF_MATCH_WORDS];
} CfMatchDescriptor;

/* The features are in raster order. */
typedef struct {
  CfMatchDescriptor descriptors[CF_MATCH_MAX_FEATURES];
  CfMatchPoint points[CF_MATCH_MAX_FEATURES];
  int count;
} CfMatchFeatures;

enum {
  CF_MATCH_FRAME,
  CF_MATCH_REFERENCE,
  CF_MATCH_SIDES,
};

/* A link leads from a feature to the most similar feature on the other side. */
typedef struct __attribute__ ((aligned (8))) {
  CfMatchPoint point;
  uint16_t nearest, distance;
} CfMatchLink;

typedef struct {
  CfMatchLink side[CF_MATCH_SIDES][CF_MATCH_MAX_FEATURES];
  int n_features; /* The number of features in the frame. */
  int n_strong_corners;
} CfMatchLinks;

/* The features are the peaks with a priority above @priority, and the first
 * @ties peaks with exactly that priority. */
typedef struct {
  uint32_t priority, ties;
} CfMatchCut;

typedef struct {
  CfGrayReader reader;
  int threshold, max_features;
  CfArea area;
  CfMatchGrid grid;
  /* Both planes have a byte for each pixel. @peaks holds the score of each
   * corner in the area that scores higher than its neighbours, and 0 elsewhere.
   * The memory needed thus does not depend on the number of corners. */
  CfPlane gray, peaks;
  /* The reference's features may be NULL. */
  CfMatchFeatures *features[CF_MATCH_SIDES];
  CfMatchLinks *links;
} CfMatchPlan;

typedef struct {
  float cosine, sine;
} CfMatchDirection;

/* Returns the direction of the disc's first moments, which single precision
 * holds exactly. */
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

/* Returns the mean gray of a rotated spot, scaled by a common multiple of all
 * spots' areas so that it is a whole number. */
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

CF_INLINE uint32_t
cf_match_rank_of (uint32_t distance, uint32_t index)
{
  return distance << 16 | index;
}

CF_INLINE void
cf_match_rank (CfMatchRanks *ranks, uint32_t rank)
{
  uint32_t beaten = rank > ranks->first ? rank : ranks->first;

  ranks->first = rank < ranks->first ? rank : ranks->first;
  ranks->second = beaten < ranks->second ? beaten : ranks->second;
}

/* The link has no nearest feature unless one is clearly nearer than the second.
 * That rejects repeating patterns, such as a fence. */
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
  int reference; /* The index of the set of features that is the reference. */
  CfScratch planes, features, links;
  CfScratch results, zone_matches;

  /* Only the CUDA back end uses these. */
  CfScratch tally;
  CfTable rects, pattern;
} CfMatchTask;

/* Computes the results from the links. */
gconstpointer cf_match_finish (CfTask *task, GError **error);

/* Fills the gray and peak planes on the CPU, and then lists the points of the
 * frame's features and counts its strong corners. */
gboolean cf_match_find_corners (CfTask *task, GError **error);
#endif
