/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions draw results. What is drawn first gets its preferred
 * place. */
#pragma once

#include "gst/analysis/gstcfregions.h"
#include "gst/drawing/gstcfreadings.h"
#include "kernels/pixel/palette.h"

#define GST_CF_RIM 0x90000000
#define GST_CF_ALARM 0xffe5262b

/* Keeps readouts off ignored zones that are at most a fifth of the frame high.
 * Such a zone is usually a camera's clock or caption, which should stay
 * visible. */
void gst_cf_keep_off_clocks (GstCfCanvas *canvas, const GstCfReportMeta *meta);

/* Draws the background of a panel of @box's size in a free corner, and sets the
 * position of @box. Returns FALSE if there is no room. */
gboolean gst_cf_draw_panel (GstCfCanvas *canvas, CfRect *box, gboolean at_top);

/* These draw panels at the edges of the frame. */
void gst_cf_draw_alarms (GstCfCanvas *canvas, const GstCfReport *report);
void gst_cf_draw_statistics (GstCfCanvas *canvas, const GstCfReports *reports);
/* The bar runs from the sample value @low at the bottom to @high at the top.
 * False colour gets a list of its bands instead. */
void gst_cf_draw_scale (GstCfCanvas *canvas, CfPalette palette, gdouble low,
    gdouble high, const GstCfCalibration *calibration);

/* Returns the last of @reports that has scopes, or NULL. */
const GstCfReport *gst_cf_find_scopes (const GstCfReports *reports);
/* The shapes must be drawn with the counts of @report as their side image. */
void gst_cf_draw_scopes (GstCfCanvas *canvas, const GstCfReport *report);

typedef enum {
  GST_CF_TAGS_AUTO,
  GST_CF_TAGS_NONE,
  GST_CF_TAGS_ALL,
} GstCfTags;

/* These draw outlines on the picture, with their labels. */
void gst_cf_draw_zones (GstCfCanvas *canvas, const GstCfReports *reports);
/* @regions is an array of GstCfRegion. */
void gst_cf_draw_regions (
    GstCfCanvas *canvas, const GArray *regions, GstCfTags tags);

/* Blends the overlay compositions that are attached to @buffer. */
void gst_cf_draw_compositions (GstCfCanvas *canvas, GstBuffer *buffer);
