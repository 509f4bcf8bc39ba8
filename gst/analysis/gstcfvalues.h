/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These private metas say what a frame's sample values stand for. */
#pragma once

#include "kernels/core/image.h"
#include "kernels/pixel/palette.h"

#include <gst/video/video.h>

void gst_cf_values_register_metas (void);

/* Elements after an analyser may change a frame's depth, range or values. This
 * lets a later one interpret the sample values in the analyser's results. */
typedef struct {
  int black, white; /* These are the sample values in the measured frame. */
  const char *changed_by; /* It names an element, or is NULL. */
} GstCfMeasuredValues;

/* Notes that @buffer has just been measured as @image. */
void gst_cf_measured_values_attach (GstBuffer *buffer, const CfImage *image);
/* Notes that @element has changed the values since they were measured. If they
 * now stand for another quantity, such as edges, no legend is true for them. */
void gst_cf_measured_values_outdate (
    GstBuffer *buffer, GstElement *element, gboolean is_other_quantity);
gboolean gst_cf_measured_values_read (
    GstBuffer *buffer, GstCfMeasuredValues *values);

/* This says what the colours of a palette stand for. */
typedef struct {
  CfPalette palette;
  /* The values at the palette's two ends, where 0 is black and 1 is white. */
  gdouble low, high;
  int black, white; /* These are the sample values in the gray frame. */
} GstCfLegend;

void gst_cf_legend_attach (GstBuffer *buffer, const GstCfLegend *legend);
/* Notes that the frame's values have changed, so that a scale's numbers would
 * be wrong. This removes its legend, and no later palette gives it one. */
void gst_cf_legend_withhold (GstBuffer *buffer);
/* Notes that the changed values have a calibration of their own. */
void gst_cf_legend_allow (GstBuffer *buffer);
gboolean gst_cf_legend_read (GstBuffer *buffer, GstCfLegend *legend);
