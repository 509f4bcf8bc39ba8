/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfnotifier.h"

static gboolean
logs (const GstCfNotifier *self, GstCfLogFlags kind)
{
  return self->log && self->log_flags & kind;
}

static void
write_line (GstCfNotifier *self, const GstStructure *message)
{
  if (self->log)
    gst_cf_log_write (
        self->log, self->element, message, self->error ? NULL : &self->error);
}

gboolean
gst_cf_notifier_wants_results (const GstCfNotifier *self)
{
  return self->post_messages || logs (self, GST_CF_LOG_RESULTS);
}

void
gst_cf_notify_results (GstCfNotifier *self, GstCfShared *results)
{
  if (self->post_messages)
    gst_cf_backlog_post (self->backlog, self->element, results);
  write_line (self, logs (self, GST_CF_LOG_RESULTS) ? results->fields : NULL);
}

void
gst_cf_notify_event (GstCfNotifier *self, GstStructure *fields)
{
  if (logs (self, GST_CF_LOG_EVENTS))
    write_line (self, fields);
  gst_element_post_message (self->element,
      gst_message_new_element (GST_OBJECT (self->element), fields));
}

void
gst_cf_notify_alarm (GstCfNotifier *self, const GstCfAlarm *alarm,
    const char *reason, GstClockTime now)
{
  gst_cf_notify_event (self,
      gst_cf_alarm_describe (self->element, alarm->name, alarm->value,
          alarm->active ? NULL : reason, now));
}

/* If analysers share a log, the one that wrote the start of the alarm also
 * writes its end. */
void
gst_cf_notify_signal (
    GstCfNotifier *self, GstEvent *event, const GstStructure *alarm)
{
  if (gst_structure_has_field (alarm, "reason")) {
    if (self->no_signal)
      write_line (self, alarm);
    gst_clear_structure (&self->no_signal);
  } else if (!self->no_signal && logs (self, GST_CF_LOG_EVENTS) &&
      gst_cf_log_claim (self->log, event)) {
    write_line (self, alarm);
    self->no_signal = gst_structure_copy (alarm);
  }
}

void
gst_cf_notify_end (GstCfNotifier *self, GstClockTime now)
{
  guint64 start;

  if (self->no_signal &&
      gst_structure_get_uint64 (self->no_signal, "running-time", &start))
    gst_structure_set (self->no_signal, "active", G_TYPE_BOOLEAN, FALSE,
        "running-time", G_TYPE_UINT64, MAX (start, now), "reason",
        G_TYPE_STRING, "end", NULL);
  write_line (self, self->no_signal);
  gst_clear_structure (&self->no_signal);
}
