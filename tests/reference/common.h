/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the references of several operations share. */
#pragma once

#include "kernels/ops/box/box.h"
#include "tests/reference/picture.h"

#define MAX_TAPS (2 * CF_BOX_MAX_RADIUS + 1)

typedef struct {
  int radius;
  int weight[MAX_TAPS];
} Taps;

/* Rounds to nearest, halves up; both are at least 0. */
gint64 ref_divide (gint64 numerator, gint64 denominator);

/* The index from 0 to @size - 1 that stands in for @index. */
int ref_fold (int index, int size, CfBorder border);

/* Whether the centre of a pixel is inside, by the even-odd rule. @corners are
 * x, y, x, y and so on. */
gboolean ref_polygon_holds (const int *corners, int n_corners, int x, int y);

/* Returns one weighted sum for each sample. */
gint64 *ref_correlate (const RefComponent *in, const Taps *along_x,
    const Taps *along_y, CfBorder border);
