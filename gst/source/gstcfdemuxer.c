/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfdemuxer.h"

#include "gst/engine/gstcfdebug.h"
#include "gst/source/gstcfdecoder.h"
#include "gst/source/gstcfending.h"
#include "gst/source/gstcfjitterbuffer.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* rtspsrc waits this long for UDP packets before it tries TCP. */
#define UDP_TIMEOUT (3 * GST_SECOND)

typedef enum {
  TRAIT_RTSP = 1 << 0,
  TRAIT_ADAPTIVE = 1 << 1, /* HLS or DASH */
  TRAIT_MULTIPART = 1 << 2,
  TRAIT_MP4 = 1 << 3,
  TRAIT_CONTAINER = 1 << 4,
  TRAIT_SOUND = 1 << 5,
  TRAIT_HUNG_UP = 1 << 6,
  TRAIT_MATROSKA = 1 << 7,
} Trait;

typedef GstCfConnectionClass GstCfDemuxerClass;

typedef struct {
  GstCfConnection parent;

  GList *unpackers; /* They are the factories of demuxers and depayloaders. */
  GstElement *uridecodebin, *source;
  int pipe; /* It is -1 unless the location is a named pipe. */
  guint traits; /* It is atomic. */
  GstCfEnding ending;

  /* RTSP offers its tracks before any has a pad, and again if it falls back to
   * TCP. This array has the stream numbers of the video tracks. */
  GArray *offered;
  gboolean has_selected;

  GPtrArray *videos; /* They are the pads of the tracks so far. */
  GstPad *decoder_pad; /* It is the peer of the chosen track. */
} GstCfDemuxer;

#define gst_cf_demuxer_parent_class parent_class
G_DEFINE_TYPE (GstCfDemuxer, gst_cf_demuxer, GST_TYPE_CF_CONNECTION)

static gboolean
has_trait (GstCfDemuxer *self, Trait traits)
{
  return (g_atomic_int_get (&self->traits) & traits) != 0;
}

static gboolean
is_video (const GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  const char *name = gst_structure_get_name (fields);

  return g_str_has_prefix (name, "video/") ||
      g_str_has_prefix (name, "image/") ||
      g_strcmp0 (gst_structure_get_string (fields, "media"), "video") == 0;
}

static GstCaps *
get_caps (GstPad *pad)
{
  GstCaps *caps = gst_pad_get_current_caps (pad);

  return caps ? caps : gst_pad_query_caps (pad, NULL);
}

/* Returns 0 if it is unknown. */
static guint64
query_duration (GstCfDemuxer *self, GstFormat format)
{
  gint64 duration = 0;

  if (format == GST_FORMAT_TIME && self->decoder_pad)
    gst_pad_peer_query_duration (self->decoder_pad, format, &duration);
  else
    gst_element_query_duration (self->source, format, &duration);
  return MAX (duration, 0);
}

/* Some demuxers report the time so far as the duration of a live stream. So a
 * stream other than RTSP, HLS or DASH counts as live unless its size in bytes
 * is known. */
static gboolean
gst_cf_demuxer_is_live (GstCfConnection *connection)
{
  GstCfDemuxer *self = (GstCfDemuxer *) connection;

  if (connection->location.kind != GST_CF_LOCATION_NETWORK)
    return FALSE;
  if (has_trait (self, TRAIT_RTSP | TRAIT_ADAPTIVE))
    return !query_duration (self, GST_FORMAT_TIME);
  return has_trait (self, TRAIT_MULTIPART) ||
      !(query_duration (self, GST_FORMAT_BYTES) ||
          gst_cf_ending_has_size (&self->ending));
}

static GError *
check_size (GstCfDemuxer *self)
{
  const GstCfLocation *location = &self->parent.location;

  if (location->kind == GST_CF_LOCATION_FILE)
    return gst_cf_ending_check_size (&self->ending, location->path, 0);
  return gst_cf_ending_check_size (
      &self->ending, NULL, query_duration (self, GST_FORMAT_BYTES));
}

static GstPadProbeReturn
check_end (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstCfDemuxer *self = user_data;
  GstCfEnding *ending = &self->ending;
  GError *error;

  /* Downstream may have asked for no more, as at the stop of a seek. */
  if (GST_EVENT_TYPE (info->data) != GST_EVENT_EOS ||
      gst_pad_get_last_flow_return (self->parent.srcpad) == GST_FLOW_EOS)
    return GST_PAD_PROBE_OK;

  /* A recording's duration may be that of its audio, which can outlast the
   * video. */
  if (has_trait (self, TRAIT_RTSP))
    error = has_trait (self, TRAIT_SOUND) && !has_trait (self, TRAIT_HUNG_UP)
        ? NULL
        : gst_cf_ending_check_time (
              ending, pad, query_duration (self, GST_FORMAT_TIME));
  else if (!(error = check_size (self)) && has_trait (self, TRAIT_MP4))
    error = gst_cf_ending_check_edit_list (ending, pad);
  else if (!error && has_trait (self, TRAIT_MATROSKA))
    /* matroskademux answers some damage with a plain EOS. */
    error = gst_cf_ending_check_time (
        ending, pad, query_duration (self, GST_FORMAT_TIME));
  if (error) {
    gst_cf_connection_drain (&self->parent);
    gst_cf_connection_fail (&self->parent, error);
  }
  return GST_PAD_PROBE_OK;
}

static void
decode (GstCfDemuxer *self, GstPad *pad)
{
  g_autoptr (GstCaps) caps = get_caps (pad);

  GST_INFO_OBJECT (self->parent.settings->owner, "the video is %s",
      gst_structure_get_name (gst_caps_get_structure (caps, 0)));
  gst_cf_ending_watch_video (&self->ending, pad);
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, check_end, self, NULL);

  if (self->decoder_pad) {
    gst_pad_link_full (pad, self->decoder_pad, GST_PAD_LINK_CHECK_NOTHING);
    return;
  }
  gst_cf_decoder_attach (&self->parent, pad, caps,
      self->parent.location.kind == GST_CF_LOCATION_FILE &&
          !has_trait (self, TRAIT_CONTAINER));
  self->decoder_pad = gst_pad_get_peer (pad);
}

static GError *
no_track_error (GstCfDemuxer *self, guint n_tracks)
{
  if (n_tracks == 0)
    return g_error_new_literal (GST_STREAM_ERROR, GST_STREAM_ERROR_WRONG_TYPE,
        "It has no video, only audio or other data.");
  return g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "There is no video track %d: it has %u, and they count from 0.",
      self->parent.settings->track, n_tracks);
}

/* Matroska flags its default track with SELECT, and MP4 flags the other tracks
 * with UNSELECT. */
static int
preference (GstPad *pad)
{
  g_autoptr (GstEvent) start =
      gst_pad_get_sticky_event (pad, GST_EVENT_STREAM_START, 0);
  GstStreamFlags flags = GST_STREAM_FLAG_NONE;

  if (start)
    gst_event_parse_stream_flags (start, &flags);
  return !!(flags & GST_STREAM_FLAG_SELECT) -
      !!(flags & GST_STREAM_FLAG_UNSELECT);
}

static void
choose_track (GstElement *uridecodebin, GstCfDemuxer *self)
{
  GstPad **videos = (GstPad **) self->videos->pdata;
  int track = self->parent.settings->track;
  guint chosen = MAX (track, 0);

  if (self->decoder_pad)
    return;
  for (guint i = 1; track < 0 && i < self->videos->len; i++) {
    if (preference (videos[i]) > preference (videos[chosen]))
      chosen = i;
  }
  if (chosen < self->videos->len)
    decode (self, videos[chosen]);
  else
    gst_cf_connection_fail (&self->parent,
        no_track_error (self, MAX (self->videos->len, self->offered->len)));
}

/* A new track may replace the chosen one, as when an HLS stream changes its bit
 * rate. */
static void
on_pad (GstElement *uridecodebin, GstPad *pad, GstCfDemuxer *self)
{
  g_autoptr (GstCaps) caps = get_caps (pad);

  if (gst_caps_get_size (caps) == 0 || !is_video (caps))
    return;

  if (self->decoder_pad ? !gst_pad_is_linked (self->decoder_pad)
                        : has_trait (self, TRAIT_RTSP))
    decode (self, pad);
  else if (!self->decoder_pad)
    g_ptr_array_add (self->videos, gst_object_ref (pad));
}

/* Only containers and the RTP of video are unpacked here. */
static gboolean
needs_unpacking (
    GstElement *uridecodebin, GstPad *pad, GstCaps *caps, GstCfDemuxer *self)
{
  if (gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "application/x-rtp") &&
      !is_video (caps))
    return FALSE;

  for (GList *item = self->unpackers; item; item = item->next) {
    if (gst_element_factory_can_sink_any_caps (item->data, caps))
      return TRUE;
  }
  return FALSE;
}

/* Sound is received and dropped. Without it, a server may never end a
 * recording, and gst-rtsp-server refuses to resume after a pause. */
static gboolean
select_rtsp_stream (
    GstElement *source, guint number, GstCaps *caps, GstCfDemuxer *self)
{
  if (!is_video (caps)) {
    g_atomic_int_or (&self->traits, TRAIT_SOUND);
    return TRUE;
  }

  int track = 0;
  while (track < (int) self->offered->len &&
      g_array_index (self->offered, guint, track) != number)
    track++;
  if (track == (int) self->offered->len)
    g_array_append_val (self->offered, number);

  gboolean is_chosen = track == MAX (self->parent.settings->track, 0);
  self->has_selected |= is_chosen;
  return is_chosen;
}

static void
set_up_source (GstElement *uridecodebin, GstElement *source, GstCfDemuxer *self)
{
  const GstCfSourceSettings *settings = self->parent.settings;
  g_autoptr (GstPad) pad = gst_element_get_static_pad (source, "src");

  gst_object_replace ((GstObject **) &self->source, GST_OBJECT (source));
  if (pad)
    gst_cf_ending_watch_bytes (&self->ending, pad);

  if (g_signal_lookup ("select-stream", G_OBJECT_TYPE (source))) {
    GstClockTime udp_timeout = settings->timeout > 0
        ? MIN (UDP_TIMEOUT, settings->timeout * GST_SECOND / 2)
        : UDP_TIMEOUT;

    g_atomic_int_or (&self->traits, TRAIT_RTSP);
    g_object_set (source, "latency", settings->latency, "timeout",
        (guint64) GST_TIME_AS_USECONDS (udp_timeout), NULL);
    g_signal_connect (
        source, "select-stream", G_CALLBACK (select_rtsp_stream), self);
  } else if (g_object_class_find_property (
                 G_OBJECT_GET_CLASS (source), "retries")) {
    /* The timeout of cudasrc replaces that of the HTTP source. */
    g_object_set (source, "timeout", 0, NULL);
  }
  g_signal_emit_by_name (settings->owner, "source-setup", source);
}

/* The source's do-timestamp would not do. Until uridecodebin has found a track,
 * the source has the playing pipeline's clock but not its base time. */
static GstPadProbeReturn
stamp_bytes (GstPad *pad, GstPadProbeInfo *info, gpointer timeline)
{
  info->data = gst_buffer_make_writable (info->data);
  GST_BUFFER_PTS (info->data) = gst_cf_timeline_get_running_time (timeline);
  return GST_PAD_PROBE_OK;
}

/* These bytes were read before the stream's type was known, and have the time
 * 0. After a reconnection, the next ones would seem to leap ahead. */
static GstPadProbeReturn
stamp_first_bytes (GstPad *pad, GstPadProbeInfo *info, gpointer timeline)
{
  stamp_bytes (pad, info, timeline);
  return GST_PAD_PROBE_REMOVE;
}

static void
note_element (
    GstBin *uridecodebin, GstBin *bin, GstElement *element, GstCfDemuxer *self)
{
  GstElementFactory *factory = gst_element_get_factory (element);

  if (g_str_equal (G_OBJECT_TYPE_NAME (element), "GstRtpJitterBuffer"))
    gst_cf_jitter_buffer_repair (element);
  if (!g_list_find (self->unpackers, factory))
    return;

  const char *klass =
      gst_element_factory_get_metadata (factory, GST_ELEMENT_METADATA_KLASS);
  gboolean is_multipart =
      g_str_equal (GST_OBJECT_NAME (factory), "multipartdemux");
  g_atomic_int_or (&self->traits,
      TRAIT_CONTAINER | (is_multipart ? TRAIT_MULTIPART : 0) |
          (strstr (klass, "Adaptive") ? TRAIT_ADAPTIVE : 0) |
          (g_str_equal (GST_OBJECT_NAME (factory), "qtdemux") ? TRAIT_MP4 : 0));

  if (g_str_equal (GST_OBJECT_NAME (factory), "matroskademux")) {
    g_atomic_int_or (&self->traits, TRAIT_MATROSKA);
    g_signal_connect_swapped (element, "pad-added",
        G_CALLBACK (gst_cf_ending_watch_track), &self->ending);
  }

  /* The demuxer would wait for a second stream, and an MJPEG camera's frames
   * have no time but that of their arrival. */
  if (is_multipart) {
    g_object_set (element, "single-stream", TRUE, NULL);
    if (self->parent.location.kind == GST_CF_LOCATION_NETWORK) {
      GstCfTimeline *timeline = self->parent.settings->timeline;

      gst_pad_add_probe (self->source->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
          stamp_bytes, timeline, NULL);
      gst_pad_add_probe (element->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
          stamp_first_bytes, timeline, NULL);
    }
  }
}

/* filesrc would open a named pipe twice, which breaks it for the writer, and
 * could not be stopped while it waits. Returns NULL on a failure. */
static char *
open_pipe (GstCfDemuxer *self, const char *path)
{
  self->pipe = open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (self->pipe >= 0)
    return g_strdup_printf ("fd://%d", self->pipe);
  gst_cf_connection_fail (&self->parent,
      g_error_new_literal (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_OPEN_READ,
          g_strerror (errno)));
  return NULL;
}

static gboolean
gst_cf_demuxer_open (GstCfConnection *connection)
{
  GstCfDemuxer *self = (GstCfDemuxer *) connection;
  const GstCfLocation *location = &connection->location;
  g_autofree char *uri =
      location->kind == GST_CF_LOCATION_PIPE && location->path
      ? open_pipe (self, location->path)
      : g_strdup (location->uri);
  GstElement *bin =
      uri ? gst_cf_connection_make (connection, "uridecodebin") : NULL;

  if (!bin)
    return FALSE;

  /* The URI is set before the element joins the pipeline, where gst-launch-1.0
   * -v would print the password. */
  g_object_set (bin, "uri", uri, NULL);
  g_object_connect (bin, "signal::source-setup", set_up_source, self,
      "signal::deep-element-added", note_element, self,
      "signal::autoplug-continue", needs_unpacking, self, "signal::pad-added",
      on_pad, self, "signal::no-more-pads", choose_track, self, NULL);
  self->uridecodebin = bin;
  return gst_bin_add (GST_BIN (self), bin);
}

static gboolean
has_frames_ahead (GstCfDemuxer *self, GstObject *failed)
{
  if (failed == GST_OBJECT (self->source) &&
      gst_cf_ending_has_data (&self->ending))
    return TRUE;
  return self->decoder_pad &&
      gst_object_has_as_ancestor (failed, GST_OBJECT (self->uridecodebin));
}

/* rtspsrc only warns when its server hangs up. */
static gboolean
is_hang_up (GstCfDemuxer *self, GstMessage *message)
{
  g_autoptr (GError) warning = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING &&
      message->src == GST_OBJECT (self->source) && self->decoder_pad &&
      has_trait (self, TRAIT_RTSP))
    gst_message_parse_warning (message, &warning, NULL);
  return g_error_matches (warning, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ);
}

/* GStreamer 1.22's souphttpsrc gives no cause if it cannot connect. */
static gboolean
is_unanswered (GstCfDemuxer *self, GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  gst_message_parse_error (message, &error, NULL);
  return g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED) &&
      message->src == GST_OBJECT (self->source) &&
      g_ascii_strncasecmp (self->parent.location.uri, "http", 4) == 0 &&
      !gst_cf_ending_has_data (&self->ending);
}

/* Elements report a missing track or a truncated file as some other error, so
 * the real cause is substituted. A hang-up is later reported as a loss. */
static void
gst_cf_demuxer_handle_message (GstBin *bin, GstMessage *message)
{
  GstCfDemuxer *self = (GstCfDemuxer *) bin;
  GError *cause = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    if (has_frames_ahead (self, message->src))
      gst_cf_connection_drain (&self->parent);
    if (self->offered->len > 0 && !self->has_selected)
      cause = no_track_error (self, self->offered->len);
    else if (self->parent.location.kind == GST_CF_LOCATION_FILE)
      cause = check_size (self);
    else if (is_unanswered (self, message))
      cause = g_error_new_literal (GST_RESOURCE_ERROR,
          GST_RESOURCE_ERROR_OPEN_READ, "Could not connect to the server.");
  }
  if (is_hang_up (self, message)) {
    g_atomic_int_or (&self->traits, TRAIT_HUNG_UP);
    gst_message_unref (message);
    return;
  }
  if (cause)
    gst_cf_connection_fail (&self->parent, cause);
  GST_BIN_CLASS (parent_class)->handle_message (bin, message);
}

static void
gst_cf_demuxer_finalize (GObject *object)
{
  GstCfDemuxer *self = (GstCfDemuxer *) object;

  gst_plugin_feature_list_free (self->unpackers);
  g_ptr_array_unref (self->videos);
  g_array_unref (self->offered);
  gst_clear_object (&self->decoder_pad);
  gst_clear_object (&self->source);
  g_mutex_clear (&self->ending.lock);
  if (self->pipe >= 0)
    close (self->pipe);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_demuxer_init (GstCfDemuxer *self)
{
  self->unpackers = gst_element_factory_list_get_elements (
      GST_ELEMENT_FACTORY_TYPE_DEMUXER | GST_ELEMENT_FACTORY_TYPE_DEPAYLOADER,
      GST_RANK_MARGINAL);
  self->videos = g_ptr_array_new_with_free_func (gst_object_unref);
  self->offered = g_array_new (FALSE, FALSE, sizeof (guint));
  self->pipe = -1;
  g_mutex_init (&self->ending.lock);
}

static void
gst_cf_demuxer_class_init (GstCfDemuxerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cf_demuxer_finalize;
  GST_BIN_CLASS (klass)->handle_message = gst_cf_demuxer_handle_message;
  klass->open = gst_cf_demuxer_open;
  klass->is_live = gst_cf_demuxer_is_live;
}
