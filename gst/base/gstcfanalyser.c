/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfanalyser.h"

#include "gst/analysis/gstcfsignal.h"
#include "gst/base/gstcfsettings.h"
#include "gst/engine/gstcfbuffer.h"

#define GET_CLASS(self) ((GstCfAnalyserClass *) G_OBJECT_GET_CLASS (self))

#define gst_cf_analyser_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE (GstCfAnalyser, gst_cf_analyser, GST_TYPE_CF_FILTER)

/* Timestamps may be this early, and still count as on time. */
#define MAX_JITTER (5 * GST_MSECOND)

gboolean
gst_cf_analyser_has_results (const GstCfAnalyser *analyser)
{
  return analyser->report != NULL;
}

static GstClockTime
get_time (GstCfAnalyser *self)
{
  return gst_cf_filter_get_clock (GST_CF_FILTER (self))->now;
}

static void
restart_holds (GstCfAnalyser *self)
{
  for (guint i = 0; self->alarms && i < self->alarms->len; i++)
    ((GstCfAlarm *) self->alarms->pdata[i])->since = GST_CLOCK_TIME_NONE;
}

/* A raised alarm stays raised through a reset. Otherwise the application would
 * never get the message that clears it. */
static void
gst_cf_analyser_reset (GstCfFilter *filter)
{
  g_clear_pointer (&GST_CF_ANALYSER (filter)->report, gst_cf_report_unref);
  restart_holds (GST_CF_ANALYSER (filter));
}

static void
clear_alarms (GstCfAnalyser *self, const char *reason)
{
  for (guint i = 0; self->alarms && i < self->alarms->len; i++) {
    GstCfAlarm *alarm = self->alarms->pdata[i];

    if (alarm->active) {
      alarm->active = FALSE;
      gst_cf_notify_alarm (&self->notifier, alarm, reason, get_time (self));
    }
  }
}

/* Each of @alarms takes over the state of the old alarm with the same name. */
static void
replace_alarms (GstCfAnalyser *self, GPtrArray *alarms)
{
  for (guint i = 0; self->alarms && i < self->alarms->len; i++) {
    for (guint k = 0; k < alarms->len; k++) {
      GstCfAlarm *old = self->alarms->pdata[i], *alarm = alarms->pdata[k];

      if (g_str_equal (alarm->name, old->name)) {
        alarm->active = old->active;
        alarm->value = old->value;
        alarm->since = old->since;
        old->active = FALSE;
      }
    }
  }
  clear_alarms (self, "removed");
  g_clear_pointer (&self->alarms, g_ptr_array_unref);
  self->alarms = g_ptr_array_ref (alarms);
}

/* The first area, which is for the whole frame, stays empty here.
 * follow_region() computes it before the next measurement. */
static void
replace_zones (GstCfAnalyser *self, GPtrArray *zones, CfRect frame)
{
  g_clear_pointer (&self->zones, g_ptr_array_unref);
  self->zones = g_ptr_array_ref (zones);
  self->frame = frame;
  self->region = (CfRect){ 0 };
  g_array_set_size (self->areas, 0);
  g_array_append_vals (self->areas, &(CfArea){ 0 }, 1);

  for (guint i = 0; i < zones->len; i++) {
    const GstCfZone *zone = zones->pdata[i];
    CfArea area = gst_cf_zones_find_area (zones, zone, &frame);
    g_autoptr (GError) error = NULL;

    if (!gst_cf_zone_check_area (
            zone, &area, frame.width, frame.height, &error))
      GST_ELEMENT_WARNING (
          self, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
    if (zone->ignore)
      g_free ((gpointer) area.rects);
    else
      g_array_append_val (self->areas, area);
  }
}

static gboolean
open_log (GstCfAnalyser *self, GError **error)
{
  const char *location = self->settings.log_location;
  GstCfLog *log = NULL;

  if (location && *location && !(log = gst_cf_log_open (location, error)))
    return FALSE;
  g_clear_pointer (&self->notifier.log, gst_cf_log_close);
  self->notifier.log = log;
  return TRUE;
}

CfRect
gst_cf_analyser_get_bounds (GstCfAnalyser *self)
{
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));

  return links->in_tensor.rank
      ? gst_cf_tensor_info_get_bounds (&links->in_tensor)
      : (CfRect){ 0, 0, links->in.width, links->in.height };
}

static char *
gst_cf_analyser_check_field (
    gpointer self, const GstCfZone *zone, const char *field)
{
  const GstCfReportKind *kind = GET_CLASS (self)->kind;
  const GstCfFieldGroup groups[] = { { kind->numbers }, { NULL } };

  return gst_cf_field_groups_check (groups, kind->message_name, field);
}

/* The alarms are parsed every time, because any setting may switch off a field
 * that they watch. */
static gboolean
gst_cf_analyser_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (filter);
  const GstCfAnalyserSettings *settings = &self->settings;
  CfRect frame = gst_cf_analyser_get_bounds (self);
  g_autoptr (GPtrArray) zones =
      gst_cf_settings_was_set (self, &settings->zones) ||
          !cf_rect_equal (frame, self->frame)
      ? gst_cf_zones_parse (
            settings->zones, self->zones, frame.width, frame.height, error)
      : g_ptr_array_ref (self->zones);
  g_autoptr (GPtrArray) alarms = zones
      ? gst_cf_analyser_parse_alarms (self, zones, self->lines, error)
      : NULL;

  if (!alarms ||
      (gst_cf_settings_was_set (self, &settings->log_location) &&
          !open_log (self, error)))
    return FALSE;

  if (zones != self->zones)
    replace_zones (self, zones, frame);
  replace_alarms (self, alarms);
  return TRUE;
}

static void
follow_region (GstCfAnalyser *self, const CfRect *region)
{
  CfArea *area = &g_array_index (self->areas, CfArea, 0);

  if (cf_rect_equal (*region, self->region))
    return;
  g_free ((gpointer) area->rects);
  *area = gst_cf_zones_find_area (self->zones, NULL, region);
  self->region = *region;
  self->areas_serial++;
}

/* Returns whether a measurement is due. The due times are a whole number of
 * intervals apart, so that a late frame does not delay later measurements. */
static gboolean
take_slot (GstCfAnalyser *self, const GstCfClock *clock)
{
  GstClockTime interval = self->settings.interval;
  GstClockTime latest = clock->now + MIN (interval / 10, MAX_JITTER);

  if (!self->report || clock->has_jumped || latest < self->slot ||
      (latest - self->slot) / 2 >= interval)
    self->slot = clock->now;
  else if (latest - self->slot >= interval)
    self->slot += interval;
  else
    return FALSE;
  return TRUE;
}

GstCfAction
gst_cf_analyser_prepare (
    GstCfAnalyser *self, const CfRect *region, gboolean for_itself)
{
  const GstCfClock *clock = gst_cf_filter_get_clock (GST_CF_FILTER (self));
  gboolean is_wanted = for_itself || self->settings.attach_meta ||
      self->alarms->len > 0 || gst_cf_notifier_wants_results (&self->notifier);

  if (clock->has_jumped)
    restart_holds (self);
  if (!region || !is_wanted)
    g_clear_pointer (&self->report, gst_cf_report_unref);

  self->measuring = region && is_wanted && take_slot (self, clock);
  if (region && (self->measuring || for_itself))
    follow_region (self, region);
  return self->measuring ? GST_CF_ACTION_INSPECT : GST_CF_ACTION_PASSTHROUGH;
}

static GstCfAction
gst_cf_analyser_prepare_frame (
    GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (filter);

  return gst_cf_analyser_prepare (self, &self->frame, FALSE);
}

static GstCfOutput
gst_cf_analyser_describe_output (GstCfFilter *filter)
{
  return (GstCfOutput){ .is_passthrough = TRUE };
}

static void
add_zone_results (GstCfAnalyser *self, GstStructure *results)
{
  GValue all = G_VALUE_INIT;
  int area = 1;

  gst_value_array_init (&all, self->zones->len);
  for (guint i = 0; i < self->zones->len; i++) {
    const GstCfZone *zone = self->zones->pdata[i];
    GValue item = G_VALUE_INIT;

    if (zone->ignore)
      continue;

    GstStructure *fields = gst_structure_new_empty (zone->name);
    if (zone->label)
      gst_structure_set (fields, "label", G_TYPE_STRING, zone->label, NULL);
    GET_CLASS (self)->write_fields (self, area++, fields);
    g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE), fields);
    gst_value_array_append_and_take_value (&all, &item);
  }
  gst_structure_take_value (results, "zones", &all);
}

static GstStructure *
collect_results (GstCfAnalyser *self, GstBuffer *buffer)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;
  GstClockTime stream_time = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_stream_time (
            segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;
  g_autofree char *name = gst_element_get_name (self);
  /* clang-format off */
  GstStructure *results = gst_structure_new (GET_CLASS (self)->kind->message_name,
      "source", G_TYPE_STRING, name,
      "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS (buffer),
      "stream-time", G_TYPE_UINT64, stream_time,
      "running-time", G_TYPE_UINT64, get_time (self),
      "duration", G_TYPE_UINT64, GST_BUFFER_DURATION (buffer),
      "width", G_TYPE_INT, self->frame.width,
      "height", G_TYPE_INT, self->frame.height,
      NULL);
  /* clang-format on */

  GET_CLASS (self)->write_fields (self, 0, results);
  if (self->zones->len > 0)
    add_zone_results (self, results);
  return results;
}

static void
announce (GstCfAnalyser *self, GstCfReport *report)
{
  const GstCfAnalyserClass *klass = GET_CLASS (self);
  const GstCfClock *clock = gst_cf_filter_get_clock (GST_CF_FILTER (self));

  gst_cf_notify_results (&self->notifier, report->shared);
  for (guint i = 0; i < self->alarms->len; i++) {
    GstCfAlarm *alarm = self->alarms->pdata[i];
    GArray *culprits = klass->find_culprits
        ? klass->find_culprits (self, report, alarm)
        : NULL;

    if (culprits
            ? gst_cf_alarm_advance (alarm, culprits->len > 0, clock->elapsed)
            : gst_cf_alarm_update (alarm, report->results, clock->elapsed))
      gst_cf_notify_alarm (&self->notifier, alarm, "condition", clock->now);
    if (alarm->active)
      g_array_append_vals (report->alarms,
          &(GstCfRaisedAlarm){
              g_strdup (alarm->name), g_strdup (alarm->zone), culprits },
          1);
    else if (culprits)
      g_array_unref (culprits);
  }
}

/* If the log has failed, this posts the error and returns FALSE. */
static gboolean
check_log (GstCfAnalyser *self)
{
  GError *error = g_steal_pointer (&self->notifier.error);

  if (error)
    gst_cf_filter_fail (GST_ELEMENT (self), error);
  return !error;
}

static GstBuffer *
gst_cf_analyser_finish (GstCfFilter *filter, GstBuffer *buffer)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (filter);
  GstCfAnalyserClass *klass = GET_CLASS (self);

  if (self->measuring) {
    g_clear_pointer (&self->report, gst_cf_report_unref);
    self->report = gst_cf_report_new (
        klass->kind, collect_results (self, buffer), self->zones);
    if (klass->complete)
      klass->complete (self, self->report);
    announce (self, self->report);
  }
  if (!check_log (self)) {
    gst_buffer_unref (buffer);
    return NULL;
  }

  if (self->settings.attach_meta && self->report) {
    buffer = gst_cf_buffer_make_writable (buffer);
    gst_cf_report_attach (self->report, buffer, self->measuring);
  }
  return buffer;
}

static void
end_stream (GstCfAnalyser *self)
{
  clear_alarms (self, "end");
  restart_holds (self);
  gst_cf_notify_end (&self->notifier, get_time (self));
}

/* A camera can be lost before its first caps, and so before the log is open. */
static void
follow_signal (GstCfAnalyser *self, GstEvent *event, const GstStructure *alarm,
    gboolean is_lost)
{
  gst_cf_settings_start (GST_ELEMENT (self));
  if (!self->alarms)
    open_log (self, &self->notifier.error);
  if (alarm)
    gst_cf_notify_signal (&self->notifier, event, alarm);
  if (is_lost)
    clear_alarms (self, "lost");
  GST_CF_FILTER_GET_CLASS (self)->reset (GST_CF_FILTER (self));
}

static gboolean
gst_cf_analyser_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (trans);
  const GstStructure *alarm;
  gboolean is_lost;

  if (gst_cf_signal_parse_event (event, &is_lost, &alarm))
    follow_signal (self, event, alarm, is_lost);
  else if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    end_stream (self);
  if (GST_EVENT_IS_SERIALIZED (event))
    check_log (self);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cf_analyser_stop (GstBaseTransform *trans)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (trans);

  end_stream (self);
  check_log (self);
  g_clear_pointer (&self->report, gst_cf_report_unref);
  g_clear_pointer (&self->alarms, g_ptr_array_unref);
  g_clear_pointer (&self->notifier.log, gst_cf_log_close);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cf_analyser_finalize (GObject *object)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (object);

  g_clear_pointer (&self->zones, g_ptr_array_unref);
  g_array_unref (self->areas);
  gst_cf_backlog_unref (self->notifier.backlog);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
clear_area (gpointer area)
{
  g_free ((gpointer) ((CfArea *) area)->rects);
}

static void
gst_cf_analyser_init (GstCfAnalyser *self)
{
  self->notifier.element = GST_ELEMENT (self);
  self->notifier.backlog = gst_cf_backlog_new ();
  self->areas = g_array_new (FALSE, FALSE, sizeof (CfArea));
  g_array_set_clear_func (self->areas, clear_area);
}

void
gst_cf_analyser_class_set_kind (
    GstCfAnalyserClass *klass, const GstCfReportKind *kind)
{
  klass->kind = kind;
  gst_cf_register_fields_meta (kind->meta_name);
}

static void
gst_cf_analyser_class_init (GstCfAnalyserClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_cf_analyser_class_init_settings (klass);
  G_OBJECT_CLASS (klass)->finalize = gst_cf_analyser_finalize;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cf_analyser_stop;
  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = gst_cf_analyser_sink_event;
  filter_class->describe_output = gst_cf_analyser_describe_output;
  filter_class->configure = gst_cf_analyser_configure;
  filter_class->prepare = gst_cf_analyser_prepare_frame;
  filter_class->reset = gst_cf_analyser_reset;
  filter_class->finish = gst_cf_analyser_finish;
  klass->check_field = gst_cf_analyser_check_field;

  gst_type_mark_as_plugin_api (GST_TYPE_CF_ANALYSER, 0);
}
