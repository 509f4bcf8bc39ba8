/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Matches the corners in a frame's 8-bit gray with those of an earlier frame,
 * the reference, and estimates how the picture has moved since then. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/core/call.h"

#define CF_MATCH_MAX_FEATURES 8192
#define CF_MATCH_MAX_AREAS 65
/* An estimate needs at least this many inliers. */
#define CF_MATCH_MIN_INLIERS 7
/* A corner is strong if the detector would find it at this threshold, which a
 * camera's noise seldom reaches. */
#define CF_MATCH_STRONG_SCORE 20

typedef struct {
  int threshold; /* The threshold of the FAST detector, from 1 to 255. */
  int max_features;
  /* An earlier call has stored a reference, from a frame of this size. */
  bool has_reference;
  /* This frame becomes the reference for later calls. */
  bool becomes_reference;

  /* Features are detected in the first area. Each area has its own results, for
   * the features inside it. The areas must stay valid until the results are
   * collected. @serial is above 0, and must change whenever the areas do. */
  const CfArea *areas;
  int n_areas;
  unsigned serial;

  /* This frame becomes the reference if no area gives an estimate. */
  bool replaces_unmatched_reference;
} CfMatchParams;

typedef struct {
  uint16_t x, y;
} CfMatchPoint;

typedef struct {
  /* @from is in the reference, and @to is in the frame. */
  CfMatchPoint from, to;
  /* The Hamming distance between the two descriptors, in bits. */
  uint16_t distance;
} CfMatchPair;

/* If no estimate can be trusted, @n_inliers and all the doubles are 0. */
typedef struct {
  /* The motion is a rotation, in degrees clockwise, and a zoom, followed by a
   * shift in pixels. The rotation and the zoom are about the centre of the
   * frame for the first area, and about the centre of its own bounds for any
   * other. */
  double angle, scale, shift_x, shift_y;
  /* The furthest that any point in the frame, or in those bounds, moves, in
   * pixels. */
  double displacement;
  int n_inliers, n_matches, n_features;
} CfMatchSummary;

typedef struct {
  CfMatchSummary areas[CF_MATCH_MAX_AREAS];
  /* This counts the first area's strong corners, kept as features or not. */
  int n_strong_corners;
  bool became_reference;
  /* These lists are for the first area, and are in the frame's raster order. */
  CfMatchPoint features[CF_MATCH_MAX_FEATURES];
  CfMatchPair matches[CF_MATCH_MAX_FEATURES], inliers[CF_MATCH_MAX_FEATURES];
} CfMatchResults;

/* The operation has no output frame. Its results are a CfMatchResults. */
CF_DECLARE_OPERATION (match, CfMatchParams)

/* A descriptor compares the mean gray of spots around a corner. The spots lie
 * in a disc, and are rotated to the direction in which the disc gets brighter.
 * Radii are in pixels. */
#define CF_MATCH_DISC_RADIUS 32
#define CF_MATCH_MAX_SPOT_RADIUS 4
#define CF_MATCH_SPOTS 64
#define CF_MATCH_BITS 256

typedef struct {
  int8_t x, y;
  int8_t radius; /* A spot is a square of 2 * radius + 1 pixels a side. */
} CfMatchSpot;

typedef struct {
  CfMatchSpot spots[CF_MATCH_SPOTS];
  /* A bit is set if the first of its two spots is the brighter. */
  uint8_t compared[CF_MATCH_BITS][2];
} CfMatchPattern;

/* Returns the pattern, which is the same in every process. */
const CfMatchPattern *cf_match_get_pattern (void);
