/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudasrc
 *
 * Puts out the decoded video of a camera, a file or a stream, as a player would
 * show it. It decodes with NVDEC where it can, and can reconnect by itself.
 *
 * |[
 * gst-launch-1.0 cudasrc location=rtsp://gate/live reconnect=true ! \
 *     cudamotion ! cudaoverlay ! autovideosink
 * ]|
 */
#include "gst/base/gstcfbackend.h"
#include "gst/elements/gstcfelements.h"
#include "gst/source/gstcfdownstream.h"
#include "gst/source/gstcfsupervisor.h"

#define MAX_TIMEOUT_SECONDS 1e6
#define MAX_LATENCY_MILLISECONDS 60000

#define SETTING(member) offsetof (GstCudaSrc, settings.member)
/* This ID is free, because the IDs of settings are their offsets, which are
 * larger. */
#define PROP_SAFE_LOCATION GST_CF_N_BACKEND_PROPS

/* The type's name gives the elements their default names: cudasrc0 and so on.
 */
G_DECLARE_FINAL_TYPE (GstCudaSrc, gst_cuda_src, GST, CUDA_SRC, GstBin)

/* The frames go from the supervisor's connection through the timeline to the
 * converter, a cudarescale that rotates, demosaics and converts as needed. */
struct _GstCudaSrc {
  GstBin parent;
  GstPad *srcpad;
  GstElement *converter;
  GstCfSupervisor *supervisor; /* It exists in PAUSED and PLAYING. */
  GPtrArray *eager_sinks; /* These sinks do not wait for our first frame. */

  GstCfSourceSettings settings; /* The object lock guards them. */
};

#define gst_cuda_src_parent_class parent_class
G_DEFINE_TYPE (GstCudaSrc, gst_cuda_src, GST_TYPE_BIN)
GST_ELEMENT_REGISTER_DEFINE (
    cudasrc, "cudasrc", GST_RANK_NONE, gst_cuda_src_get_type ());

static GstStaticPadTemplate src_template =
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("video/x-raw(ANY); video/x-bayer"));

static gboolean
peer_takes (GstCudaSrc *self, const char *text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (self->srcpad, NULL);

  return gst_caps_can_intersect (taken, caps);
}

/* In the NULL state the bin is empty, or gst_parse_bin_from_description() would
 * take the children's unlinked pads for its own. */
static void
add_output (GstCudaSrc *self)
{
  GstElement *last = GST_ELEMENT (self->settings.timeline);

  gst_bin_add_many (GST_BIN (self), last, self->converter, NULL);
  /* The converter cannot output Bayer, so it is bypassed if the peer accepts
   * nothing else. */
  if (peer_takes (self, "video/x-raw(ANY)") ||
      !peer_takes (self, "video/x-bayer")) {
    gst_pad_link_full (last->srcpads->data, self->converter->sinkpads->data,
        GST_PAD_LINK_CHECK_NOTHING);
    last = self->converter;
  }
  gst_ghost_pad_set_target (GST_GHOST_PAD (self->srcpad), last->srcpads->data);
}

static void
remove_output (GstCudaSrc *self)
{
  gst_ghost_pad_set_target (GST_GHOST_PAD (self->srcpad), NULL);
  gst_bin_remove_many (GST_BIN (self), GST_ELEMENT (self->settings.timeline),
      self->converter, NULL);
}

/* The caller must free the location in the result. */
static GstCfSourceSettings
copy_settings (GstCudaSrc *self)
{
  GST_OBJECT_LOCK (self);
  GstCfSourceSettings settings = self->settings;
  settings.location = g_strdup (settings.location ? settings.location : "");
  GST_OBJECT_UNLOCK (self);
  return settings;
}

/* A camera that reconnects may be missing at the start. Sinks go to PAUSED
 * before their sources do, so this happens in the READY state. */
static void
prepare_sinks (GstCudaSrc *self)
{
  GstCfSourceSettings settings = copy_settings (self);

  g_clear_pointer (&self->eager_sinks, g_ptr_array_unref);
  if (gst_cf_supervisor_would_retry (&settings))
    self->eager_sinks = gst_cf_downstream_skip_preroll (self->srcpad);
  g_free (settings.location);
}

static gboolean
start (GstCudaSrc *self)
{
  g_autoptr (GError) error = NULL;

  gst_cf_settings_apply (GST_ELEMENT (self), FALSE, &error);
  gst_cf_settings_stop (GST_ELEMENT (self));
  if (error) {
    GST_ELEMENT_ERROR (
        self, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
    return FALSE;
  }

  GstCfFilter *converter = GST_CF_FILTER (self->converter);
  GstCfSourceSettings settings = copy_settings (self);

  settings.device_id = gst_cf_filter_get_device (converter);
  gst_cf_filter_keep_caps (
      converter, gst_cf_downstream_has_muxer (self->srcpad));
  self->supervisor = gst_cf_supervisor_start (&settings);
  g_free (settings.location);
  return self->supervisor != NULL;
}

static GstStateChangeReturn
gst_cuda_src_change_state (GstElement *element, GstStateChange transition)
{
  GstCudaSrc *self = GST_CUDA_SRC (element);
  GstState next = GST_STATE_TRANSITION_NEXT (transition);

  if (transition == GST_STATE_CHANGE_NULL_TO_READY)
    add_output (self);
  if (transition == GST_STATE_CHANGE_PLAYING_TO_PAUSED)
    gst_cf_supervisor_set_state (self->supervisor, GST_STATE_PAUSED);
  if (next < GST_STATE_PAUSED)
    g_clear_pointer (&self->supervisor, gst_cf_supervisor_stop);

  if (GST_ELEMENT_CLASS (parent_class)->change_state (element, transition) ==
      GST_STATE_CHANGE_FAILURE) {
    if (transition == GST_STATE_CHANGE_NULL_TO_READY)
      remove_output (self);
    return GST_STATE_CHANGE_FAILURE;
  }

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !start (self)) {
    GST_ELEMENT_CLASS (parent_class)
        ->change_state (element, GST_STATE_CHANGE_PAUSED_TO_READY);
    return GST_STATE_CHANGE_FAILURE;
  }
  if (transition == GST_STATE_CHANGE_PAUSED_TO_PLAYING)
    gst_cf_supervisor_set_state (self->supervisor, GST_STATE_PLAYING);
  if (next == GST_STATE_READY)
    prepare_sinks (self);
  if (transition == GST_STATE_CHANGE_READY_TO_NULL) {
    g_clear_pointer (&self->eager_sinks, g_ptr_array_unref);
    remove_output (self);
  }

  /* The bin's own result does not show whether the source is live, because the
   * connection's state is locked. */
  return next == GST_STATE_PAUSED &&
          gst_cf_supervisor_is_live (self->supervisor)
      ? GST_STATE_CHANGE_NO_PREROLL
      : GST_STATE_CHANGE_SUCCESS;
}

/* The pad has no target yet when the elements downstream choose their GPU. */
static gboolean
gst_cuda_src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  return gst_cf_backend_answer_device (GST_ELEMENT (parent), query) ||
      gst_pad_query_default (pad, parent, query);
}

/* An EOS must reach downstream even while no source is connected. */
static gboolean
gst_cuda_src_send_event (GstElement *element, GstEvent *event)
{
  GstCudaSrc *self = GST_CUDA_SRC (element);

  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS) {
    gst_cf_timeline_end (self->settings.timeline, event);
    return TRUE;
  }
  if (GST_EVENT_IS_UPSTREAM (event))
    return gst_pad_send_event (self->srcpad, event);
  return GST_ELEMENT_CLASS (parent_class)->send_event (element, event);
}

static void
gst_cuda_src_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id < GST_CF_N_BACKEND_PROPS)
    g_object_set_property (
        G_OBJECT (GST_CUDA_SRC (object)->converter), pspec->name, value);
  else
    gst_cf_settings_set_property (object, id, value, pspec);

  if (GST_STATE_TRYLOCK (object)) {
    if (GST_STATE (object) == GST_STATE_READY &&
        GST_STATE_NEXT (object) == GST_STATE_VOID_PENDING)
      prepare_sinks (GST_CUDA_SRC (object));
    GST_STATE_UNLOCK (object);
  }
}

static void
gst_cuda_src_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id < GST_CF_N_BACKEND_PROPS) {
    g_object_get_property (
        G_OBJECT (GST_CUDA_SRC (object)->converter), pspec->name, value);
  } else if (id == PROP_SAFE_LOCATION) {
    gst_cf_settings_get_property (object, SETTING (location), value, pspec);
    if (g_value_get_string (value))
      g_value_take_string (
          value, gst_cf_location_redact (g_value_get_string (value)));
  } else {
    gst_cf_settings_get_property (object, id, value, pspec);
  }
}

static void
gst_cuda_src_finalize (GObject *object)
{
  GstCudaSrc *self = GST_CUDA_SRC (object);

  gst_object_unref (self->settings.timeline);
  gst_object_unref (self->converter);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

#define DEFAULT_LOCATION "/dev/video0"
#define DEFAULT_TIMEOUT_SECONDS 10
#define DEFAULT_LATENCY_MILLISECONDS 200

static void
warn_of_sized_branch (GstPad *pad, GParamSpec *pspec, GstCudaSrc *self)
{
  const GstCfLinks *links =
      gst_cf_filter_get_links (GST_CF_FILTER (self->converter));
  const CfImage *in = &links->in, *out = &links->out;

  if (gst_pad_has_current_caps (pad) &&
      out->width * out->height < in->width * in->height &&
      gst_cf_downstream_has_sized_branch (self->srcpad))
    GST_ELEMENT_WARNING (self, CORE, NEGOTIATION,
        ("One branch of a tee asks for %dx%d, so all branches get that size "
         "instead of %dx%d. Put cudarescale in that branch",
            out->width, out->height, in->width, in->height),
        (NULL));
}

static void
gst_cuda_src_init (GstCudaSrc *self)
{
  gst_cf_settings_init (GST_ELEMENT (self), NULL);
  gst_cf_settings_set_defaults (GST_ELEMENT (self));
  self->settings.owner = GST_BIN (self);
  self->settings.timeline =
      g_object_new (GST_TYPE_CF_TIMELINE, "name", "timeline", NULL);
  self->converter = gst_element_factory_make_full ("cudarescale", "name",
      "converter", "video-direction", GST_VIDEO_ORIENTATION_AUTO, NULL);
  gst_cf_filter_make_implicit (GST_CF_FILTER (self->converter));
  g_signal_connect (self->converter->srcpads->data, "notify::caps",
      G_CALLBACK (warn_of_sized_branch), self);
  gst_object_ref_sink (self->settings.timeline);
  gst_object_ref_sink (self->converter);

  self->srcpad = gst_ghost_pad_new_no_target_from_template ("src",
      gst_element_class_get_pad_template (GST_ELEMENT_GET_CLASS (self), "src"));
  gst_pad_set_query_function (self->srcpad, gst_cuda_src_query);
  gst_element_add_pad (GST_ELEMENT (self), self->srcpad);

  gst_bin_set_suppressed_flags (GST_BIN (self), GST_ELEMENT_FLAG_SOURCE);
  GST_OBJECT_FLAG_SET (self, GST_ELEMENT_FLAG_SOURCE);
}

static void
gst_cuda_src_class_init (GstCudaSrcClass *klass)
{
  const GParamFlags flags =
      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  gst_cf_install_setting (klass, SETTING (location),
      g_param_spec_string ("location", "Location",
          "A camera device, the path of a file, or a URI", DEFAULT_LOCATION,
          flags));
  g_object_class_install_property (object_class, PROP_SAFE_LOCATION,
      g_param_spec_string ("safe-location", "Safe location",
          "The location without its credentials and its query, to show or log",
          DEFAULT_LOCATION, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  gst_cf_install_setting (klass, SETTING (track),
      g_param_spec_int ("track", "Track",
          "The video track, from 0; -1 is the one that the file marks as its "
          "default",
          -1, G_MAXINT, -1, flags));
  gst_cf_install_setting (klass, SETTING (timeout),
      g_param_spec_double ("timeout", "Timeout",
          "Seconds without a frame after which a camera or a network stream "
          "counts as lost; 0 waits for ever",
          0, MAX_TIMEOUT_SECONDS, DEFAULT_TIMEOUT_SECONDS, flags));
  gst_cf_install_setting (klass, SETTING (reconnect),
      g_param_spec_boolean ("reconnect", "Reconnect",
          "Try a lost source again for ever, instead of posting an error",
          FALSE, flags));
  gst_cf_install_setting (klass, SETTING (latency),
      g_param_spec_uint ("latency", "Latency",
          "Milliseconds for which a live network stream is buffered", 0,
          MAX_LATENCY_MILLISECONDS, DEFAULT_LATENCY_MILLISECONDS, flags));

  object_class->finalize = gst_cuda_src_finalize;
  object_class->set_property = gst_cuda_src_set_property;
  object_class->get_property = gst_cuda_src_get_property;
  gst_cf_backend_install_properties (object_class);

  /**
   * GstCudaSrc::source-setup:
   * @source: the new v4l2src, rtspsrc, souphttpsrc or other source element
   *
   * Emitted for each connection before it opens, on any thread.
   */
  g_signal_new ("source-setup", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0,
      NULL, NULL, NULL, G_TYPE_NONE, 1, GST_TYPE_ELEMENT);

  gst_element_class_set_static_metadata (element_class,
      "Camera, file or stream", "Source/Video",
      "Decodes the video of a camera, a file or a stream, on the GPU if it can",
      GST_CF_AUTHOR);
  gst_element_class_add_static_pad_template (element_class, &src_template);
  element_class->change_state = gst_cuda_src_change_state;
  element_class->send_event = gst_cuda_src_send_event;
}
