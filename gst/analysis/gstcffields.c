/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcffields.h"

#include <gobject/gvaluecollector.h>
#include <gst/video/video.h>

GstCfShared *
gst_cf_shared_new (GstStructure *fields)
{
  return g_atomic_rc_box_dup (sizeof (GstCfShared), &(GstCfShared){ fields });
}

static void
clear_shared (gpointer shared)
{
  gst_structure_free (((GstCfShared *) shared)->fields);
}

void
gst_cf_shared_unref (GstCfShared *shared)
{
  g_atomic_rc_box_release_full (shared, clear_shared);
}

/* GLib frees no static value, and copies it in full. Only collecting can make a
 * static array. The argument after @value is the array's pointer. */
static void
init_static_array (GValue *value, ...)
{
  g_autofree char *error = NULL;
  va_list arguments;

  va_start (arguments, value);
  G_VALUE_COLLECT_INIT (
      value, GST_TYPE_ARRAY, arguments, G_VALUE_NOCOPY_CONTENTS, &error);
  va_end (arguments);
  g_assert (!error);
}

static gboolean
is_shared_array (
    const GstCfShared *shared, const char *name, const GValue *value)
{
  if (!shared || !GST_VALUE_HOLDS_ARRAY (value))
    return FALSE;

  const GValue *own = gst_structure_get_value (shared->fields, name);
  return own && GST_VALUE_HOLDS_ARRAY (own) &&
      g_value_peek_pointer (own) == g_value_peek_pointer (value);
}

/* Copies fields, but borrows the arrays that belong to @shared, which may be
 * NULL. */
static void
copy_fields (
    GstStructure *to, const GstStructure *from, const GstCfShared *shared)
{
  for (int i = 0; i < gst_structure_n_fields (from); i++) {
    const char *name = gst_structure_nth_field_name (from, i);
    const GValue *value = gst_structure_get_value (from, name);
    GValue borrowed = G_VALUE_INIT;

    if (is_shared_array (shared, name, value)) {
      init_static_array (&borrowed, g_value_peek_pointer (value));
      gst_structure_take_value (to, name, &borrowed);
    } else {
      gst_structure_set_value (to, name, value);
    }
  }
}

typedef struct {
  GstCfShared *shared;
  gpointer holder; /* This is a message, or a buffer with the meta @name. */
  const char *name;
} Loan;

/* A holder's qdata is freed before its fields, and GStreamer reads even a
 * static array when it frees one. So the borrowed arrays are emptied first. */
static void
end_loan (gpointer data)
{
  Loan *loan = data;
  const GstStructure *fields = GST_IS_MESSAGE (loan->holder)
      ? gst_message_get_structure (loan->holder)
      : gst_cf_buffer_find_fields (loan->holder, loan->name);

  for (int i = 0; fields && i < gst_structure_n_fields (fields); i++) {
    const char *name = gst_structure_nth_field_name (fields, i);
    const GValue *value = gst_structure_get_value (fields, name);

    if (is_shared_array (loan->shared, name, value))
      g_value_reset ((GValue *) value);
  }
  gst_cf_shared_unref (loan->shared);
  g_free (loan);
}

/* A buffer holds the loan, and not a meta, because anyone may remove a meta. */
static void
lend (GstCfShared *shared, gpointer holder, const char *name)
{
  GQuark key = g_quark_from_string (name);
  Loan loan = { g_atomic_rc_box_acquire (shared), holder,
    g_quark_to_string (key) };

  gst_mini_object_set_qdata (
      holder, key, g_memdup2 (&loan, sizeof loan), end_loan);
}

GstMessage *
gst_cf_shared_to_message (GstCfShared *shared, GstElement *source)
{
  const char *name = gst_structure_get_name (shared->fields);
  GstStructure *fields = gst_structure_new_empty (name);

  copy_fields (fields, shared->fields, shared);

  GstMessage *message = gst_message_new_element (GST_OBJECT (source), fields);
  lend (shared, message, name);
  return message;
}

/* A buffer holds one loan for each name. So if it has a meta of this name
 * already, the new one must not borrow. */
static void
add_meta (GstBuffer *buffer, const char *name, const GstStructure *fields,
    GstCfShared *shared)
{
  if (gst_buffer_get_custom_meta (buffer, name))
    shared = NULL;
  if (shared)
    lend (shared, buffer, name);
  copy_fields (
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (buffer, name)),
      fields, shared);
}

void
gst_cf_shared_attach (GstCfShared *shared, GstBuffer *buffer, const char *name)
{
  add_meta (buffer, name, shared->fields, shared);
}

gboolean
gst_cf_copy_fields_meta (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from,
    GQuark type, gpointer data, gpointer unused)
{
  const char *name = g_type_name (meta->meta.info->type);
  const Loan *loan = gst_mini_object_get_qdata (
      GST_MINI_OBJECT (from), g_quark_from_string (name));

  if (!GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;
  add_meta (to, name, gst_custom_meta_get_structure (meta),
      loan ? loan->shared : NULL);
  return TRUE;
}

void
gst_cf_register_fields_meta (const char *name)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };

  if (!gst_meta_get_info (name))
    gst_meta_register_custom (name, tags, gst_cf_copy_fields_meta, NULL, NULL);
}

GstStructure *
gst_cf_buffer_find_fields (GstBuffer *buffer, const char *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, name);

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

GstStructure *
gst_cf_buffer_ensure_fields (GstBuffer *buffer, const char *name)
{
  GstStructure *fields = gst_cf_buffer_find_fields (buffer, name);

  return fields ? fields
                : gst_custom_meta_get_structure (
                      gst_buffer_add_custom_meta (buffer, name));
}
