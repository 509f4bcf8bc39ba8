/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions find the format and the colorimetry that lose least. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

/* Returns the first structure of @caps that allows the best format for
 * @picture, reduced to that format. The result is empty if @caps are. @taken
 * are the peer's own caps, in its order of preference. */
GstCaps *gst_cf_nearest_format (
    const GstCaps *caps, const GstCaps *taken, const CfFormat *picture);

/* Returns the colorimetry for frames of @in that are converted to @format and
 * are @height pixels high. */
GstVideoColorimetry gst_cf_nearest_colorimetry (
    const GstVideoInfo *in, const GstVideoFormatInfo *format, int height);

/* Sets the range and the matrix that our elements give to gray output. */
void gst_cf_colorimetry_make_gray (GstVideoColorimetry *colorimetry);

/* Replaces an HDR transfer function or a wide gamut with BT.709's. */
void gst_cf_colorimetry_make_sdr (GstVideoColorimetry *colorimetry);

gboolean gst_cf_colorimetry_is_hdr (const GstVideoColorimetry *colorimetry);

/* Returns one of three static names, for PQ, HLG and SDR. */
const char *gst_cf_name_dynamic_range (const GstVideoColorimetry *colorimetry);

/* Returns a sentence on how to get from another dynamic range to @wanted. */
const char *gst_cf_advise_on_dynamic_range (const GstVideoColorimetry *wanted);
