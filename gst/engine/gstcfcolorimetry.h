/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions choose an output's colorimetry, and tell HDR from SDR. */
#pragma once

#include <gst/video/video.h>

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
