/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The video formats of the elements, and their description for the kernels. */
#pragma once

#include "kernels/pixel/color.h"

#include <gst/video/video.h>

/* Those that GStreamer's CUDA memory can hold. */
#define GST_CF_CUDA_MEMORY_FORMATS \
  "NV12, I420, YV12, NV21, YUY2, UYVY, Y42B, Y444, RGBA, BGRA, RGBx, BGRx, " \
  "ARGB, ABGR, RGB, BGR, RGBP, BGRP, GBR, GBRA, P010_10LE, " \
  "P016_LE, I420_10LE, I422_10LE, Y444_16LE"

#define GST_CF_FORMATS \
  GST_CF_CUDA_MEMORY_FORMATS ", xRGB, xBGR, RGBA64_LE, GRAY8, GRAY16_LE"

/* Describes frames of @info. With @data, the planes lie in it as @info says;
 * without, they are left for the caller. */
void gst_cf_image_init (CfImage *image, const GstVideoInfo *info, guint8 *data);

void gst_cf_image_init_from_frame (CfImage *image, const GstVideoFrame *frame);

/* A position that a detector let go below zero reads as negative again. */
CfRect gst_cf_region_meta_rect (const GstVideoRegionOfInterestMeta *meta);
