/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How results look. What is drawn first gets its place first. */
#pragma once

#include "gst/drawing/gstcfreadings.h"
#include "kernels/pixel/palette.h"

#define GST_CF_RIM 0x90000000
#define GST_CF_ALARM 0xffe5262b

/* A low zone that is ignored is most often a camera's clock or caption, which
 * readouts should leave in sight. */
void gst_cf_keep_off_clocks (GstCfCanvas *canvas, const GstCfReportMeta *meta);

/* Panels, at the edges of the frame. */
void gst_cf_draw_alarms (GstCfCanvas *canvas, const GstCfReport *report);
void gst_cf_draw_statistics (GstCfCanvas *canvas, const GstCfReports *reports);
void gst_cf_draw_histogram (GstCfCanvas *canvas, const GstCfReport *report);
/* From the code @low at its foot to @high. @report may be NULL. */
void gst_cf_draw_scale (GstCfCanvas *canvas, CfPalette palette, gdouble low,
    gdouble high, const GstCfReport *report);

/* Marks on the picture, with their labels. */
void gst_cf_draw_extremes (GstCfCanvas *canvas, const GstCfReportMeta *meta);
void gst_cf_draw_matches (GstCfCanvas *canvas, const GstCfReportMeta *meta);
void gst_cf_draw_zones (GstCfCanvas *canvas, const GstCfReports *reports);
/* Regions of interest and analytics boxes. */
void gst_cf_draw_regions (GstCfCanvas *canvas, GstBuffer *buffer);

/* The text and pictures that elements such as clockoverlay have attached. */
void gst_cf_draw_compositions (GstCfCanvas *canvas, GstBuffer *buffer);
