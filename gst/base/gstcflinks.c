/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcflinks.h"

#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfformat.h"
#include "gst/engine/gstcfcolorimetry.h"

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

gboolean
gst_cf_caps_check_size (const GstCaps *caps, GError **error)
{
  gint width = 0, height = 0;

  gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT,
      &width, "height", G_TYPE_INT, &height, NULL);
  return check_size (width, height, error);
}

gboolean
gst_cf_caps_parse (
    GstCaps *caps, GstVideoInfo *info, GstCfTensorInfo *tensor, GError **error)
{
  if (gst_cf_structure_is_tensor (gst_caps_get_structure (caps, 0)))
    return gst_cf_tensor_info_from_caps (tensor, caps, error) &&
        gst_cf_video_info_from_caps (info, caps);
  if (!gst_cf_caps_check_size (caps, error))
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

/* Refuses a change between SDR, PQ and HLG. The same samples would look washed
 * out or overexposed under another transfer function. */
static gboolean
check_transfer (
    const GstCfLinks *links, const GstCfOutput *output, GError **error)
{
  const char *from = gst_cf_name_dynamic_range (&links->in_info.colorimetry);
  const char *to = gst_cf_name_dynamic_range (&links->out_info.colorimetry);
  gboolean to_sdr = !gst_cf_colorimetry_is_hdr (&links->out_info.colorimetry);

  if (from == to || output->is_artificial || output->tensor.rank ||
      output->applies_lut || (output->maps_tones && to_sdr))
    return TRUE;
  g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The input is %s and downstream takes only %s. %s", from, to,
      gst_cf_advise_on_dynamic_range (&links->out_info.colorimetry));
  return FALSE;
}

static void
describe_images (GstCfLinks *links)
{
  const CfImage *in = &links->in, *out = &links->out;

  gst_cf_image_init (&links->in, &links->in_info, NULL);
  gst_cf_image_init (&links->out, &links->out_info, NULL);
  links->same_frames = links->in_info.finfo == links->out_info.finfo &&
      in->width == out->width && in->height == out->height &&
      cf_image_same_color (in, out);
}

gboolean
gst_cf_links_init (GstCfLinks *links, GstCaps *in, GstCaps *out,
    const GstCfOutput *output, GError **error)
{
  *links = (GstCfLinks){
    .cuda_memory_in = gst_cf_caps_have_cuda_memory (in),
    .cuda_memory_out = gst_cf_caps_have_cuda_memory (out),
  };
  if (!gst_cf_caps_parse (in, &links->in_info, &links->in_tensor, error) ||
      !gst_cf_caps_parse (out, &links->out_info, &links->out_tensor, error))
    return FALSE;

  links->caps_width = links->in_info.width;
  links->caps_height = links->in_info.height;
  describe_images (links);
  return check_transfer (links, output, error);
}

gboolean
gst_cf_links_set_surface (
    GstCfLinks *links, guint width, guint height, GError **error)
{
  GstVideoInfo *info = &links->in_info, surface;

  if (!check_size (width, height, error))
    return FALSE;
  gst_cf_video_info_set_format (&surface, info->finfo, width, height);
  info->width = surface.width;
  info->height = surface.height;
  info->size = surface.size;
  memcpy (info->offset, surface.offset, sizeof info->offset);
  memcpy (info->stride, surface.stride, sizeof info->stride);
  describe_images (links);
  return TRUE;
}
