/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/convert/convert.h"
#include "tests/reference/picture.h"

/* Those that leave @in as it is, in a frame of @out. */
CfConvertParams ref_convert_params (
    const GstVideoInfo *in, const GstVideoInfo *out);

/* @colors are the palette's, which OpenCV's are compared with elsewhere. */
RefPicture *ref_convert (const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, const guint32 *colors);

/* How far a right result may be from @out, which ref_convert() returned. */
int ref_convert_tolerance (
    const RefPicture *in, const RefPicture *out, const CfConvertParams *params);

/* The code of @component that shows @rgb, 0xRRGGBB, before it is rounded. */
double ref_exact_code (const RefPicture *picture, int component, guint32 rgb);
