/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Graphics have the colours of SDR. On HDR video, they are converted so that
 * their white has 203 nits, as ITU-R BT.2408 recommends. */
#pragma once

#include <gst/video/video.h>

#define GST_CF_INK_CACHE_BITS 8

/* A structure filled with zeros is for SDR. */
typedef struct {
  GstVideoTransferFunction transfer; /* It is unknown (0) for any SDR. */
  gboolean is_bt2020;
  /* These are recent conversions. All zeros are valid, as black stays black. */
  guint32 from[1 << GST_CF_INK_CACHE_BITS], to[1 << GST_CF_INK_CACHE_BITS];
} GstCfInk;

/* Returns whether colours will now be converted differently. */
gboolean gst_cf_ink_set (GstCfInk *ink, const GstVideoColorimetry *colorimetry);

/* Converts 0xAARRGGBB. */
guint32 gst_cf_ink_convert (GstCfInk *ink, guint32 color);
