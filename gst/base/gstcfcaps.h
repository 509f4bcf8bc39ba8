/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Elements build the caps of their pad templates from these macros. */
#pragma once

#include "gst/engine/gstcfengine.h"
#include "gst/engine/gstcfformat.h"

/* clang-format off */
#define GST_CF_ANY_SIZE \
  ", width = (int) [ 1, " G_STRINGIFY (CF_MAX_SIDE) " ]" \
  ", height = (int) [ 1, " G_STRINGIFY (CF_MAX_SIDE) " ]" \
  ", framerate = " GST_VIDEO_FPS_RANGE
#define GST_CF_RAW_CAPS(features, formats) \
  "video/x-raw(" features "), format = (string) { " formats " }" GST_CF_ANY_SIZE

/* These caps describe video in each kind of memory, with the additional
 * @features and @formats. Each of those lists is empty or starts with a
 * comma. */
#define GST_CF_VIDEO_CAPS_WITH(features, formats) \
  GST_CF_RAW_CAPS (GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY features, \
      GST_CF_FORMATS formats) "; " \
  GST_CF_RAW_CAPS (GST_CF_CUDA_MEMORY_FEATURE features, \
      GST_CF_CUDA_MEMORY_FORMATS formats) "; " \
  GST_CF_RAW_CAPS (GST_CAPS_FEATURE_FORMAT_INTERLACED features, \
      GST_CF_FORMATS formats) ", interlace-mode = (string) alternate"

#define GST_CF_VIDEO_CAPS GST_CF_VIDEO_CAPS_WITH ("", "")
#define GST_CF_VIDEO_AND_RGB10_CAPS \
  GST_CF_VIDEO_CAPS_WITH ("", ", " GST_CF_RGB10_FORMATS)
#define GST_CF_BAYER_CAPS \
  "video/x-bayer, format = (string) { " GST_CF_BAYER_FORMATS " }" GST_CF_ANY_SIZE
/* clang-format on */
