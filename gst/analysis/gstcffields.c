/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcffields.h"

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

/* Returns NULL unless @value is a list of structures. */
static const GstStructure *
peek_first_item (const GValue *value)
{
  const GValue *first = value && GST_VALUE_HOLDS_ARRAY (value) &&
          gst_value_array_get_size (value) > 0
      ? gst_value_array_get_value (value, 0)
      : NULL;

  return first && GST_VALUE_HOLDS_STRUCTURE (first) ? g_value_get_boxed (first)
                                                    : NULL;
}

/* GLib frees no static value, and copies it in full. */
static void
set_borrowed_list (GstStructure *to, const char *name, const GValue *list)
{
  guint count = gst_value_array_get_size (list);
  GValue array = G_VALUE_INIT, empty = G_VALUE_INIT;

  gst_value_array_init (&array, count);
  g_value_init (&empty, GST_TYPE_STRUCTURE);
  for (guint i = 0; i < count; i++) {
    GValue item = empty;

    g_value_set_static_boxed (
        &item, g_value_get_boxed (gst_value_array_get_value (list, i)));
    gst_value_array_append_and_take_value (&array, &item);
  }
  gst_structure_take_value (to, name, &array);
}

/* Copies fields, but borrows the structures that belong to @shared, which may
 * be NULL. */
static void
copy_fields (
    GstStructure *to, const GstStructure *from, const GstCfShared *shared)
{
  for (int i = 0; i < gst_structure_n_fields (from); i++) {
    const char *name = gst_structure_nth_field_name (from, i);
    const GValue *value = gst_structure_get_value (from, name);
    const GValue *own = shared && peek_first_item (value)
        ? gst_structure_get_value (shared->fields, name)
        : NULL;

    if (own && peek_first_item (own) == peek_first_item (value))
      set_borrowed_list (to, name, own);
    else
      gst_structure_set_value (to, name, value);
  }
}

/* A buffer holds the reference, and not a meta, because anyone may remove a
 * meta. */
static void
hold (gpointer holder, const char *name, GstCfShared *shared)
{
  gst_mini_object_set_qdata (holder, g_quark_from_string (name),
      g_atomic_rc_box_acquire (shared), (GDestroyNotify) gst_cf_shared_unref);
}

GstMessage *
gst_cf_shared_to_message (GstCfShared *shared, GstElement *source)
{
  const char *name = gst_structure_get_name (shared->fields);
  GstStructure *fields = gst_structure_new_empty (name);

  copy_fields (fields, shared->fields, shared);

  GstMessage *message = gst_message_new_element (GST_OBJECT (source), fields);
  hold (message, name, shared);
  return message;
}

/* A buffer holds one reference for each name. So if it has a meta of this name
 * already, the new one must not borrow. */
static void
add_meta (GstBuffer *buffer, const char *name, const GstStructure *fields,
    GstCfShared *shared)
{
  if (gst_buffer_get_custom_meta (buffer, name))
    shared = NULL;
  copy_fields (
      gst_custom_meta_get_structure (gst_buffer_add_custom_meta (buffer, name)),
      fields, shared);
  if (shared)
    hold (buffer, name, shared);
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

  if (!GST_META_TRANSFORM_IS_COPY (type))
    return FALSE;
  add_meta (to, name, gst_custom_meta_get_structure (meta),
      gst_mini_object_get_qdata (
          GST_MINI_OBJECT (from), g_quark_from_string (name)));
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
