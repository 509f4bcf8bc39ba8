/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfblobfields.h"

static gboolean
has_values (const GstCfBlobSettings *settings)
{
  return settings->pixel_size != 1 || settings->unit;
}

static GstStructure *
get_blob (const GValue *blobs, guint index)
{
  return g_value_get_boxed (gst_value_array_get_value (blobs, index));
}

static void
describe_shape (const GstCfBlobList *list, guint index, GstCfList *items)
{
  const GstCfBlobSettings *settings = list->data;
  const CfBlobShape *shape = &cf_blobs_get_shapes (list->blobs)[index];

  gst_cf_list_set_double (items, "angle", shape->angle);
  gst_cf_list_set_double (items, "length", shape->length);
  gst_cf_list_set_double (items, "breadth", shape->breadth);
  gst_cf_list_set_int (items, "holes", shape->holes);
  g_value_set_boolean (
      gst_cf_list_next_value (items, "touches-edge", G_TYPE_BOOLEAN),
      gst_cf_blob_touches_edge (list, &list->blobs->listed[index]));
  gst_cf_list_set_double (items, "red", shape->color[0]);
  gst_cf_list_set_double (items, "green", shape->color[1]);
  gst_cf_list_set_double (items, "blue", shape->color[2]);
  if (!has_values (settings))
    return;
  gst_cf_list_set_double (
      items, "length-value", shape->length * settings->pixel_size);
  gst_cf_list_set_double (
      items, "breadth-value", shape->breadth * settings->pixel_size);
}

static void
describe_measures (const GstCfBlobList *list, guint index, GstCfList *items)
{
  const GstCfBlobSettings *settings = list->data;
  gdouble pixel_area = settings->pixel_size * settings->pixel_size;

  if (settings->shape)
    describe_shape (list, index, items);
  if (has_values (settings))
    gst_cf_list_set_double (
        items, "area-value", list->blobs->listed[index].area * pixel_area);
}

void
gst_cf_blob_fields_write (const GstCfBlobSettings *settings, GstCfBlobList list,
    int area, GstStructure *fields)
{
  list.describe = describe_measures;
  list.data = settings;
  gst_cf_blob_list_write_fields (&list, area, fields);
  if (area > 0 || !has_values (settings))
    return;

  g_autofree char *unit =
      g_utf8_make_valid (settings->unit ? settings->unit : "", -1);
  gst_structure_set (fields, "unit", G_TYPE_STRING, unit, NULL);
}

char *
gst_cf_blob_fields_check (const GstCfBlobSettings *settings, const char *field)
{
  const GstCfFieldGroup groups[] = {
    { "count, x, y, width, height, area, center-x, center-y" },
    { "angle, length, breadth, holes, red, green, blue", "shape=true",
        settings->shape },
    { "area-value", "pixel-size or unit", has_values (settings) },
    { "length-value, breadth-value", "shape=true, and pixel-size or unit",
        settings->shape && has_values (settings) },
    { NULL },
  };

  if (g_str_equal (field, "touches-edge"))
    return g_strdup ("alarms leave out the blobs that touch the frame's edge, "
                     "so \"touches-edge\" would never be true");
  return gst_cf_field_groups_check (groups, "cudablobs", field);
}

/* This is the rule by which zones count their blobs. */
static gboolean
holds_center (const CfArea *area, const CfBlob *blob)
{
  guint64 count = blob->area;

  return cf_area_holds (area, (2 * blob->sum_x + count) / (2 * count),
      (2 * blob->sum_y + count) / (2 * count));
}

/* The list is read from its end, so that the value is that of the largest blob
 * that meets the condition, or else of the largest that is watched. */
GArray *
gst_cf_blob_fields_watch (const GstCfBlobList *list,
    const GstStructure *results, const CfArea *area, GstCfAlarm *alarm)
{
  const GValue *blobs = gst_structure_get_value (results, "blobs");
  GArray *culprits = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = list->blobs->n_listed; i-- > 0;) {
    const CfBlob *blob = &list->blobs->listed[i];
    gdouble value;

    if (gst_cf_blob_touches_edge (list, blob) ||
        (area && !holds_center (area, blob)) ||
        !gst_cf_alarm_read (alarm, get_blob (blobs, i), &value))
      continue;

    gboolean is_met = gst_cf_alarm_is_met (alarm, value);
    if (is_met || culprits->len == 0)
      alarm->value = value;
    if (is_met)
      g_array_append_val (culprits, i);
  }
  return culprits;
}
