/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudaoverlay calls this to draw cudamatch's inliers and its estimate. */
#pragma once

#include "gst/analysis/gstcfreport.h"

void gst_cf_draw_matches (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show);
