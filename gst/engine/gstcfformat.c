/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfformat.h"

static void
describe_format (CfFormat *format, const GstVideoFormatInfo *finfo)
{
  *format = (CfFormat){
    .family = CF_FAMILY_GRAY,
    .n_planes = finfo->n_planes,
    .n_components = finfo->n_components,
    .has_alpha = GST_VIDEO_FORMAT_INFO_HAS_ALPHA (finfo),
    .sample_size = finfo->depth[0] > 8 ? 2 : 1,
    .depth = finfo->depth[0],
    .shift = finfo->shift[0],
    .big_endian = finfo->format == GST_VIDEO_FORMAT_GRAY16_BE,
  };
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (finfo))
    format->family = CF_FAMILY_YUV;
  else if (GST_VIDEO_FORMAT_INFO_IS_RGB (finfo))
    format->family = CF_FAMILY_RGB;

  for (guint i = 0; i < finfo->n_components; i++) {
    format->component[i] = (CfComponent){
      .plane = finfo->plane[i],
      /* GStreamer gives 1 for the V of P010 and P016, which is at byte 2. */
      .offset = GST_ROUND_UP_N (finfo->poffset[i], format->sample_size),
      .step = finfo->pixel_stride[i],
      .x_shift = finfo->w_sub[i],
      .y_shift = finfo->h_sub[i],
    };
  }

  /* GStreamer does not describe the filler: it is the byte left over. */
  if (format->family == CF_FAMILY_RGB && finfo->n_components == 3 &&
      finfo->pixel_stride[0] == 4) {
    guint taken = finfo->poffset[0] + finfo->poffset[1] + finfo->poffset[2];

    format->component[3] = (CfComponent){ .offset = 6 - taken, .step = 4 };
    format->n_components = 4;
  }
}

void
gst_cf_image_init (CfImage *image, const GstVideoInfo *info, guint8 *data)
{
  gdouble kr, kb;

  *image = (CfImage){ .width = info->width, .height = info->height };
  describe_format (&image->format, info->finfo);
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

void
gst_cf_image_init_from_frame (CfImage *image, const GstVideoFrame *frame)
{
  gst_cf_image_init (image, &frame->info, NULL);
  for (int i = 0; i < image->format.n_planes; i++)
    image->plane[i] = (CfPlane){ frame->data[i], frame->info.stride[i] };
}

CfRect
gst_cf_region_meta_rect (const GstVideoRegionOfInterestMeta *meta)
{
  return (CfRect){ (gint) meta->x, (gint) meta->y, MIN (meta->w, G_MAXINT),
    MIN (meta->h, G_MAXINT) };
}
