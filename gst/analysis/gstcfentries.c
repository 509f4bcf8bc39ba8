/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfentries.h"

#include <math.h>

#define MAX_QUOTED_CHARACTERS 200

/* These are the type names that GStreamer writes before a value. Any other text
 * in brackets is part of the value. */
static const char *const type_names[] = { "(int)", "(uint)", "(double)",
  "(float)", "(string)", "(boolean)" };

gboolean
gst_cf_entry_fail (
    const GstCfEntry *entry, GError **error, const char *format, ...)
{
  g_autofree char *valid = g_utf8_make_valid (entry->text, -1);
  glong length = g_utf8_strlen (valid, -1);
  g_autofree char *quote =
      g_utf8_substring (valid, 0, MIN (length, MAX_QUOTED_CHARACTERS));
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "Cannot use \"%s%s\" in %s: %s", quote,
      length > MAX_QUOTED_CHARACTERS ? "..." : "", entry->property, cause);
  return FALSE;
}

static void
entry_free (gpointer data)
{
  GstCfEntry *entry = data;

  g_free (entry->text);
  gst_clear_structure (&entry->fields);
  g_free (entry);
}

/* Returns the position after the quoted text that begins at @start, or NULL if
 * the closing quotation mark is missing. */
static const char *
skip_quoted (const char *start)
{
  for (const char *next = start + 1; *next; next++) {
    if (*next == '"')
      return next + 1;
    next += *next == '\\' && next[1];
  }
  return NULL;
}

static const char *
find_end (const char *next)
{
  while (*next && *next != ';') {
    const char *behind = *next == '"' ? skip_quoted (next) : next + 1;

    next = behind ? behind : next + strlen (next);
  }
  return next;
}

/* Skips the spaces and the type name after an equals sign. */
static const char *
find_value (const char *next)
{
  next += strspn (next, " \t\r\n");
  for (gsize i = 0; i < G_N_ELEMENTS (type_names); i++)
    next += g_str_has_prefix (next, type_names[i]) ? strlen (type_names[i]) : 0;
  return next + strspn (next, " \t\r\n");
}

/* Returns the position after the value that begins at @start, or NULL if a
 * closing quotation mark is missing. */
static const char *
skip_value (const char *start)
{
  if (*start == '"')
    return skip_quoted (start);
  if (*start == '<' && strchr (start, '>'))
    start = strchr (start, '>');
  return start + strcspn (start, ",");
}

static void
append_as_string (GString *typed, const char *start, const char *end)
{
  g_autoptr (GString) plain = g_string_new (NULL);
  g_auto (GValue) text = G_VALUE_INIT;
  gboolean is_quoted = *start == '"';

  for (const char *c = start + is_quoted; c < end - is_quoted; c++)
    g_string_append_c (plain, is_quoted && *c == '\\' ? *++c : *c);
  g_value_set_string (g_value_init (&text, G_TYPE_STRING),
      is_quoted ? plain->str : g_strchomp (plain->str));

  g_autofree char *escaped = gst_value_serialize (&text);
  g_string_append_printf (typed, "(string)%s", escaped);
}

/* GStreamer would read a label of "007" or "No" as a number or a boolean, and
 * its parser of lists recurses without limit and leaks on a mistake. So every
 * value is made a string first. Returns NULL for bad syntax. */
static char *
declare_types (const char *next, int *n_values)
{
  g_autoptr (GString) typed = g_string_new (NULL);

  while (*next) {
    gsize length = strcspn (next, "=");

    g_string_append_len (typed, next, length + (next[length] == '='));
    if (!next[length])
      break;

    ++*n_values;
    next = find_value (next + length + 1);

    const char *end = skip_value (next);
    if (!end)
      return NULL;
    append_as_string (typed, next, end);
    next = end;
  }
  return g_string_free (g_steal_pointer (&typed), FALSE);
}

/* Returns the likely cause of bad syntax in the value from @start to @end, or
 * in what follows it, or NULL. */
static char *
diagnose_value (const char *start, const char *end, gboolean is_points)
{
  if (!end)
    return g_strdup ("a closing quotation mark is missing");
  if (is_points && *start == '<' && start[1 + strcspn (start + 1, "<>")] != '>')
    return g_strdup ("a '>' is missing, or the numbers are not separated by "
                     "commas");
  if (is_points && *start != '<' && *start != '"')
    return g_strdup ("points need '<' and '>' around them");
  if (*end != ',')
    return NULL;

  /* A word that has keys after it, but no value, is the next entry's name. */
  const char *word = end + 1 + strspn (end + 1, " \t\r\n");
  gsize length = strcspn (word, ",=");
  if (!g_ascii_isalpha (*word) || word[length] != ',' ||
      length > MAX_QUOTED_CHARACTERS)
    return NULL;
  return g_strdup_printf (
      "a ';' is missing before \"%.*s\", or that has no value", (int) length,
      word);
}

/* Returns the likely cause of bad syntax in the entry @text, or NULL. */
static char *
diagnose (const char *text)
{
  char *cause = NULL;

  while (!cause && strchr (text, '=')) {
    const char *sign = strchr (text, '='), *start = find_value (sign + 1);
    g_autofree char *key = g_strchomp (g_strndup (text, sign - text));

    text = skip_value (start);
    cause = diagnose_value (start, text, g_str_has_suffix (key, "points"));
    if (!text)
      break;
  }
  return cause;
}

static gboolean
fail_syntax (const GstCfEntry *entry, GError **error)
{
  g_autofree char *cause = diagnose (entry->text);

  if (cause)
    return gst_cf_entry_fail (
        entry, error, "%s; write it as name,key=value,key=value", cause);
  return gst_cf_entry_fail (entry, error,
      "write it as name,key=value,key=value, with a name of ASCII letters, "
      "digits and dashes");
}

static gboolean
parse_entry (GstCfEntry *entry, const char *const *keys, GError **error)
{
  if (!g_utf8_validate (entry->text, -1, NULL))
    return gst_cf_entry_fail (entry, error, "it is not UTF-8");

  int n_values = 0;
  g_autofree char *typed = declare_types (entry->text, &n_values);
  char *end = NULL;
  if (typed && g_ascii_isalpha (*typed))
    entry->fields = gst_structure_from_string (typed, &end);
  if (!entry->fields || !end || *end)
    return fail_syntax (entry, error);

  for (int i = 0; i < gst_structure_n_fields (entry->fields); i++) {
    const char *key = gst_structure_nth_field_name (entry->fields, i);

    if (!g_strv_contains (keys, key)) {
      g_autofree char *known = g_strjoinv (", ", (char **) keys);

      return gst_cf_entry_fail (
          entry, error, "there is no key \"%s\", only %s", key, known);
    }
  }
  return gst_structure_n_fields (entry->fields) == n_values ||
      gst_cf_entry_fail (
          entry, error, "a key is repeated, or a ';' is missing");
}

static gboolean
check_last_entry (const GPtrArray *entries, GError **error)
{
  const GstCfEntry *last = entries->pdata[entries->len - 1];
  const char *name = gst_structure_get_name (last->fields);

  if (entries->len > GST_CF_MAX_ENTRIES)
    return gst_cf_entry_fail (
        last, error, "at most %d are allowed", GST_CF_MAX_ENTRIES);
  for (guint i = 0; i + 1 < entries->len; i++) {
    if (gst_structure_has_name (
            ((GstCfEntry *) entries->pdata[i])->fields, name))
      return gst_cf_entry_fail (
          last, error, "the name \"%s\" is repeated", name);
  }
  return TRUE;
}

GPtrArray *
gst_cf_entries_parse (const char *property, const char *text,
    const char *const *keys, GError **error)
{
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  g_autoptr (GPtrArray) entries = g_ptr_array_new_with_free_func (entry_free);

  /* The text may have come from a file that was saved on Windows. */
  if (text && g_str_has_prefix (text, byte_order_mark))
    text += strlen (byte_order_mark);

  while (text && *(text += strspn (text, "; \t\r\n"))) {
    GstCfEntry *entry = g_new0 (GstCfEntry, 1);
    const char *end = find_end (text);

    entry->property = property;
    entry->text = g_strchomp (g_strndup (text, end - text));
    g_ptr_array_add (entries, entry);
    if (!parse_entry (entry, keys, error) || !check_last_entry (entries, error))
      return NULL;
    text = end;
  }
  return g_steal_pointer (&entries);
}

gboolean
gst_cf_parse_number (const char *text, gdouble *number)
{
  char *end;

  *number = g_ascii_strtod (text, &end);
  return end > text && !end[strspn (end, " \t\r\n")] && isfinite (*number);
}

gboolean
gst_cf_entry_get_number (
    const GstCfEntry *entry, const char *key, gdouble *number, GError **error)
{
  const char *text = gst_structure_get_string (entry->fields, key);

  return !text || gst_cf_parse_number (text, number) ||
      gst_cf_entry_fail (entry, error, "%s must be a number", key);
}
