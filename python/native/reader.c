/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/reader.h"

#include "config.h"
#include "python/native/loan.h"
#ifdef HAVE_CUDA
#include "python/native/primary.h"
#endif

/* How long Ctrl-C and errors can go unnoticed. */
#define WAIT (50 * GST_MSECOND)

/* A file is decoded ahead of its reader. A live source stays fresh. */
#define QUEUED_OF_FILE 4
#define QUEUED_OF_LIVE 2

#ifdef HAVE_CUDA
/* An element that is given nothing makes a context of its own, or says why it
 * cannot. Only elements that are about to use CUDA ask. */
static void
give_primary_context (Reader *self, GstElement *element)
{
  g_auto (GValue) device_id = G_VALUE_INIT;

  g_value_init (&device_id, G_TYPE_INT);
  if (g_object_class_find_property (
          G_OBJECT_GET_CLASS (element), "cuda-device-id"))
    g_object_get_property (G_OBJECT (element), "cuda-device-id", &device_id);

  int device = MAX (g_value_get_int (&device_id), 0);
  GstCudaContext *primary = primary_get (device, NULL);
  if (!primary)
    return;

  g_autoptr (GstContext) context = gst_context_new_cuda_context (primary);
  gst_element_set_context (element, context);
  gst_object_unref (primary);
  if (pipeline_element_is_ours (element))
    g_atomic_int_compare_and_exchange (&self->device, LOAN_HOST, device);
}
#endif

/* The cause is often only in the debug text, below its line of source code. */
static void
note_failure (Reader *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *debug = NULL;

  gst_message_parse_error (message, &error, &debug);

  const char *detail = debug ? strchr (debug, '\n') : NULL;
  GError *failure = g_error_new (error->domain, error->code, "%s: %s%s",
      GST_MESSAGE_SRC_NAME (message), error->message, detail ? detail : "");
  if (!g_atomic_pointer_compare_and_exchange (&self->failure, NULL, failure))
    g_error_free (failure);
}

/* Nobody would read the other messages, and they would pile up. */
static GstBusSyncReply
handle_message (GstBus *bus, GstMessage *message, gpointer self)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    return GST_BUS_PASS;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    note_failure (self, message);
#ifdef HAVE_CUDA
  const char *type;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_NEED_CONTEXT &&
      gst_message_parse_context_type (message, &type) &&
      g_str_equal (type, GST_CUDA_CONTEXT_TYPE))
    give_primary_context (self, GST_ELEMENT (GST_MESSAGE_SRC (message)));
#endif
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static gboolean
has_failed (Reader *self, GError **error)
{
  const GError *failure = g_atomic_pointer_get (&self->failure);

  if (failure)
    g_propagate_error (error, g_error_copy (failure));
  return failure != NULL;
}

static gboolean
start (Reader *self, GError **error)
{
  GstElement *pipeline = self->parts.pipeline;

  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (pipeline), handle_message, self, NULL);

  GstStateChangeReturn paused =
      gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gboolean is_live = paused == GST_STATE_CHANGE_NO_PREROLL;
  gst_app_sink_set_drop (self->parts.sink, is_live);
  gst_app_sink_set_max_buffers (
      self->parts.sink, is_live ? QUEUED_OF_LIVE : QUEUED_OF_FILE);

  if (paused != GST_STATE_CHANGE_FAILURE &&
      gst_element_set_state (pipeline, GST_STATE_PLAYING) !=
          GST_STATE_CHANGE_FAILURE)
    return TRUE;
  if (!has_failed (self, error))
    g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_STATE_CHANGE,
        "An element did not start, and gave no reason; GST_DEBUG=2 may log it");
  return FALSE;
}

Reader *
reader_open (const char *uri, const char *filters, GError **error)
{
  Reader *self = g_new0 (Reader, 1);

  self->device = LOAN_HOST;
  if (pipeline_init (&self->parts, uri, filters, error) && start (self, error))
    return self;
  reader_free (self);
  return NULL;
}

void
reader_stop (Reader *self)
{
  gst_element_set_state (self->parts.pipeline, GST_STATE_NULL);
}

void
reader_free (Reader *self)
{
  if (self->parts.pipeline) {
    reader_stop (self);
    gst_bus_set_sync_handler (
        GST_ELEMENT_BUS (self->parts.pipeline), NULL, NULL, NULL);
    gst_object_unref (self->parts.pipeline);
  }
  g_clear_error (&self->failure);
  g_free (self);
}

/* Frames from before a failure are still handed over. */
GstSample *
reader_try_pull (Reader *self, gboolean *ended, GError **error)
{
  GstAppSink *sink = self->parts.sink;
  GstSample *sample = gst_app_sink_try_pull_sample (sink, WAIT);

  /* An error comes before its end of stream, so it is looked for after. */
  *ended = !sample && gst_app_sink_is_eos (sink);
  *ended |= !sample && has_failed (self, error);
  return sample;
}

char *
reader_pop_warning (Reader *self)
{
  g_autoptr (GstMessage) message =
      gst_bus_pop (GST_ELEMENT_BUS (self->parts.pipeline));
  g_autoptr (GError) warning = NULL;

  if (!message)
    return NULL;
  gst_message_parse_warning (message, &warning, NULL);
  return g_strdup_printf (
      "%s: %s", GST_MESSAGE_SRC_NAME (message), warning->message);
}
