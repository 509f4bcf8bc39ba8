/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Matches the corners of a frame's 8-bit gray with those of an earlier frame,
 * the reference, and estimates how the picture has moved since. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_MATCH_MAX_FEATURES 8192
#define CF_MATCH_MAX_AREAS 65

typedef struct {
  int threshold; /* FAST's, from 1 to 255 */
  int max_features;
  bool has_reference; /* from an earlier call, on a frame of this size */
  bool becomes_reference; /* for the calls after this one */

  /* Features are found in the first. Each has results of its own, for the
   * features that it holds. They must last until those are collected, and their
   * @serial, above 0, changes whenever they do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;
} CfMatchParams;

typedef struct {
  uint16_t x, y;
} CfMatchPoint;

typedef struct {
  CfMatchPoint from, to; /* in the reference, and in the frame */
  uint16_t distance; /* the bits in which their descriptors differ */
} CfMatchPair;

/* Without an estimate that can be trusted, there are no inliers and the first
 * five are 0. */
typedef struct {
  /* A turn, in degrees clockwise, and a zoom, both about the centre of the
   * frame or of a further area's bounds; and then a shift. */
  double angle, scale, shift_x, shift_y;
  double displacement; /* of the point in those bounds that moves furthest */
  int n_inliers, n_matches, n_features;
} CfMatchSummary;

typedef struct {
  CfMatchSummary areas[CF_MATCH_MAX_AREAS];
  /* Of the first area, in the frame's raster order. */
  CfMatchPoint features[CF_MATCH_MAX_FEATURES];
  CfMatchPair matches[CF_MATCH_MAX_FEATURES], inliers[CF_MATCH_MAX_FEATURES];
} CfMatchResults;

/* Has no output. Its results are a CfMatchResults. */
CF_DECLARE_OPERATION (match, CfMatchParams)

/* A descriptor compares the mean grays of spots around a corner. The spots turn
 * with the direction in which the disc that holds them gets brighter. */
#define CF_MATCH_DISC_RADIUS 32
#define CF_MATCH_MAX_SPOT_RADIUS 4
#define CF_MATCH_SPOTS 64
#define CF_MATCH_BITS 256

typedef struct {
  int8_t x, y;
  int8_t radius; /* of a square */
} CfMatchSpot;

typedef struct {
  CfMatchSpot spots[CF_MATCH_SPOTS];
  /* A bit is set if the first of its two spots is the brighter. */
  uint8_t compared[CF_MATCH_BITS][2];
} CfMatchPattern;

/* The same in every process. */
const CfMatchPattern *cf_match_get_pattern (void);
