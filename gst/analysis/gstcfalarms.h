/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions parse the property "alarms", and track which are raised. */
#pragma once

#include "gst/analysis/gstcfzones.h"

typedef struct {
  char *name, *field;
  char *zone; /* It is NULL if the alarm watches the whole frame. */
  gdouble above, below; /* A limit that is not set is infinite. */
  GstClockTime hold, release;

  gboolean active;
  gdouble value; /* The value that was last measured. */
  /* The time since which the condition has differed from @active. */
  GstClockTime since;
} GstCfAlarm;

/* Returns NULL if an alarm can watch @field of @zone, which is NULL for the
 * frame. Otherwise it returns the reason, which the caller must free. */
typedef char *(*GstCfFieldCheck) (
    gpointer analyser, const GstCfZone *zone, const char *field);

/* These fields are measured only if a condition on the settings holds. */
typedef struct {
  const char *names; /* They have ", " between them. */
  const char *condition; /* It is NULL if they are always measured. */
  gboolean holds;
} GstCfFieldGroup;

/* Does the work of a GstCfFieldCheck for the element @factory. The last of
 * @groups has no names. */
char *gst_cf_field_groups_check (
    const GstCfFieldGroup *groups, const char *factory, const char *field);

/* Returns an array of GstCfAlarm. @zones may include lines. */
GPtrArray *gst_cf_alarms_parse (const char *text, const GPtrArray *zones,
    GstCfFieldCheck check, gpointer analyser, GError **error);

/* Returns whether the @results of a frame at @now raise or clear @alarm. */
gboolean gst_cf_alarm_update (
    GstCfAlarm *alarm, const GstStructure *results, GstClockTime now);

/* These are the steps of gst_cf_alarm_update(), for an alarm that watches
 * several values. The first returns FALSE if @fields lack the alarm's. */
gboolean gst_cf_alarm_read (
    const GstCfAlarm *alarm, const GstStructure *fields, gdouble *number);
gboolean gst_cf_alarm_is_met (const GstCfAlarm *alarm, gdouble value);
gboolean gst_cf_alarm_advance (
    GstCfAlarm *alarm, gboolean is_met, GstClockTime now);

/* Returns the fields of the message "cudaalarm". With a @reason, the alarm has
 * cleared. */
GstStructure *gst_cf_alarm_describe (GstElement *source, const char *name,
    gdouble value, const char *reason, GstClockTime now);
