/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is what other elements need of cudamatch's reports. */
#pragma once

#include "gst/analysis/gstcfreport.h"

#define GST_CF_MATCH_META "GstCudaMatchMeta"

/* A report's marks say how its estimate joins on to the earlier ones. */
typedef struct {
  gboolean had_reference; /* The frame was compared with an earlier one. */
  gboolean became_reference; /* The next frame is compared with this one. */
} GstCfMatchMarks;

/* Draws the inliers and the estimate. */
void gst_cf_draw_matches (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show);
