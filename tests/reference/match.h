/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/match/match.h"
#include "tests/reference/picture.h"

typedef struct {
  int x, y, score, priority;
  guint8 bits[CF_MATCH_BITS];
} RefFeature;

/* Returns an array of RefFeature in raster order. @inside may be NULL.
 * Otherwise it has one byte for each pixel, and a zero excludes the pixel. */
GArray *ref_find_features (const RefPicture *in, const guint8 *inside,
    int threshold, int max_features, const CfMatchPattern *pattern);

/* Returns how many corners there are before any are dropped. */
int ref_count_corners (
    const RefPicture *in, const guint8 *inside, int threshold);

/* Returns an array of CfMatchPair in the order of @frame. */
GArray *ref_match (const GArray *reference, const GArray *frame);

/* Fills in only the numbers of features and matches. @matches may be NULL. */
CfMatchSummary ref_count_in_area (
    const GArray *features, const GArray *matches, const CfArea *area);

/* These mean the same as the fields of cudamatch's message. */
typedef struct {
  double angle, scale, shift_x, shift_y;
} RefMotion;

/* Moves @point, whose whole coordinates are the centres of pixels, about the
 * centre of @bounds. */
void ref_move_point (const RefMotion *motion, CfRect bounds, double point[2]);

/* Returns @in after @motion, interpolated linearly. @in must not be subsampled.
 * Pixels that come from outside it are mid-gray. */
RefPicture *ref_move_picture (const RefPicture *in, const RefMotion *motion);
