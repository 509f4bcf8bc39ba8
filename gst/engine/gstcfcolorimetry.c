/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfcolorimetry.h"

#include "gst/engine/gstcfformat.h"

/* Gray has no use for a matrix, but GStreamer's converter needs this one. */
void
gst_cf_colorimetry_make_gray (GstVideoColorimetry *colorimetry)
{
  colorimetry->range = GST_VIDEO_COLOR_RANGE_0_255;
  colorimetry->matrix = GST_VIDEO_COLOR_MATRIX_BT601;
}

static const char sdr[] = "SDR";

const char *
gst_cf_name_dynamic_range (const GstVideoColorimetry *colorimetry)
{
  static const char pq[] = "HDR (PQ)", hlg[] = "HDR (HLG)";

  if (colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    return pq;
  return colorimetry->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 ? hlg : sdr;
}

gboolean
gst_cf_colorimetry_is_hdr (const GstVideoColorimetry *colorimetry)
{
  return gst_cf_name_dynamic_range (colorimetry) != sdr;
}

const char *
gst_cf_advise_on_dynamic_range (const GstVideoColorimetry *wanted)
{
  return gst_cf_colorimetry_is_hdr (wanted)
      ? "cudatone's tone mapping makes only SDR, so that needs a LUT in its "
        "lut-location"
      : "That needs tone mapping, which cudatone does with tone-map=true";
}

void
gst_cf_colorimetry_make_sdr (GstVideoColorimetry *colorimetry)
{
  if (!gst_cf_colorimetry_is_hdr (colorimetry) &&
      colorimetry->primaries != GST_VIDEO_COLOR_PRIMARIES_BT2020)
    return;

  colorimetry->primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
  colorimetry->transfer = colorimetry->matrix == GST_VIDEO_COLOR_MATRIX_RGB
      ? GST_VIDEO_TRANSFER_SRGB
      : GST_VIDEO_TRANSFER_BT709;
  if (colorimetry->matrix == GST_VIDEO_COLOR_MATRIX_BT2020)
    colorimetry->matrix = GST_VIDEO_COLOR_MATRIX_BT709;
}

GstVideoColorimetry
gst_cf_nearest_colorimetry (
    const GstVideoInfo *in, const GstVideoFormatInfo *format, int height)
{
  GstVideoColorimetry colorimetry = in->colorimetry;
  GstVideoInfo usual;

  if (gst_cf_format_describe (format).family ==
      gst_cf_format_describe (in->finfo).family)
    return colorimetry;
  if (GST_VIDEO_FORMAT_INFO_IS_GRAY (format)) {
    gst_cf_colorimetry_make_gray (&colorimetry);
    return colorimetry;
  }

  /* The default matrix is used, because a reader that loses the colorimetry
   * will assume it. */
  gst_video_info_set_format (&usual, format->format, 1, height);
  if (colorimetry.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
    usual.colorimetry.transfer = colorimetry.transfer;
  if (colorimetry.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    usual.colorimetry.primaries = colorimetry.primaries;
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (format) &&
      colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
    usual.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  return usual.colorimetry;
}
