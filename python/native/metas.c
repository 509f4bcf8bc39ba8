/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/metas.h"

/* Structures and arrays hold each other. NOLINTBEGIN(misc-no-recursion) */

static PyObject *structure_to_dict (const GstStructure *structure);
static PyObject *value_to_object (const GValue *value);

static PyObject *
text_to_object (const char *text)
{
  return text ? PyUnicode_DecodeUTF8 (text, strlen (text), "replace")
              : Py_NewRef (Py_None);
}

/* Takes ownership of @item. If @item is NULL or cannot be stored, this releases
 * @dict and sets it to NULL. */
static void
set_item (PyObject **dict, const char *key, PyObject *item)
{
  if (!item || PyDict_SetItemString (*dict, key, item) < 0)
    Py_CLEAR (*dict);
  Py_XDECREF (item);
}

static PyObject *
array_to_list (const GValue *array)
{
  PyObject *list = PyList_New (gst_value_array_get_size (array));

  for (guint i = 0; list && i < gst_value_array_get_size (array); i++) {
    PyObject *item = value_to_object (gst_value_array_get_value (array, i));

    if (!item || PyList_SetItem (list, i, item) < 0)
      Py_CLEAR (list);
  }
  return list;
}

/* The name of a zone or a line is that of its structure, which a list would
 * lose. */
static PyObject *
zones_to_dict (const GValue *array)
{
  PyObject *dict = PyDict_New ();

  for (guint i = 0; dict && i < gst_value_array_get_size (array); i++) {
    const GValue *zone = gst_value_array_get_value (array, i);

    if (GST_VALUE_HOLDS_STRUCTURE (zone))
      set_item (&dict, gst_structure_get_name (gst_value_get_structure (zone)),
          value_to_object (zone));
  }
  return dict;
}

static PyObject *
value_to_object (const GValue *value)
{
  switch (G_VALUE_TYPE (value)) {
    case G_TYPE_BOOLEAN:
      return PyBool_FromLong (g_value_get_boolean (value));
    case G_TYPE_INT:
      return PyLong_FromLong (g_value_get_int (value));
    case G_TYPE_UINT:
      return PyLong_FromUnsignedLong (g_value_get_uint (value));
    case G_TYPE_INT64:
      return PyLong_FromLongLong (g_value_get_int64 (value));
    case G_TYPE_UINT64:
      return PyLong_FromUnsignedLongLong (g_value_get_uint64 (value));
    case G_TYPE_FLOAT:
      return PyFloat_FromDouble (g_value_get_float (value));
    case G_TYPE_DOUBLE:
      return PyFloat_FromDouble (g_value_get_double (value));
    case G_TYPE_STRING:
      return text_to_object (g_value_get_string (value));
    default:
      break;
  }
  if (GST_VALUE_HOLDS_ARRAY (value))
    return array_to_list (value);
  if (GST_VALUE_HOLDS_STRUCTURE (value))
    return structure_to_dict (gst_value_get_structure (value));

  g_autofree char *text = gst_value_serialize (value);
  return text_to_object (text);
}

static PyObject *
structure_to_dict (const GstStructure *structure)
{
  PyObject *dict = PyDict_New ();

  for (int i = 0; dict && i < gst_structure_n_fields (structure); i++) {
    const char *name = gst_structure_nth_field_name (structure, i);
    const GValue *value = gst_structure_get_value (structure, name);

    set_item (&dict, name,
        (g_str_equal (name, "zones") || g_str_equal (name, "lines")) &&
                GST_VALUE_HOLDS_ARRAY (value)
            ? zones_to_dict (value)
            : value_to_object (value));
  }
  return dict;
}

/* NOLINTEND(misc-no-recursion) */

PyObject *
metas_to_dict (GstBuffer *buffer)
{
  PyObject *dict = PyDict_New ();
  gpointer state = NULL;
  GstMeta *meta;

  while (dict && (meta = gst_buffer_iterate_meta (buffer, &state))) {
    if (gst_meta_info_is_custom (meta->info))
      set_item (&dict, g_type_name (meta->info->type),
          structure_to_dict (
              gst_custom_meta_get_structure ((GstCustomMeta *) meta)));
  }
  return dict;
}

static PyObject *
event_to_dict (GstMessage *event)
{
  const GstStructure *fields = gst_message_get_structure (event);
  PyObject *dict = structure_to_dict (fields);

  if (dict)
    set_item (&dict, "type", text_to_object (gst_structure_get_name (fields)));
  return dict;
}

PyObject *
events_to_list (GQueue *events)
{
  PyObject *list = PyList_New (0);

  while (events->length > 0) {
    g_autoptr (GstMessage) event = g_queue_pop_head (events);

    if (list)
      list_add (&list, event_to_dict (event));
  }
  return list;
}

void
list_add (PyObject **list, PyObject *item)
{
  if (!item || PyList_Append (*list, item) < 0)
    Py_CLEAR (*list);
  Py_XDECREF (item);
}
