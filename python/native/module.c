/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file has the module's definition, and its functions on samples. */
#include "python/native/module.h"

#include "config.h"
#include "python/native/capsule.h"
#include "python/native/pipeline.h"
#include "python/native/threads.h"

PyObject *error_type;

static gboolean
lacks_plugin (const GError *error)
{
  return g_error_matches (
             error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN) ||
      g_error_matches (
          error, GST_STREAM_ERROR, GST_STREAM_ERROR_CODEC_NOT_FOUND) ||
      g_error_matches (error, GST_PARSE_ERROR, GST_PARSE_ERROR_NO_SUCH_ELEMENT);
}

PyObject *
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
destroy_sample (PyObject *capsule)
{
  gst_sample_unref (PyCapsule_GetPointer (capsule, SAMPLE));
}

/* The sample is copied, because an appsink reuses it for its next buffer. */
PyObject *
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

static PyObject *
describe_sample (PyObject *module, PyObject *capsule)
{
  GstSample *sample = PyCapsule_GetPointer (capsule, SAMPLE);
  GstVideoInfo info;

  if (!sample)
    return NULL;

  const GstCaps *caps = gst_sample_get_caps (sample);
  if (!gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "video/x-raw") ||
      !gst_video_info_from_caps (&info, caps))
    Py_RETURN_NONE;
  return Py_BuildValue ("sii(ii)(ii)", info.finfo->name, info.width,
      info.height, info.fps_n, info.fps_d, info.par_n, info.par_d);
}

static PyObject *
describe_capsule (PyObject *module, PyObject *capsule)
{
  return capsule_describe (capsule);
}

static PyObject *
has_element (PyObject *module, PyObject *args)
{
  const char *name;

  if (!PyArg_ParseTuple (args, "s", &name))
    return NULL;

  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);
  return PyBool_FromLong (factory != NULL);
}

static gboolean
describe_all (const GPtrArray *samples, Array *array, GError **error)
{
  GstCaps *caps = gst_sample_get_caps (samples->pdata[0]);

  if (!array_from_caps (array, caps, error))
    return FALSE;
  for (guint i = 1; i < samples->len; i++) {
    Array other;

    if (!array_from_caps (
            &other, gst_sample_get_caps (samples->pdata[i]), error))
      return FALSE;
    if (!array_is_like (array, &other)) {
      g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "The frames 0 and %u of the batch differ in shape or type. End the "
          "filters with cudatensor, or with caps that fix the size and format",
          i);
      return FALSE;
    }
  }
  return TRUE;
}

static Loan *
lend (const GPtrArray *samples, Array *array, const LoanTerms *terms,
    GError **error)
{
  g_autoptr (GPtrArray) list = g_ptr_array_sized_new (samples->len);

  if (!describe_all (samples, array, error))
    return NULL;
  for (guint i = 0; i < samples->len; i++)
    g_ptr_array_add (list, gst_sample_get_buffer (samples->pdata[i]));

  GstBuffer **buffers = (GstBuffer **) list->pdata;
#ifdef HAVE_CUDA
  if (terms->device != LOAN_HOST)
    return loan_on_gpu (buffers, samples->len, array, terms, error);
#endif
  return loan_on_host (buffers, samples->len, array, terms, error);
}

static PyObject *
export_samples (PyObject *module, PyObject *args)
{
  g_autoptr (GPtrArray) samples = g_ptr_array_new ();
  gboolean is_batch, versioned;
  GError *error = NULL;
  PyObject *capsules;
  Py_ssize_t stream;
  LoanTerms terms;
  Array array;
  Loan *loan;

  if (!PyArg_ParseTuple (args, "O!pinppp", &PyTuple_Type, &capsules, &is_batch,
          &terms.device, &stream, &terms.must_copy, &terms.may_copy,
          &versioned))
    return NULL;
  for (Py_ssize_t i = 0; i < MAX (PyTuple_Size (capsules), 1); i++) {
    PyObject *capsule = PyTuple_GetItem (capsules, i);

    g_ptr_array_add (
        samples, capsule ? PyCapsule_GetPointer (capsule, SAMPLE) : NULL);
    if (!samples->pdata[i])
      return NULL;
  }

  terms.stream = stream;
  WITHOUT_GIL (loan = lend (samples, &array, &terms, &error));
  if (!loan)
    return raise_error (PyExc_BufferError, error);
  if (is_batch)
    array_join (&array, samples->len);
  return capsule_new (loan, &array, terms.device, versioned);
}

static PyObject *
dismiss_threads (PyObject *module, PyObject *unused)
{
  WITHOUT_GIL (threads_dismiss ());
  Py_RETURN_NONE;
}

static PyObject *
count_idle_threads (PyObject *module, PyObject *unused)
{
  return PyLong_FromUnsignedLong (g_thread_pool_get_num_unused_threads ());
}

static PyObject *
provide_threads (PyObject *module, PyObject *args)
{
  gboolean do_work;
  int count;

  if (!PyArg_ParseTuple (args, "i", &count))
    return NULL;
  WITHOUT_GIL (do_work = threads_provide (count));
  return PyBool_FromLong (do_work);
}

PyMODINIT_FUNC
PyInit__native (void)
{
  static PyMethodDef functions[] = {
    { "count_idle_threads", count_idle_threads, METH_NOARGS },
    { "describe_capsule", describe_capsule, METH_O },
    { "describe_sample", describe_sample, METH_O },
    { "dismiss_threads", dismiss_threads, METH_NOARGS },
    { "export", export_samples, METH_VARARGS },
    { "find_device", find_device, METH_O },
    { "has_element", has_element, METH_VARARGS },
    { "load_plugin", load_plugin, METH_VARARGS },
    { "metas", metas, METH_O },
    { "provide_threads", provide_threads, METH_VARARGS },
    { "sample_at", sample_at, METH_O },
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
      PyModule_AddIntConstant (module, "HOST", LOAN_HOST) < 0 ||
      PyModule_AddIntConstant (module, "ANY_DEVICE", PIPELINE_ANY_DEVICE) < 0 ||
      PyModule_AddFunctions (module, reader_functions) < 0 ||
      PyModule_AddFunctions (module, feeder_functions) < 0)
    Py_CLEAR (module);
  return module;
}
