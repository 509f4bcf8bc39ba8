/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfalarms.h"

#include "gst/analysis/gstcfentries.h"

#include <math.h>

#define MAX_SECONDS 1e9

static void
alarm_free (gpointer data)
{
  GstCfAlarm *alarm = data;

  g_free (alarm->name);
  g_free (alarm->field);
  g_free (alarm->zone);
  g_free (alarm);
}

static gboolean
read_times (const GstCfEntry *entry, GstCfAlarm *alarm, GError **error)
{
  gdouble hold = 0;

  if (!gst_cf_entry_get_number (entry, "hold", &hold, error))
    return FALSE;

  gdouble release = hold;
  if (!gst_cf_entry_get_number (entry, "release", &release, error))
    return FALSE;
  if (MIN (hold, release) < 0 || MAX (hold, release) > MAX_SECONDS)
    return gst_cf_entry_fail (entry, error,
        "hold and release must be from 0 to %.0f seconds", MAX_SECONDS);

  alarm->hold = llround (hold * GST_SECOND);
  alarm->release = llround (release * GST_SECOND);
  return TRUE;
}

static gboolean
look_up_zone (const GstCfEntry *entry, const char *name, const GPtrArray *zones,
    const GstCfZone **zone, GError **error)
{
  int index = gst_cf_zones_find (zones, name);

  if (index < 0)
    return gst_cf_entry_fail (entry, error, "there is no zone \"%s\"", name);
  *zone = zones->pdata[index];
  return !(*zone)->ignore ||
      gst_cf_entry_fail (entry, error,
          "the zone \"%s\" is ignored, and so has no results", name);
}

static gboolean
read_alarm (const GstCfEntry *entry, GstCfAlarm *alarm, GError **error)
{
  *alarm = (GstCfAlarm){ g_strdup (gst_structure_get_name (entry->fields)),
    .above = INFINITY, .below = -INFINITY, .since = GST_CLOCK_TIME_NONE };

  alarm->field = g_strdup (gst_structure_get_string (entry->fields, "field"));
  alarm->zone = g_strdup (gst_structure_get_string (entry->fields, "zone"));
  if (!gst_cf_entry_get_number (entry, "above", &alarm->above, error) ||
      !gst_cf_entry_get_number (entry, "below", &alarm->below, error) ||
      !read_times (entry, alarm, error))
    return FALSE;
  if (!alarm->field || (isinf (alarm->above) && isinf (alarm->below)))
    return gst_cf_entry_fail (
        entry, error, "it needs a field, and above or below");
  return TRUE;
}

char *
gst_cf_field_groups_check (
    const GstCfFieldGroup *groups, const char *factory, const char *field)
{
  g_autoptr (GString) all = g_string_new (NULL);

  for (const GstCfFieldGroup *group = groups; group->names; group++) {
    g_auto (GStrv) names = g_strsplit (group->names, ", ", -1);

    if (g_strv_contains ((const char *const *) names, field))
      return !group->condition || group->holds
          ? NULL
          : g_strdup_printf (
                "%s is measured only with %s", field, group->condition);
    g_string_append_printf (all, "%s%s", all->len ? ", " : "", group->names);
  }
  return g_strdup_printf (
      "%s measures no number \"%s\", only %s", factory, field, all->str);
}

GPtrArray *
gst_cf_alarms_parse (const char *text, const GPtrArray *zones,
    GstCfFieldCheck check, gpointer analyser, GError **error)
{
  static const char *const keys[] = { "field", "zone", "above", "below", "hold",
    "release", NULL };
  g_autoptr (GPtrArray) entries =
      gst_cf_entries_parse ("alarms", text, keys, error);
  g_autoptr (GPtrArray) alarms = g_ptr_array_new_with_free_func (alarm_free);

  for (guint i = 0; entries && i < entries->len; i++) {
    const GstCfEntry *entry = entries->pdata[i];
    GstCfAlarm *alarm = g_new0 (GstCfAlarm, 1);
    const GstCfZone *zone = NULL;

    g_ptr_array_add (alarms, alarm);
    if (!read_alarm (entry, alarm, error) ||
        (alarm->zone &&
            !look_up_zone (entry, alarm->zone, zones, &zone, error)))
      return NULL;

    g_autofree char *objection = check (analyser, zone, alarm->field);
    if (objection) {
      gst_cf_entry_fail (entry, error, "%s", objection);
      return NULL;
    }
  }
  return entries ? g_steal_pointer (&alarms) : NULL;
}

static const GstStructure *
find_zone (const GstStructure *results, const char *list, const char *name)
{
  const GValue *zones = gst_structure_get_value (results, list);

  for (guint i = 0; zones && i < gst_value_array_get_size (zones); i++) {
    const GstStructure *zone =
        gst_value_get_structure (gst_value_array_get_value (zones, i));

    if (gst_structure_has_name (zone, name))
      return zone;
  }
  return NULL;
}

/* A boolean reads as 0 or 1. NaN counts as a missing field. */
gboolean
gst_cf_alarm_read (
    const GstCfAlarm *alarm, const GstStructure *fields, gdouble *number)
{
  const GValue *value = gst_structure_get_value (fields, alarm->field);
  GValue converted = G_VALUE_INIT;

  if (value && G_VALUE_HOLDS_BOOLEAN (value)) {
    *number = g_value_get_boolean (value);
    return TRUE;
  }
  if (!value ||
      !g_value_transform (value, g_value_init (&converted, G_TYPE_DOUBLE)) ||
      isnan (g_value_get_double (&converted)))
    return FALSE;
  *number = g_value_get_double (&converted);
  return TRUE;
}

/* With two limits, the condition is met outside them. If @above is less than
 * @below, it is met between them. */
gboolean
gst_cf_alarm_is_met (const GstCfAlarm *alarm, gdouble value)
{
  gboolean above = value > alarm->above, below = value < alarm->below;

  return alarm->above < alarm->below ? above && below : above || below;
}

gboolean
gst_cf_alarm_update (
    GstCfAlarm *alarm, const GstStructure *results, GstClockTime now)
{
  if (alarm->zone) {
    const GstStructure *zone = find_zone (results, "zones", alarm->zone);

    results = zone ? zone : find_zone (results, "lines", alarm->zone);
  }
  return results && gst_cf_alarm_read (alarm, results, &alarm->value) &&
      gst_cf_alarm_advance (
          alarm, gst_cf_alarm_is_met (alarm, alarm->value), now);
}

gboolean
gst_cf_alarm_advance (GstCfAlarm *alarm, gboolean is_met, GstClockTime now)
{
  if (is_met == alarm->active) {
    alarm->since = GST_CLOCK_TIME_NONE;
    return FALSE;
  }
  alarm->since = MIN (alarm->since, now);
  if (now - alarm->since < (alarm->active ? alarm->release : alarm->hold))
    return FALSE;

  alarm->active = !alarm->active;
  alarm->since = GST_CLOCK_TIME_NONE;
  return TRUE;
}

GstStructure *
gst_cf_alarm_describe (GstElement *source, const char *name, gdouble value,
    const char *reason, GstClockTime now)
{
  g_autofree char *source_name = gst_element_get_name (source);
  GstStructure *fields = gst_structure_new ("cudaalarm", "source",
      G_TYPE_STRING, source_name, "name", G_TYPE_STRING, name, "active",
      G_TYPE_BOOLEAN, !reason, "value", G_TYPE_DOUBLE, value, "running-time",
      G_TYPE_UINT64, now, NULL);

  if (reason)
    gst_structure_set (fields, "reason", G_TYPE_STRING, reason, NULL);
  return fields;
}
