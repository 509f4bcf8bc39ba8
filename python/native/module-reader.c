/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file gives Python the reader. */
#include "python/native/module.h"

#include "python/native/reader.h"

#define READER "gstcudafilters.reader"

static Pipeline *
get_parts (Reader *reader, guint index)
{
  return &((Source *) reader->sources->pdata[index])->parts;
}

static Reader *
get_reader (PyObject *capsule)
{
  Reader *reader = PyCapsule_GetPointer (capsule, READER);

  if (!reader || !pipeline_is_inherited (get_parts (reader, 0)))
    return reader;
  PyErr_SetString (error_type,
      "The stream was opened before a fork: open it in the child instead");
  return NULL;
}

static void
destroy_reader (PyObject *capsule)
{
  Reader *reader = PyCapsule_GetPointer (capsule, READER);

  if (!pipeline_is_inherited (get_parts (reader, 0)))
    WITHOUT_GIL (reader_free (reader));
}

static PyObject *
open_reader (PyObject *module, PyObject *args)
{
  SourceTerms common = { 0 };
  Selection *selection = &common.selection;
  GError *error = NULL;
  PyObject *sources;
  Reader *reader;

  if (!PyArg_ParseTuple (args, "O!dddidpi", &PyTuple_Type, &sources,
          &selection->start, &selection->stop, &selection->rate, &common.track,
          &common.timeout, &common.reconnects, &common.device))
    return NULL;

  int count = MAX (PyTuple_Size (sources), 1);
  g_autoptr (GArray) list = g_array_new (FALSE, FALSE, sizeof common);
  SourceTerms *terms = (SourceTerms *) g_array_set_size (list, count)->data;
  for (int i = 0; i < count; i++) {
    PyObject *source = PyTuple_GetItem (sources, i);

    terms[i] = common;
    if (!source ||
        !PyArg_ParseTuple (source, "ysp", &terms[i].location, &terms[i].filters,
            &terms[i].maps_tones))
      return NULL;
  }

  WITHOUT_GIL (reader = reader_open (terms, count, &error));
  if (!reader)
    return raise_error (error_type, error);

  PyObject *capsule = PyCapsule_New (reader, READER, destroy_reader);
  if (!capsule)
    WITHOUT_GIL (reader_free (reader));
  return capsule;
}

static PyObject *
stop (PyObject *module, PyObject *capsule)
{
  Reader *reader = PyCapsule_GetPointer (capsule, READER);

  if (!reader)
    return NULL;
  if (!pipeline_is_inherited (get_parts (reader, 0)))
    WITHOUT_GIL (reader_stop (reader));
  Py_RETURN_NONE;
}

static PyObject *
item_to_tuple (Reader *reader, Item *item)
{
  Pipeline *parts = get_parts (reader, item->index);

  return Py_BuildValue ("NiziNN", wrap_sample (item->sample), parts->device,
      g_atomic_pointer_get (&parts->untracked), item->index,
      item->picture ? wrap_sample (item->picture) : Py_NewRef (Py_None),
      events_to_list (&item->events));
}

static PyObject *
pull (PyObject *module, PyObject *capsule)
{
  g_autoptr (GPtrArray) batch =
      g_ptr_array_new_with_free_func ((GDestroyNotify) item_free);
  Reader *reader = get_reader (capsule);
  gboolean goes_on;

  if (!reader)
    return NULL;
  WITHOUT_GIL (goes_on = reader_try_pull (reader, batch));
  if (!goes_on)
    Py_RETURN_NONE;

  PyObject *list = PyList_New (0);
  for (guint i = 0; list && i < batch->len; i++)
    list_add (&list, item_to_tuple (reader, batch->pdata[i]));
  return list;
}

static PyObject *
pop_warnings (PyObject *module, PyObject *capsule)
{
  Reader *reader = get_reader (capsule);
  PyObject *list = reader ? PyList_New (0) : NULL;

  for (guint i = 0; list && i < reader->sources->len; i++) {
    char *text;

    while (list && (text = pipeline_pop_warning (get_parts (reader, i)))) {
      list_add (&list,
          Py_BuildValue (
              "IN", i, PyUnicode_DecodeUTF8 (text, strlen (text), "replace")));
      g_free (text);
    }
  }
  return list;
}

/* Returns the exception that describes @error, which this takes. */
static PyObject *
make_exception (GError *error)
{
  PyObject *type, *value, *traceback;

  raise_error (error_type, error);
  PyErr_Fetch (&type, &value, &traceback);
  PyErr_NormalizeException (&type, &value, &traceback);
  Py_XDECREF (type);
  Py_XDECREF (traceback);
  return value;
}

static PyObject *
list_failures (PyObject *module, PyObject *capsule)
{
  Reader *reader = get_reader (capsule);
  PyObject *list = reader ? PyList_New (0) : NULL;

  for (guint i = 0; list && i < reader->sources->len; i++) {
    GError *error = NULL;

    if (!pipeline_has_failed (get_parts (reader, i), &error))
      continue;
    if (reader->sources->len > 1)
      g_prefix_error (&error, "Source %u: ", i);
    list_add (&list, Py_BuildValue ("IN", i, make_exception (error)));
  }
  return list;
}

static PyObject *
pop_last_events (PyObject *module, PyObject *capsule)
{
  Reader *reader = get_reader (capsule);
  PyObject *list = reader ? PyList_New (0) : NULL;

  for (guint i = 0; list && i < reader->sources->len; i++) {
    GQueue events = G_QUEUE_INIT;

    WITHOUT_GIL (g_mutex_lock (&reader->lock);
                 source_take_events (reader->sources->pdata[i], &events);
                 g_mutex_unlock (&reader->lock));
    list_add (&list, events_to_list (&events));
  }
  return list;
}

static PyObject *
describe_source (PyObject *module, PyObject *capsule)
{
  Reader *reader = get_reader (capsule);
  gboolean is_known, is_over;
  GError *error = NULL;
  SourceFacts facts;

  if (!reader)
    return NULL;
  WITHOUT_GIL (is_known = reader_try_describe (reader, &facts, &is_over));
  if (is_known)
    return Py_BuildValue ("iiddN", facts.width, facts.height, facts.frame_rate,
        facts.duration, PyBool_FromLong (facts.is_seekable));
  if (!is_over)
    Py_RETURN_NONE;
  return pipeline_has_failed (get_parts (reader, 0), &error)
      ? raise_error (error_type, error)
      : PyErr_Format (error_type, "The stream was closed before any frame");
}

static PyObject *
seek (PyObject *module, PyObject *args)
{
  PyObject *capsule;
  gboolean has_sought;
  double seconds;

  if (!PyArg_ParseTuple (args, "Od", &capsule, &seconds))
    return NULL;

  Reader *reader = get_reader (capsule);
  if (!reader)
    return NULL;
  WITHOUT_GIL (has_sought = reader_seek (reader, seconds));
  return PyBool_FromLong (has_sought);
}

static PyObject *
is_at_rest (PyObject *module, PyObject *capsule)
{
  Reader *reader = PyCapsule_GetPointer (capsule, READER);
  gboolean rests = TRUE, never = FALSE;

  if (!reader)
    return NULL;
  if (!pipeline_is_inherited (get_parts (reader, 0)))
    WITHOUT_GIL (rests = reader_is_at_rest (reader, &never));
  return never ? Py_NewRef (Py_None) : PyBool_FromLong (rests);
}

PyMethodDef reader_functions[] = {
  { "describe_source", describe_source, METH_O },
  { "is_at_rest", is_at_rest, METH_O },
  { "list_failures", list_failures, METH_O },
  { "open_reader", open_reader, METH_VARARGS },
  { "pop_last_events", pop_last_events, METH_O },
  { "pop_warnings", pop_warnings, METH_O },
  { "pull", pull, METH_O },
  { "seek", seek, METH_VARARGS },
  { "stop", stop, METH_O },
  { NULL },
};
