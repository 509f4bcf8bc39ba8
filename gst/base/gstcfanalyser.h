/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of elements that measure. It decides which frames are
 * measured, keeps the zones and alarms, and sends results to the bus, the
 * buffer and the log; a subclass calls its operation and names its fields. */
#pragma once

#include "gst/analysis/gstcfnotifier.h"
#include "gst/analysis/gstcfreport.h"
#include "gst/base/gstcffilter.h"

typedef struct {
  gboolean attach_meta;
  guint64 interval;
  gchar *zones, *alarms, *log_location;
} GstCfAnalyserSettings;

typedef struct {
  GstCfFilter parent;

  /* Subclasses read the areas to measure here. The first area is for the frame
   * as a whole, and one follows for each zone that is not ignored. The serial
   * number changes whenever the areas do. */
  GArray *areas;
  unsigned areas_serial;

  gboolean measuring; /* The current frame is being measured. */

  /* Subclasses may read the settings and the zones, and send events through the
   * notifier. The zones are kept after a stop, because they remember the frame
   * size that their coordinates were written for. */
  GstCfAnalyserSettings settings;
  GstCfNotifier notifier;
  GPtrArray *zones;

  /* A subclass that has lines owns them, and sets them before it chains up in
   * configure(). Alarms may then watch the items of its field "lines". */
  GPtrArray *lines;

  /*< private >*/
  GPtrArray *alarms;
  CfRect frame; /* The bounds in which the zones were placed. */
  CfRect region; /* The part of the frame that the first area covers. */

  GstClockTime slot; /* The time when the last measurement was due. */
  GstCfReport *report; /* The last measured frame's report, or NULL. */
} GstCfAnalyser;

typedef struct {
  GstCfFilterClass parent_class;

  const GstCfReportKind *kind; /* See gst_cf_analyser_class_set_kind(). */

  /* Optional. Checks that an alarm can watch a field. The default accepts the
   * fields in kind->numbers, whatever the settings are. */
  GstCfFieldCheck check_field;

  /* Adds what has been measured in one of the areas to @fields. */
  void (*write_fields) (
      GstCfAnalyser *analyser, int area, GstStructure *fields);

  /* Optional. Adds a calibration or regions to a new @report. */
  void (*complete) (GstCfAnalyser *analyser, GstCfReport *report);

  /* Optional. Returns the culprits of an @alarm that watches each region, as a
   * GstCfRaisedAlarm has them, and sets its value. Returns NULL for any other
   * alarm. */
  GArray *(*find_culprits) (
      GstCfAnalyser *analyser, const GstCfReport *report, GstCfAlarm *alarm);
} GstCfAnalyserClass;

#define GST_TYPE_CF_ANALYSER (gst_cf_analyser_get_type ())
#define GST_CF_ANALYSER(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_CF_ANALYSER, GstCfAnalyser)
GType gst_cf_analyser_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCfAnalyser, gst_object_unref)

/* Only the base class calls these two. */
void gst_cf_analyser_class_init_settings (GstCfAnalyserClass *klass);
GPtrArray *gst_cf_analyser_parse_alarms (GstCfAnalyser *analyser,
    GPtrArray *zones, GPtrArray *lines, GError **error);

/* A subclass that has lines calls this from its check(). */
gboolean gst_cf_analyser_check_settings (
    GstCfAnalyser *analyser, const char *lines_text, GError **error);

/* Every subclass calls this from its class_init(). */
void gst_cf_analyser_class_set_kind (
    GstCfAnalyserClass *klass, const GstCfReportKind *kind);

/* A subclass that overrides prepare() calls this from there. It returns
 * GST_CF_ACTION_INSPECT if @region of this frame is to be measured, and
 * otherwise GST_CF_ACTION_PASSTHROUGH. If @region is NULL, nothing is measured.
 * @for_itself says that the subclass needs the results even if no message,
 * meta, alarm or log does. */
GstCfAction gst_cf_analyser_prepare (
    GstCfAnalyser *analyser, const CfRect *region, gboolean for_itself);

/* Returns the bounds of the input in pixels, or in samples for a tensor. */
CfRect gst_cf_analyser_get_bounds (GstCfAnalyser *analyser);

/* Returns whether the results of the last measured frame are still valid. */
gboolean gst_cf_analyser_has_results (const GstCfAnalyser *analyser);
