/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfjson.h"

#include <math.h>

static void
append_string (GString *json, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  g_string_append_c (json, '"');
  for (const char *c = valid; *c; c++) {
    if ((guchar) *c < ' ')
      g_string_append_printf (json, "\\u%04x", *c);
    else if (*c == '"' || *c == '\\')
      g_string_append_printf (json, "\\%c", *c);
    else
      g_string_append_c (json, *c);
  }
  g_string_append_c (json, '"');
}

/* A whole number gets a decimal point, so that readers always parse the field
 * as a floating-point number. */
static void
append_double (GString *json, gdouble number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (json, g_ascii_dtostr (text, sizeof text, number));
  if (!strpbrk (text, ".e"))
    g_string_append (json, ".0");
}

/* Puts @brackets around the items from @start on. Each item begins with a
 * comma, and the opening bracket replaces the first of those. */
static void
enclose (GString *json, gsize start, const char brackets[2])
{
  if (json->len == start)
    g_string_append_c (json, ',');
  json->str[start] = brackets[0];
  g_string_append_c (json, brackets[1]);
}

/* Structures and arrays hold each other. NOLINTBEGIN(misc-no-recursion) */
static void
append_value (GString *json, const GValue *value, gboolean is_by_name)
{
  gsize start = json->len;

  if (GST_VALUE_HOLDS_ARRAY (value)) {
    for (guint i = 0; i < gst_value_array_get_size (value); i++) {
      const GValue *item = gst_value_array_get_value (value, i);

      g_string_append_c (json, ',');
      if (is_by_name) {
        append_string (
            json, gst_structure_get_name (gst_value_get_structure (item)));
        g_string_append_c (json, ':');
      }
      append_value (json, item, FALSE);
    }
    enclose (json, start, is_by_name ? "{}" : "[]");
  } else if (GST_VALUE_HOLDS_STRUCTURE (value)) {
    gst_cf_json_append_fields (json, gst_value_get_structure (value));
    enclose (json, start, "{}");
  } else if (G_VALUE_HOLDS_STRING (value)) {
    append_string (json, g_value_get_string (value));
  } else if (G_VALUE_HOLDS_BOOLEAN (value)) {
    g_string_append (json, g_value_get_boolean (value) ? "true" : "false");
  } else if (G_VALUE_HOLDS_INT (value)) {
    g_string_append_printf (json, "%d", g_value_get_int (value));
  } else if (G_VALUE_HOLDS_UINT64 (value) &&
      GST_CLOCK_TIME_IS_VALID (g_value_get_uint64 (value))) {
    g_string_append_printf (
        json, "%" G_GUINT64_FORMAT, g_value_get_uint64 (value));
  } else if (G_VALUE_HOLDS_DOUBLE (value) &&
      isfinite (g_value_get_double (value))) {
    append_double (json, g_value_get_double (value));
  } else {
    g_string_append (json, "null");
  }
}

void
gst_cf_json_append_fields (GString *json, const GstStructure *structure)
{
  for (int i = 0; i < gst_structure_n_fields (structure); i++) {
    const char *name = gst_structure_nth_field_name (structure, i);

    g_string_append (
        g_string_append (g_string_append (json, ",\""), name), "\":");
    append_value (json, gst_structure_get_value (structure, name),
        g_str_equal (name, "zones") || g_str_equal (name, "lines"));
  }
}
/* NOLINTEND(misc-no-recursion) */
