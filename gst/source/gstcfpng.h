/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Repairs the 16-bit colour frames of pngdec, which writes them one sample
 * late. Before GStreamer 1.22.4 that mixes up the colours of an image without
 * alpha. In other cases it gives each pixel the alpha of the one before. */
#pragma once

#include <gst/gst.h>

void gst_cf_png_repair (GstElement *pngdec);
