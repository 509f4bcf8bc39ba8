/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfsignal.h"

#include "gst/analysis/gstcfalarms.h"

GstStructure *
gst_cf_signal_describe_alarm (
    GstElement *source, const char *reason, GstClockTime running_time)
{
  return gst_cf_alarm_describe (
      source, "no-signal", !reason, reason, running_time);
}

GstEvent *
gst_cf_signal_new_event (gboolean is_lost, GstStructure *alarm)
{
  GstStructure *fields = gst_structure_new (GST_CF_SIGNAL_EVENT, "lost",
      G_TYPE_BOOLEAN, is_lost, "alarm", GST_TYPE_STRUCTURE, alarm, NULL);

  gst_clear_structure (&alarm);
  return gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM, fields);
}

gboolean
gst_cf_signal_parse_event (
    GstEvent *event, gboolean *is_lost, const GstStructure **alarm)
{
  if (!gst_event_has_name (event, GST_CF_SIGNAL_EVENT))
    return FALSE;

  const GstStructure *fields = gst_event_get_structure (event);
  *alarm = gst_value_get_structure (gst_structure_get_value (fields, "alarm"));
  return gst_structure_get_boolean (fields, "lost", is_lost);
}
