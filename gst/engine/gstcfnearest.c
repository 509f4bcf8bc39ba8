/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfnearest.h"

#include "gst/engine/gstcfformat.h"

static int
subsampling (const CfFormat *format)
{
  return format->component[1].x_shift + format->component[1].y_shift;
}

/* A hardware encoder lists NV12 first. It also takes 4:4:4 and RGB, but many
 * players refuse what it makes of those. */
static gboolean
prefers_nv12 (const GstCaps *taken)
{
  if (gst_caps_get_size (taken) == 0)
    return FALSE;

  const GValue *first =
      gst_structure_get_value (gst_caps_get_structure (taken, 0), "format");
  if (first && GST_VALUE_HOLDS_LIST (first))
    first = gst_value_list_get_value (first, 0);
  return first && G_VALUE_HOLDS_STRING (first) &&
      g_strcmp0 (g_value_get_string (first), "NV12") == 0;
}

/* Returns the cost of converting @picture to @format. Lost information weighs
 * most, then the work of a colour matrix, and then wasted bytes. */
static guint64
distance (const CfFormat *picture, const CfFormat *format, gboolean to_encoder)
{
  bool is_gray = picture->family == CF_FAMILY_GRAY;
  /* Gray has no chroma to lose, so the coarsest subsampling suits it best. */
  int coarser = subsampling (format) - (is_gray ? 2 : subsampling (picture));
  bool is_needlessly_fine = to_encoder && format->family != CF_FAMILY_GRAY &&
      subsampling (format) == 0 && (is_gray || subsampling (picture) > 0);
  const int counts[] = {
    !is_gray && format->family == CF_FAMILY_GRAY,
    picture->has_alpha && (!format->has_alpha || format->is_bit_packed),
    MAX (picture->depth - format->depth, 0),
    is_needlessly_fine,
    MAX (coarser, 0),
    format->family != picture->family,
    MAX (format->depth - picture->depth, 0),
    is_gray && format->family == CF_FAMILY_YUV,
    MAX (-coarser, 0),
    format->has_alpha && !picture->has_alpha,
    to_encoder && format->n_planes != 2,
    format->big_endian || ((format->n_planes > 1) != (picture->n_planes > 1)),
  };
  guint64 total = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    total = total * 16 + counts[i];
  return total;
}

GstCaps *
gst_cf_nearest_format (
    const GstCaps *caps, const GstCaps *taken, const CfFormat *picture)
{
  gboolean to_encoder = prefers_nv12 (taken);
  GstCaps *nearest = gst_caps_new_empty ();
  guint64 least = G_MAXUINT64;

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GValue *names =
        gst_structure_get_value (gst_caps_get_structure (caps, i), "format");
    gboolean is_list = GST_VALUE_HOLDS_LIST (names);

    for (guint j = 0; j < (is_list ? gst_value_list_get_size (names) : 1);
         j++) {
      const GValue *name =
          is_list ? gst_value_list_get_value (names, j) : names;
      CfFormat format = gst_cf_format_describe (
          gst_cf_format_from_name (g_value_get_string (name)));

      if (distance (picture, &format, to_encoder) < least) {
        least = distance (picture, &format, to_encoder);
        gst_caps_take (&nearest, gst_caps_copy_nth (caps, i));
        gst_caps_set_value (nearest, "format", name);
      }
    }
  }
  return nearest;
}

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
