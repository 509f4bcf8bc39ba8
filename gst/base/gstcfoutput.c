/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfoutput.h"

#include "gst/engine/gstcfformat.h"
#include "gst/engine/gstcfcolorimetry.h"
#include "kernels/pixel/packing.h"

/* Tone mapping prefers 8 bits, because an encoder would keep 10, and many
 * players refuse such SDR. */
GstCfOutput
gst_cf_output_resolve (const GstCfOutput *output, const GstVideoInfo *in)
{
  GstCfOutput resolved = *output;

  if (output->maps_tones && gst_cf_colorimetry_is_hdr (&in->colorimetry)) {
    resolved.is_artificial = TRUE;
    if (in->finfo->depth[0] > 8)
      resolved.picture = GST_CF_PICTURE_8_BITS;
  }
  if (output->applies_lut && GST_VIDEO_INFO_IS_GRAY (in))
    resolved.picture = GST_CF_PICTURE_RGB;
  return resolved;
}

static gboolean
is_like_with_8_bits (
    const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  CfFormat from = gst_cf_format_describe (in),
           to = gst_cf_format_describe (out);

  return to.depth == 8 && to.family == from.family &&
      to.has_alpha == from.has_alpha && out->w_sub[1] == in->w_sub[1] &&
      out->h_sub[1] == in->h_sub[1];
}

int
gst_cf_output_rank_format (const GstCfOutput *output,
    const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  GstVideoFormat gray =
      in->depth[0] > 8 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8;

  switch (output->picture) {
    case GST_CF_PICTURE_LIKE_INPUT:
      return out == in;
    case GST_CF_PICTURE_GRAY:
      return out->format == gray ? 1 : out == in ? 2 : 0;
    case GST_CF_PICTURE_NUMBERS:
      return out->format == GST_VIDEO_FORMAT_GRAY16_LE ? 1
          : out->format == GST_VIDEO_FORMAT_GRAY16_BE  ? 2
          : out->format == GST_VIDEO_FORMAT_GRAY8      ? 3
                                                       : 0;
    case GST_CF_PICTURE_8_BITS:
      return is_like_with_8_bits (in, out);
    default:
      return 0;
  }
}

CfFormat
gst_cf_output_get_format (const GstCfOutput *output, const GstVideoInfo *in)
{
  CfFormat format = gst_cf_format_describe (in->finfo);

  switch (output->picture) {
    case GST_CF_PICTURE_GRAY:
      return cf_format_gray (&format);
    case GST_CF_PICTURE_NUMBERS:
      return cf_format_gray (&(CfFormat){ .sample_size = 1 });
    case GST_CF_PICTURE_RGB:
      return (CfFormat){ CF_FAMILY_RGB, .n_planes = 1,
        .has_alpha = format.has_alpha, .depth = 8 };
    case GST_CF_PICTURE_8_BITS:
      format.depth = 8;
      return format;
    default:
      return format.family == CF_FAMILY_BAYER ? cf_format_with_packing (&format)
                                              : format;
  }
}

CfImage
gst_cf_output_get_image (
    const GstCfOutput *output, const CfImage *in, const CfImage *out)
{
  CfImage gray = { cf_format_gray (&in->format), in->width, in->height };
  gboolean keeps_alpha = in->format.has_alpha && out->format.has_alpha;
  gboolean keeps_luma =
      in->format.family == CF_FAMILY_YUV && out->format.family == CF_FAMILY_YUV;

  if (output->resizes) {
    CfImage resized = *in;

    resized.width = out->width;
    resized.height = out->height;
    return resized;
  }
  if (output->picture == GST_CF_PICTURE_NUMBERS) {
    gray.format = cf_format_gray (out->format.family == CF_FAMILY_GRAY
            ? &out->format
            : &(CfFormat){ .sample_size = 1 });
    return gray;
  }
  if (output->picture != GST_CF_PICTURE_GRAY || keeps_alpha || keeps_luma ||
      (in->format.family != CF_FAMILY_GRAY && cf_image_is_like (out, in)))
    return *in;
  gray.limited_range = cf_image_same_format (out, &gray) && out->limited_range;
  return gray;
}
