/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file has the properties of every analyser. */
#include "gst/base/gstcfanalyser.h"

#include "gst/base/gstcfsettings.h"

#define SETTING(member) offsetof (GstCfAnalyser, settings.member)

GST_CF_DEFINE_FLAGS (GstCfLogFlags, gst_cf_log_flags,
    { GST_CF_LOG_RESULTS, "The results of each measured frame", "results" },
    { GST_CF_LOG_EVENTS, "Alarms and other events", "events" })

GPtrArray *
gst_cf_analyser_parse_alarms (
    GstCfAnalyser *self, GPtrArray *zones, GPtrArray *lines, GError **error)
{
  const GstCfAnalyserClass *klass =
      (GstCfAnalyserClass *) G_OBJECT_GET_CLASS (self);
  g_autoptr (GPtrArray) places = gst_cf_zones_join (zones, lines, error);

  return !places ? NULL
                 : gst_cf_alarms_parse (self->settings.alarms, places,
                       klass->check_field, self, error);
}

gboolean
gst_cf_analyser_check_settings (
    GstCfAnalyser *self, const char *lines_text, GError **error)
{
  g_autoptr (GPtrArray) zones =
      gst_cf_zones_parse (self->settings.zones, NULL, 1, 1, error);
  g_autoptr (GPtrArray) lines =
      zones ? gst_cf_lines_parse (lines_text, NULL, 1, 1, error) : NULL;
  g_autoptr (GPtrArray) alarms =
      lines ? gst_cf_analyser_parse_alarms (self, zones, lines, error) : NULL;

  return alarms != NULL;
}

static gboolean
gst_cf_analyser_check (GstCfFilter *filter, GError **error)
{
  return gst_cf_analyser_check_settings ((GstCfAnalyser *) filter, NULL, error);
}

void
gst_cf_analyser_class_init_settings (GstCfAnalyserClass *klass)
{
  gst_cf_install_setting (klass,
      offsetof (GstCfAnalyser, notifier.post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post the results of each measured frame, in a message named after "
          "the element's factory",
          TRUE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (attach_meta),
      g_param_spec_boolean ("attach-meta", "Attach meta",
          "Attach the results as a custom meta, and make them available to "
          "overlays",
          TRUE, GST_CF_CONTROLLABLE));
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
  gst_cf_install_setting (klass, offsetof (GstCfAnalyser, notifier.log_flags),
      g_param_spec_flags ("log", "Log", "What to write to log-location",
          gst_cf_log_flags_get_type (), GST_CF_LOG_RESULTS | GST_CF_LOG_EVENTS,
          GST_CF_SETTING_FLAGS));

  GST_CF_FILTER_CLASS (klass)->check = gst_cf_analyser_check;
}
