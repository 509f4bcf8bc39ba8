/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/convert/convert.h"
#include "tests/reference/picture.h"

/* Returns the parameters that convert the whole of @in to the whole of @out. */
CfConvertParams ref_convert_params (
    const GstVideoInfo *in, const GstVideoInfo *out);

/* @colors holds the palette, which other tests compare with OpenCV's. */
RefPicture *ref_convert (const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, const guint32 *colors);

/* Returns how far a correct result may be from @out, which ref_convert()
 * returned. */
int ref_convert_tolerance (
    const RefPicture *in, const RefPicture *out, const CfConvertParams *params);

/* These two do the same for a whole frame that keeps its colorimetry. An empty
 * picture in @params stands for the whole output. */
RefPicture *ref_scale (const RefPicture *in, GstVideoFormat format, int width,
    int height, const CfScaleParams *params);
int ref_scale_tolerance (
    const RefPicture *in, const RefPicture *out, const CfScaleParams *params);

/* Returns the unrounded sample value of @component that shows @rgb, which is
 * 0xRRGGBB. */
double ref_exact_value (const RefPicture *picture, int component, guint32 rgb);
