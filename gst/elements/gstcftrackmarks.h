/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions draw cudatrack's trails, and its lines with their totals. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "gst/elements/gstcfcounter.h"

/* Returns the @marks of a report. */
GBytes *gst_cf_track_marks_new (
    const GstCfCounter *counter, const GPtrArray *objects);

void gst_cf_draw_tracks (
    GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show);
