/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfnearest.h"

#include "gst/engine/gstcfformat.h"

static int
subsampling (const CfFormat *format)
{
  return format->component[1].x_shift + format->component[1].y_shift;
}

/* Losses count first, then the work of a matrix, then wasted bytes. */
static guint64
distance (const CfFormat *picture, const CfFormat *format)
{
  bool is_gray = picture->family == CF_FAMILY_GRAY;
  /* Gray has no chroma to lose, so the coarsest suits it best. */
  int coarser = subsampling (format) - (is_gray ? 2 : subsampling (picture));
  const int counts[] = {
    !is_gray && format->family == CF_FAMILY_GRAY,
    picture->has_alpha && (!format->has_alpha || format->in_fields),
    MAX (picture->depth - format->depth, 0),
    MAX (coarser, 0),
    format->family != picture->family,
    MAX (format->depth - picture->depth, 0),
    is_gray && format->family == CF_FAMILY_YUV,
    MAX (-coarser, 0),
    format->has_alpha && !picture->has_alpha,
    format->big_endian || ((format->n_planes > 1) != (picture->n_planes > 1)),
  };
  guint64 total = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    total = total * 16 + counts[i];
  return total;
}

GstCaps *
gst_cf_nearest_format (const GstCaps *caps, const CfFormat *picture)
{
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

      if (distance (picture, &format) < least) {
        least = distance (picture, &format);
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

  /* A reader that loses the tag will assume this. */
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
