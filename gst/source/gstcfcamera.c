/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfcamera.h"

#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfdebug.h"
#include "gst/engine/gstcfformat.h"
#include "gst/source/gstcfcameramode.h"
#include "gst/source/gstcfdecoder.h"

#include <gst/base/gstbasesrc.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

typedef GstCfConnectionClass GstCfCameraClass;

typedef struct {
  GstCfConnection parent;

  GstElement *source;
  GstVideoInfo bayer; /* Its stride is 0 until the first frame. */
} GstCfCamera;

G_DEFINE_TYPE (GstCfCamera, gst_cf_camera, GST_TYPE_CF_CONNECTION)

static gboolean
uses_own_buffers (GstElement *source)
{
  g_auto (GValue) mode = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (source), "io-mode", &mode);

  g_autofree char *nick = gst_value_serialize (&mode);
  return !g_str_equal (nick, "userptr") && !g_str_equal (nick, "dmabuf-import");
}

/* When v4l2src runs low on buffers, it copies frames only if it was offered no
 * pool. If it was offered one, it stalls once the application holds 32
 * frames. */
static GstPadProbeReturn
withdraw_pools (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);

  while (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION &&
      gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  return GST_PAD_PROBE_OK;
}

static int
get_device (GstElement *source)
{
  int descriptor;

  g_object_get (source, "device-fd", &descriptor, NULL);
  return descriptor;
}

static gboolean
read_stride (GstCfCamera *self)
{
  struct v4l2_format format = { .type = V4L2_BUF_TYPE_VIDEO_CAPTURE };
  int device = get_device (self->source);

  if (ioctl (device, VIDIOC_G_FMT, &format) == 0) {
    self->bayer.stride[0] = format.fmt.pix.bytesperline;
    return TRUE;
  }

  format.type = V4L2_BUF_TYPE_VIDEO_CAPTURE_MPLANE;
  if (ioctl (device, VIDIOC_G_FMT, &format) != 0)
    return FALSE;
  self->bayer.stride[0] = format.fmt.pix_mp.plane_fmt[0].bytesperline;
  return TRUE;
}

/* v4l2src does not pass on the stride of Bayer frames. */
static GstPadProbeReturn
add_bayer_layout (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstCfCamera *self = user_data;
  const GstVideoInfo *bayer = &self->bayer;

  if (!bayer->stride[0] && !read_stride (self))
    return GST_PAD_PROBE_REMOVE;

  info->data = gst_cf_buffer_make_writable (info->data);
  gst_cf_buffer_add_default_layout (info->data, bayer);
  return GST_PAD_PROBE_OK;
}

static GstCaps *
choose_mode (GstCfCamera *self, GError **error)
{
  GstElement *owner = GST_ELEMENT (self->parent.settings->owner);
  g_autoptr (GstPad) output = gst_element_get_static_pad (owner, "src");
  g_autoptr (GstCaps) possible = gst_pad_get_pad_template_caps (output);
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (output, NULL);
  g_autoptr (GstCaps) wanted = gst_caps_intersect (taken, possible);
  g_autoptr (GstCaps) offered =
      gst_pad_query_caps (self->source->srcpads->data, NULL);

  return gst_cf_camera_mode_choose (offered, wanted, error);
}

static gboolean
gst_cf_camera_open (GstCfConnection *connection)
{
  GstCfCamera *self = (GstCfCamera *) connection;
  GstElement *filter = gst_cf_connection_add (connection, "capsfilter");
  GError *error = NULL;

  self->source = gst_cf_connection_add (connection, "v4l2src");
  if (!self->source || !filter)
    return FALSE;

  /* A DMA-BUF would be mapped anew for each frame. */
  gst_util_set_object_arg (G_OBJECT (self->source), "io-mode", "mmap");
  g_object_set (self->source, "device", connection->location.path, NULL);
  g_signal_emit_by_name (
      connection->settings->owner, "source-setup", self->source);
  if (gst_element_set_state (self->source, GST_STATE_READY) ==
      GST_STATE_CHANGE_FAILURE)
    return FALSE;

  g_autoptr (GstCaps) mode = choose_mode (self, &error);
  if (!mode) {
    gst_cf_connection_fail (connection, error);
    return FALSE;
  }
  GST_INFO_OBJECT (connection->settings->owner,
      "the camera's best mode for downstream is %" GST_PTR_FORMAT, mode);

  GstPad *pad = self->source->srcpads->data;
  if (uses_own_buffers (self->source))
    gst_pad_add_probe (pad,
        GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL,
        withdraw_pools, NULL, NULL);
  if (gst_structure_has_name (
          gst_caps_get_structure (mode, 0), "video/x-bayer") &&
      gst_cf_video_info_from_caps (&self->bayer, mode)) {
    self->bayer.stride[0] = 0;
    gst_pad_add_probe (
        pad, GST_PAD_PROBE_TYPE_BUFFER, add_bayer_layout, self, NULL);
  }

  g_object_set (filter, "caps", mode, NULL);
  gst_pad_link_full (pad, filter->sinkpads->data, GST_PAD_LINK_CHECK_NOTHING);
  gst_cf_decoder_attach (connection, filter->srcpads->data, mode, FALSE);
  return TRUE;
}

static gboolean
gst_cf_camera_is_live (GstCfConnection *connection)
{
  return TRUE;
}

/* v4l2src 1.22.0, which Debian 12 has, keeps a reference to its pool when it
 * has orphaned the buffers, and so leaks five descriptors for each
 * reconnection. A camera that is still there says whether it can orphan them.
 * Otherwise the sign is that stopping has not released both of the source's
 * references. */
static gboolean
has_leaked_pool (GstElement *source, GstBufferPool *pool, int old_references)
{
  g_autoptr (GstPlugin) plugin = gst_plugin_feature_get_plugin (
      GST_PLUGIN_FEATURE (gst_element_get_factory (source)));
  struct v4l2_requestbuffers none = { .type = V4L2_BUF_TYPE_VIDEO_CAPTURE,
    .memory = V4L2_MEMORY_MMAP };

  if (!g_str_equal (gst_plugin_get_version (plugin), "1.22.0") ||
      !g_str_equal (G_OBJECT_TYPE_NAME (pool), "GstV4l2BufferPool") ||
      g_getenv ("GST_V4L2_FORCE_DRAIN"))
    return FALSE;
  if (ioctl (get_device (source), VIDIOC_REQBUFS, &none) == 0)
    return (none.capabilities & V4L2_BUF_CAP_SUPPORTS_ORPHANED_BUFS) != 0;
  return GST_OBJECT_REFCOUNT_VALUE (pool) > old_references - 2;
}

static GstStateChangeReturn
gst_cf_camera_change_state (GstElement *element, GstStateChange transition)
{
  GstElement *source = ((GstCfCamera *) element)->source;
  g_autoptr (GstBufferPool) pool =
      transition == GST_STATE_CHANGE_PAUSED_TO_READY
      ? gst_base_src_get_buffer_pool (GST_BASE_SRC (source))
      : NULL;
  int references = pool ? GST_OBJECT_REFCOUNT_VALUE (pool) : 0;
  GstStateChangeReturn result = GST_ELEMENT_CLASS (gst_cf_camera_parent_class)
                                    ->change_state (element, transition);

  if (pool && has_leaked_pool (source, pool, references))
    gst_object_unref (pool);
  return result;
}

/* This is all that v4l2src says when it cannot take a frame from the driver. */
static void
gst_cf_camera_handle_message (GstBin *bin, GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR &&
      message->src == GST_OBJECT (((GstCfCamera *) bin)->source))
    gst_message_parse_error (message, &error, NULL);
  if (g_error_matches (
          error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT))
    gst_cf_connection_fail (GST_CF_CONNECTION (bin),
        g_error_new_literal (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
            "The camera has stopped delivering frames. It may have been "
            "unplugged."));
  GST_BIN_CLASS (gst_cf_camera_parent_class)->handle_message (bin, message);
}

/* A camera that was opened but did not start must be closed here, because the
 * bin has never left the NULL state. */
static void
gst_cf_camera_dispose (GObject *object)
{
  GstCfCamera *self = (GstCfCamera *) object;

  if (self->source)
    gst_element_set_state (g_steal_pointer (&self->source), GST_STATE_NULL);
  G_OBJECT_CLASS (gst_cf_camera_parent_class)->dispose (object);
}

static void
gst_cf_camera_init (GstCfCamera *self)
{
}

static void
gst_cf_camera_class_init (GstCfCameraClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = gst_cf_camera_dispose;
  GST_ELEMENT_CLASS (klass)->change_state = gst_cf_camera_change_state;
  GST_BIN_CLASS (klass)->handle_message = gst_cf_camera_handle_message;
  klass->open = gst_cf_camera_open;
  klass->is_live = gst_cf_camera_is_live;
}
