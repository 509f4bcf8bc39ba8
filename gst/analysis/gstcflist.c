/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcflist.h"

void
gst_cf_list_begin (GstCfList *list, const char *item_name, guint capacity)
{
  *list = (GstCfList){ .item = gst_structure_new_empty (item_name) };
  gst_value_array_init (&list->array, capacity);
  g_value_init (&list->empty, GST_TYPE_STRUCTURE);
}

static GValue *
find_value (const GstCfList *list, const char *name)
{
  return (GValue *) gst_structure_get_value (list->item, name);
}

GValue *
gst_cf_list_next_value (GstCfList *list, const char *name, GType type)
{
  GValue value = G_VALUE_INIT;

  g_assert (list->n_set < GST_CF_LIST_MAX_FIELDS);
  if (list->values[0])
    return list->values[list->n_set++];
  list->n_set++;
  gst_structure_take_value (list->item, name, g_value_init (&value, type));
  return find_value (list, name);
}

void
gst_cf_list_end_item (GstCfList *list)
{
  /* A plain copy is much faster than initialising each value. */
  GValue copy = list->empty;

  for (int i = 0; i < list->n_set && !list->values[i]; i++)
    list->values[i] =
        find_value (list, gst_structure_nth_field_name (list->item, i));
  list->n_set = 0;
  g_value_take_boxed (&copy, gst_structure_copy (list->item));
  gst_value_array_append_and_take_value (&list->array, &copy);
}

void
gst_cf_list_end (GstCfList *list, GstStructure *fields, const char *name)
{
  gst_structure_free (list->item);
  gst_structure_take_value (fields, name, &list->array);
}
