/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the module gstcudafilters._native, which _native.pyi documents.
 * Readers and samples are passed to Python in capsules. Every call that can
 * block releases the GIL. */
#include "python/native/capsule.h"

#include "config.h"
#include "python/native/metas.h"
#include "python/native/reader.h"

#define READER "gstcudafilters.reader"
#define SAMPLE "gstcudafilters.sample"

#define WITHOUT_GIL(statement) \
  G_STMT_START \
  { \
    PyThreadState *thread = PyEval_SaveThread (); \
    statement; \
    PyEval_RestoreThread (thread); \
  } \
  G_STMT_END

static PyObject *error_type;

static gboolean
lacks_plugin (const GError *error)
{
  return g_error_matches (
             error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN) ||
      g_error_matches (
          error, GST_STREAM_ERROR, GST_STREAM_ERROR_CODEC_NOT_FOUND) ||
      g_error_matches (error, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT);
}

/* This takes ownership of @error. */
static PyObject *
raise_error (PyObject *type, GError *error)
{
  PyErr_Format (type, "%s%s", error->message,
      lacks_plugin (error)
          ? "\nOn Debian, GStreamer's elements are in the packages "
            "gstreamer1.0-plugins-base, gstreamer1.0-plugins-good, "
            "gstreamer1.0-plugins-bad and gstreamer1.0-libav."
          : "");
  g_error_free (error);
  return NULL;
}

static PyObject *
load_plugin (PyObject *module, PyObject *args)
{
  GstPlugin *plugin = NULL;
  GError *error = NULL;
  const char *path;

  if (!PyArg_ParseTuple (args, "y", &path))
    return NULL;
  WITHOUT_GIL (if (gst_init_check (NULL, NULL, &error)) plugin =
                   gst_plugin_load_file (path, &error));
  if (!plugin)
    return raise_error (PyExc_ImportError, error);
  gst_object_unref (plugin);
  Py_RETURN_NONE;
}

static void
destroy_reader (PyObject *capsule)
{
  Reader *reader = PyCapsule_GetPointer (capsule, READER);

  WITHOUT_GIL (reader_free (reader));
}

static void
destroy_sample (PyObject *capsule)
{
  gst_sample_unref (PyCapsule_GetPointer (capsule, SAMPLE));
}

/* The sample is copied, because an appsink reuses it for its next buffer. */
static PyObject *
wrap_sample (GstSample *sample)
{
  GstSample *own = gst_sample_new (gst_sample_get_buffer (sample),
      gst_sample_get_caps (sample), gst_sample_get_segment (sample), NULL);
  PyObject *capsule = PyCapsule_New (own, SAMPLE, destroy_sample);

  if (!capsule)
    gst_sample_unref (own);
  return capsule;
}

static PyObject *
open_reader (PyObject *module, PyObject *args)
{
  const char *location, *filters;
  GError *error = NULL;
  Reader *reader;

  if (!PyArg_ParseTuple (args, "ys", &location, &filters))
    return NULL;
  WITHOUT_GIL (reader = reader_open (location, filters, &error));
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
  WITHOUT_GIL (reader_stop (reader));
  Py_RETURN_NONE;
}

static gboolean
issue_warnings (Reader *reader)
{
  /* The warning points at the user's loop, and not at Stream.__next__. */
  const int stack_level = 2;

  for (;;) {
    g_autofree char *text = reader_pop_warning (reader);

    if (!text)
      return TRUE;
    if (PyErr_WarnFormat (PyExc_RuntimeWarning, stack_level, "%s", text) < 0)
      return FALSE;
  }
}

static PyObject *
pull (PyObject *module, PyObject *capsule)
{
  Reader *reader = PyCapsule_GetPointer (capsule, READER);
  g_autoptr (GstSample) sample = NULL;
  gboolean ended = FALSE;
  GError *error = NULL;

  while (!sample && !ended) {
    if (!reader || PyErr_CheckSignals () < 0 || !issue_warnings (reader))
      return NULL;
    WITHOUT_GIL (sample = reader_try_pull (reader, &ended, &error));
  }
  if (error)
    return raise_error (error_type, error);
  if (!sample)
    return issue_warnings (reader) ? Py_NewRef (Py_None) : NULL;
  return Py_BuildValue (
      "Niz", wrap_sample (sample), reader->device, reader->parts.untracked);
}

static PyObject *
sample_at (PyObject *module, PyObject *address)
{
  GstSample *sample = PyLong_AsVoidPtr (address);

  if (PyErr_Occurred ())
    return NULL;
  if (!sample || !gst_sample_get_buffer (sample) ||
      !gst_sample_get_caps (sample) ||
      !gst_caps_is_fixed (gst_sample_get_caps (sample)))
    return PyErr_Format (
        PyExc_ValueError, "The sample needs a buffer and fixed caps");
  return wrap_sample (sample);
}

static PyObject *
stream_time (PyObject *module, PyObject *capsule)
{
  GstSample *sample = PyCapsule_GetPointer (capsule, SAMPLE);

  if (!sample)
    return NULL;

  const GstSegment *segment = gst_sample_get_segment (sample);
  GstClockTime time = GST_BUFFER_PTS (gst_sample_get_buffer (sample));
  if (segment->format == GST_FORMAT_TIME)
    time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, time);
  return GST_CLOCK_TIME_IS_VALID (time)
      ? PyFloat_FromDouble ((double) time / GST_SECOND)
      : Py_NewRef (Py_None);
}

static PyObject *
metas (PyObject *module, PyObject *capsule)
{
  GstSample *sample = PyCapsule_GetPointer (capsule, SAMPLE);

  return sample ? metas_to_dict (gst_sample_get_buffer (sample)) : NULL;
}

static PyObject *
find_device (PyObject *module, PyObject *capsule)
{
  GstSample *sample = PyCapsule_GetPointer (capsule, SAMPLE);

  if (!sample)
    return NULL;
#ifdef HAVE_CUDA
  return PyLong_FromLong (loan_find_device (gst_sample_get_buffer (sample)));
#else
  return PyLong_FromLong (LOAN_HOST);
#endif
}

static Loan *
lend (GstSample *sample, Array *array, const LoanTerms *terms, GError **error)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);

  if (!array_from_caps (array, gst_sample_get_caps (sample), error))
    return NULL;
#ifdef HAVE_CUDA
  if (terms->device != LOAN_HOST)
    return loan_on_gpu (buffer, array, terms, error);
#endif
  return loan_on_host (buffer, array, terms, error);
}

static PyObject *
export_sample (PyObject *module, PyObject *args)
{
  PyObject *capsule;
  Py_ssize_t stream;
  LoanTerms terms;
  gboolean versioned;
  GError *error = NULL;
  Array array;
  Loan *loan;

  if (!PyArg_ParseTuple (args, "Oinppp", &capsule, &terms.device, &stream,
          &terms.must_copy, &terms.may_copy, &versioned))
    return NULL;

  GstSample *sample = PyCapsule_GetPointer (capsule, SAMPLE);
  if (!sample)
    return NULL;
  terms.stream = stream;
  WITHOUT_GIL (loan = lend (sample, &array, &terms, &error));
  return loan ? capsule_new (loan, &array, terms.device, versioned)
              : raise_error (PyExc_BufferError, error);
}

PyMODINIT_FUNC
PyInit__native (void)
{
  static PyMethodDef functions[] = {
    { "export", export_sample, METH_VARARGS },
    { "find_device", find_device, METH_O },
    { "load_plugin", load_plugin, METH_VARARGS },
    { "metas", metas, METH_O },
    { "open", open_reader, METH_VARARGS },
    { "pull", pull, METH_O },
    { "sample_at", sample_at, METH_O },
    { "stop", stop, METH_O },
    { "stream_time", stream_time, METH_O },
    { NULL },
  };
  static PyModuleDef definition = { PyModuleDef_HEAD_INIT,
    "gstcudafilters._native", .m_size = -1, .m_methods = functions };
  PyObject *module = PyModule_Create (&definition);

  if (!module)
    return NULL;
  error_type = PyErr_NewExceptionWithDoc ("gstcudafilters.Error",
      "A pipeline has failed. The text is GStreamer's.", PyExc_RuntimeError,
      NULL);
  if (PyModule_AddObjectRef (module, "Error", error_type) < 0 ||
      PyModule_AddIntConstant (module, "HOST", LOAN_HOST) < 0)
    Py_CLEAR (module);
  return module;
}
