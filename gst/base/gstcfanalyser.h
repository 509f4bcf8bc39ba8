/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of elements that measure. It decides which frames are
 * measured, keeps the zones and alarms, and sends results to the bus, the
 * buffer and the log; a subclass calls its operation and names its fields. */
#pragma once

#include "gst/analysis/gstcfalarms.h"
#include "gst/analysis/gstcflog.h"
#include "gst/analysis/gstcfreport.h"
#include "gst/base/gstcffilter.h"

typedef struct {
  gboolean post_messages, attach_meta;
  guint64 interval;
  gchar *zones, *alarms, *log_location;
} GstCfAnalyserSettings;

typedef struct {
  GstCfFilter parent;

  /* For subclasses: the areas to measure, and a number that changes with them.
   * The first is the frame's, and each zone that is not ignored has another. */
  GArray *areas;
  unsigned areas_serial;

  /*< private >*/
  GstCfAnalyserSettings settings, active;
  gboolean lists_changed, log_changed;
  GPtrArray *zones, *alarms;
  GstCfLog *log;
  CfRect region, frame; /* that the areas were found for */

  gboolean measuring; /* the frame in hand */
  GstClockTime measured_at;
  GstCfReport *report; /* of the last measured frame, or NULL */
} GstCfAnalyser;

typedef struct {
  GstCfFilterClass parent_class;

  const char *message_name, *meta_name;
  GstCfFieldCheck check_field;

  /* Adds what has been measured in one of the areas to @fields. */
  void (*write_fields) (
      GstCfAnalyser *analyser, int area, GstStructure *fields);

  /* Optional. Adds to a new @report, and to the @buffer that it is about to be
   * attached to, unless that is NULL. */
  void (*complete) (
      GstCfAnalyser *analyser, GstCfReport *report, GstBuffer *buffer);
} GstCfAnalyserClass;

#define GST_TYPE_CF_ANALYSER (gst_cf_analyser_get_type ())
#define GST_CF_ANALYSER(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_CF_ANALYSER, GstCfAnalyser)
GType gst_cf_analyser_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCfAnalyser, gst_object_unref)

/* For a subclass's prepare(). Returns GST_CF_ACTION_INSPECT if @inbuf is to be
 * measured, in the part @region of the frame, and otherwise what else to do.
 * Without a region nothing is measured. With @for_itself, the subclass wants
 * results even if nobody else does. */
GstCfAction gst_cf_analyser_prepare (GstCfAnalyser *analyser, GstBuffer *inbuf,
    const CfRect *region, gboolean for_itself, GError **error);

/* Of the input's pixels, or its samples if it is a tensor. */
CfRect gst_cf_analyser_get_bounds (GstCfAnalyser *analyser);

/* GST_CLOCK_TIME_NONE for a buffer without a time. */
GstClockTime gst_cf_analyser_get_running_time (
    GstCfAnalyser *analyser, GstBuffer *buffer);

/* Whether the last measured frame still counts. */
gboolean gst_cf_analyser_has_results (const GstCfAnalyser *analyser);
