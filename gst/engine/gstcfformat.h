/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This lists the elements' video formats, and describes them for the
 * kernels. */
#pragma once

#include "kernels/pixel/color.h"

#include <gst/video/video.h>

/* clang-format off */
#define GST_CF_DEEP_FORMATS \
  "P012_LE, I420_12LE, Y444_10LE, Y444_12LE, GBR_10LE, GBR_12LE"
#if GST_CHECK_VERSION(1, 26, 0)
#define GST_CF_NEWER_CUDA_FORMATS ", " GST_CF_DEEP_FORMATS ", GBR_16LE, VUYA"
#define GST_CF_OTHER_FORMATS ""
#elif GST_CHECK_VERSION(1, 24, 0)
#define GST_CF_NEWER_CUDA_FORMATS ", " GST_CF_DEEP_FORMATS ", GBR_16LE"
#define GST_CF_OTHER_FORMATS ", VUYA"
#else
#define GST_CF_NEWER_CUDA_FORMATS ""
#define GST_CF_OTHER_FORMATS ", " GST_CF_DEEP_FORMATS ", VUYA"
#endif

/* CUDAMemory can hold these formats. */
#define GST_CF_CUDA_MEMORY_FORMATS \
  "NV12, I420, YV12, NV21, YUY2, UYVY, Y42B, Y444, RGBA, BGRA, RGBx, BGRx, " \
  "ARGB, ABGR, RGB, BGR, RGBP, BGRP, GBR, GBRA, P010_10LE, P016_LE, " \
  "I420_10LE, I422_10LE, I422_12LE, Y444_16LE" GST_CF_NEWER_CUDA_FORMATS
/* Every element takes these formats. */
#define GST_CF_FORMATS \
  GST_CF_CUDA_MEMORY_FORMATS ", xRGB, xBGR, RGBA64_LE, GRAY8, GRAY16_LE, " \
  "GRAY16_BE, NV16, NV24, YVYU, AYUV, Y210" GST_CF_OTHER_FORMATS

/* Only the convert and tensor operations read these formats. */
#define GST_CF_RGB10_FORMATS "RGB10A2_LE, BGR10A2_LE"
#define GST_CF_BAYER_PATTERNS(depth) \
  "rggb" depth ", bggr" depth ", grbg" depth ", gbrg" depth
#define GST_CF_BAYER_DEPTHS(order) \
  GST_CF_BAYER_PATTERNS ("10" order) ", " GST_CF_BAYER_PATTERNS ("12" order) \
  ", " GST_CF_BAYER_PATTERNS ("14" order) ", " GST_CF_BAYER_PATTERNS ("16" order)
#define GST_CF_BAYER_FORMATS \
  GST_CF_BAYER_PATTERNS ("") ", " GST_CF_BAYER_DEPTHS ("le") ", " \
  GST_CF_BAYER_DEPTHS ("be")
/* clang-format on */

/* GStreamer has no GstVideoFormatInfo for Bayer formats. Ours have the layout
 * of its gray formats, with their own names and depths. Returns NULL for an
 * unknown @name. */
const GstVideoFormatInfo *gst_cf_format_from_name (const char *name);
gboolean gst_cf_format_is_bayer (const GstVideoFormatInfo *finfo);

/* These are like gst_video_info_set_format() and gst_video_info_from_caps(),
 * but they also accept Bayer formats. The second accepts tensors too. */
gboolean gst_cf_video_info_set_format (
    GstVideoInfo *info, const GstVideoFormatInfo *finfo, int width, int height);
gboolean gst_cf_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps);

CfFormat gst_cf_format_describe (const GstVideoFormatInfo *finfo);

/* Describes the picture in one buffer of @info, which has half the rows with
 * interlace-mode=alternate. The planes point into @data as @info says. If @data
 * is NULL, the caller must set them. */
void gst_cf_image_init (CfImage *image, const GstVideoInfo *info, guint8 *data);
