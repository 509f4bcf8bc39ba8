/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A report holds an analyser's latest results. It is attached to every frame,
 * measured or not, with a transform that records how the picture has moved
 * since it was measured. */
#pragma once

#include "gst/analysis/gstcffields.h"
#include "gst/analysis/gstcfregions.h"
#include "gst/analysis/gstcfzones.h"
#include "kernels/ops/scopes/scopes.h"

#include <gst/video/video.h>

typedef struct {
  char *name;
  char *zone; /* It is NULL if the alarm watches the whole frame. */
  /* If the alarm watches each of the report's regions, this has the index of
   * each that meets the condition, as a guint. Otherwise it is NULL. */
  GArray *culprits;
} GstCfRaisedAlarm;

typedef enum {
  GST_CF_QUANTITY_SAMPLE_VALUE, /* It is shown in the report's unit. */
  GST_CF_QUANTITY_NUMBER,
  GST_CF_QUANTITY_FRACTION, /* It is shown in percent. */
} GstCfQuantity;

/* This names a field of the results for an overlay to print. */
typedef struct {
  const char *field;
  GstCfQuantity quantity;
  const char *name; /* The frame's panel shows it under this name. */
  const char *name_in_zone; /* If this is NULL, a zone's label leaves it out. */
  guint32 color; /* With 0, the name has the usual colour. */
} GstCfReadout;

/* These are the parts of an overlay that the user can choose. */
typedef enum {
  GST_CF_SHOW_STATISTICS = 1 << 0,
  GST_CF_SHOW_ZONES = 1 << 1,
  GST_CF_SHOW_HISTOGRAM = 1 << 2,
  GST_CF_SHOW_SCALE = 1 << 3,
  GST_CF_SHOW_REGIONS = 1 << 4,
  GST_CF_SHOW_MATCHES = 1 << 5,
  GST_CF_SHOW_SCOPES = 1 << 6,
  GST_CF_SHOW_ALL = (1 << 7) - 1,
} GstCfShow;

typedef struct GstCfCanvas GstCfCanvas;
typedef struct GstCfReportMeta GstCfReportMeta;

/* An analyser's class describes its reports with this. */
typedef struct {
  const char *message_name, *meta_name;
  /* Alarms may watch the fields in this list, which are separated by ", ". An
   * analyser with its own check_field() needs none. */
  const char *numbers;
  GstCfReadout readouts[10]; /* The first without a field ends the list. */
  /* Optional. Draws whatever is neither a readout, a zone nor a region. */
  void (*draw) (
      GstCfCanvas *canvas, const GstCfReportMeta *meta, GstCfShow show);
  gboolean gives_ids; /* The analyser sets the track of each region. */
} GstCfReportKind;

/* This converts the measured frame's sample values to the user's unit. */
typedef struct {
  int black, white; /* Both are 0 if the report has no sample values. */
  gdouble scale, offset;
  const char *unit; /* If it is NULL, sample values are shown as they are. */
} GstCfCalibration;

typedef struct {
  /* This is the side image that the scopes operation wrote, or NULL. */
  GstBuffer *counts;
  CfScopesParams params;
  CfImage frame; /* This describes the counted frame, but has no planes. */
  gboolean is_pq; /* The frame's sample values stand for nits. */
} GstCfScopes;

/* A report is reference-counted, and never changes once it is on a buffer. */
typedef struct {
  const GstCfReportKind *kind;
  guint serial; /* This identifies the report, as its address may be reused. */
  GstStructure *results;
  GstCfShared *shared; /* This owns @results. */
  GstCfCalibration calibration;
  GPtrArray *zones; /* The items are GstCfZone. */
  GArray *alarms; /* The items are GstCfRaisedAlarm. */
  GArray *regions; /* Each GstCfRegion becomes a region of interest. */
  GBytes *marks; /* Optional. It holds what else the kind's draw() needs. */
  GstCfScopes scopes;
} GstCfReport;

/* This takes ownership of @results. */
GstCfReport *gst_cf_report_new (
    const GstCfReportKind *kind, GstStructure *results, GPtrArray *zones);
void gst_cf_report_unref (GstCfReport *report);

/* Returns the name of the element that has made @report. */
const char *gst_cf_report_get_source (const GstCfReport *report);

/* Returns whether an alarm on the zone or line @place is raised. */
gboolean gst_cf_report_has_alarm (
    const GstCfReport *report, const GstCfZone *place);

struct GstCfReportMeta {
  GstMeta meta;
  GstCfReport *report;
  /* The measured frame has gone through each CfWarpMap of @warps, which is
   * mostly NULL, and then through @transform. */
  GBytes *warps;
  GstCfTransform transform;
  /* This frame was measured, so a public meta has the results. */
  gboolean is_measured;
  /* A later analyser of the same kind has seen the frame. */
  gboolean is_earlier;
};

#define GST_CF_REPORT_META_API_TYPE (gst_cf_report_meta_api_get_type ())
GType gst_cf_report_meta_api_get_type (void);

/* An analyser's public meta holds the results of the last analyser of its kind.
 * This custom meta holds those of earlier ones, each under its element's
 * name. */
#define GST_CF_EARLIER_META "GstCudaEarlierMeta"

#define GST_CF_MAX_REPORTS 16

typedef struct {
  const GstCfReportMeta *meta[GST_CF_MAX_REPORTS];
  int count;
} GstCfReports;

GstCfReports gst_cf_reports_find (GstBuffer *buffer);

/* Returns whether @report has regions with this @label. */
gboolean gst_cf_report_has_label (const GstCfReport *report, GQuark label);

/* Returns whether @region of the current frame is the one that the report has
 * at @index. */
gboolean gst_cf_report_is_region (
    const GstCfReportMeta *meta, guint index, const GstCfRegion *region);

/* Returns whether an analyser has attached regions with this @label to a frame
 * that it has not measured. They then show where things were before. */
gboolean gst_cf_reports_repeat (const GstCfReports *reports, GQuark label);

/* Attaches @report and its regions to @buffer. The public meta is attached only
 * if this is the frame that was @measured. */
void gst_cf_report_attach (
    GstCfReport *report, GstBuffer *buffer, gboolean measured);

/* These note that the picture in @buffer has gone through @step or @map. */
void gst_cf_reports_move (GstBuffer *buffer, const GstCfTransform *step);
void gst_cf_reports_warp (GstBuffer *buffer, const CfWarpMap *map);

/* Maps a point of the measured frame to the buffer that carries @meta. */
GstCfPoint gst_cf_report_move_point (
    const GstCfReportMeta *meta, GstCfPoint point);

/* Maps a polygon, or a line if it has two @corners, and returns an array of
 * GstCfPoint. After a warp, further points follow the bent sides. */
GArray *gst_cf_report_move_outline (
    const GstCfReportMeta *meta, const GstCfPoint *corners, int n_corners);
