/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/gray/gray.h"
#include "tests/reference/picture.h"

/* GRAY8, or GRAY16_LE if @format is deeper than 8 bits. */
GstVideoFormat ref_gray_format (GstVideoFormat format);

/* @format is the input's, or ref_gray_format() of it. */
RefPicture *ref_gray (
    const RefPicture *in, GstVideoFormat format, const CfGrayParams *params);

/* Turns full-range gray into limited range. */
void ref_limit_gray (RefPicture *gray);

RefPicture *ref_to_gray (const RefPicture *in, CfGrayMethod method);
/* Shows @gray in @format, with the range and alpha of @in. */
RefPicture *ref_show_gray (
    const RefPicture *gray, const RefPicture *in, GstVideoFormat format);

/* The code of @component that shows @color, 0xRRGGBB. */
int ref_color_code (const RefPicture *picture, int component, guint32 color);
