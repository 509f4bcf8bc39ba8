/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How results look. What is drawn first gets its place first. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "gst/drawing/gstcfcanvas.h"
#include "kernels/pixel/palette.h"

#define GST_CF_NUMBER_SIZE 16

/* Writes the field @name of @fields in the user's unit if they have that, and
 * as a code otherwise. Returns FALSE if there is no such field. */
gboolean gst_cf_format_reading (const GstCfReport *report,
    const GstStructure *fields, const char *name,
    char text[GST_CF_NUMBER_SIZE]);
/* Empty if there is none. */
const char *gst_cf_report_unit (const GstCfReport *report);

/* A low zone that is ignored is most often a camera's clock or caption, which
 * readouts should leave in sight. */
void gst_cf_keep_off_clocks (GstCfCanvas *canvas, const GstCfReportMeta *meta);

/* Panels, at the edges of the frame. */
void gst_cf_draw_alarms (GstCfCanvas *canvas, const GstCfReport *report);
void gst_cf_draw_statistics (GstCfCanvas *canvas, const GstCfReport *report);
void gst_cf_draw_histogram (GstCfCanvas *canvas, const GstCfReport *report);
/* From the code @low at its foot to @high. @report may be NULL. */
void gst_cf_draw_scale (GstCfCanvas *canvas, CfPalette palette, gdouble low,
    gdouble high, const GstCfReport *report);

/* Marks on the picture, with their labels. */
void gst_cf_draw_extremes (GstCfCanvas *canvas, const GstCfReportMeta *meta);
void gst_cf_draw_zones (GstCfCanvas *canvas, const GstCfReportMeta *meta);
void gst_cf_draw_matches (GstCfCanvas *canvas, const GstCfReportMeta *meta);
/* Regions of interest and analytics boxes. */
void gst_cf_draw_regions (GstCfCanvas *canvas, GstBuffer *buffer);

#define GST_CF_HOT 0xffffd23c
#define GST_CF_COLD 0xff5ad7ff
#define GST_CF_ALARM 0xffe5262b
