/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class's choice of output caps, and what follows from it. */
#include "gst/base/gstcffilter-private.h"
#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfformat.h"
#include "gst/engine/gstcfnearest.h"
#include "kernels/pixel/packing.h"

static GstCaps *
allowed_outputs (GstBaseTransform *trans, GstCaps *in, GstCfReach reach)
{
  g_autoptr (GstCaps) ours = gst_cf_filter_other_caps (trans, GST_PAD_SINK, in,
      reach, gst_cf_filter_peer_wants_cuda_memory (trans));

  if (gst_caps_is_empty (ours))
    return g_steal_pointer (&ours);

  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (trans->srcpad, ours);
  return gst_caps_intersect_full (ours, taken, GST_CAPS_INTERSECT_FIRST);
}

static CfFormat
describe_picture (GstCfPicture picture, const GstVideoInfo *in)
{
  CfFormat format = gst_cf_format_describe (in->finfo);

  if (picture == GST_CF_PICTURE_GRAY)
    return cf_format_gray (&format);
  if (picture == GST_CF_PICTURE_NUMBERS)
    return gst_cf_format_describe (
        gst_video_format_get_info (GST_VIDEO_FORMAT_GRAY8));
  if (picture == GST_CF_PICTURE_RGB)
    return (CfFormat){ CF_FAMILY_RGB, .n_planes = 1,
      .has_alpha = format.has_alpha, .depth = 8 };
  return format.family == CF_FAMILY_BAYER ? cf_format_with_packing (&format)
                                          : format;
}

/* Sets a field of @caps to @value, which it takes, unless the peer objects. */
static void
prefer (GstBaseTransform *trans, GstCaps *caps, const char *field, char *value)
{
  g_autoptr (GstCaps) wanted = gst_caps_copy (caps);

  if (!value)
    return;
  gst_caps_set_simple (wanted, field, G_TYPE_STRING, value, NULL);
  if (gst_cf_filter_peer_takes (trans, wanted))
    gst_caps_set_simple (caps, field, G_TYPE_STRING, value, NULL);
  g_free (value);
}

/* What GStreamer assumes of an untagged frame depends on its size and format,
 * so the output states what its codes mean. */
static void
state_color (GstBaseTransform *trans, const GstVideoInfo *in, GstCaps *out,
    GstCfPicture picture)
{
  GstStructure *structure = gst_caps_get_structure (out, 0);
  gint height = in->height;

  gst_structure_fixate_field (structure, "format");
  gst_structure_get_int (structure, "height", &height);

  const GstVideoFormatInfo *format =
      gst_cf_format_from_name (gst_structure_get_string (structure, "format"));
  GstVideoColorimetry colorimetry =
      gst_cf_nearest_colorimetry (in, format, height);
  if (picture != GST_CF_PICTURE_LIKE_INPUT &&
      GST_VIDEO_FORMAT_INFO_IS_GRAY (format))
    gst_cf_colorimetry_make_gray (&colorimetry);
  prefer (trans, out, "colorimetry",
      gst_video_colorimetry_to_string (&colorimetry));

  if (format->w_sub[1] > 0)
    prefer (trans, out, "chroma-site",
        gst_video_chroma_site_to_string (in->finfo->w_sub[1] > 0
                ? in->chroma_site
                : GST_VIDEO_CHROMA_SITE_JPEG));
}

/* Asks the peer again, as @offered may lack the natural format: one of our own
 * elements offers only what it would pass on unconverted. */
static GstCaps *
gst_cf_filter_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *offered)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  GstCfPicture picture = gst_cf_filter_get_picture (trans);
  GstVideoInfo in;

  gst_caps_unref (offered);
  if (!gst_cf_video_info_from_caps (&in, caps))
    return gst_caps_new_empty ();

  GstCaps *result = allowed_outputs (trans, caps, GST_CF_REACH_NATURAL);
  if (gst_cf_video_info_is_tensor (&in) || klass->describe_tensor)
    return gst_caps_is_empty (result) ? result : gst_caps_fixate (result);

  if (gst_caps_is_empty (result)) {
    g_autoptr (GstCaps) any = allowed_outputs (trans, caps, GST_CF_REACH_ANY);
    CfFormat format = describe_picture (picture, &in);

    gst_caps_take (&result, gst_cf_nearest_format (any, &format));
  }
  if (gst_caps_is_empty (result))
    return result;

  result = gst_caps_make_writable (gst_caps_truncate (result));
  if (klass->fixate_size)
    klass->fixate_size (GST_CF_FILTER (trans), gst_caps_get_structure (caps, 0),
        gst_caps_get_structure (result, 0));
  state_color (trans, &in, result, picture);
  gst_cf_filter_get_private (trans)->negotiated_picture = picture;
  return gst_caps_fixate (result);
}

static gboolean
check_size (gint64 width, gint64 height, GError **error)
{
  if (width <= CF_MAX_SIDE && height <= CF_MAX_SIDE &&
      width * height <= CF_MAX_PIXELS)
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "A frame of %" G_GINT64_FORMAT "x%" G_GINT64_FORMAT " is too large: the "
      "limit is %d pixels a side, and %d (2^28) in all",
      width, height, CF_MAX_SIDE, CF_MAX_PIXELS);
  return FALSE;
}

static gboolean
check_caps_size (const GstCaps *caps, GError **error)
{
  gint width = 0, height = 0;

  gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT,
      &width, "height", G_TYPE_INT, &height, NULL);
  return check_size (width, height, error);
}

static gboolean
parse_caps (
    GstCaps *caps, GstVideoInfo *info, GstCfTensorInfo *tensor, GError **error)
{
  if (gst_cf_structure_is_tensor (gst_caps_get_structure (caps, 0)))
    return gst_cf_tensor_info_from_caps (tensor, caps, error) &&
        gst_cf_video_info_from_caps (info, caps);
  if (!check_caps_size (caps, error))
    return FALSE;

  if (!gst_cf_video_info_from_caps (info, caps) || info->width < 1 ||
      info->height < 1) {
    g_autofree char *text = gst_caps_to_string (caps);

    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "These caps do not describe a video frame: %s", text);
    return FALSE;
  }
  return TRUE;
}

void
gst_cf_filter_explain_refusal (GstBaseTransform *trans, GstCaps *caps)
{
  GError *error = NULL;
  GstVideoInfo info;

  if (parse_caps (caps, &info, &(GstCfTensorInfo){ 0 }, &error)) {
    g_autoptr (GstCaps) allowed =
        allowed_outputs (trans, caps, GST_CF_REACH_ANY);
    if (!gst_caps_is_empty (allowed))
      return;

    g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (trans->srcpad, NULL);
    g_autoptr (GstCaps) tensor =
        !GST_CF_FILTER_GET_CLASS (trans)->describe_tensor
        ? NULL
        : gst_cf_filter_other_caps (
              trans, GST_PAD_SINK, caps, GST_CF_REACH_ANY, FALSE);
    g_autofree char *input = gst_caps_to_string (tensor ? tensor : caps);
    g_autofree char *output = gst_caps_to_string (taken);
    if (gst_caps_is_empty (taken) || check_caps_size (taken, &error))
      error = g_error_new (GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
          "No output suits both sides. The %s is %s, and downstream takes "
          "%s",
          tensor ? "tensor" : "input", input,
          gst_caps_is_empty (taken) ? "nothing" : output);
  }
  gst_cf_filter_fail (GST_ELEMENT (trans), error);
}

static gboolean
configure (GstCfFilterPrivate *priv, GError **error)
{
  GstCfLinks *links = &priv->links;
  const CfImage *in = &links->in, *out = &links->out;

  gst_cf_image_init (&links->in, &links->in_info, NULL);
  gst_cf_image_init (&links->out, &links->out_info, NULL);
  links->same_frames = links->in_info.finfo == links->out_info.finfo &&
      in->width == out->width && in->height == out->height &&
      cf_image_same_color (in, out);
  return priv->engine->funcs->configure (priv->engine, error);
}

static gboolean
gst_cf_filter_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);
  GstCfLinks links = {
    .cuda_memory_in = gst_cf_caps_have_cuda_memory (in),
    .cuda_memory_out = gst_cf_caps_have_cuda_memory (out),
  };
  GError *error = NULL;

  gboolean valid = parse_caps (in, &links.in_info, &links.in_tensor, &error) &&
      parse_caps (out, &links.out_info, &links.out_tensor, &error);
  if (valid) {
    priv->links = links;
    priv->caps_width = links.in_info.width;
    priv->caps_height = links.in_info.height;
  }
  if (!valid || !configure (priv, &error)) {
    gst_cf_filter_fail (GST_ELEMENT (trans), error);
    return FALSE;
  }

  GST_INFO_OBJECT (trans, "%dx%d %s to %dx%d %s; the output is %s",
      links.in_info.width, links.in_info.height, links.in_info.finfo->name,
      links.out_info.width, links.out_info.height, links.out_info.finfo->name,
      links.cuda_memory_out ? "CUDAMemory, as the peer names it"
          : gst_cf_filter_active_backend (trans) == GST_CF_BACKEND_CUDA
          ? "kept on the device until somebody maps it"
          : "system memory");
  if (klass->reset)
    klass->reset (GST_CF_FILTER (trans));
  return TRUE;
}

gboolean
gst_cf_filter_follow_surface (
    GstBaseTransform *trans, GstBuffer *buffer, GError **error)
{
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);
  GstVideoInfo *info = &priv->links.in_info, surface;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  guint width = priv->caps_width, height = priv->caps_height;

  if (GST_CF_FILTER_GET_CLASS (trans)->fixate_size && meta &&
      gst_buffer_get_video_crop_meta (buffer)) {
    width = MAX (width, meta->width);
    height = MAX (height, meta->height);
  }
  if (width == (guint) info->width && height == (guint) info->height)
    return TRUE;
  if (!check_size (width, height, error))
    return FALSE;

  gst_cf_video_info_set_format (&surface, info->finfo, width, height);
  info->width = surface.width;
  info->height = surface.height;
  info->size = surface.size;
  memcpy (info->offset, surface.offset, sizeof info->offset);
  memcpy (info->stride, surface.stride, sizeof info->stride);
  return configure (priv, error);
}

void
gst_cf_filter_class_init_negotiation (GstBaseTransformClass *klass)
{
  klass->fixate_caps = gst_cf_filter_fixate_caps;
  klass->set_caps = gst_cf_filter_set_caps;
}
