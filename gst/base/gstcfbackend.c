/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfbackend.h"

#include "config.h"
#include "gst/base/gstcfsettings.h"
#include "gst/cpu/gstcfcpuengine.h"
#include "gst/engine/gstcfdebug.h"
#ifdef HAVE_CUDA
#include "gst/cuda/gstcfcudaengine.h"
#include "gst/cuda/gstcfdiscovery.h"
#endif

#define BACKEND_VARIABLE "GST_CUDAFILTERS_BACKEND"

GST_CF_DEFINE_ENUM (GstCfBackend, gst_cf_backend,
    { GST_CF_BACKEND_AUTO, "CUDA if a device is usable, else the CPU", "auto" },
    { GST_CF_BACKEND_CUDA, "An NVIDIA GPU", "cuda" },
    { GST_CF_BACKEND_CPU, "The CPU", "cpu" })

void
gst_cf_backend_announce_context (
    GstCfBackendChoice *choice, GstElement *element)
{
#ifdef HAVE_CUDA
  g_autoptr (GstContext) known =
      gst_element_get_context (element, GST_CUDA_CONTEXT_TYPE);

  if (choice->made_context && !known)
    gst_cf_announce_cuda_context (element, choice->context);
#endif
}

gboolean
gst_cf_backend_answer_context (
    GstCfBackendChoice *choice, GstElement *element, GstQuery *query)
{
#ifdef HAVE_CUDA
  GST_OBJECT_LOCK (element);
  g_autoptr (GstObject) context =
      choice->context ? gst_object_ref (choice->context) : NULL;
  GST_OBJECT_UNLOCK (element);

  return gst_cuda_handle_context_query (
      element, query, (GstCudaContext *) context);
#else
  return FALSE;
#endif
}

static int
count_devices (GError **error)
{
#ifdef HAVE_CUDA
  guint major, minor, micro, nano;

  /* gstreamer-cuda changes its ABI between minor versions under one soname. */
  gst_version (&major, &minor, &micro, &nano);
  if (minor != GST_VERSION_MINOR) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
        "the plugin was built for GStreamer %d.%d and runs in %u.%u; "
        "rebuild it",
        GST_VERSION_MAJOR, GST_VERSION_MINOR, major, minor);
    return 0;
  }
  return cf_driver_count_devices (error);
#else
  g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
      "the plugin was built without CUDA");
  return 0;
#endif
}

static GstCfEngine *
new_cuda_engine (GstCfBackendChoice *choice, GstElement *element,
    gint device_id, const GstCfLinks *links, GstCfFailFunc fail, GError **error)
{
#ifdef HAVE_CUDA
  GstCudaContext *context = gst_cf_find_cuda_context (element, device_id);
  gboolean is_new = !context;

  if (is_new && gst_cuda_load_library ())
    context = gst_cuda_context_new (MAX (device_id, 0));
  if (!context) {
    g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
        "cuCtxCreate failed in GStreamer's CUDA library; the card may be out "
        "of memory or reserved by another process");
    return NULL;
  }

  GstCfEngine *engine =
      gst_cf_cuda_engine_new (element, links, context, fail, error);
  if (!engine) {
    gst_object_unref (context);
    return NULL;
  }

  GST_OBJECT_LOCK (element);
  choice->context = context;
  choice->made_context = is_new;
  GST_OBJECT_UNLOCK (element);
  if (is_new)
    gst_cf_announce_cuda_context (element, context);
  return engine;
#else
  g_assert_not_reached ();
#endif
}

/* Counting comes first, as gstreamer-cuda aborts or hangs without a device. */
static GstCfEngine *
open_cuda (GstCfBackendChoice *choice, GstElement *element, gint device_id,
    const GstCfLinks *links, GstCfFailFunc fail, GError **error)
{
  int count = count_devices (error);

  if (count > MAX (device_id, 0))
    return new_cuda_engine (choice, element, device_id, links, fail, error);

  if (count > 0)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "device %d does not exist: there %s %d CUDA device%s", device_id,
        count == 1 ? "is" : "are", count, count == 1 ? "" : "s");
  else if (device_id >= 0)
    g_prefix_error (error,
        "device %d does not exist: there are 0 CUDA devices: ", device_id);
  return NULL;
}

static gboolean
read_environment (GstCfBackend *backend, GError **error)
{
  const char *name = g_getenv (BACKEND_VARIABLE);

  if (!name || !*name)
    return TRUE;

  const GEnumValue *value =
      g_enum_get_value_by_nick (g_type_class_peek (GST_TYPE_CF_BACKEND), name);
  if (!value) {
    g_set_error (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS,
        BACKEND_VARIABLE " is \"%s\", and must be auto, cuda or cpu", name);
    return FALSE;
  }
  *backend = value->value;
  return TRUE;
}

static void
warn_once_per_pipeline (GstElement *element, const char *reason)
{
  GstObject *top = gst_object_ref (GST_OBJECT (element)), *parent;

  while ((parent = gst_object_get_parent (top))) {
    gst_object_unref (top);
    top = parent;
  }

  if (g_object_replace_data (
          G_OBJECT (top), "cudafilters-warned", NULL, top, NULL, NULL))
    GST_ELEMENT_WARNING (element, RESOURCE, NOT_FOUND,
        ("CUDA is not usable, so the filters run on the CPU: %s", reason),
        ("Set backend=cpu or " BACKEND_VARIABLE "=cpu to choose the CPU."));
  gst_object_unref (top);
}

GstCfEngine *
gst_cf_backend_open (GstCfBackendChoice *choice, GstElement *element,
    const GstCfLinks *links, GstCfFailFunc fail, GError **error)
{
  g_autoptr (GError) reason = NULL;
  GstCfEngine *engine = NULL;

  GST_OBJECT_LOCK (element);
  GstCfBackend backend = choice->wanted;
  gint device_id = choice->device_id;
  GST_OBJECT_UNLOCK (element);

  if (backend == GST_CF_BACKEND_AUTO && !read_environment (&backend, error))
    return NULL;

  if (backend != GST_CF_BACKEND_CPU)
    engine = open_cuda (choice, element, device_id, links, fail, &reason);

  if (engine) {
    GST_INFO_OBJECT (element, "back end: CUDA, as a device is usable");
  } else if (!reason) {
    GST_INFO_OBJECT (element, "back end: CPU, as asked");
  } else if (backend == GST_CF_BACKEND_AUTO && device_id < 0) {
    GST_INFO_OBJECT (element, "back end: CPU, as %s", reason->message);
    warn_once_per_pipeline (element, reason->message);
  } else {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "CUDA is not usable: %s", reason->message);
    return NULL;
  }

  GST_OBJECT_LOCK (element);
  choice->active = engine ? GST_CF_BACKEND_CUDA : GST_CF_BACKEND_CPU;
  GST_OBJECT_UNLOCK (element);
  return engine ? engine : gst_cf_cpu_engine_new (element, links);
}

void
gst_cf_backend_close (GstCfBackendChoice *choice, GstElement *element)
{
  GST_OBJECT_LOCK (element);
  GstObject *context = (GstObject *) g_steal_pointer (&choice->context);
  choice->made_context = FALSE;
  choice->active = GST_CF_BACKEND_AUTO;
  GST_OBJECT_UNLOCK (element);
  gst_clear_object (&context);
}
