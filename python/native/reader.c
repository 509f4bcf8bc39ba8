/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/reader.h"

#include "python/native/loan.h"

/* Ctrl-C and errors go unnoticed for at most this long. */
#define WAIT (50 * GST_MSECOND)

/* Our elements know their back end from the READY state on. Those without a
 * cuda-device-id use the device of an element that has one. cudasrc, which is a
 * bin, does not count, so that filters on the CPU give arrays on the host. */
static void
note_device (const GValue *item, gpointer reader)
{
  GObject *element = g_value_get_object (item);
  Reader *self = reader;
  int backend, device_id;

  if (GST_IS_BIN (element) || !pipeline_element_is_ours (GST_ELEMENT (element)))
    return;
  g_object_get (
      element, "active-backend", &backend, "cuda-device-id", &device_id, NULL);

  GParamSpecEnum *backends = G_PARAM_SPEC_ENUM (g_object_class_find_property (
      G_OBJECT_GET_CLASS (element), "active-backend"));
  if (backend == g_enum_get_value_by_nick (backends->enum_class, "cuda")->value)
    self->device = MAX (self->device, MAX (device_id, 0));
}

/* The cause is often only in the debug text, after the first line, which names
 * a place in the source code. */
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

/* Only warnings stay on the bus. Nobody would read the other messages, and they
 * would pile up. */
static GstBusSyncReply
handle_message (GstBus *bus, GstMessage *message, gpointer self)
{
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    return GST_BUS_PASS;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    note_failure (self, message);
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

  if (gst_element_set_state (pipeline, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_FAILURE) {
    g_autoptr (GstIterator) elements =
        gst_bin_iterate_elements (GST_BIN (pipeline));

    gst_iterator_foreach (elements, note_device, self);
    return TRUE;
  }
  if (!has_failed (self, error))
    g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_STATE_CHANGE,
        "An element did not start, and gave no reason; GST_DEBUG=2 may log it");
  return FALSE;
}

Reader *
reader_open (const char *location, const char *filters, GError **error)
{
  Reader *self = g_new0 (Reader, 1);

  self->device = LOAN_HOST;
  if (pipeline_init (&self->parts, location, filters, error) &&
      start (self, error))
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

  /* An error is posted before its EOS, so checking in this order cannot miss
   * it. */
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
