/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfdiscovery.h"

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

GstCudaContext *
gst_cf_find_cuda_context (GstElement *element, gint device_id)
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

void
gst_cf_announce_cuda_context (GstElement *element, GstCudaContext *cuda)
{
  GstContext *context = gst_context_new (GST_CUDA_CONTEXT_TYPE, FALSE);
  guint device_id;

  g_object_get (cuda, "cuda-device-id", &device_id, NULL);
  gst_structure_set (gst_context_writable_structure (context),
      GST_CUDA_CONTEXT_TYPE, GST_TYPE_CUDA_CONTEXT, cuda, "cuda-device-id",
      G_TYPE_UINT, device_id, NULL);
  gst_element_set_context (element, context);
  gst_element_post_message (
      element, gst_message_new_have_context (GST_OBJECT (element), context));
}
