/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcftimeline.h"

#include "gst/analysis/gstcfsignal.h"
#include "gst/engine/gstcfbin.h"
#include "gst/engine/gstcfbuffer.h"

/* FFmpeg and players assume this frame duration for images, and for streams
 * without a frame rate. */
#define DEFAULT_DURATION (GST_SECOND / 25)

/* Containers store milliseconds, so a smaller step would not survive muxing. */
#define SMALLEST_STEP GST_MSECOND

/* If a live stream's timestamps jump by this much more than the real time that
 * has passed, the camera's clock is taken to have been reset. */
#define LARGEST_LEAP (10 * GST_SECOND)

struct _GstCfTimeline {
  GstElement parent;
  GstPad *sinkpad, *srcpad;

  gboolean joins;
  GstClockTime own_latency;
  gint has_ended, was_refused; /* They are atomic. */

  /* The object lock guards these. */
  gboolean is_live;
  GstClockTime latency; /* It was the last answer to a latency query. */
  GstClockTimeDiff offset; /* It is added to the connection's timestamps. */

  /* The sink pad's stream lock guards these. */
  GstSegment segment; /* It is the connection's. */
  GstClockTime frame_duration;
  GstClockTime last, last_duration, last_alarm;
  gint64 last_arrival;
  gboolean needs_offset; /* The connection's times are not the pipeline's. */
  gboolean has_started, is_lost;
  /* Downstream has asked for no more frames. Some elements say so only once,
   * and the decoder's queue would go on. */
  gboolean has_enough;
};

#define gst_cf_timeline_parent_class parent_class
G_DEFINE_TYPE (GstCfTimeline, gst_cf_timeline, GST_TYPE_ELEMENT)

GstClockTime
gst_cf_timeline_get_running_time (GstCfTimeline *self)
{
  GstElement *element = GST_ELEMENT (self);

  GST_OBJECT_LOCK (self);
  gboolean is_playing = GST_STATE (self) == GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK (self);

  GstClockTime now = is_playing ? gst_element_get_current_running_time (element)
                                : gst_element_get_start_time (element);
  return GST_CLOCK_TIME_IS_VALID (now) ? now : 0;
}

static void
push_stream_start (GstCfTimeline *self)
{
  if (self->has_started)
    return;

  g_autofree char *id = g_uuid_string_random ();
  GstEvent *event = gst_event_new_stream_start (id);
  gst_event_set_group_id (event, gst_util_group_id_next ());
  gst_pad_push_event (self->srcpad, event);
  self->has_started = TRUE;
}

static gboolean
has_segment (GstCfTimeline *self)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (self->srcpad, GST_EVENT_SEGMENT, 0);

  return event != NULL;
}

static void
push_own_segment (GstCfTimeline *self)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  if (!has_segment (self))
    gst_pad_push_event (self->srcpad, gst_event_new_segment (&segment));
}

static GstStructure *
post_alarm (GstCfTimeline *self, const char *reason)
{
  GstElement *owner = GST_ELEMENT (GST_OBJECT_PARENT (self));

  /* A pipeline that is stopping has already set its running time to 0. */
  self->last_alarm = MAX (
      reason ? self->last_alarm : 0, gst_cf_timeline_get_running_time (self));

  GstStructure *alarm =
      gst_cf_signal_describe_alarm (owner, reason, self->last_alarm);
  gst_element_post_message (owner,
      gst_message_new_element (GST_OBJECT (owner), gst_structure_copy (alarm)));
  return alarm;
}

static void
announce (GstCfTimeline *self, gboolean is_lost)
{
  GstStructure *alarm =
      self->joins ? post_alarm (self, is_lost ? NULL : "condition") : NULL;

  self->is_lost = is_lost;
  push_stream_start (self);
  gst_pad_push_event (self->srcpad, gst_cf_signal_new_event (is_lost, alarm));
}

gboolean
gst_cf_timeline_lose (GstCfTimeline *self)
{
  GST_PAD_STREAM_LOCK (self->sinkpad);
  gboolean is_new = !self->is_lost;
  if (is_new)
    announce (self, TRUE);
  GST_PAD_STREAM_UNLOCK (self->sinkpad);
  return is_new;
}

void
gst_cf_timeline_drain (GstCfTimeline *self)
{
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  GST_PAD_STREAM_LOCK (self->sinkpad);
  if (!self->is_live)
    gst_pad_peer_query (self->srcpad, drain);
  GST_PAD_STREAM_UNLOCK (self->sinkpad);
}

/* This may run after a stop, and must then not end the next run. The lock holds
 * off the stop between the check and the event. */
static void
push_eos (GstElement *element, gpointer eos)
{
  GstCfTimeline *self = GST_CF_TIMELINE (element);

  GST_PAD_STREAM_LOCK (self->sinkpad);
  if (gst_cf_timeline_has_ended (self))
    gst_pad_send_event (self->sinkpad, gst_event_ref (eos));
  GST_PAD_STREAM_UNLOCK (self->sinkpad);
}

void
gst_cf_timeline_end (GstCfTimeline *self, GstEvent *eos)
{
  g_atomic_int_set (&self->has_ended, TRUE);
  gst_element_call_async (
      GST_ELEMENT (self), push_eos, eos, (GDestroyNotify) gst_event_unref);
}

gboolean
gst_cf_timeline_has_ended (GstCfTimeline *self)
{
  return g_atomic_int_get (&self->has_ended);
}

gboolean
gst_cf_timeline_was_refused (GstCfTimeline *self)
{
  return g_atomic_int_get (&self->was_refused);
}

static void
recalculate_latency (GstElement *pipeline, gpointer unused)
{
  gst_bin_recalculate_latency (GST_BIN (pipeline));
}

/* The sinks may have started before this connection's latency was known, and
 * many applications ignore the message that asks them to set it again. */
static void
update_pipeline_latency (GstCfTimeline *self)
{
  g_autoptr (GstElement) top = gst_cf_element_get_top (GST_ELEMENT (self));

  if (GST_IS_PIPELINE (top))
    gst_element_call_async (top, recalculate_latency, NULL, NULL);
}

void
gst_cf_timeline_begin (GstCfTimeline *self, gboolean is_live)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean follows_clock = FALSE;

  if (gst_pad_peer_query (self->sinkpad, query))
    gst_query_parse_latency (query, &follows_clock, NULL, NULL);

  GST_PAD_STREAM_LOCK (self->sinkpad);
  GST_OBJECT_LOCK (self);
  self->is_live = is_live;
  self->offset = 0;
  GST_OBJECT_UNLOCK (self);
  self->needs_offset = self->joins && !follows_clock;
  if (self->is_lost)
    announce (self, FALSE);
  GST_PAD_STREAM_UNLOCK (self->sinkpad);

  if (self->joins || is_live)
    update_pipeline_latency (self);
}

/* Returns the time of a frame whose own time is unknown or has been used. */
static GstClockTime
time_after_last (GstCfTimeline *self)
{
  if (GST_CLOCK_TIME_IS_VALID (self->last))
    return self->last + (self->is_live ? SMALLEST_STEP : self->last_duration);
  return self->joins ? 0 : self->segment.start;
}

static GstClockTime
time_of_arrival (GstCfTimeline *self)
{
  GstClockTime now = gst_cf_timeline_get_running_time (self);

  if (!self->joins)
    now = gst_segment_position_from_running_time (
        &self->segment, GST_FORMAT_TIME, now);
  return GST_CLOCK_TIME_IS_VALID (now) ? MAX (now, time_after_last (self))
                                       : time_after_last (self);
}

static gboolean
has_leapt (GstCfTimeline *self, GstClockTime time)
{
  GstClockTimeDiff elapsed =
      (g_get_monotonic_time () - self->last_arrival) * GST_USECOND;

  return self->is_live && GST_CLOCK_TIME_IS_VALID (self->last) &&
      ABS (GST_CLOCK_DIFF (self->last, time)) > elapsed + LARGEST_LEAP;
}

/* After a seek, a decoder moves each frame that overlaps the segment's start to
 * that start. A step of a whole duration would then shift all later frames. */
static gboolean
is_clipped (GstCfTimeline *self, GstClockTime time)
{
  return !self->is_live && time > 0 && time == self->segment.start;
}

static GstClockTime
choose_timestamp (GstCfTimeline *self, GstClockTime time)
{
  if (self->joins && GST_CLOCK_TIME_IS_VALID (time))
    time = gst_segment_to_running_time (&self->segment, GST_FORMAT_TIME, time);
  if (!GST_CLOCK_TIME_IS_VALID (time))
    return self->is_live ? time_of_arrival (self) : time_after_last (self);

  if (self->needs_offset || has_leapt (self, time + self->offset)) {
    GstClockTimeDiff offset = GST_CLOCK_DIFF (time, time_of_arrival (self));

    GST_OBJECT_LOCK (self);
    self->offset = offset;
    GST_OBJECT_UNLOCK (self);
    self->needs_offset = FALSE;
  }

  time = MAX ((GstClockTimeDiff) time + self->offset, 0);
  if (!GST_CLOCK_TIME_IS_VALID (self->last) || time > self->last)
    return time;
  return is_clipped (self, time) ? self->last + GST_USECOND
                                 : time_after_last (self);
}

static GstFlowReturn
gst_cf_timeline_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstCfTimeline *self = GST_CF_TIMELINE (parent);

  if (gst_cf_timeline_has_ended (self) || self->has_enough) {
    gst_buffer_unref (buffer);
    return GST_FLOW_EOS;
  }

  if (self->segment.rate > 0) {
    self->last = choose_timestamp (self, GST_BUFFER_PTS (buffer));
    self->last_arrival = g_get_monotonic_time ();
    self->last_duration =
        GST_BUFFER_DURATION_IS_VALID (buffer) && buffer->duration > 0
        ? buffer->duration
        : self->frame_duration;
    if (buffer->pts != self->last) {
      buffer = gst_cf_buffer_make_writable (buffer);
      buffer->pts = self->last;
      buffer->dts = GST_CLOCK_TIME_NONE;
    }
  }

  GstFlowReturn flow = gst_pad_push (self->srcpad, buffer);
  self->has_enough = flow == GST_FLOW_EOS;
  if (flow == GST_FLOW_NOT_LINKED || flow < GST_FLOW_EOS)
    g_atomic_int_set (&self->was_refused, TRUE);
  return flow;
}

static void
note_caps (GstCfTimeline *self, GstEvent *event)
{
  int rate_n = 0, rate_d = 1;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  gst_structure_get_fraction (
      gst_caps_get_structure (caps, 0), "framerate", &rate_n, &rate_d);
  self->frame_duration = rate_n > 0
      ? gst_util_uint64_scale_int (GST_SECOND, rate_d, rate_n)
      : DEFAULT_DURATION;
}

/* Returns the event to push, or NULL. */
static GstEvent *
take_segment (GstCfTimeline *self, GstEvent *event)
{
  GstSegment old = self->segment;

  self->has_enough = FALSE;
  gst_event_copy_segment (event, &self->segment);
  if (self->joins || self->segment.format != GST_FORMAT_TIME) {
    if (self->segment.format != GST_FORMAT_TIME)
      gst_segment_init (&self->segment, GST_FORMAT_TIME);
    if (gst_pad_has_current_caps (self->srcpad))
      push_own_segment (self);
    gst_event_unref (event);
    return NULL;
  }

  if (self->segment.start != old.start || self->segment.base != old.base)
    self->last = GST_CLOCK_TIME_NONE;
  return event;
}

static gboolean
gst_cf_timeline_sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCfTimeline *self = GST_CF_TIMELINE (parent);

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      if (self->joins) {
        push_stream_start (self);
        gst_clear_event (&event);
      }
      self->has_started = TRUE;
      break;
    case GST_EVENT_CAPS:
      note_caps (self, event);
      break;
    case GST_EVENT_SEGMENT:
      event = take_segment (self, event);
      break;
    case GST_EVENT_FLUSH_STOP:
      if (!self->joins) {
        self->last = GST_CLOCK_TIME_NONE;
        g_atomic_int_set (&self->has_ended, FALSE);
      }
      G_GNUC_FALLTHROUGH;
    case GST_EVENT_FLUSH_START:
    case GST_EVENT_GAP:
    case GST_EVENT_STREAM_GROUP_DONE:
      if (self->joins)
        gst_clear_event (&event);
      break;
    case GST_EVENT_EOS:
      push_stream_start (self);
      if (self->joins && self->is_lost)
        gst_structure_free (post_alarm (self, "end"));
      self->is_lost = FALSE;
      break;
    default:
      break;
  }
  return !event || gst_pad_push_event (self->srcpad, event);
}

static gboolean
gst_cf_timeline_src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCfTimeline *self = GST_CF_TIMELINE (parent);

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK && self->joins) {
    gst_event_unref (event);
    return FALSE;
  }

  /* The decoder compares a QoS event with its connection's timestamps, so the
   * offset is taken out again. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_QOS) {
    event = gst_event_make_writable (event);
    GST_OBJECT_LOCK (self);
    gst_event_set_running_time_offset (
        event, gst_event_get_running_time_offset (event) - self->offset);
    GST_OBJECT_UNLOCK (self);
  }
  return gst_pad_push_event (self->sinkpad, event);
}

/* The answer has no maximum latency. A webcam's few buffers would give a
 * maximum below the latency of a network camera in the same pipeline, and the
 * pipeline could then not configure any latency. */
static gboolean
answer_latency (GstCfTimeline *self, GstQuery *query)
{
  GstClockTime min = 0;
  gboolean has_answer = gst_pad_peer_query (self->sinkpad, query);
  gboolean follows_clock = FALSE;

  if (has_answer)
    gst_query_parse_latency (query, &follows_clock, &min, NULL);

  GST_OBJECT_LOCK (self);
  gboolean is_live = follows_clock || self->is_live;
  if (has_answer)
    self->latency = follows_clock ? min : min + self->own_latency;
  if (is_live)
    gst_query_set_latency (query, TRUE, self->latency, GST_CLOCK_TIME_NONE);
  GST_OBJECT_UNLOCK (self);
  return has_answer || is_live;
}

static gboolean
gst_cf_timeline_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCfTimeline *self = GST_CF_TIMELINE (parent);

  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY)
    return answer_latency (self, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_SEEKING && self->joins)
    return FALSE;
  return gst_pad_query_default (pad, parent, query);
}

void
gst_cf_timeline_reset (
    GstCfTimeline *self, gboolean joins, GstClockTime latency)
{
  self->joins = self->is_live = joins;
  self->own_latency = self->latency = latency;
  self->has_ended = self->was_refused = self->has_started = self->has_enough =
      FALSE;
  self->last = GST_CLOCK_TIME_NONE;
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
}

static GstStateChangeReturn
gst_cf_timeline_change_state (GstElement *element, GstStateChange transition)
{
  GstCfTimeline *self = GST_CF_TIMELINE (element);
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (parent_class)->change_state (element, transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    if (self->joins && self->is_lost)
      gst_structure_free (post_alarm (self, "end"));
    self->is_lost = FALSE;
    g_atomic_int_set (&self->has_ended, FALSE);
  }
  return result;
}

static GstPad *
add_pad (GstCfTimeline *self, const char *name, GstPadDirection direction)
{
  GstPad *pad = gst_pad_new (name, direction);

  GST_PAD_SET_PROXY_CAPS (pad);
  GST_PAD_SET_PROXY_ALLOCATION (pad);
  gst_element_add_pad (GST_ELEMENT (self), pad);
  return pad;
}

static void
gst_cf_timeline_init (GstCfTimeline *self)
{
  self->sinkpad = add_pad (self, "sink", GST_PAD_SINK);
  self->srcpad = add_pad (self, "src", GST_PAD_SRC);
  gst_pad_set_chain_function (self->sinkpad, gst_cf_timeline_chain);
  gst_pad_set_event_function (self->sinkpad, gst_cf_timeline_sink_event);
  gst_pad_set_event_function (self->srcpad, gst_cf_timeline_src_event);
  gst_pad_set_query_function (self->srcpad, gst_cf_timeline_src_query);
}

static void
gst_cf_timeline_class_init (GstCfTimelineClass *klass)
{
  GST_ELEMENT_CLASS (klass)->change_state = gst_cf_timeline_change_state;
}
