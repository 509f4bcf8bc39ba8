/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfanalyser.h"

#include "gst/base/gstcffilter-private.h"
#include "gst/base/gstcfsettings.h"
#include "gst/engine/gstcfbuffer.h"

#define SETTING(field) offsetof (GstCfAnalyser, settings.field)
#define GET_CLASS(self) ((GstCfAnalyserClass *) G_OBJECT_GET_CLASS (self))

#define gst_cf_analyser_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE (GstCfAnalyser, gst_cf_analyser, GST_TYPE_CF_FILTER)

/* Returns whether it differed. */
static gboolean
take_text (gchar **active, const gchar *setting)
{
  if (g_strcmp0 (*active, setting) == 0)
    return FALSE;
  g_free (*active);
  *active = g_strdup (setting);
  return TRUE;
}

static GstCfPicture
gst_cf_analyser_take_settings (GstCfFilter *filter)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (filter);
  GstCfAnalyserSettings *active = &self->active;

  active->post_messages = self->settings.post_messages;
  active->attach_meta = self->settings.attach_meta;
  active->interval = self->settings.interval;
  self->lists_changed |= take_text (&active->zones, self->settings.zones);
  self->lists_changed |= take_text (&active->alarms, self->settings.alarms);
  self->log_changed |=
      take_text (&active->log_location, self->settings.log_location);
  return GST_CF_PICTURE_LIKE_INPUT;
}

gboolean
gst_cf_analyser_has_results (const GstCfAnalyser *analyser)
{
  return analyser->report != NULL;
}

/* A raised alarm stays so, or its listeners would never hear of its end. */
static void
gst_cf_analyser_reset (GstCfFilter *filter)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (filter);

  g_clear_pointer (&self->report, gst_cf_report_unref);
  for (guint i = 0; self->alarms && i < self->alarms->len; i++)
    ((GstCfAlarm *) self->alarms->pdata[i])->since = GST_CLOCK_TIME_NONE;
}

static gboolean
announce_alarm (GstCfAnalyser *self, const GstCfAlarm *alarm, GError **error)
{
  GstStructure *fields = gst_cf_alarm_describe (alarm, self->measured_at);
  gboolean logged = !self->log || gst_cf_log_write (self->log, fields, error);

  gst_element_post_message (
      GST_ELEMENT (self), gst_message_new_element (GST_OBJECT (self), fields));
  return logged;
}

/* Hands the state of @old to its namesake among @alarms, or else clears it. */
static gboolean
carry_alarm_over (GstCfAnalyser *self, GstCfAlarm *old, const GPtrArray *alarms,
    GError **error)
{
  for (guint i = 0; i < alarms->len; i++) {
    GstCfAlarm *alarm = alarms->pdata[i];

    if (g_str_equal (alarm->name, old->name)) {
      alarm->active = old->active;
      alarm->value = old->value;
      alarm->since = old->since;
      return TRUE;
    }
  }
  if (!old->active)
    return TRUE;
  old->active = FALSE;
  return announce_alarm (self, old, error);
}

static gboolean
read_lists (GstCfAnalyser *self, GError **error)
{
  g_autoptr (GPtrArray) zones = gst_cf_zones_parse (self->active.zones, error);
  g_autoptr (GPtrArray) alarms = !zones
      ? NULL
      : gst_cf_alarms_parse (self->active.alarms, zones,
            GET_CLASS (self)->check_field, self, error);

  for (guint i = 0; alarms && self->alarms && i < self->alarms->len; i++) {
    if (!carry_alarm_over (self, self->alarms->pdata[i], alarms, error))
      return FALSE;
  }
  if (!alarms)
    return FALSE;

  g_clear_pointer (&self->zones, g_ptr_array_unref);
  g_clear_pointer (&self->alarms, g_ptr_array_unref);
  self->zones = g_steal_pointer (&zones);
  self->alarms = g_steal_pointer (&alarms);
  g_array_set_size (self->areas, 0);
  return TRUE;
}

static gboolean
apply_changes (GstCfAnalyser *self, GError **error)
{
  const char *location = self->active.log_location;

  if (self->log_changed) {
    g_clear_pointer (&self->log, gst_cf_log_close);
    if (location && *location &&
        !(self->log = gst_cf_log_open (location, error)))
      return FALSE;
    self->log_changed = FALSE;
  }
  if (self->lists_changed && !read_lists (self, error))
    return FALSE;
  self->lists_changed = FALSE;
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

static void
update_areas (GstCfAnalyser *self, const CfRect *region)
{
  CfRect frame = gst_cf_analyser_get_bounds (self);

  if (self->areas->len > 0 &&
      memcmp (region, &self->region, sizeof *region) == 0 &&
      memcmp (&frame, &self->frame, sizeof frame) == 0)
    return;

  CfArea area = gst_cf_zones_find_area (self->zones, NULL, region);
  g_array_set_size (self->areas, 0);
  g_array_append_val (self->areas, area);
  for (guint i = 0; i < self->zones->len; i++) {
    const GstCfZone *zone = self->zones->pdata[i];

    if (zone->ignore)
      continue;
    area = gst_cf_zones_find_area (self->zones, zone, &frame);
    g_array_append_val (self->areas, area);
  }
  self->region = *region;
  self->frame = frame;
  self->areas_serial++;
}

static GstClockTime
convert_time (GstCfAnalyser *self, GstBuffer *buffer,
    guint64 (*convert) (const GstSegment *, GstFormat, guint64))
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;

  if (segment->format != GST_FORMAT_TIME)
    return GST_CLOCK_TIME_NONE;
  return convert (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
}

GstClockTime
gst_cf_analyser_get_running_time (GstCfAnalyser *self, GstBuffer *buffer)
{
  return convert_time (self, buffer, gst_segment_to_running_time);
}

static gboolean
is_due (GstCfAnalyser *self, GstClockTime now)
{
  return !self->report || !GST_CLOCK_TIME_IS_VALID (now) ||
      now < self->measured_at ||
      now - self->measured_at >= self->active.interval;
}

GstCfAction
gst_cf_analyser_prepare (GstCfAnalyser *self, GstBuffer *inbuf,
    const CfRect *region, gboolean for_itself, GError **error)
{
  GstClockTime now = gst_cf_analyser_get_running_time (self, inbuf);

  self->measuring = FALSE;
  if (!apply_changes (self, error))
    return GST_CF_ACTION_FAIL;

  if (!region ||
      !(for_itself || self->active.post_messages || self->active.attach_meta ||
          self->alarms->len > 0 || self->log)) {
    g_clear_pointer (&self->report, gst_cf_report_unref);
    return GST_CF_ACTION_FORWARD;
  }
  if (!is_due (self, now))
    return GST_CF_ACTION_FORWARD;

  update_areas (self, region);
  self->measuring = TRUE;
  self->measured_at = now;
  return GST_CF_ACTION_INSPECT;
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
  /* clang-format off */
  GstStructure *results = gst_structure_new (GET_CLASS (self)->message_name,
      "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS (buffer),
      "stream-time", G_TYPE_UINT64,
          convert_time (self, buffer, gst_segment_to_stream_time),
      "running-time", G_TYPE_UINT64, self->measured_at,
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

static gboolean
announce (GstCfAnalyser *self, GError **error)
{
  GstCfReport *report = self->report;
  /* Frames without a time still let a hold run out. */
  GstClockTime now = GST_CLOCK_TIME_IS_VALID (self->measured_at)
      ? self->measured_at
      : gst_util_get_timestamp ();

  if (self->active.post_messages)
    gst_element_post_message (GST_ELEMENT (self),
        gst_message_new_element (
            GST_OBJECT (self), gst_structure_copy (report->results)));
  if (self->log && !gst_cf_log_write (self->log, report->results, error))
    return FALSE;

  for (guint i = 0; i < self->alarms->len; i++) {
    GstCfAlarm *alarm = self->alarms->pdata[i];

    if (gst_cf_alarm_update (alarm, report->results, now) &&
        !announce_alarm (self, alarm, error))
      return FALSE;
    if (alarm->active)
      g_array_append_vals (report->alarms,
          &(GstCfRaisedAlarm){ g_strdup (alarm->name), g_strdup (alarm->zone) },
          1);
  }
  return TRUE;
}

static GstBuffer *
gst_cf_analyser_finish (GstCfFilter *filter, GstBuffer *buffer)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (filter);
  GstCfAnalyserClass *klass = GET_CLASS (self);
  gboolean attaches =
      self->active.attach_meta && (self->measuring || self->report);
  GError *error = NULL;

  if (attaches)
    buffer = gst_cf_buffer_make_writable (buffer);

  if (self->measuring) {
    g_clear_pointer (&self->report, gst_cf_report_unref);
    self->report = gst_cf_report_new (
        klass->meta_name, collect_results (self, buffer), self->zones);
    if (klass->complete)
      klass->complete (self, self->report, attaches ? buffer : NULL);
    if (!announce (self, &error)) {
      gst_cf_filter_fail (GST_ELEMENT (self), error);
      gst_buffer_unref (buffer);
      return NULL;
    }
  }

  if (attaches)
    gst_cf_report_attach (self->report, buffer, self->measuring);
  return buffer;
}

static gboolean
gst_cf_analyser_stop (GstBaseTransform *trans)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (trans);

  g_clear_pointer (&self->report, gst_cf_report_unref);
  g_clear_pointer (&self->zones, g_ptr_array_unref);
  g_clear_pointer (&self->alarms, g_ptr_array_unref);
  g_clear_pointer (&self->log, gst_cf_log_close);
  self->lists_changed = self->log_changed = TRUE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cf_analyser_finalize (GObject *object)
{
  GstCfAnalyser *self = GST_CF_ANALYSER (object);

  for (int i = 0; i < 2; i++) {
    const GstCfAnalyserSettings *settings = i ? &self->active : &self->settings;

    g_free (settings->zones);
    g_free (settings->alarms);
    g_free (settings->log_location);
  }
  g_array_unref (self->areas);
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
  self->lists_changed = TRUE;
  self->areas = g_array_new (FALSE, FALSE, sizeof (CfArea));
  g_array_set_clear_func (self->areas, clear_area);
}

static void
gst_cf_analyser_class_init (GstCfAnalyserClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_cf_install_setting (klass, SETTING (post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post the results of each measured frame, in a message named after "
          "the element's factory. Turn it off if nobody reads the bus, which "
          "would grow by gigabytes a day",
          TRUE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (attach_meta),
      g_param_spec_boolean ("attach-meta", "Attach meta",
          "Attach the results as a custom meta, and for cudaoverlay", TRUE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (interval),
      g_param_spec_uint64 ("interval", "Interval",
          "Nanoseconds of running time between measured frames; 0 measures all",
          0, G_MAXUINT64, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (zones), gst_cf_zones_param_spec ());
  gst_cf_install_setting (klass, SETTING (alarms),
      g_param_spec_string ("alarms", "Alarms",
          "Conditions that post a cudaalarm message, such as "
          "\"hot,zone=pipe,field=max-value,above=80,hold=2; "
          "dark,field=mean,below=20\"",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (log_location),
      g_param_spec_string ("log-location", "Log location",
          "A file to append results and alarms to, as lines of JSON; - is "
          "standard output",
          NULL, GST_CF_SETTING_FLAGS));

  G_OBJECT_CLASS (klass)->finalize = gst_cf_analyser_finalize;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cf_analyser_stop;
  filter_class->take_settings = gst_cf_analyser_take_settings;
  filter_class->reset = gst_cf_analyser_reset;
  filter_class->finish = gst_cf_analyser_finish;

  gst_type_mark_as_plugin_api (GST_TYPE_CF_ANALYSER, 0);
}
