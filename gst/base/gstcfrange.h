/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The range of values that cudaminmax measured, on its way to cudarescale.
 * Elements between the two may change the frame's codes, so a second meta says
 * which codes were black and white, and who has changed the values since. */
#pragma once

#include "kernels/core/image.h"
#include "kernels/pixel/palette.h"

#include <gst/video/video.h>

/* The custom meta with cudaminmax's results. */
#define GST_CF_MINMAX_META "GstCudaMinMaxMeta"

typedef struct {
  gdouble low, high; /* 0 is black and 1 is white */
  const char *changed_by; /* an element's name in the buffer, or NULL */
} GstCfRange;

void gst_cf_range_register_metas (void);

/* Notes that @buffer has just been measured as @image. */
void gst_cf_range_attach (GstBuffer *buffer, const CfImage *image);

/* Notes that @element has made other values of those that were measured. */
void gst_cf_range_outdate (GstBuffer *buffer, GstElement *element);

/* Returns whether @buffer, which holds @frame, has been measured. */
gboolean gst_cf_range_read (
    GstBuffer *buffer, const CfImage *frame, GstCfRange *range);

/* What cudarescale's palette stands for, on its way to cudaoverlay. */
typedef struct {
  CfPalette palette;
  gdouble low, high; /* at its two ends; 0 is black and 1 is white */
  int black, white; /* the codes of the frame that was coloured */
} GstCfLegend;

void gst_cf_legend_attach (GstBuffer *buffer, const GstCfLegend *legend);
gboolean gst_cf_legend_read (GstBuffer *buffer, GstCfLegend *legend);
