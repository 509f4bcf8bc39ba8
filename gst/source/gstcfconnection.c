/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfconnection.h"

#include "gst/engine/gstcfdebug.h"

#define GET_CLASS(self) ((GstCfConnectionClass *) G_OBJECT_GET_CLASS (self))

/* After an error, a file's earlier frames still come out of the decoder. They
 * are taken to have ended if none comes for this long. */
#define DRAIN_TIMEOUT (3 * G_TIME_SPAN_SECOND)

#define gst_cf_connection_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE (GstCfConnection, gst_cf_connection, GST_TYPE_BIN)

static void
wake_supervisor (GstCfConnection *self)
{
  g_async_queue_push (self->wakeups, self);
}

void
gst_cf_connection_fail (GstCfConnection *self, GError *error)
{
  GST_OBJECT_LOCK (self);
  if (!self->failure)
    self->failure = g_steal_pointer (&error);
  GST_OBJECT_UNLOCK (self);
  g_clear_error (&error);
  wake_supervisor (self);
}

void
gst_cf_connection_drain (GstCfConnection *self)
{
  GST_OBJECT_LOCK (self);
  if (!self->failure) {
    self->is_draining = TRUE;
    if (self->waiting_since)
      self->waiting_since = g_get_monotonic_time ();
  }
  GST_OBJECT_UNLOCK (self);
}

void
gst_cf_connection_set_busy (GstCfConnection *self, gboolean is_busy)
{
  GST_OBJECT_LOCK (self);
  if (!self->has_frames)
    self->waiting_since = is_busy ? 0 : g_get_monotonic_time ();
  GST_OBJECT_UNLOCK (self);
}

GstElement *
gst_cf_connection_make (GstCfConnection *self, const char *factory)
{
  GstElement *element = gst_element_factory_make (factory, NULL);

  if (!element)
    gst_cf_connection_fail (self,
        g_error_new (GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN,
            "GStreamer has no element \"%s\"", factory));
  return element;
}

GstElement *
gst_cf_connection_add (GstCfConnection *self, const char *factory)
{
  GstElement *element = gst_cf_connection_make (self, factory);

  if (element)
    gst_bin_add (GST_BIN (self), element);
  return element;
}

void
gst_cf_connection_set_state (GstCfConnection *self, GstState state)
{
  GST_OBJECT_LOCK (self);
  gboolean has_failed = self->failure != NULL;
  if (self->waiting_since)
    self->waiting_since = g_get_monotonic_time ();
  GST_OBJECT_UNLOCK (self);

  if (!has_failed)
    gst_element_set_state (GST_ELEMENT (self), state);
}

GError *
gst_cf_connection_check (
    GstCfConnection *self, gboolean expects_frames, gint64 *deadline)
{
  GstCfLocationKind kind = self->location.kind;
  gint64 timeout = self->settings->timeout * G_USEC_PER_SEC;
  gint64 now = g_get_monotonic_time ();
  GError *error = NULL;

  GST_OBJECT_LOCK (self);
  gint64 since = self->waiting_since ? self->waiting_since : now;
  *deadline = G_MAXINT64;
  if (self->failure)
    *deadline =
        self->is_draining && !self->is_live ? since + DRAIN_TIMEOUT : now;
  else if (timeout > 0 && expects_frames && !self->has_ended &&
      (kind == GST_CF_LOCATION_CAMERA || kind == GST_CF_LOCATION_NETWORK))
    *deadline = since + timeout;

  if (*deadline <= now)
    error = self->failure
        ? g_error_copy (self->failure)
        : g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
              "No frame has arrived for %g seconds.",
              (gdouble) timeout / G_TIME_SPAN_SECOND);
  GST_OBJECT_UNLOCK (self);
  return error;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *ghost, GstBuffer *buffer)
{
  GstCfConnection *self = GST_CF_CONNECTION (GST_OBJECT_PARENT (ghost));
  gboolean is_first = !self->has_frames;
  gboolean is_live =
      is_first ? GET_CLASS (self)->is_live (self) : self->is_live;

  GST_OBJECT_LOCK (self);
  self->has_frames = TRUE;
  self->is_live = is_live;
  self->waiting_since = 0;
  GST_OBJECT_UNLOCK (self);

  if (is_first)
    gst_cf_timeline_begin (self->settings->timeline, is_live);
  GstFlowReturn flow = gst_pad_push (self->srcpad, buffer);

  GST_OBJECT_LOCK (self);
  self->flow = flow;
  self->waiting_since = g_get_monotonic_time ();
  GST_OBJECT_UNLOCK (self);
  return flow;
}

/* Returns whether the stream has reached its proper end. */
static gboolean
judge_end (GstCfConnection *self)
{
  gboolean is_live = GET_CLASS (self)->is_live (self);

  /* Only this thread writes flow and has_frames, so no lock is needed. */
  if (self->flow != GST_FLOW_EOS && (is_live || !self->has_frames))
    gst_cf_connection_fail (self,
        is_live
            ? g_error_new_literal (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
                  "The source has stopped sending.")
            : g_error_new_literal (GST_STREAM_ERROR, GST_STREAM_ERROR_DECODE,
                  "Its video has no frames."));

  GST_OBJECT_LOCK (self);
  self->is_draining = FALSE;
  gboolean has_ended = self->has_ended = !self->failure;
  GST_OBJECT_UNLOCK (self);
  wake_supervisor (self);
  return has_ended;
}

static gboolean
handle_event (GstPad *pad, GstObject *ghost, GstEvent *event)
{
  GstCfConnection *self = GST_CF_CONNECTION (GST_OBJECT_PARENT (ghost));
  GstEventType type = GST_EVENT_TYPE (event);

  if (type == GST_EVENT_EOS && !judge_end (self)) {
    gst_event_unref (event);
    return TRUE;
  }

  /* A seek starts an ended stream again. */
  if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_SEGMENT ||
      type == GST_EVENT_SEGMENT_DONE) {
    GST_OBJECT_LOCK (self);
    if (self->has_ended || type == GST_EVENT_FLUSH_STOP)
      self->waiting_since = g_get_monotonic_time ();
    self->has_ended = type == GST_EVENT_SEGMENT_DONE;
    GST_OBJECT_UNLOCK (self);
    wake_supervisor (self);
  }
  return gst_pad_push_event (self->srcpad, event);
}

/* Many elements state the cause only in their debug text, below the line that
 * names their source code. */
static GError *
explain (GstCfConnection *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *debug = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, &debug);
  else
    gst_message_parse_warning (message, &error, &debug);

  const char *cause = debug ? strchr (debug, '\n') : NULL;
  g_autofree char *text = cause && g_str_has_prefix (cause + 1, error->message)
      ? g_strdup (cause + 1)
      : g_strconcat (error->message,
            g_str_has_suffix (error->message, ".") || !cause ? "" : ":", cause,
            NULL);
  g_autofree char *safe =
      gst_cf_location_redact_text (self->settings->location, g_strchomp (text));
  return g_error_new_literal (
      error->domain, error->code, g_strdelimit (safe, "\n", ' '));
}

static void
gst_cf_connection_handle_message (GstBin *bin, GstMessage *message)
{
  GstCfConnection *self = GST_CF_CONNECTION (bin);

  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_ERROR) {
    GST_BIN_CLASS (parent_class)->handle_message (bin, message);
    return;
  }

  gst_cf_connection_fail (self, explain (self, message));
  gst_message_unref (message);
}

/* A warning before the first frame is only logged, because every attempt to
 * reconnect would repeat it. */
static GstMessage *
redact_warning (GstCfConnection *self, GstMessage *message)
{
  g_autoptr (GError) warning = explain (self, message);

  GST_INFO_OBJECT (self->settings->owner, "warning: %s", warning->message);
  GST_OBJECT_LOCK (self);
  gboolean has_frames = self->has_frames;
  GST_OBJECT_UNLOCK (self);
  return has_frames ? gst_message_new_warning (
                          GST_OBJECT (self->settings->owner), warning, NULL)
                    : NULL;
}

/* Returns the message that the application gets for @message, or NULL. Most
 * types are dropped: some may quote a password, as http-headers does, and some
 * would pause the whole pipeline, as buffering does. On a bus that is not read,
 * any of them would also keep a lost connection from being freed. */
static GstMessage *
filter_message (GstCfConnection *self, GstMessage *message)
{
  GstObject *owner = GST_OBJECT (self->settings->owner);
  const char *type;

  switch (GST_MESSAGE_TYPE (message)) {
    case GST_MESSAGE_WARNING:
      return redact_warning (self, message);
    case GST_MESSAGE_LATENCY:
      return gst_message_new_latency (owner);
    case GST_MESSAGE_DURATION_CHANGED:
      return gst_message_new_duration_changed (owner);
    case GST_MESSAGE_NEED_CONTEXT:
      gst_message_parse_context_type (message, &type);
      return g_str_equal (type, "gst.cuda.context") ? gst_message_ref (message)
                                                    : NULL;
    case GST_MESSAGE_SEGMENT_START:
    case GST_MESSAGE_SEGMENT_DONE:
      return gst_message_ref (message);
    default:
      return NULL;
  }
}

static gboolean
gst_cf_connection_post_message (GstElement *element, GstMessage *message)
{
  GstMessage *public = filter_message (GST_CF_CONNECTION (element), message);

  gst_message_unref (message);
  return !public ||
      GST_ELEMENT_CLASS (parent_class)->post_message (element, public);
}

/* A bin fails its own next change of state if a child has failed its last one,
 * even if that child's state is locked. */
static GstStateChangeReturn
gst_cf_connection_change_state (GstElement *element, GstStateChange transition)
{
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (parent_class)->change_state (element, transition);

  if (result != GST_STATE_CHANGE_FAILURE)
    return result;
  gst_cf_connection_fail (GST_CF_CONNECTION (element),
      g_error_new_literal (GST_CORE_ERROR, GST_CORE_ERROR_STATE_CHANGE,
          "The source did not start, and gave no reason."));
  return GST_STATE_CHANGE_SUCCESS;
}

gboolean
gst_cf_connection_start (GstCfConnection *self)
{
  gboolean is_live = GET_CLASS (self)->open (self) &&
      gst_element_set_state (GST_ELEMENT (self), GST_STATE_PAUSED) ==
          GST_STATE_CHANGE_NO_PREROLL;

  GST_OBJECT_LOCK (self);
  self->is_live |= is_live;
  GST_OBJECT_UNLOCK (self);
  return is_live;
}

GstCfConnection *
gst_cf_connection_new (GType type, const GstCfSourceSettings *settings,
    GstCfLocation *location, GAsyncQueue *wakeups)
{
  GstCfConnection *self =
      g_object_new (type, "name", "connection", "async-handling", TRUE, NULL);

  self->settings = settings;
  self->location = *location;
  *location = (GstCfLocation){ 0 };
  self->wakeups = wakeups;
  return self;
}

static void
gst_cf_connection_finalize (GObject *object)
{
  GstCfConnection *self = GST_CF_CONNECTION (object);

  gst_cf_location_clear (&self->location);
  g_clear_error (&self->failure);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_connection_init (GstCfConnection *self)
{
  self->srcpad = gst_ghost_pad_new_no_target ("src", GST_PAD_SRC);
  self->waiting_since = g_get_monotonic_time ();

  g_autoptr (GstPad) inner =
      GST_PAD (gst_proxy_pad_get_internal (GST_PROXY_PAD (self->srcpad)));
  gst_pad_set_chain_function (inner, chain);
  gst_pad_set_event_function (inner, handle_event);
  gst_element_add_pad (GST_ELEMENT (self), self->srcpad);

  /* The pipeline's clock must not come and go with a camera. */
  gst_bin_set_suppressed_flags (GST_BIN (self), GST_ELEMENT_FLAG_PROVIDE_CLOCK);
  gst_element_set_locked_state (GST_ELEMENT (self), TRUE);
}

static void
gst_cf_connection_class_init (GstCfConnectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cf_connection_finalize;
  GST_ELEMENT_CLASS (klass)->change_state = gst_cf_connection_change_state;
  GST_ELEMENT_CLASS (klass)->post_message = gst_cf_connection_post_message;
  GST_BIN_CLASS (klass)->handle_message = gst_cf_connection_handle_message;
}
