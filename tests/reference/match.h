/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/match/match.h"
#include "tests/reference/picture.h"

typedef struct {
  int x, y, score;
  guint8 bits[CF_MATCH_BITS];
} RefFeature;

/* Of RefFeature, in raster order. @inside has a byte for each pixel, which is
 * zero where there are to be none; it may be NULL. */
GArray *ref_find_features (const RefPicture *in, const guint8 *inside,
    int threshold, int max_features, const CfMatchPattern *pattern);

/* Of CfMatchPair, in the order of @frame. */
GArray *ref_match (const GArray *reference, const GArray *frame);

/* As in cudamatch's fields. */
typedef struct {
  double angle, scale, shift_x, shift_y;
} RefMotion;

/* Moves @point, whose whole coordinates are the centres of pixels, about the
 * centre of @bounds. */
void ref_move_point (const RefMotion *motion, CfRect bounds, double point[2]);

/* @in after @motion, interpolated linearly. All its components have one size.
 * What comes into sight is mid-gray. */
RefPicture *ref_move_picture (const RefPicture *in, const RefMotion *motion);
