/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Charts are panels of one height, which stand in a row along the bottom of the
 * frame. These functions place them, and draw their axes. */
#pragma once

#include "gst/drawing/gstcfreadings.h"

#define GST_CF_GRID 0x48ffffff
#define GST_CF_MAX_TICKS 8

typedef struct {
  /* Each tick lies at this share of the axis, from the left or the bottom. */
  gdouble place[GST_CF_MAX_TICKS];
  char text[GST_CF_MAX_TICKS][GST_CF_NUMBER_SIZE];
  int n_ticks;
} GstCfAxis;

/* Returns an axis from @start to @end, with at most @most ticks at round
 * numbers. It has none if the range is empty or not finite. */
GstCfAxis gst_cf_axis_new (gdouble start, gdouble end, int most);
void gst_cf_axis_add (
    GstCfAxis *axis, gdouble place, gdouble number, int decimals);

/* Returns the width of the widest number. */
int gst_cf_axis_measure (GstCfCanvas *canvas, const GstCfAxis *axis);

/* Draws a line across @plot for each tick, with its number on the left. */
void gst_cf_axis_draw_left (
    GstCfCanvas *canvas, const GstCfAxis *axis, CfRect plot);
/* Draws a mark below @plot for each tick, with its number where that fits. The
 * @unit stands at the right end. */
void gst_cf_axis_draw_below (
    GstCfCanvas *canvas, const GstCfAxis *axis, CfRect plot, const char *unit);

/* Returns the height of a chart's panel. */
int gst_cf_chart_get_height (const GstCfCanvas *canvas);

/* Returns the width of a grid's lines. */
int gst_cf_chart_get_hairline (const GstCfCanvas *canvas);

/* Draws the background of a chart of @box's size, and sets the position of
 * @box. Returns FALSE if there is no room. */
gboolean gst_cf_chart_begin (GstCfCanvas *canvas, CfRect *box);
