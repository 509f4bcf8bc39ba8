/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What an analyser last found, on its way to cudaoverlay. It travels with every
 * frame, measured or not, and knows where the picture has moved since. */
#pragma once

#include "gst/analysis/gstcfzones.h"

#include <gst/video/video.h>

/* Takes (x, y) to (row[0][0] x + row[0][1] y + row[0][2], and so on). */
typedef struct {
  gdouble row[2][3];
} GstCfTransform;

#define GST_CF_IDENTITY ((GstCfTransform){ { { 1, 0, 0 }, { 0, 1, 0 } } })

GstCfPoint gst_cf_transform_point (
    const GstCfTransform *transform, GstCfPoint point);

/* Makes @transform do @step after what it does now. */
void gst_cf_transform_compose (
    GstCfTransform *transform, const GstCfTransform *step);

/* What one of GStreamer's own elements has done, unless that is unknown. It
 * takes the arguments of a meta's transform function. */
gboolean gst_cf_transform_from_meta_change (
    GQuark type, gpointer data, GstCfTransform *step);
/* Adds its six numbers to a GstValueArray. */
void gst_cf_transform_append (const GstCfTransform *transform, GValue *array);

typedef struct {
  char *name;
  char *zone; /* or NULL */
} GstCfRaisedAlarm;

/* Reference-counted, and never changed once it is on a buffer. */
typedef struct {
  const char *meta_name; /* of the analyser's public meta */
  guint serial; /* unlike its address, no recent report has had it */
  GstStructure *results;
  const char *unit; /* that field of theirs, or NULL */
  GPtrArray *zones; /* of GstCfZone */
  GArray *alarms; /* of GstCfRaisedAlarm */
  /* The codes of black and white, and what turns a code into the user's unit.
   */
  int black, white;
  gdouble value_scale, value_offset;
  GQuark region_type; /* of the boxes in the field "blobs", or 0 */
} GstCfReport;

/* Takes @results. */
GstCfReport *gst_cf_report_new (
    const char *meta_name, GstStructure *results, GPtrArray *zones);
void gst_cf_report_unref (GstCfReport *report);

typedef struct {
  GstMeta meta;
  GstCfReport *report;
  GstCfTransform transform; /* from the measured frame to this buffer */
} GstCfReportMeta;

#define GST_CF_REPORT_META_API_TYPE (gst_cf_report_meta_api_get_type ())
GType gst_cf_report_meta_api_get_type (void);

/* A buffer has at most one of each kind of analyser. */
#define GST_CF_MAX_REPORTS 8

typedef struct {
  const GstCfReportMeta *meta[GST_CF_MAX_REPORTS];
  int count;
} GstCfReports;

GstCfReports gst_cf_reports_find (GstBuffer *buffer);

/* Replaces what an earlier analyser of the same kind has attached. The public
 * meta is only for the frame that was @measured. */
void gst_cf_report_attach (
    GstCfReport *report, GstBuffer *buffer, gboolean measured);

/* Notes that the picture in @buffer has gone through @step. */
void gst_cf_reports_move (GstBuffer *buffer, const GstCfTransform *step);
