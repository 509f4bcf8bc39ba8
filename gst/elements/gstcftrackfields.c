/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcftrackfields.h"

#include "gst/analysis/gstcflist.h"

static const char *
get_label (const GstCfObject *object)
{
  return object->label ? g_quark_to_string (object->label) : "";
}

static void
append_structure (GValue *array, GstStructure *fields)
{
  GValue item = G_VALUE_INIT;

  g_value_take_boxed (g_value_init (&item, GST_TYPE_STRUCTURE), fields);
  gst_value_array_append_and_take_value (array, &item);
}

/* A detector's boxes jitter, so they are smoothed. A blob's box is exact. */
static void
describe_object (const GstCfObject *object, GstCfList *items)
{
  CfRect box =
      object->is_blob ? object->box : gst_cf_course_get_box (&object->course);

  gst_cf_list_set_int (items, "id", object->id);
  gst_cf_list_set_double (items, "score", object->score);
  gst_cf_list_set_int (items, "x", box.x);
  gst_cf_list_set_int (items, "y", box.y);
  gst_cf_list_set_int (items, "width", box.width);
  gst_cf_list_set_int (items, "height", box.height);
  gst_cf_list_set_double (items, "speed-x", object->course.axis[0].speed);
  gst_cf_list_set_double (items, "speed-y", object->course.axis[1].speed);
  gst_cf_list_set_double (items, "age", (gdouble) object->age / GST_SECOND);
  g_value_set_interned_string (
      gst_cf_list_next_value (items, "label", G_TYPE_STRING),
      get_label (object));
  gst_cf_list_end_item (items);
}

static void
write_objects (
    const GstCfCounter *counter, const GPtrArray *objects, GstStructure *fields)
{
  GstCfList items;

  gst_cf_list_begin (&items, "object", objects->len);
  for (guint i = 0; i < objects->len; i++) {
    const GstCfObject *object = objects->pdata[i];

    if (object->id && object->sight != GST_CF_OBJECT_HIDDEN)
      describe_object (object, &items);
  }
  gst_structure_set (fields, "count", G_TYPE_INT,
      gst_value_array_get_size (&items.array), "total", G_TYPE_INT,
      counter->total, NULL);
  gst_cf_list_end (&items, fields, "objects");
}

static void
write_lines (const GstCfCounter *counter, GstStructure *fields)
{
  GValue array = G_VALUE_INIT;

  gst_value_array_init (&array, counter->lines->len);
  for (guint i = 0; i < counter->lines->len; i++) {
    const GstCfZone *line = counter->lines->pdata[i];
    GstStructure *totals = gst_structure_new_empty (line->name);

    if (line->label)
      gst_structure_set (totals, "label", G_TYPE_STRING, line->label, NULL);
    gst_structure_set (totals, "in", G_TYPE_INT, counter->line_tallies[i].in,
        "out", G_TYPE_INT, counter->line_tallies[i].out, NULL);
    append_structure (&array, totals);
  }
  gst_structure_take_value (fields, "lines", &array);
}

void
gst_cf_track_write_fields (GstCfCounter *counter, const GPtrArray *objects,
    int area, GstStructure *fields)
{
  if (area == 0) {
    gst_cf_counter_survey (counter, objects);
    write_objects (counter, objects, fields);
    if (counter->lines->len > 0)
      write_lines (counter, fields);
    return;
  }

  const GstCfTally *tally = &counter->zone_tallies[gst_cf_zones_find (
      counter->zones, gst_structure_get_name (fields))];
  gst_structure_set (fields, "count", G_TYPE_INT, tally->count, "total",
      G_TYPE_INT, tally->in, "dwell", G_TYPE_DOUBLE,
      (gdouble) tally->dwell / GST_SECOND, NULL);
}

char *
gst_cf_track_check_field (
    gpointer analyser, const GstCfZone *zone, const char *field)
{
  const char *numbers = !zone ? "count, total"
      : zone->is_line         ? "in, out"
                              : "count, total, dwell";
  g_auto (GStrv) names = g_strsplit (numbers, ", ", -1);

  return g_strv_contains ((const char *const *) names, field)
      ? NULL
      : g_strdup_printf ("cudatrack measures no number \"%s\" for %s, only %s",
            field,
            !zone               ? "the frame"
                : zone->is_line ? "a line"
                                : "a zone",
            numbers);
}

GstStructure *
gst_cf_track_describe_event (GstElement *source, const char *event,
    const GstCfZone *place, const GstCfObject *object, GstClockTime now)
{
  g_autofree char *source_name = gst_element_get_name (source);

  /* clang-format off */
  return gst_structure_new ("cudaevent",
      "source", G_TYPE_STRING, source_name,
      "event", G_TYPE_STRING, event,
      "name", G_TYPE_STRING, place->name,
      "id", G_TYPE_INT, object->id,
      "label", G_TYPE_STRING, get_label (object),
      "running-time", G_TYPE_UINT64, now,
      NULL);
  /* clang-format on */
}

static gboolean
is_culprit (const GstCfReportMeta *meta, const GArray *culprits,
    const GstCfRegion *region)
{
  for (guint i = 0; culprits && i < culprits->len; i++) {
    if (gst_cf_report_is_region (
            meta, g_array_index (culprits, guint, i), region))
      return TRUE;
  }
  return FALSE;
}

void
gst_cf_track_write_alarms (
    const GstCfReports *reports, const GstCfRegion *region, GstStructure *event)
{
  g_auto (GValue) names = G_VALUE_INIT, name = G_VALUE_INIT;

  g_value_init (&names, GST_TYPE_ARRAY);
  g_value_init (&name, G_TYPE_STRING);
  for (int i = 0; i < reports->count; i++) {
    const GArray *alarms = reports->meta[i]->report->alarms;

    for (guint k = 0; k < alarms->len; k++) {
      const GstCfRaisedAlarm *alarm =
          &g_array_index (alarms, GstCfRaisedAlarm, k);

      if (is_culprit (reports->meta[i], alarm->culprits, region)) {
        g_value_set_string (&name, alarm->name);
        gst_value_array_append_value (&names, &name);
      }
    }
  }
  if (gst_value_array_get_size (&names) > 0)
    gst_structure_set_value (event, "alarms", &names);
}
