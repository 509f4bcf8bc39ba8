/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfbackend.h"

#include "config.h"
#include "gst/base/gstcfparams.h"
#include "gst/cpu/gstcfcpuengine.h"
#include "gst/engine/gstcfbin.h"
#include "gst/engine/gstcfdebug.h"
#include "kernels/core/threads.h"
#ifdef HAVE_CUDA
#include "gst/cuda/gstcfcudaengine.h"
#include "gst/cuda/gstcfinterop.h"
#endif

#define BACKEND_VARIABLE "GST_CUDAFILTERS_BACKEND"

GST_CF_DEFINE_ENUM (GstCfBackend, gst_cf_backend,
    { GST_CF_BACKEND_AUTO, "CUDA if a device is usable, else the CPU", "auto" },
    { GST_CF_BACKEND_CUDA, "An NVIDIA GPU", "cuda" },
    { GST_CF_BACKEND_CPU, "The CPU", "cpu" })

#define DEVICE_QUERY "cudafilters-device"

gboolean
gst_cf_backend_answer_device (GstElement *element, GstQuery *query)
{
  const GstStructure *asked = gst_query_get_structure (query);
  GstCfBackend backend;
  gint device_id;

  if (!asked || !gst_structure_has_name (asked, DEVICE_QUERY))
    return FALSE;

  g_object_get (
      element, "backend", &backend, "cuda-device-id", &device_id, NULL);
  if (backend == GST_CF_BACKEND_CPU || device_id < 0)
    return FALSE;
  gst_structure_set (
      gst_query_writable_structure (query), "id", G_TYPE_INT, device_id, NULL);
  return TRUE;
}

/* Returns the cuda-device-id that is set on the nearest of our elements
 * upstream, or else downstream, or -1 if there is none. This works even if
 * those elements have not started yet. */
static gint
ask_for_device (GstElement *element)
{
  g_autoptr (GstQuery) query = gst_query_new_custom (
      GST_QUERY_CUSTOM, gst_structure_new_empty (DEVICE_QUERY));
  gint device_id = -1;

  if (gst_pad_peer_query (element->sinkpads->data, query) ||
      gst_pad_peer_query (element->srcpads->data, query))
    gst_structure_get_int (gst_query_get_structure (query), "id", &device_id);
  return device_id;
}

static gboolean
check_device (gint device_id, int count, GError **error)
{
  if (count > MAX (device_id, 0))
    return TRUE;
  if (count > 0)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "device %d does not exist: there %s %d CUDA device%s", device_id,
        count == 1 ? "is" : "are", count, count == 1 ? "" : "s");
  else if (device_id >= 0)
    g_prefix_error (error,
        "device %d does not exist: there are 0 CUDA devices: ", device_id);
  return FALSE;
}

#ifdef HAVE_CUDA

gboolean
gst_cf_backend_shares_cuda_memory (void)
{
  return gst_cf_get_interop () != NULL;
}

void
gst_cf_backend_announce_context (
    GstCfBackendChoice *choice, GstElement *element)
{
  g_autoptr (GstContext) known =
      gst_element_get_context (element, GST_CF_CUDA_CONTEXT_TYPE);

  if (choice->announces_context && !known)
    gst_cf_get_interop ()->announce_context (element, choice->context);
}

gboolean
gst_cf_backend_answer_context (
    GstCfBackendChoice *choice, GstElement *element, GstQuery *query)
{
  const GstCfInterop *interop = gst_cf_get_interop ();

  /* The engine owns the context, and is freed only after choice->context has
   * been cleared under this lock. */
  GST_OBJECT_LOCK (element);
  GstCfContext *context =
      interop && choice->context ? gst_cf_context_ref (choice->context) : NULL;
  GST_OBJECT_UNLOCK (element);
  if (!context)
    return FALSE;

  gboolean answered = interop->answer_context_query (element, query, context);
  gst_cf_context_unref (context);
  return answered;
}

static GstCfEngine *
open_cuda (GstCfBackendChoice *choice, GstElement *element, gint device_id,
    const GstCfLinks *links, GstCfFailFunc fail, GError **error)
{
  const GstCfInterop *interop = gst_cf_get_interop ();
  int count = cf_driver_count_devices (error);

  if (!check_device (device_id, count, error))
    return NULL;

  GstCfContext *context =
      interop ? interop->find_context (element, device_id, error) : NULL;
  gboolean is_primary = !context && !*error;
  if (is_primary)
    context = gst_cf_context_get_primary (MAX (device_id, 0), count, error);
  if (!context)
    return NULL;

  GstCfEngine *engine = gst_cf_cuda_engine_new (element, links, context, fail);
  GST_INFO_OBJECT (element, "it works on device %d, in %s", context->device_id,
      is_primary ? "the primary context" : "the pipeline's context");
  GST_OBJECT_LOCK (element);
  choice->context = context;
  choice->active_device_id = context->device_id;
  choice->announces_context = is_primary && interop;
  GST_OBJECT_UNLOCK (element);
  if (choice->announces_context)
    interop->announce_context (element, context);
  gst_cf_context_unref (context);
  return engine;
}

#else

gboolean
gst_cf_backend_shares_cuda_memory (void)
{
  return FALSE;
}

void
gst_cf_backend_announce_context (
    GstCfBackendChoice *choice, GstElement *element)
{
}

gboolean
gst_cf_backend_answer_context (
    GstCfBackendChoice *choice, GstElement *element, GstQuery *query)
{
  return FALSE;
}

static GstCfEngine *
open_cuda (GstCfBackendChoice *choice, GstElement *element, gint device_id,
    const GstCfLinks *links, GstCfFailFunc fail, GError **error)
{
  g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
      "the plugin was built without CUDA");
  check_device (device_id, 0, error);
  return NULL;
}

#endif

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
  g_autoptr (GstElement) top = gst_cf_element_get_top (element);

  if (g_object_replace_data (
          G_OBJECT (top), "cudafilters-warned", NULL, top, NULL, NULL))
    GST_ELEMENT_WARNING (element, RESOURCE, NOT_FOUND,
        ("CUDA is not usable, so the filters run on the CPU: %s", reason),
        ("scripts/doctor or `python -m gstcudafilters` says how to mend this. "
         "Set backend=cpu or " BACKEND_VARIABLE "=cpu to choose the CPU."));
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
    engine = open_cuda (choice, element,
        device_id < 0 ? ask_for_device (element) : device_id, links, fail,
        &reason);

  if (engine) {
    GST_INFO_OBJECT (element, "back end: CUDA, as a device is usable");
  } else if (!reason) {
    GST_INFO_OBJECT (element, "back end: CPU, as asked");
  } else if (backend == GST_CF_BACKEND_AUTO && device_id < 0) {
    GST_INFO_OBJECT (element, "back end: CPU, as %s", reason->message);
    if (!choice->is_implicit)
      warn_once_per_pipeline (element, reason->message);
  } else {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "CUDA is not usable: %s", reason->message);
    return NULL;
  }

  GST_OBJECT_LOCK (element);
  choice->active = engine ? GST_CF_BACKEND_CUDA : GST_CF_BACKEND_CPU;
  if (backend == GST_CF_BACKEND_CPU)
    choice->active_device_id = -1;
  GST_OBJECT_UNLOCK (element);
  return engine ? engine : gst_cf_cpu_engine_new (element, links);
}

void
gst_cf_backend_close (GstCfBackendChoice *choice, GstElement *element)
{
  GST_OBJECT_LOCK (element);
  choice->context = NULL;
  choice->active_device_id = 0;
  choice->announces_context = FALSE;
  choice->active = GST_CF_BACKEND_AUTO;
  GST_OBJECT_UNLOCK (element);
}

void
gst_cf_backend_install_properties (GObjectClass *object_class)
{
  g_object_class_install_property (object_class, GST_CF_PROP_BACKEND,
      g_param_spec_enum ("backend", "Back end",
          "Where to run, from the next change out of NULL. "
          "GST_CUDAFILTERS_BACKEND in the environment decides what auto means",
          GST_TYPE_CF_BACKEND, GST_CF_BACKEND_AUTO,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, GST_CF_PROP_ACTIVE_BACKEND,
      g_param_spec_enum ("active-backend", "Active back end",
          "The back end in use; auto in the NULL state", GST_TYPE_CF_BACKEND,
          GST_CF_BACKEND_AUTO, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (object_class, GST_CF_PROP_CUDA_DEVICE_ID,
      gst_cf_param_spec_admit_all (
          g_param_spec_int ("cuda-device-id", "CUDA device ID",
              "The GPU to use, from the next change out of NULL; -1 is the "
              "pipeline's, or else the first",
              -1, G_MAXINT, -1, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS)));
  g_object_class_install_property (object_class, GST_CF_PROP_N_THREADS,
      gst_cf_param_spec_admit_all (g_param_spec_uint ("n-threads", "Threads",
          "The most threads that the CPU back end uses for a frame; 0 chooses "
          "by the idle cores and the amount of work",
          0, CF_MAX_THREADS, 0,
          G_PARAM_READWRITE | GST_PARAM_MUTABLE_PLAYING |
              G_PARAM_STATIC_STRINGS)));
}
