/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/watch.h"

#define MAX_UNANSWERED 1000

typedef struct {
  GstClockTime time;
  RefPicture *picture;
} Input;

static void
input_free (gpointer data)
{
  Input *input = data;

  g_clear_pointer (&input->picture, ref_picture_free);
  g_free (input);
}

/* Encoders shift timestamps and segments alike. */
static GstClockTime
running_time (const GstSegment *segment, GstBuffer *buffer)
{
  return gst_segment_to_running_time (
      segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
}

static GstPadProbeReturn
record_input (GstPad *pad, GstPadProbeInfo *info, gpointer inputs)
{
  Input *input;

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
    g_autoptr (GstEvent) event =
        gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);

    /* The pad loses these as the pipeline stops. */
    if (!caps || !event)
      return GST_PAD_PROBE_OK;
    if (g_async_queue_length (inputs) > MAX_UNANSWERED)
      g_error ("Frames keep going in, and none comes out");

    const GstSegment *segment;

    gst_event_parse_segment (event, &segment);
    input = g_new (Input, 1);
    *input = (Input){ running_time (segment, info->data),
      picture_from_caps (caps, info->data) };
    g_async_queue_push (inputs, input);
  } else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP) {
    while ((input = g_async_queue_try_pop (inputs)))
      input_free (input);
  }
  return GST_PAD_PROBE_OK;
}

Watch *
watch_prepare (const char *source, const char *line)
{
  Watch *watch = g_new0 (Watch, 1);
  g_autofree char *whole = g_strdup_printf (
      "%s ! capsfilter name=in caps-change-mode=delayed ! %s ! "
      "capsfilter name=out caps-change-mode=delayed ! "
      "appsink name=sink sync=false max-buffers=2",
      source, line);

  watch->pipeline = pipeline_new (whole);
  watch->inputs = g_async_queue_new_full (input_free);

  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (pipeline_get (watch->pipeline, "in"), "src");
  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM |
          GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      record_input, watch->inputs, NULL);
  return watch;
}

Watch *
watch_new (const char *in_caps, const char *line)
{
  Watch *watch = watch_prepare (
      "videotestsrc pattern=snow ! video/x-raw,framerate=10/1", line);

  watch_set_caps (watch, "in", in_caps);
  pipeline_set_state (watch->pipeline, GST_STATE_PLAYING);
  return watch;
}

static void
drop_frame (Watch *watch)
{
  g_clear_pointer (&watch->in, ref_picture_free);
  g_clear_pointer (&watch->out, ref_picture_free);
  gst_clear_buffer (&watch->buffer);
}

void
watch_free (Watch *watch)
{
  drop_frame (watch);
  pipeline_free (watch->pipeline);
  g_async_queue_unref (watch->inputs);
  g_free (watch);
}

void
watch_set_caps (Watch *watch, const char *filter, const char *caps)
{
  gst_util_set_object_arg (
      G_OBJECT (pipeline_get (watch->pipeline, filter)), "caps", caps);
}

gboolean
watch_pull (Watch *watch)
{
  drop_frame (watch);

  /* In 1.22, appsink fails after a flush if its sample is still held. */
  g_autoptr (GstSample) sample = pipeline_pull (watch->pipeline);
  Input *input = g_async_queue_try_pop (watch->inputs);
  if (!sample) {
    fail_if (input, "the last frames were lost");
    return FALSE;
  }

  watch->buffer = gst_buffer_ref (gst_sample_get_buffer (sample));
  fail_unless (input, "more frames came out than went in");
  fail_unless_equals_uint64 (
      running_time (gst_sample_get_segment (sample), watch->buffer),
      input->time);
  watch->in = g_steal_pointer (&input->picture);
  watch->out = picture_from_caps (gst_sample_get_caps (sample), watch->buffer);
  input_free (input);
  fail_unless (watch->in && watch->out, "a frame cannot be mapped");
  return TRUE;
}

void
watch_check (Watch *watch, const char *line, int n_frames)
{
  for (int i = 0; i < n_frames; i++) {
    fail_unless (watch_pull (watch), "the stream ended early");
    assert_modelled (line, watch->in, watch->out);
  }
}
