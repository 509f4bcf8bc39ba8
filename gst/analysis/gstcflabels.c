/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcflabels.h"

#include "gst/engine/gstcfdebug.h"

#define SPACES " \t\r\n"
/* Semicolons separate zones and alarms, so they are accepted here too. */
#define SEPARATORS ",;"

/* Shorter names are often different words, such as "car" and "cat". */
#define MIN_MISSPELT_LENGTH 4

/* It is a part of a string, and so need not end in a zero. */
typedef struct {
  const char *text;
  gsize length;
} Name;

/* Finds the first name in @list, and moves @list past it. */
static gboolean
next_name (const char **list, Name *name)
{
  name->text = *list + strspn (*list, SEPARATORS SPACES);
  name->length = strcspn (name->text, SEPARATORS);
  *list = name->text + name->length;
  while (name->length > 0 && strchr (SPACES, name->text[name->length - 1]))
    name->length--;
  return name->length > 0;
}

static gboolean
has_match (const char *labels, GQuark label, gboolean (*matches) (Name, Name))
{
  const char *text = label ? g_quark_to_string (label) : "";
  Name listed;

  while (next_name (&labels, &listed)) {
    if (matches (listed, (Name){ text, strlen (text) }))
      return TRUE;
  }
  return FALSE;
}

/* Case is ignored, so that a mask for "face" also covers "Face". */
static gboolean
are_equal (Name a, Name b)
{
  return a.length == b.length &&
      g_ascii_strncasecmp (a.text, b.text, a.length) == 0;
}

static gboolean
are_same_letter (char a, char b)
{
  return g_ascii_tolower (a) == g_ascii_tolower (b);
}

/* Returns whether one letter is added, missing or wrong, or two are swapped.
 * Digits do not count, since "class1" and "class2" differ on purpose. */
static gboolean
are_one_edit_apart (Name a, Name b)
{
  if (MAX (a.length, b.length) < MIN_MISSPELT_LENGTH)
    return FALSE;

  while (a.length && b.length && are_same_letter (*a.text, *b.text)) {
    a = (Name){ a.text + 1, a.length - 1 };
    b = (Name){ b.text + 1, b.length - 1 };
  }
  while (a.length && b.length &&
      are_same_letter (a.text[a.length - 1], b.text[b.length - 1])) {
    a.length--;
    b.length--;
  }

  if ((a.length && g_ascii_isdigit (*a.text)) ||
      (b.length && g_ascii_isdigit (*b.text)))
    return FALSE;
  return MAX (a.length, b.length) == 1 ||
      (a.length == 2 && b.length == 2 &&
          are_same_letter (a.text[0], b.text[1]) &&
          are_same_letter (a.text[1], b.text[0]));
}

gboolean
gst_cf_labels_select (const char *labels, GQuark label)
{
  return !labels || !labels[strspn (labels, SEPARATORS SPACES)] ||
      has_match (labels, label, are_equal);
}

gboolean
gst_cf_labels_resemble (const char *labels, GQuark label)
{
  return labels && has_match (labels, label, are_one_edit_apart);
}

void
gst_cf_labels_warn (gpointer element, const char *labels, GQuark missed)
{
  static const char key[] = "gst-cf-doubted-labels";

  if (!missed || g_strcmp0 (g_object_get_data (element, key), labels) == 0)
    return;

  g_object_set_data_full (element, key, g_strdup (labels), g_free);
  GST_ELEMENT_WARNING (element, RESOURCE, SETTINGS,
      ("Regions labelled \"%s\" are left out, because labels is \"%s\". Check "
       "its spelling",
          g_quark_to_string (missed), labels),
      (NULL));
}

GParamSpec *
gst_cf_labels_param_spec (void)
{
  return g_param_spec_string ("labels", "Labels",
      "The labels of the detected regions to take, with commas between; all if "
      "unset",
      NULL,
      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
}
