/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/gate.h"

#include "include/gstcudafilters.h"
#include "python/native/pipeline.h"

/* After a seek that has landed late, the next goes this many times as far back.
 */
#define LEAD_GROWTH 8
#define FIRST_LEAD 0.002
#define SECOND_LEAD 0.25

/* A start within this many seconds of the first frame is reached by decoding.
 */
#define NEAR 1.0

/* A seek stays this many seconds before the end. Otherwise a demuxer may find
 * no key frame, and libav loses the last frames of an open GOP. */
#define TAIL 1.0

static void
set_state (Gate *self, GateState state)
{
  if (self->state != GATE_CLOSED)
    self->state = state;
  g_cond_broadcast (&self->stream_wakes);
  g_cond_broadcast (self->owner_wakes);
}

static double
get_seek_position (const Gate *self)
{
  double start = self->selection.start;

  if (!self->seeks_exactly)
    return 0;
  if (self->duration > 0)
    start = MIN (start, self->duration - TAIL);
  return MAX (start - self->lead, 0);
}

static void
seek_further_back (Gate *self)
{
  self->lead = MAX (self->lead * LEAD_GROWTH, SECOND_LEAD);
  set_state (self, GATE_WANTS_SEEK);
}

void
gate_aim (Gate *self, double seconds)
{
  self->selection.start = seconds;
  self->selection.next = 0;
  self->lead = FIRST_LEAD;
  set_state (self, GATE_WANTS_SEEK);
}

static void
send_downstream (GstPad *pad, GstEvent *event)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

  gst_pad_send_event (peer, event);
}

/* Even a seek to 0 shifts the times of a fragmented MP4, so the source is
 * opened anew. The filters see a flush, as with a seek. The pipeline's state
 * lock keeps another thread from stopping it meanwhile. */
static gboolean
restart_source (Gate *self)
{
  GstElement *pipeline = GST_ELEMENT_PARENT (self->source);
  GstPad *pad = self->source->srcpads->data;

  GST_STATE_LOCK (pipeline);
  gst_pad_push_event (pad, gst_event_new_flush_start ());
  gst_element_set_state (self->source, GST_STATE_READY);
  send_downstream (pad, gst_event_new_flush_stop (TRUE));

  g_mutex_lock (self->lock);
  set_state (self, GATE_CHECKING);
  g_mutex_unlock (self->lock);
  gboolean has_started = gst_element_sync_state_with_parent (self->source);
  GST_STATE_UNLOCK (pipeline);
  return has_started;
}

gboolean
gate_steer (Gate *self)
{
  if (self->state != GATE_WANTS_SEEK)
    return TRUE;

  GstClockTime position =
      self->origin + (GstClockTime) (get_seek_position (self) * GST_SECOND);
  gboolean seeks_exactly = self->seeks_exactly;
  g_mutex_unlock (self->lock);
  gboolean has_sought = seeks_exactly
      ? gst_element_seek_simple (self->source, GST_FORMAT_TIME,
            GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, position)
      : restart_source (self);
  g_mutex_lock (self->lock);

  if (!has_sought && self->state == GATE_WANTS_SEEK)
    set_state (self, GATE_OPEN);
  return has_sought;
}

void
gate_close (Gate *self)
{
  set_state (self, GATE_CLOSED);
}

/* Counts a file's stream time from its origin. The running time, which events
 * and logs state, would start again at a seek, and is made the same. */
static GstEvent *
make_segment (const Gate *self)
{
  GstSegment segment = self->segment;

  segment.start += MAX (self->origin, segment.time) - segment.time;
  segment.time -= MIN (self->origin, segment.time);
  segment.base = segment.time;
  segment.position = segment.start;
  return gst_event_new_segment (&segment);
}

static GstClockTime
get_time (const Gate *self, GstBuffer *buffer)
{
  GstClockTime time =
      gst_segment_to_stream_time (&self->segment, GST_FORMAT_TIME, buffer->pts);

  return GST_CLOCK_TIME_IS_VALID (time) && time >= self->origin
      ? time - self->origin
      : GST_CLOCK_TIME_NONE;
}

double
gate_query_duration (Gate *self)
{
  gint64 duration = 0;

  gst_pad_query_duration (
      self->source->srcpads->data, GST_FORMAT_TIME, &duration);
  return (double) MAX (duration, 0) / GST_SECOND;
}

/* Whether a network stream is live is known only at its first frame. */
static void
survey_source (Gate *self, GstPad *pad, GstBuffer *first)
{
  g_autoptr (GstQuery) latency = gst_query_new_latency ();
  g_autoptr (GstQuery) seeking = gst_query_new_seeking (GST_FORMAT_TIME);
  gboolean is_live = FALSE, is_seekable = FALSE;
  double duration = gate_query_duration (self);
  GstClockTime time = get_time (self, first);

  if (gst_pad_query (pad, latency))
    gst_query_parse_latency (latency, &is_live, NULL, NULL);
  if (gst_pad_query (pad, seeking))
    gst_query_parse_seeking (seeking, NULL, &is_seekable, NULL, NULL);

  g_mutex_lock (self->lock);
  self->has_frames = TRUE;
  self->is_live = is_live;
  self->is_seekable = is_seekable;
  self->seeks_exactly = g_atomic_int_get (&self->has_exact_container);
  self->duration = duration;
  self->origin = is_live || !GST_CLOCK_TIME_IS_VALID (time) ? 0 : time;
  g_mutex_unlock (self->lock);
  if (self->origin > 0)
    send_downstream (pad, make_segment (self));
}

static SelectionVerdict
judge_frame (Gate *self, GstClockTime time)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (self->lock);
  double frame_rate = (double) self->info.fps_n / MAX (self->info.fps_d, 1);
  Selection after = self->selection;
  SelectionVerdict verdict = selection_judge (&after, time, frame_rate);

  if (self->state == GATE_NEW && self->is_seekable && self->seeks_exactly &&
      after.start > (double) time / GST_SECOND + NEAR)
    gate_aim (self, after.start);
  else if (self->state == GATE_CHECKING && verdict != SELECTION_EARLY &&
      get_seek_position (self) > 0)
    seek_further_back (self);
  else if (self->state == GATE_NEW || self->state == GATE_CHECKING)
    set_state (self, GATE_OPEN);

  if (self->state != GATE_OPEN)
    return SELECTION_SKIPPED;
  self->selection = after;
  if (verdict == SELECTION_LATE)
    set_state (self, GATE_STOPPED);
  return verdict;
}

/* The source is held, and not ended, so that a seek can follow. */
static void
hold_stream (Gate *self)
{
  g_mutex_lock (self->lock);
  while (self->state == GATE_WANTS_SEEK || self->state == GATE_STOPPED)
    g_cond_wait (&self->stream_wakes, self->lock);
  g_mutex_unlock (self->lock);
}

static GstPadProbeReturn
handle_frame (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstBuffer *buffer = info->data;
  Gate *self = user_data;

  /* Only the streaming thread writes the members that are read here. */
  if (!self->has_frames)
    survey_source (self, pad, buffer);

  SelectionVerdict verdict = judge_frame (self, get_time (self, buffer));
  if (verdict == SELECTION_LATE)
    send_downstream (pad, gst_event_new_eos ());
  if (verdict != SELECTION_TAKEN) {
    hold_stream (self);
    return GST_PAD_PROBE_DROP;
  }

  if (!gst_buffer_is_writable (buffer)) {
    info->data = buffer_share (buffer);
    gst_buffer_unref (buffer);
  }
  gst_buffer_add_custom_meta (info->data, GST_CUDAFILTERS_ORIGIN_META);
  return GST_PAD_PROBE_OK;
}

static void
replace_event (GstPadProbeInfo *info, GstEvent *event)
{
  gst_event_set_seqnum (event, gst_event_get_seqnum (info->data));
  gst_event_unref (info->data);
  info->data = event;
}

/* The filters and a writer are told the rate at which frames really come. */
static void
take_caps (Gate *self, GstPadProbeInfo *info)
{
  GstVideoInfo *video = &self->info;
  double rate = self->selection.rate;
  GstCaps *caps;
  gint n, d;

  gst_event_parse_caps (info->data, &caps);
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  gst_structure_get_int (fields, "width", &video->width);
  gst_structure_get_int (fields, "height", &video->height);
  gst_structure_get_fraction (
      fields, "framerate", &video->fps_n, &video->fps_d);
  if (rate == 0 || rate * video->fps_d >= video->fps_n)
    return;

  g_autoptr (GstCaps) thinned = gst_caps_copy (caps);
  gst_util_double_to_fraction (rate, &n, &d);
  gst_caps_set_simple (thinned, "framerate", GST_TYPE_FRACTION, n, d, NULL);
  replace_event (info, gst_event_new_caps (thinned));
}

static GstPadProbeReturn
handle_event (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Gate *self = user_data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (self->lock);
  GstEventType type = GST_EVENT_TYPE (info->data);

  if (type == GST_EVENT_CAPS) {
    take_caps (self, info);
  } else if (type == GST_EVENT_SEGMENT) {
    gst_event_copy_segment (info->data, &self->segment);
    if (self->has_frames && (!self->is_live || self->is_seekable))
      replace_event (info, make_segment (self));
  } else if (type == GST_EVENT_FLUSH_START && self->state == GATE_WANTS_SEEK) {
    set_state (self, GATE_FLUSHING);
  } else if (type == GST_EVENT_FLUSH_STOP && self->state == GATE_FLUSHING) {
    set_state (self, GATE_CHECKING);
  } else if (type == GST_EVENT_EOS && self->state == GATE_CHECKING) {
    if (get_seek_position (self) > 0)
      seek_further_back (self);
    else
      set_state (self, GATE_OPEN);
  }
  return type == GST_EVENT_EOS && self->state == GATE_WANTS_SEEK
      ? GST_PAD_PROBE_DROP
      : GST_PAD_PROBE_OK;
}

/* The header of a fragmented MP4 has both of these boxes, so one is found even
 * if a buffer ends within the other. A chance match only makes seeks slower. */
static GstPadProbeReturn
find_fragments (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Gate *self = user_data;
  GstMapInfo map;

  if (GST_PAD_PARENT (pad)->numsrcpads > 0)
    return GST_PAD_PROBE_REMOVE;
  if (gst_buffer_map (info->data, &map, GST_MAP_READ)) {
    if (memmem (map.data, map.size, "mvex", 4) ||
        memmem (map.data, map.size, "trex", 4))
      g_atomic_int_set (&self->has_exact_container, FALSE);
    gst_buffer_unmap (info->data, &map);
  }
  return GST_PAD_PROBE_OK;
}

/* An RTSP server seeks by itself, and sends no faster than it plays. */
static void
note_element (GstBin *source, GstBin *bin, GstElement *element, Gate *self)
{
  static const char *const exact[] = { "matroskademux", "qtdemux", "rtspsrc",
    "tsdemux", NULL };
  GstElementFactory *factory = gst_element_get_factory (element);

  if (!factory || !g_strv_contains (exact, GST_OBJECT_NAME (factory)))
    return;
  g_atomic_int_set (&self->has_exact_container, TRUE);
  if (g_str_equal (GST_OBJECT_NAME (factory), "qtdemux"))
    gst_pad_add_probe (element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        find_fragments, self, NULL);
}

void
gate_init (Gate *self, GstElement *source, const Selection *selection,
    GMutex *lock, GCond *owner_wakes)
{
  GstPad *pad = source->srcpads->data;

  *self = (Gate){ source, lock, owner_wakes, .selection = *selection };
  gst_segment_init (&self->segment, GST_FORMAT_TIME);
  g_cond_init (&self->stream_wakes);
  g_signal_connect (
      source, "deep-element-added", G_CALLBACK (note_element), self);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, handle_frame, self, NULL);
  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
      handle_event, self, NULL);
}

void
gate_clear (Gate *self)
{
  g_cond_clear (&self->stream_wakes);
}
