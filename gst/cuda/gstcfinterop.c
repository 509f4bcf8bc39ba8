/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds and announces a GstCudaContext, in the order that GstContext
 * prescribes.
 *
 * gst_cuda_ensure_element_context() does the same, but writes its result
 * without a lock while neighbours may query it. It also announces a persistent
 * context, which the element and its bins would keep in the NULL state. */
#include "gst/cuda/gstcfinterop.h"

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudamemory.h>
#include <gst/cuda/gstcudautils.h>

static GObject *
wrap_context (CUcontext handle, int device_id, GError **error)
{
  GstCudaContext *cuda = gst_cuda_load_library ()
      ? gst_cuda_context_new_wrapped (handle, device_id)
      : NULL;

  if (cuda)
    gst_cuda_memory_init_once ();
  else
    g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
        "GStreamer's CUDA library cannot use the primary context");
  return (GObject *) cuda;
}

static GstCudaContext *
find_given (GstElement *element, gint device_id)
{
  g_autoptr (GstContext) given =
      gst_element_get_context (element, GST_CUDA_CONTEXT_TYPE);
  GstCudaContext *cuda = NULL;

  gst_cuda_handle_set_context (element, given, device_id, &cuda);
  return cuda;
}

static GstCudaContext *
ask_neighbour (GstElement *element, const char *pad_name, gint device_id)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CUDA_CONTEXT_TYPE);
  GstContext *answer = NULL;
  GstCudaContext *cuda = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &answer);
  gst_cuda_handle_set_context (element, answer, device_id, &cuda);
  return cuda;
}

static GstCudaContext *
find_cuda_context (GstElement *element, gint device_id)
{
  GstCudaContext *cuda;

  if ((cuda = find_given (element, device_id)) ||
      (cuda = ask_neighbour (element, "src", device_id)) ||
      (cuda = ask_neighbour (element, "sink", device_id)))
    return cuda;

  gst_element_post_message (element,
      gst_message_new_need_context (
          GST_OBJECT (element), GST_CUDA_CONTEXT_TYPE));
  return find_given (element, device_id);
}

static GstCfContext *
find_context (GstElement *element, int device_id, GError **error)
{
  g_autoptr (GObject) cuda = (GObject *) find_cuda_context (element, device_id);

  if (!cuda)
    return NULL;
  gst_cuda_memory_init_once ();
  g_object_get (cuda, "cuda-device-id", &device_id, NULL);
  return gst_cf_context_get (cuda,
      gst_cuda_context_get_handle (GST_CUDA_CONTEXT (cuda)), device_id, error);
}

static void
announce_context (GstElement *element, GstCfContext *ours)
{
  GstContext *context = gst_context_new (GST_CUDA_CONTEXT_TYPE, FALSE);

  gst_structure_set (gst_context_writable_structure (context),
      GST_CUDA_CONTEXT_TYPE, GST_TYPE_CUDA_CONTEXT, ours->holder,
      "cuda-device-id", G_TYPE_UINT, ours->device_id, NULL);
  gst_element_set_context (element, context);
  gst_element_post_message (
      element, gst_message_new_have_context (GST_OBJECT (element), context));
}

static gboolean
answer_context_query (
    GstElement *element, GstQuery *query, GstCfContext *context)
{
  return gst_cuda_handle_context_query (
      element, query, GST_CUDA_CONTEXT (context->holder));
}

const GstCfInterop gst_cf_interop = { wrap_context, find_context,
  announce_context, answer_context_query, &gst_cf_interop_memory };
