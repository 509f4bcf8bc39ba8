/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfsupervisor.h"

#include "gst/engine/gstcfdebug.h"
#include "gst/source/gstcfcamera.h"
#include "gst/source/gstcfdemuxer.h"
#include "gst/source/gstcfdownstream.h"

/* The pause between attempts doubles from the first to the longest. */
#define FIRST_PAUSE (100 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_PAUSE (10 * G_TIME_SPAN_SECOND)

/* An error waits at most this long for a muxer to finish its file. */
#define MUXER_TIMEOUT (5 * G_TIME_SPAN_SECOND)

struct GstCfSupervisor {
  GstCfSourceSettings settings;
  gboolean retries, is_live;

  GThread *thread;
  GAsyncQueue *wakeups; /* Any item makes the thread look again. */
  gint is_stopping; /* It is atomic. */
  GError *open_error; /* It says why there is no connection. */

  /* The lock guards these, and is held while the connection changes state. */
  GMutex lock;
  GstState state;
  GstCfConnection *connection;
  gboolean waits_for_playing;
};

static void
connect_source (GstCfSupervisor *self)
{
  g_auto (GstCfLocation) location = { 0 };

  if (!gst_cf_location_resolve (
          &location, self->settings.location, &self->open_error))
    return;

  GstCfConnection *connection = gst_cf_connection_new (
      location.kind == GST_CF_LOCATION_CAMERA ? GST_TYPE_CF_CAMERA
                                              : GST_TYPE_CF_DEMUXER,
      &self->settings, &location, self->wakeups);

  g_mutex_lock (&self->lock);
  self->connection = connection;
  gst_bin_add (self->settings.owner, GST_ELEMENT (connection));
  gst_pad_link_full (connection->srcpad,
      GST_ELEMENT (self->settings.timeline)->sinkpads->data,
      GST_PAD_LINK_CHECK_NOTHING);
  self->waits_for_playing = gst_cf_connection_start (connection);
  gst_cf_connection_set_state (connection, self->state);
  g_mutex_unlock (&self->lock);
}

/* The last frame may be waiting in a paused sink. No lock that a change of
 * state needs is held while the pad waits for it. */
static void
disconnect_source (GstCfSupervisor *self)
{
  g_mutex_lock (&self->lock);
  GstElement *connection = GST_ELEMENT (g_steal_pointer (&self->connection));
  g_mutex_unlock (&self->lock);

  if (connection) {
    gst_pad_set_active (GST_CF_CONNECTION (connection)->srcpad, FALSE);
    gst_element_set_state (connection, GST_STATE_NULL);
    gst_bin_remove (self->settings.owner, connection);
  }
}

/* Returns FALSE if cudasrc is stopping. */
static gboolean
wait_for_news (GstCfSupervisor *self, gint64 deadline)
{
  gint64 rest = deadline - g_get_monotonic_time ();

  if (!g_atomic_int_get (&self->is_stopping))
    g_async_queue_timeout_pop (
        self->wakeups, CLAMP (rest, 0, G_TIME_SPAN_HOUR));
  return !g_atomic_int_get (&self->is_stopping);
}

static GError *
check (GstCfSupervisor *self, gint64 *deadline)
{
  if (!self->connection)
    return g_steal_pointer (&self->open_error);

  g_mutex_lock (&self->lock);
  GError *error = gst_cf_connection_check (self->connection,
      self->state == GST_STATE_PLAYING || !self->waits_for_playing, deadline);
  g_mutex_unlock (&self->lock);
  return error;
}

/* Returns why the connection is over, or NULL if cudasrc is stopping. */
static GError *
watch (GstCfSupervisor *self)
{
  gint64 deadline = 0;
  GError *error;

  while (!(error = check (self, &deadline)) && wait_for_news (self, deadline))
    ;
  return error;
}

static GstMessage *
describe (GstCfSupervisor *self, GstMessageType type, const GError *error)
{
  GstObject *owner = GST_OBJECT (self->settings.owner);
  g_autofree char *name = gst_cf_location_redact (self->settings.location);
  g_autoptr (GError) told = g_error_copy (error);

  if (!strstr (error->message, name))
    g_prefix_error (&told, "%s: ", name);
  if (type == GST_MESSAGE_ERROR)
    return gst_message_new_error (owner, told, NULL);
  g_prefix_error (&told, "No signal, so trying again: ");
  return gst_message_new_warning (owner, told, NULL);
}

static void
post (GstCfSupervisor *self, GstMessageType type, const GError *error)
{
  gst_element_post_message (
      GST_ELEMENT (self->settings.owner), describe (self, type, error));
}

/* Trying again cannot help with a missing plugin. */
static gboolean
is_final (GstCfSupervisor *self, const GError *error)
{
  return !self->retries ||
      g_error_matches (error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN);
}

static gboolean
sleep_for (GstCfSupervisor *self, gint64 pause)
{
  gint64 deadline = g_get_monotonic_time () + pause;

  while (wait_for_news (self, deadline) &&
      !gst_cf_timeline_has_ended (self->settings.timeline)) {
    if (g_get_monotonic_time () >= deadline)
      return TRUE;
  }
  return FALSE;
}

static void
end_with_error (GstCfSupervisor *self, const GError *error, gboolean is_refused)
{
  GstPad *srcpad = GST_ELEMENT (self->settings.owner)->srcpads->data;
  gint64 deadline = g_get_monotonic_time () + MUXER_TIMEOUT;
  GstCfLateError *late = NULL;
  gboolean has_played = !is_refused && gst_pad_has_current_caps (srcpad);

  if (has_played && gst_cf_downstream_has_muxer (srcpad)) {
    late = gst_cf_late_error_new (
        srcpad, describe (self, GST_MESSAGE_ERROR, error));
  } else {
    if (has_played)
      gst_cf_timeline_drain (self->settings.timeline);
    post (self, GST_MESSAGE_ERROR, error);
  }

  gst_cf_timeline_end (self->settings.timeline, gst_event_new_eos ());
  while (late && g_get_monotonic_time () < deadline &&
      wait_for_news (self, deadline))
    continue;
  g_clear_pointer (&late, gst_cf_late_error_free);
}

static gpointer
supervise (gpointer user_data)
{
  GstCfSupervisor *self = user_data;
  GstCfTimeline *timeline = self->settings.timeline;

  for (gint64 pause = FIRST_PAUSE;; pause = MIN (2 * pause, LONGEST_PAUSE)) {
    g_autoptr (GError) error = watch (self);

    disconnect_source (self);
    if (!error || g_atomic_int_get (&self->is_stopping) ||
        gst_cf_timeline_has_ended (timeline))
      return NULL;

    GST_INFO_OBJECT (self->settings.owner, "lost: %s", error->message);
    gboolean is_refused = gst_cf_timeline_was_refused (timeline);
    gboolean is_new_loss = !is_refused && gst_cf_timeline_lose (timeline);
    if (is_refused || is_final (self, error)) {
      end_with_error (self, error, is_refused);
      return NULL;
    }

    if (is_new_loss) {
      post (self, GST_MESSAGE_WARNING, error);
      pause = FIRST_PAUSE;
    }
    if (!sleep_for (self, pause))
      return NULL;
    connect_source (self);
  }
}

/* A missing path may be an unplugged camera, or a link to one. With a suffix
 * and outside /dev, it is a mistyped file. */
static gboolean
may_be_camera (const char *path)
{
  const char *dot = strrchr (path, '.');

  return g_str_has_prefix (path, "/dev/") || !dot || strchr (dot, '/');
}

/* Files and pipes are not retried, because a second attempt would fail in the
 * same way. */
gboolean
gst_cf_supervisor_would_retry (const GstCfSourceSettings *settings)
{
  g_auto (GstCfLocation) location = { 0 };

  if (!settings->reconnect)
    return FALSE;
  if (!gst_cf_location_resolve (&location, settings->location, NULL))
    return may_be_camera (settings->location);
  return location.kind == GST_CF_LOCATION_CAMERA ||
      location.kind == GST_CF_LOCATION_NETWORK;
}

GstCfSupervisor *
gst_cf_supervisor_start (const GstCfSourceSettings *settings)
{
  GstCfSupervisor *self = g_new0 (GstCfSupervisor, 1);
  gint64 deadline;

  self->settings = *settings;
  self->settings.location = g_strdup (settings->location);
  self->retries = gst_cf_supervisor_would_retry (settings);
  self->wakeups = g_async_queue_new ();
  self->state = GST_STATE_PAUSED;
  g_mutex_init (&self->lock);

  gst_cf_timeline_reset (
      settings->timeline, self->retries, settings->latency * GST_MSECOND);
  connect_source (self);
  self->is_live = self->retries || self->waits_for_playing;

  g_autoptr (GError) error = self->retries ? NULL : check (self, &deadline);
  if (error) {
    post (self, GST_MESSAGE_ERROR, error);
    gst_cf_supervisor_stop (self);
    return NULL;
  }
  self->thread = g_thread_new ("cudasrc", supervise, self);
  return self;
}

gboolean
gst_cf_supervisor_is_live (GstCfSupervisor *self)
{
  return self->is_live;
}

void
gst_cf_supervisor_set_state (GstCfSupervisor *self, GstState state)
{
  g_mutex_lock (&self->lock);
  self->state = state;
  if (self->connection)
    gst_cf_connection_set_state (self->connection, state);
  g_mutex_unlock (&self->lock);
  g_async_queue_push (self->wakeups, self);
}

void
gst_cf_supervisor_stop (GstCfSupervisor *self)
{
  g_atomic_int_set (&self->is_stopping, TRUE);
  g_async_queue_push (self->wakeups, self);
  if (self->thread)
    g_thread_join (self->thread);
  disconnect_source (self);

  g_clear_error (&self->open_error);
  g_async_queue_unref (self->wakeups);
  g_mutex_clear (&self->lock);
  g_free (self->settings.location);
  g_free (self);
}
