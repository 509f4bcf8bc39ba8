/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/source.h"

/* A file is decoded this far ahead of its reader. */
#define QUEUED_OF_FILE 4

/* Frames from before a failure may still be in a queue of the filters. */
#define STRAGGLER_TIME (50 * G_TIME_SPAN_MILLISECOND)

#define LOCK_UNTIL_RETURN(self) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new ((self)->lock)

static void
clear_events (GQueue *events)
{
  g_queue_clear_full (events, (GDestroyNotify) gst_message_unref);
}

void
item_free (Item *item)
{
  gst_sample_unref (item->sample);
  g_clear_pointer (&item->picture, gst_sample_unref);
  clear_events (&item->events);
  g_free (item);
}

/* The next frame inherits the events of a frame that nobody gets. */
static void
drop_oldest (Source *self)
{
  Item *oldest = g_queue_pop_head (&self->items);
  Item *next = g_queue_peek_head (&self->items);

  while (oldest->events.length > 0)
    g_queue_push_head (next ? &next->events : &self->events,
        g_queue_pop_tail (&oldest->events));
  item_free (oldest);
}

static void
drop_frames (Source *self)
{
  while (self->items.length > 0)
    drop_oldest (self);
  g_queue_clear_full (&self->pictures, (GDestroyNotify) gst_sample_unref);
}

/* Behind a queue, an analyser may be ahead of the frame. The times of cudasrc's
 * alarms are the clock's, which is always ahead. */
static gboolean
is_due (Source *self, GstMessage *event, GstClockTime running_time)
{
  const GstStructure *fields = gst_message_get_structure (event);
  guint64 time = 0;

  gst_structure_get_uint64 (fields, "running-time", &time);
  if (g_strcmp0 (gst_structure_get_string (fields, "reason"), "end") == 0)
    time = GST_CLOCK_TIME_NONE;
  return time <= running_time ||
      GST_MESSAGE_SRC (event) == GST_OBJECT (self->gate.source);
}

/* Moves the events up to @running_time from the bus to the source's list. */
static void
collect_events (Source *self, GstClockTime running_time)
{
  GstMessage *event;

  while ((event = g_async_queue_try_pop (self->parts.events))) {
    if (!is_due (self, event, running_time)) {
      g_async_queue_push_front (self->parts.events, event);
      return;
    }
    g_queue_push_tail (&self->events, event);
  }
}

void
source_take_events (Source *self, GQueue *events)
{
  if (self->items.length > 0)
    return;
  collect_events (self, GST_CLOCK_TIME_NONE);
  while (self->events.length > 0)
    g_queue_push_tail (events, g_queue_pop_head (&self->events));
}

static GstPadProbeReturn
keep_picture (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Source *self = user_data;
  GstSample *picture = pad_make_sample (pad, info->data);
  LOCK_UNTIL_RETURN (self);

  g_queue_push_tail (&self->pictures, picture);
  return GST_PAD_PROBE_OK;
}

/* Pictures before the tensor's own belong to tensors that a filter dropped. */
static GstSample *
take_picture (Source *self, GstBuffer *tensor)
{
  GstSample *picture = NULL, *next;

  while ((next = g_queue_peek_head (&self->pictures)) &&
      gst_sample_get_buffer (next)->pts <= tensor->pts) {
    g_clear_pointer (&picture, gst_sample_unref);
    picture = g_queue_pop_head (&self->pictures);
  }
  return picture;
}

static gboolean
is_discarding (const Source *self)
{
  return self->gate.state == GATE_FLUSHING || self->gate.state == GATE_CLOSED;
}

static void
add_item (Source *self, GstSample *sample)
{
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  Item *item = g_new0 (Item, 1);

  collect_events (self,
      gst_segment_to_running_time (
          gst_sample_get_segment (sample), GST_FORMAT_TIME, buffer->pts));
  self->last_arrival = self->last_change = g_get_monotonic_time ();
  *item = (Item){ 0, gst_sample_ref (sample), take_picture (self, buffer),
    self->events, self->last_arrival };
  g_queue_init (&self->events);
  g_queue_push_tail (&self->items, item);

  if (self->gate.is_live && self->items.length > self->queued_of_live) {
    drop_oldest (self);
    self->has_dropped = TRUE;
  }
  self->notify (self->reader);
}

static GstPadProbeReturn
queue_frame (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  g_autoptr (GstSample) sample = pad_make_sample (pad, info->data);
  Source *self = user_data;
  LOCK_UNTIL_RETURN (self);

  while (!self->gate.is_live && self->items.length >= QUEUED_OF_FILE &&
      !is_discarding (self))
    g_cond_wait (&self->gate.stream_wakes, self->lock);
  if (!is_discarding (self))
    add_item (self, sample);
  return GST_PAD_PROBE_DROP;
}

static GstPadProbeReturn
note_event (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Source *self = user_data;
  LOCK_UNTIL_RETURN (self);

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_EOS) {
    self->has_ended = TRUE;
    self->notify (self->reader);
  } else if (GST_EVENT_TYPE (info->data) == GST_EVENT_FLUSH_STOP) {
    self->has_ended = FALSE;
    drop_frames (self);
    collect_events (self, GST_CLOCK_TIME_NONE);
  }
  return GST_PAD_PROBE_OK;
}

gboolean
source_is_live (const Source *self)
{
  return self->gate.has_frames ? self->gate.is_live : self->parts.is_live;
}

gboolean
source_is_over (Source *self, gint64 now)
{
  return self->items.length == 0 &&
      (self->has_ended || self->gate.state == GATE_CLOSED ||
          (pipeline_has_failed (&self->parts, NULL) &&
              now > self->last_change + STRAGGLER_TIME));
}

gboolean
source_is_at_rest (Source *self)
{
  return self->gate.state == GATE_WANTS_SEEK ||
      self->gate.state == GATE_CLOSED ||
      pipeline_has_failed (&self->parts, NULL) || self->has_ended ||
      self->items.length >= QUEUED_OF_FILE;
}

Item *
source_pop (Source *self)
{
  /* A reader that has fallen behind gets the newest frame. */
  while (self->has_dropped && self->items.length > 1)
    drop_oldest (self);
  self->has_dropped = FALSE;
  self->last_change = g_get_monotonic_time ();
  if (!self->gate.is_live)
    g_cond_broadcast (&self->gate.stream_wakes);
  return g_queue_pop_head (&self->items);
}

gboolean
source_seek (Source *self, double seconds)
{
  gate_aim (&self->gate, seconds);
  if (!gate_steer (&self->gate))
    return FALSE;

  /* Over a network, the flush may come after the seek has returned. */
  if (self->gate.state != GATE_OPEN && self->gate.state != GATE_STOPPED) {
    self->has_ended = FALSE;
    drop_frames (self);
  }
  return TRUE;
}

static void
watch_tensors (const GValue *item, gpointer self)
{
  GstElement *element = g_value_get_object (item);
  GstElementFactory *factory = gst_element_get_factory (element);

  if (factory && g_str_equal (GST_OBJECT_NAME (factory), "cudatensor"))
    gst_pad_add_probe (element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        keep_picture, self, NULL);
}

static gboolean
add_source (Source *self, const SourceTerms *terms, GError **error)
{
  Pipeline *parts = &self->parts;
  GstElement *source = pipeline_add (parts, "cudasrc", error), *last = source;

  if (source && terms->maps_tones)
    last = pipeline_add (parts, "cudatone", error);
  if (!last)
    return FALSE;

  g_object_set (source, "location", terms->location, "track", terms->track,
      "timeout", terms->timeout, "reconnect", terms->reconnects, NULL);
  gate_init (
      &self->gate, source, &terms->selection, self->lock, self->reader_wakes);
  if ((last == source || gst_element_link (source, last)) &&
      gst_element_link (last, parts->first))
    return TRUE;
  g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The filters do not take video");
  return FALSE;
}

gboolean
source_open (Source *self, const SourceTerms *terms, GError **error)
{
  GstPad *sink = pipeline_init (&self->parts, terms->filters, error)
      ? pipeline_add_sink (&self->parts, TRUE, error)
      : NULL;

  if (!sink || !add_source (self, terms, error))
    return FALSE;

  g_autoptr (GstIterator) elements =
      gst_bin_iterate_recurse (GST_BIN (self->parts.pipeline));
  gst_iterator_foreach (elements, watch_tensors, self);
  gst_pad_add_probe (sink, GST_PAD_PROBE_TYPE_BUFFER, queue_frame, self, NULL);
  gst_pad_add_probe (sink,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      note_event, self, NULL);
  return pipeline_start (&self->parts, terms->device, error);
}

void
source_stop (Source *self)
{
  if (self->gate.source) {
    LOCK_UNTIL_RETURN (self);

    gate_close (&self->gate);
    drop_frames (self);
  }
  pipeline_stop (&self->parts);
}

void
source_clear (Source *self)
{
  source_stop (self);
  drop_frames (self);
  clear_events (&self->events);
  pipeline_clear (&self->parts);
  if (self->gate.source)
    gate_clear (&self->gate);
}
