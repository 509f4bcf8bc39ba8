/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This reads the colour range that an H.264 or H.265 stream states in its
 * sequence parameter set (SPS). GStreamer's parsers pass the range on only
 * together with other colour tags, and NVDEC knows only what they pass on. */
#pragma once

#include <gst/video/video.h>

/* Looks in the codec data of @caps, or else in @keyframe, which may be NULL.
 * The range is unknown for other codecs, and without gstreamer-codecparsers. */
GstVideoColorRange gst_cf_sps_find_range (
    const GstCaps *caps, GstBuffer *keyframe);
