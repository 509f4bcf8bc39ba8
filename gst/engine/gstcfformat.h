/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The video formats of the elements, and their description for the kernels. */
#pragma once

#include "kernels/pixel/color.h"

#include <gst/video/video.h>

/* clang-format off */
/* Upstream is offered the other formats only after these. */
#define GST_CF_COMMON_CUDA_FORMATS \
  "NV12, I420, YV12, NV21, YUY2, UYVY, Y42B, Y444, RGBA, BGRA, RGBx, BGRx, " \
  "ARGB, ABGR, RGB, BGR, RGBP, BGRP, GBR, GBRA, P010_10LE, " \
  "P016_LE, I420_10LE, I422_10LE, Y444_16LE"
#define GST_CF_COMMON_FORMATS \
  GST_CF_COMMON_CUDA_FORMATS ", xRGB, xBGR, RGBA64_LE, GRAY8, GRAY16_LE"

#define GST_CF_DEEP_FORMATS \
  "P012_LE, I420_12LE, Y444_10LE, Y444_12LE, GBR_10LE, GBR_12LE"
#if GST_CHECK_VERSION(1, 24, 0)
#define GST_CF_FORMATS_SINCE_1_24 ", GBR_16LE"
#define GST_CF_CUDA_FORMATS_SINCE_1_24 ", " GST_CF_DEEP_FORMATS ", GBR_16LE"
#else
#define GST_CF_FORMATS_SINCE_1_24 ""
#define GST_CF_CUDA_FORMATS_SINCE_1_24 ""
#endif
#if GST_CHECK_VERSION(1, 26, 0)
#define GST_CF_CUDA_FORMATS_SINCE_1_26 ", VUYA"
#else
#define GST_CF_CUDA_FORMATS_SINCE_1_26 ""
#endif

/* Those of every element, and those of them that CUDAMemory can hold. */
#define GST_CF_FORMATS \
  GST_CF_COMMON_FORMATS ", NV16, NV24, YVYU, VUYA, AYUV, Y210, I422_12LE, " \
  GST_CF_DEEP_FORMATS GST_CF_FORMATS_SINCE_1_24 ", GRAY16_BE"
#define GST_CF_CUDA_MEMORY_FORMATS \
  GST_CF_COMMON_CUDA_FORMATS ", I422_12LE" \
  GST_CF_CUDA_FORMATS_SINCE_1_24 GST_CF_CUDA_FORMATS_SINCE_1_26

/* Only the convert operation takes these. */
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

/* GStreamer does not describe Bayer formats. Ours are laid out as its gray,
 * under their own names and depths. Returns NULL for an unknown @name. */
const GstVideoFormatInfo *gst_cf_format_from_name (const char *name);
gboolean gst_cf_format_is_bayer (const GstVideoFormatInfo *finfo);

/* GStreamer's functions of these names, for Bayer too; the second also for
 * tensors. */
gboolean gst_cf_video_info_set_format (
    GstVideoInfo *info, const GstVideoFormatInfo *finfo, int width, int height);
gboolean gst_cf_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps);

CfFormat gst_cf_format_describe (const GstVideoFormatInfo *finfo);

/* Describes frames of @info, or its fields if they come one by one. With @data,
 * the planes lie in it as @info says; without, they are left for the caller. */
void gst_cf_image_init (CfImage *image, const GstVideoInfo *info, guint8 *data);

/* A position that a detector let go below zero reads as negative again. */
CfRect gst_cf_region_meta_rect (const GstVideoRegionOfInterestMeta *meta);
