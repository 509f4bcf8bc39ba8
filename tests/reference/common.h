/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The references of several operations share these functions. */
#pragma once

#include "kernels/core/area.h"
#include "kernels/ops/box/box.h"
#include "tests/reference/picture.h"

#define MAX_TAPS (2 * CF_WINDOW_MAX_RADIUS + 1)

typedef struct {
  int radius;
  int weight[MAX_TAPS];
} Taps;

/* Divides and rounds to nearest, with halves up. Neither number may be
 * negative. */
gint64 ref_divide (gint64 numerator, gint64 denominator);

/* Maps @index into the range from 0 to @size - 1, as @border prescribes. */
int ref_fold (int index, int size, CfBorder border);

/* Returns whether the centre of a pixel is inside the polygon, by the even-odd
 * rule. @corners holds x, y, x, y and so on. */
gboolean ref_polygon_holds (const int *corners, int n_corners, int x, int y);

/* Returns one weighted sum for each sample. */
gint64 *ref_correlate (const RefComponent *in, const Taps *along_x,
    const Taps *along_y, CfBorder border);

/* Replaces each sample with its weighted sum, divided by @divisor. */
void ref_smooth (RefComponent *component, const Taps *along_x,
    const Taps *along_y, gint64 divisor, CfBorder border);

/* Returns an area of one rectangle, which points to @rect. */
CfArea ref_rect_area (const CfRect *rect);
gboolean ref_area_holds (const CfArea *area, double x, double y);
/* Returns one byte for each pixel of a frame, which is 1 inside @area and 0
 * outside. The caller frees it. */
guint8 *ref_area_mask (const CfArea *area, int width, int height);
