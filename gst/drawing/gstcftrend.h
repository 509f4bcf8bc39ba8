/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A trend remembers the readouts of recent frames, and plots them over time. */
#pragma once

#include "gst/drawing/gstcfcanvas.h"

typedef struct {
  GstClockTime length;
  /* The current frame lies in this step of time. A plot only changes with it,
   * or with the reports. */
  gint64 step;
  GPtrArray *lines;
} GstCfTrend;

void gst_cf_trend_init (GstCfTrend *trend);
void gst_cf_trend_clear (GstCfTrend *trend);

/* Forgets all readouts. A @length of 0 switches the trend off. */
void gst_cf_trend_restart (GstCfTrend *trend, GstClockTime length);

/* Adds the readouts of a frame. @now must not fall without a restart. */
void gst_cf_trend_add (
    GstCfTrend *trend, const GstCfReports *reports, GstClockTime now);

void gst_cf_trend_draw (const GstCfTrend *trend, GstCfCanvas *canvas);
