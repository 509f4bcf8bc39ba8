/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstcffilter.h"
#include "gstcfrange.h"

#define GST_CF_AUTHOR "The gst-cudafilters developers"

G_DECLARE_FINAL_TYPE (GstCfBox, gst_cf_box, GST, CF_BOX, GstCfFilter)
G_DECLARE_FINAL_TYPE (GstCfGray, gst_cf_gray, GST, CF_GRAY, GstCfFilter)
G_DECLARE_FINAL_TYPE (GstCfMinMax, gst_cf_min_max, GST, CF_MIN_MAX, GstCfFilter)
G_DECLARE_FINAL_TYPE (
    GstCfRescale, gst_cf_rescale, GST, CF_RESCALE, GstCfFilter)
G_DECLARE_FINAL_TYPE (GstCfSobel, gst_cf_sobel, GST, CF_SOBEL, GstCfFilter)
