/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfoutput.h"

#include "gst/engine/gstcfformat.h"
#include "kernels/pixel/packing.h"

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
