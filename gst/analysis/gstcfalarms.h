/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The conditions of an "alarms" property, and whether each is raised. */
#pragma once

#include "gst/analysis/gstcfzones.h"

typedef struct {
  char *name, *field;
  char *zone; /* NULL for the frame */
  gdouble above, below; /* infinite where there is no limit */
  GstClockTime hold, release;

  gboolean active;
  gdouble value; /* as last measured */
  GstClockTime since; /* when the condition began to differ from @active */
} GstCfAlarm;

/* Returns NULL if an alarm can watch @field, and otherwise why not, to free. */
typedef char *(*GstCfFieldCheck) (gpointer analyser, const char *field);

/* Returns an array of GstCfAlarm. */
GPtrArray *gst_cf_alarms_parse (const char *text, const GPtrArray *zones,
    GstCfFieldCheck check, gpointer analyser, GError **error);

/* Returns whether the results of a frame at @now have raised or cleared it. */
gboolean gst_cf_alarm_update (
    GstCfAlarm *alarm, const GstStructure *results, GstClockTime now);

/* The fields of the "cudaalarm" message. */
GstStructure *gst_cf_alarm_describe (const GstCfAlarm *alarm, GstClockTime now);
