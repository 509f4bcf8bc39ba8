/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/bus.h"

#include "tests/support/runner.h"

#include <gst/app/gstappsink.h>

struct _Inbox {
  GstBus *bus;
  GQueue errors, warnings; /* They hold interned texts. */
  GQueue results; /* It holds the structures of element messages. */
  gboolean ended;
};

Inbox *
inbox_new (GstBus *bus)
{
  Inbox *inbox = g_new0 (Inbox, 1);

  inbox->bus = gst_object_ref (bus);
  return inbox;
}

/* Returns whether a message came in time. */
static gboolean
receive (Inbox *inbox, GstClockTime timeout)
{
  g_autoptr (GstMessage) message = gst_bus_timed_pop (inbox->bus, timeout);
  g_autoptr (GError) error = NULL;

  if (!message)
    return FALSE;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_queue_push_tail (
        &inbox->errors, (char *) g_intern_string (error->message));
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING) {
    gst_message_parse_warning (message, &error, NULL);
    g_queue_push_tail (
        &inbox->warnings, (char *) g_intern_string (error->message));
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS) {
    inbox->ended = TRUE;
  } else if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ELEMENT) {
    g_queue_push_tail (&inbox->results,
        gst_structure_copy (gst_message_get_structure (message)));
  }
  return TRUE;
}

static void
receive_all (Inbox *inbox)
{
  while (receive (inbox, 0))
    continue;
}

void
inbox_free (Inbox *inbox)
{
  receive_all (inbox);
  fail_if (inbox->errors.head, "unexpected error: %s",
      (char *) inbox->errors.head->data);
  fail_if (inbox->warnings.head, "unexpected warning: %s",
      (char *) inbox->warnings.head->data);

  g_queue_clear_full (&inbox->results, (GDestroyNotify) gst_structure_free);
  gst_bus_set_flushing (inbox->bus, TRUE);
  gst_object_unref (inbox->bus);
  g_free (inbox);
}

const char *
inbox_error_text (Inbox *inbox)
{
  receive_all (inbox);
  return inbox->errors.head ? inbox->errors.head->data : "no error";
}

const char *
inbox_take_one (Inbox *inbox, GstMessageType type, const char *pattern)
{
  GQueue *queue = type == GST_MESSAGE_ERROR ? &inbox->errors : &inbox->warnings;
  const char *kind = gst_message_type_get_name (type);

  receive_all (inbox);
  const char *text = g_queue_pop_head (queue);
  fail_unless (text, "no %s that matches '%s' was posted", kind, pattern);
  fail_if (queue->head, "the %s '%s' was followed by '%s'", kind, text,
      (char *) g_queue_peek_head (queue));
  fail_unless (g_regex_match_simple (pattern, text, G_REGEX_CASELESS, 0),
      "the %s '%s' does not match '%s'", kind, text, pattern);
  return text;
}

int
inbox_take_warnings (Inbox *inbox, const char *pattern)
{
  int count = 0;

  receive_all (inbox);
  for (; inbox->warnings.head &&
       g_regex_match_simple (pattern, inbox->warnings.head->data, 0, 0);
       count++)
    g_queue_pop_head (&inbox->warnings);
  return count;
}

GstStructure *
inbox_take_named (Inbox *inbox, const char *name)
{
  receive_all (inbox);
  for (GList *link = inbox->results.head; link; link = link->next) {
    GstStructure *fields = link->data;

    if (gst_structure_has_name (fields, name)) {
      g_queue_delete_link (&inbox->results, link);
      return fields;
    }
  }
  return NULL;
}

GstStructure *
inbox_take_statistics (Inbox *inbox)
{
  return inbox_take_named (inbox, "cudaminmax");
}

Pipeline *
pipeline_new_without_context (const char *line)
{
  Pipeline *pipeline = g_new0 (Pipeline, 1);
  g_autoptr (GError) error = NULL;

  pipeline->element =
      gst_parse_launch_full (line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  fail_if (error, "%s: %s", line, error->message);
  gst_object_ref_sink (pipeline->element);
  gst_pipeline_set_auto_flush_bus (GST_PIPELINE (pipeline->element), FALSE);
  pipeline->inbox = inbox_new (GST_ELEMENT_BUS (pipeline->element));
  return pipeline;
}

Pipeline *
pipeline_new (const char *line)
{
  Pipeline *pipeline = pipeline_new_without_context (line);

  gpu_share_with (pipeline->element);
  return pipeline;
}

void
pipeline_free (Pipeline *pipeline)
{
  pipeline_set_state (pipeline, GST_STATE_NULL);
  inbox_free (pipeline->inbox);
  gst_object_unref (pipeline->element);
  g_free (pipeline);
}

GstElement *
pipeline_get (Pipeline *pipeline, const char *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (pipeline->element), name);

  fail_unless (element, "no element is named %s", name);
  gst_object_unref (element);
  return element;
}

void
pipeline_set_state (Pipeline *pipeline, GstState state)
{
  gboolean reached = gst_element_set_state (pipeline->element, state) !=
          GST_STATE_CHANGE_FAILURE &&
      gst_element_get_state (pipeline->element, NULL, NULL, CHECK_TIMEOUT) ==
          GST_STATE_CHANGE_SUCCESS;

  fail_unless (reached, "the pipeline did not reach state %d: %s", state,
      inbox_error_text (pipeline->inbox));
}

GstSample *
pipeline_pull (Pipeline *pipeline)
{
  GstAppSink *sink = GST_APP_SINK (pipeline_get (pipeline, "sink"));
  GstSample *sample = gst_app_sink_try_pull_sample (sink, CHECK_TIMEOUT);

  fail_unless (sample || gst_app_sink_is_eos (sink), "the stream stalled: %s",
      inbox_error_text (pipeline->inbox));
  return sample;
}

void
pipeline_run_to_end (Pipeline *pipeline)
{
  Inbox *inbox = pipeline->inbox;

  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  while (!inbox->ended && !inbox->errors.head && receive (inbox, CHECK_TIMEOUT))
    continue;
  fail_unless (
      inbox->ended, "the stream did not end: %s", inbox_error_text (inbox));
  inbox->ended = FALSE;
}

const char *
enum_property (gpointer object, const char *name)
{
  GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (object), name);
  int value;

  fail_unless (G_IS_PARAM_SPEC_ENUM (spec), "%s is no enum property", name);
  g_object_get (object, name, &value, NULL);
  return g_enum_get_value (G_PARAM_SPEC_ENUM (spec)->enum_class, value)
      ->value_nick;
}
