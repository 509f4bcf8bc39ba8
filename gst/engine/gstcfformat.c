/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfformat.h"

#include "gst/engine/gstcftensorinfo.h"

static gpointer
describe_bayer_formats (gpointer unused)
{
  GHashTable *formats = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (GStrv) names = g_strsplit (GST_CF_BAYER_FORMATS, ", ", -1);

  for (char **name = names; *name; name++) {
    guint depth = g_ascii_strtoull (*name + strlen ("rggb"), NULL, 10);
    GstVideoFormat layout = depth == 0   ? GST_VIDEO_FORMAT_GRAY8
        : g_str_has_suffix (*name, "le") ? GST_VIDEO_FORMAT_GRAY16_LE
                                         : GST_VIDEO_FORMAT_GRAY16_BE;
    GstVideoFormatInfo *finfo =
        g_memdup2 (gst_video_format_get_info (layout), sizeof *finfo);

    finfo->name = g_intern_string (*name);
    finfo->flags &= ~GST_VIDEO_FORMAT_FLAG_GRAY;
    finfo->depth[0] = MAX (depth, 8);
    g_hash_table_insert (formats, (gpointer) finfo->name, finfo);
  }
  return formats;
}

const GstVideoFormatInfo *
gst_cf_format_from_name (const char *name)
{
  static GOnce bayer = G_ONCE_INIT;
  GstVideoFormat format = gst_video_format_from_string (name);

  if (format != GST_VIDEO_FORMAT_UNKNOWN)
    return gst_video_format_get_info (format);
  return g_hash_table_lookup (
      g_once (&bayer, describe_bayer_formats, NULL), name);
}

gboolean
gst_cf_format_is_bayer (const GstVideoFormatInfo *finfo)
{
  return finfo->n_components == 1 && !GST_VIDEO_FORMAT_INFO_IS_GRAY (finfo);
}

gboolean
gst_cf_video_info_set_format (
    GstVideoInfo *info, const GstVideoFormatInfo *finfo, int width, int height)
{
  gboolean bayer = gst_cf_format_is_bayer (finfo);

  /* Bayer's rows are padded to four pixels, and gray's to four bytes. */
  if (!gst_video_info_set_format (
          info, finfo->format, bayer ? GST_ROUND_UP_4 (width) : width, height))
    return FALSE;
  info->finfo = finfo;
  info->width = width;
  return TRUE;
}

/* GStreamer replaces the whole colorimetry with defaults if the matrix is
 * missing, and also the chroma site if there is no colorimetry. This restores
 * what the caps state. */
static gboolean
read_raw_caps (GstVideoInfo *info, const GstCaps *caps)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const char *colorimetry = gst_structure_get_string (structure, "colorimetry");
  const char *site = gst_structure_get_string (structure, "chroma-site");
  GstVideoColorimetry stated = { 0 }, *used = &info->colorimetry;

  if (!gst_video_info_from_caps (info, caps))
    return FALSE;

  if (colorimetry)
    gst_video_colorimetry_from_string (&stated, colorimetry);
  if (stated.range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
    used->range = stated.range;
  if (stated.transfer != GST_VIDEO_TRANSFER_UNKNOWN)
    used->transfer = stated.transfer;
  if (stated.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    used->primaries = stated.primaries;
  if (site && gst_video_chroma_site_from_string (site))
    info->chroma_site = gst_video_chroma_site_from_string (site);
  return TRUE;
}

gboolean
gst_cf_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const char *name = gst_structure_get_string (structure, "format");
  GstCfTensorInfo tensor;
  GstVideoInfo stream;

  if (gst_cf_structure_is_tensor (structure)) {
    if (!gst_cf_tensor_info_from_caps (&tensor, caps, NULL))
      return FALSE;
    gst_cf_tensor_info_to_frame (&tensor, info);
    return TRUE;
  }
  if (!gst_structure_has_name (structure, "video/x-bayer"))
    return read_raw_caps (info, caps);

  const GstVideoFormatInfo *finfo =
      name ? gst_cf_format_from_name (name) : NULL;
  if (!finfo || !gst_video_info_from_caps (&stream, caps) || stream.width < 1 ||
      stream.height < 1 ||
      !gst_cf_video_info_set_format (info, finfo, stream.width, stream.height))
    return FALSE;
  info->par_n = stream.par_n;
  info->par_d = stream.par_d;
  return TRUE;
}

static CfFamily
family_of (const GstVideoFormatInfo *finfo)
{
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (finfo))
    return CF_FAMILY_YUV;
  if (GST_VIDEO_FORMAT_INFO_IS_RGB (finfo))
    return CF_FAMILY_RGB;
  return gst_cf_format_is_bayer (finfo) ? CF_FAMILY_BAYER : CF_FAMILY_GRAY;
}

static void
set_offsets (CfFormat *format, int first, int second, int third, int fourth)
{
  format->component[0].offset = first;
  format->component[1].offset = second;
  format->component[2].offset = third;
  format->component[3].offset = fourth;
}

/* Adds the details that GstVideoFormatInfo leaves to its unpack functions. */
static void
complete_format (CfFormat *format, const GstVideoFormatInfo *finfo)
{
  if (format->family == CF_FAMILY_BAYER) {
    gsize red = strcspn (finfo->name, "r");

    format->red_x = red % 2;
    format->red_y = red / 2;
  } else if (finfo->format == GST_VIDEO_FORMAT_Y210) {
    format->shift = 6;
    set_offsets (format, 0, 2, 6, 0);
  } else if (finfo->format == GST_VIDEO_FORMAT_RGB10A2_LE) {
    format->is_bit_packed = true;
    set_offsets (format, 0, 1, 2, 3);
  } else if (finfo->format == GST_VIDEO_FORMAT_BGR10A2_LE) {
    format->is_bit_packed = true;
    set_offsets (format, 2, 1, 0, 3);
  } else if (format->family == CF_FAMILY_RGB && finfo->n_components == 3 &&
      finfo->pixel_stride[0] == 4) {
    /* The padding is in the one byte that R, G and B do not use. */
    guint taken = finfo->poffset[0] + finfo->poffset[1] + finfo->poffset[2];

    format->component[3] = (CfComponent){ .offset = 6 - taken, .step = 4 };
    format->n_components = 4;
  }
}

CfFormat
gst_cf_format_describe (const GstVideoFormatInfo *finfo)
{
  CfFormat format = {
    .family = family_of (finfo),
    .n_planes = finfo->n_planes,
    .n_components = finfo->n_components,
    .has_alpha = GST_VIDEO_FORMAT_INFO_HAS_ALPHA (finfo),
    .sample_size = finfo->depth[0] > 8 ? 2 : 1,
    .depth = finfo->depth[0],
    .shift = finfo->shift[0],
    .big_endian = finfo->format == GST_VIDEO_FORMAT_GRAY16_BE,
  };

  for (guint i = 0; i < finfo->n_components; i++) {
    format.component[i] = (CfComponent){
      .plane = finfo->plane[i],
      /* GStreamer gives 1 for the V of P010 and P016, which is at byte 2. */
      .offset = GST_ROUND_UP_N (finfo->poffset[i], format.sample_size),
      .step = finfo->pixel_stride[i],
      .x_shift = finfo->w_sub[i],
      .y_shift = finfo->h_sub[i],
    };
  }
  complete_format (&format, finfo);
  return format;
}

void
gst_cf_image_init (CfImage *image, const GstVideoInfo *info, guint8 *data)
{
  gdouble kr, kb;

  *image = (CfImage){
    .format = gst_cf_format_describe (info->finfo),
    .width = info->width,
    .height = GST_VIDEO_INFO_FIELD_HEIGHT (info),
    .cosited_x = info->finfo->w_sub[1] > 0 &&
        info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED,
    .cosited_y = info->finfo->h_sub[1] > 0 &&
        info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED,
  };
  image->limited_range = GST_VIDEO_INFO_IS_YUV (info)
      ? info->colorimetry.range != GST_VIDEO_COLOR_RANGE_0_255
      : info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;

  if (image->format.family == CF_FAMILY_YUV) {
    if (!gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb))
      gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
    image->kr = kr;
    image->kb = kb;
  }

  for (int i = 0; data && i < image->format.n_planes; i++)
    image->plane[i] = (CfPlane){ data + info->offset[i], info->stride[i] };
}
