/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcflog.h"

#include <errno.h>
#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

struct GstCfLog {
  char *location;
  FILE *file;
};

GstCfLog *
gst_cf_log_open (const char *location, GError **error)
{
  FILE *file = g_str_equal (location, "-") ? stdout : fopen (location, "ae");

  if (!file) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_WRITE,
        "Cannot open the log \"%s\": %s", location, g_strerror (errno));
    return NULL;
  }

  /* Each line is then one write, and stays whole if elements share the file. */
  if (file != stdout)
    (void) setvbuf (file, NULL, _IONBF, 0);
  return g_memdup2 (
      &(GstCfLog){ g_strdup (location), file }, sizeof (GstCfLog));
}

void
gst_cf_log_close (GstCfLog *log)
{
  /* Every line has been flushed and checked. */
  if (log->file != stdout)
    (void) fclose (log->file);
  g_free (log->location);
  g_free (log);
}

/* Structures and arrays hold each other. NOLINTBEGIN(misc-no-recursion) */
static void add_fields (JsonBuilder *json, const GstStructure *fields);

static void
add_value (JsonBuilder *json, const GValue *value)
{
  if (GST_VALUE_HOLDS_ARRAY (value)) {
    json_builder_begin_array (json);
    for (guint i = 0; i < gst_value_array_get_size (value); i++)
      add_value (json, gst_value_array_get_value (value, i));
    json_builder_end_array (json);
  } else if (GST_VALUE_HOLDS_STRUCTURE (value)) {
    json_builder_begin_object (json);
    add_fields (json, gst_value_get_structure (value));
    json_builder_end_object (json);
  } else if (G_VALUE_HOLDS_STRING (value)) {
    json_builder_add_string_value (json, g_value_get_string (value));
  } else if (G_VALUE_HOLDS_BOOLEAN (value)) {
    json_builder_add_boolean_value (json, g_value_get_boolean (value));
  } else if (G_VALUE_HOLDS_INT (value)) {
    json_builder_add_int_value (json, g_value_get_int (value));
  } else if (G_VALUE_HOLDS_UINT64 (value) &&
      GST_CLOCK_TIME_IS_VALID (g_value_get_uint64 (value))) {
    json_builder_add_int_value (json, g_value_get_uint64 (value));
  } else if (G_VALUE_HOLDS_DOUBLE (value) &&
      isfinite (g_value_get_double (value))) {
    json_builder_add_double_value (json, g_value_get_double (value));
  } else {
    json_builder_add_null_value (json);
  }
}

static void
add_by_name (JsonBuilder *json, const GValue *structures)
{
  json_builder_begin_object (json);
  for (guint i = 0; i < gst_value_array_get_size (structures); i++) {
    const GValue *item = gst_value_array_get_value (structures, i);

    json_builder_set_member_name (
        json, gst_structure_get_name (gst_value_get_structure (item)));
    add_value (json, item);
  }
  json_builder_end_object (json);
}

static void
add_fields (JsonBuilder *json, const GstStructure *fields)
{
  for (int i = 0; i < gst_structure_n_fields (fields); i++) {
    const char *name = gst_structure_nth_field_name (fields, i);

    json_builder_set_member_name (json, name);
    (g_str_equal (name, "zones") ? add_by_name : add_value) (
        json, gst_structure_get_value (fields, name));
  }
}
/* NOLINTEND(misc-no-recursion) */

gboolean
gst_cf_log_write (GstCfLog *log, const GstStructure *message, GError **error)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();

  json_builder_begin_object (json);
  json_builder_set_member_name (json, "type");
  json_builder_add_string_value (json, gst_structure_get_name (message));
  add_fields (json, message);
  json_builder_end_object (json);

  g_autoptr (JsonNode) root = json_builder_get_root (json);
  g_autofree char *text = json_to_string (root, FALSE);
  g_autofree char *line = g_strconcat (text, "\n", NULL);
  if (fputs (line, log->file) != EOF && fflush (log->file) != EOF)
    return TRUE;

  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
      "Cannot write the log \"%s\": %s", log->location, g_strerror (errno));
  return FALSE;
}
