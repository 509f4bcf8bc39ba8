/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The format and the colorimetry in which a picture loses least. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

/* The first structure of @caps that names the best format for @picture, with
 * only that format. Empty if @caps are. */
GstCaps *gst_cf_nearest_format (const GstCaps *caps, const CfFormat *picture);

/* For frames of @in that become @format, @height pixels high. */
GstVideoColorimetry gst_cf_nearest_colorimetry (
    const GstVideoInfo *in, const GstVideoFormatInfo *format, int height);

/* Gives it the range and matrix of the gray that elements make. */
void gst_cf_colorimetry_make_gray (GstVideoColorimetry *colorimetry);
