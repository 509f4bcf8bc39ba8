/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the references of several operations share. */
#pragma once

#include "tests/reference/reference.h"

#define MAX_TAPS (2 * CF_BOX_MAX_RADIUS + 1)

typedef struct {
  int radius;
  int weight[MAX_TAPS];
} Taps;

/* Rounds to nearest, halves up; both are at least 0. */
gint64 ref_divide (gint64 numerator, gint64 denominator);

/* Returns one weighted sum for each sample. */
gint64 *ref_correlate (const RefComponent *in, const Taps *along_x,
    const Taps *along_y, CfBorder border);

RefPicture *ref_to_gray (const RefPicture *in, CfGrayMethod method);
/* Shows @gray in @format, with the range and alpha of @in. */
RefPicture *ref_show_gray (
    const RefPicture *gray, const RefPicture *in, GstVideoFormat format);

/* The code of @component that shows @color, 0xRRGGBB. */
int ref_color_code (const RefPicture *picture, int component, guint32 color);
