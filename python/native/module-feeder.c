/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file gives Python the feeder. */
#include "python/native/module.h"

#include "python/native/feeder.h"

#include <math.h>

#define FEEDER "gstcudafilters.feeder"

/* This is a converter for PyArg_ParseTuple(). */
static int
to_feeder (PyObject *capsule, Feeder **feeder)
{
  *feeder = PyCapsule_GetPointer (capsule, FEEDER);
  if (!*feeder || !pipeline_is_inherited (&(*feeder)->parts))
    return *feeder != NULL;
  PyErr_SetString (error_type,
      "The writer was opened before a fork: open it in the child instead");
  return FALSE;
}

static void
destroy_feeder (PyObject *capsule)
{
  Feeder *feeder = PyCapsule_GetPointer (capsule, FEEDER);

  if (!pipeline_is_inherited (&feeder->parts))
    WITHOUT_GIL (feeder_free (feeder));
}

static PyObject *
open_feeder (PyObject *module, PyObject *args)
{
  FeederTerms terms;
  GError *error = NULL;
  Feeder *feeder;

  if (!PyArg_ParseTuple (args, "sipzy", &terms.filters, &terms.device,
          &terms.gives_arrays, &terms.sink, &terms.location))
    return NULL;
  if (!*terms.location)
    terms.location = NULL;
  WITHOUT_GIL (feeder = feeder_open (&terms, &error));
  if (!feeder)
    return raise_error (error_type, error);

  PyObject *capsule = PyCapsule_New (feeder, FEEDER, destroy_feeder);
  if (!capsule)
    WITHOUT_GIL (feeder_free (feeder));
  return capsule;
}

static PyObject *
import_rows (PyObject *module, PyObject *args)
{
  g_autoptr (GstSample) sample = NULL;
  unsigned long long address;
  GError *error = NULL;
  Py_ssize_t pitch;
  const char *text;
  Feeder *feeder;
  int device;

  if (!PyArg_ParseTuple (
          args, "O&sKni", to_feeder, &feeder, &text, &address, &pitch, &device))
    return NULL;

  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  WITHOUT_GIL (sample = feeder_import (feeder, caps,
                   (gconstpointer) (guintptr) address, pitch, device, &error));
  return sample ? wrap_sample (sample) : raise_error (error_type, error);
}

/* Python has made the rows from an array, and has given each a label. */
static gboolean
read_boxes (PyObject *description, Boxes *boxes, GArray *labels)
{
  Py_ssize_t size, n_columns;
  PyObject *names;

  if (!PyArg_ParseTuple (description, "y#nO!", &boxes->rows, &size, &n_columns,
          &PyList_Type, &names))
    return FALSE;
  boxes->n_columns = n_columns;
  boxes->n_rows = size / sizeof (double) / n_columns;

  for (gsize i = 0; i < boxes->n_rows; i++) {
    const double *row = boxes->rows + i * n_columns;
    PyObject *name = PyList_GetItem (names, i);
    const char *text = name ? PyUnicode_AsUTF8AndSize (name, NULL) : NULL;

    if (!text)
      return FALSE;
    if (n_columns > 4 && !isfinite (row[4])) {
      PyErr_Format (PyExc_ValueError, "The score of box %zu is not finite", i);
      return FALSE;
    }
    if (!isfinite (row[0] + row[1] + row[2] + row[3]) || row[2] < row[0] ||
        row[3] < row[1]) {
      PyErr_Format (PyExc_ValueError,
          "Box %zu is not finite numbers with x1 <= x2 and y1 <= y2", i);
      return FALSE;
    }

    GQuark label = g_quark_from_string (text);
    g_array_append_val (labels, label);
  }
  boxes->labels = (GQuark *) labels->data;
  return TRUE;
}

static PyObject *
push (PyObject *module, PyObject *args)
{
  g_autoptr (GArray) labels = g_array_new (FALSE, FALSE, sizeof (GQuark));
  PyObject *capsule, *description;
  unsigned long long time;
  GError *error = NULL;
  GstSample *sample;
  Feeder *feeder;
  Boxes boxes;

  if (!PyArg_ParseTuple (
          args, "O&OKO", to_feeder, &feeder, &capsule, &time, &description) ||
      !(sample = PyCapsule_GetPointer (capsule, SAMPLE)) ||
      (description != Py_None && !read_boxes (description, &boxes, labels)))
    return NULL;

  WITHOUT_GIL (feeder_push (
      feeder, sample, time, description == Py_None ? NULL : &boxes, &error));
  if (error)
    return raise_error (error_type, error);
  Py_RETURN_NONE;
}

static PyObject *
collect (PyObject *module, PyObject *capsule)
{
  GQueue events = G_QUEUE_INIT;
  Feeder *feeder;
  gpointer next;

  if (!to_feeder (capsule, &feeder))
    return NULL;

  PyObject *samples = PyList_New (0), *warnings = PyList_New (0);
  while (samples && (next = g_async_queue_try_pop (feeder->outputs))) {
    list_add (&samples, wrap_sample (next));
    gst_sample_unref (next);
  }
  while (warnings && (next = pipeline_pop_warning (&feeder->parts))) {
    list_add (&warnings, PyUnicode_DecodeUTF8 (next, strlen (next), "replace"));
    g_free (next);
  }
  while ((next = g_async_queue_try_pop (feeder->parts.events)))
    g_queue_push_tail (&events, next);
  return Py_BuildValue ("NNN", samples, events_to_list (&events), warnings);
}

static PyObject *
finish (PyObject *module, PyObject *capsule)
{
  GError *error = NULL;
  Feeder *feeder;

  if (!to_feeder (capsule, &feeder))
    return NULL;
  WITHOUT_GIL (feeder_finish (feeder, &error));
  if (error)
    return raise_error (error_type, error);
  Py_RETURN_NONE;
}

typedef struct {
  const char *factory;
  PyObject *list;
} LabelSearch;

static void
add_labels (const GValue *item, gpointer user_data)
{
  LabelSearch *search = user_data;
  GstElement *element = g_value_get_object (item);
  GstElementFactory *factory = gst_element_get_factory (element);
  g_autofree char *labels = NULL;

  if (factory && g_str_equal (GST_OBJECT_NAME (factory), search->factory))
    g_object_get (element, "labels", &labels, NULL);
  if (labels && search->list)
    list_add (&search->list, PyUnicode_FromString (labels));
}

static PyObject *
list_labels (PyObject *module, PyObject *args)
{
  LabelSearch search;
  Feeder *feeder;

  if (!PyArg_ParseTuple (args, "O&s", to_feeder, &feeder, &search.factory))
    return NULL;

  g_autoptr (GstIterator) elements =
      gst_bin_iterate_recurse (GST_BIN (feeder->parts.pipeline));
  search.list = PyList_New (0);
  gst_iterator_foreach (elements, add_labels, &search);
  return search.list;
}

PyMethodDef feeder_functions[] = {
  { "collect", collect, METH_O },
  { "finish", finish, METH_O },
  { "import_rows", import_rows, METH_VARARGS },
  { "list_labels", list_labels, METH_VARARGS },
  { "open_feeder", open_feeder, METH_VARARGS },
  { "push", push, METH_VARARGS },
  { NULL },
};
