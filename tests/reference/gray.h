/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/gray/gray.h"
#include "tests/reference/picture.h"

/* Returns GRAY8, or GRAY16_LE if @format is deeper than 8 bits. */
GstVideoFormat ref_gray_format (GstVideoFormat format);

/* @format is the input's, or ref_gray_format() of it. */
RefPicture *ref_gray (
    const RefPicture *in, GstVideoFormat format, const CfGrayParams *params);

/* Converts full-range gray to limited range. */
void ref_limit_gray (RefPicture *gray);

/* Returns the gray or luma of one pixel, in the range and depth of @in. */
int ref_gray_at (const RefPicture *in, int x, int y, CfGrayMethod method);
/* Returns a gray picture in full range. */
RefPicture *ref_to_gray (const RefPicture *in, CfGrayMethod method);
/* Shows @gray in @format, with the range and alpha of @in. */
RefPicture *ref_show_gray (
    const RefPicture *gray, const RefPicture *in, GstVideoFormat format);

/* Returns the sample value of @component that shows @color, which is 0xRRGGBB.
 */
int ref_color_value (const RefPicture *picture, int component, guint32 color);
