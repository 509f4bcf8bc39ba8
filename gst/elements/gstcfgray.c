/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudagray
 *
 * Turns video into full-range gray: GRAY8, or GRAY16_LE for deeper input. If
 * downstream wants another format, it gets a gray picture in that.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudagray ! autovideosink
 * ]|
 */
#include "gst/elements/gstcfelements.h"
#include "gst/base/gstcfrange.h"
#include "kernels/ops/gray/gray.h"

G_DECLARE_FINAL_TYPE (GstCfGray, gst_cf_gray, GST, CF_GRAY, GstCfFilter)

struct _GstCfGray {
  GstCfFilter parent;
  CfGrayParams settings, active;
};

G_DEFINE_TYPE (GstCfGray, gst_cf_gray, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudagray, "cudagray", GST_RANK_NONE, gst_cf_gray_get_type ());

GST_CF_DEFINE_ENUM (GstCfGrayMethod, gst_cf_gray_method,
    { CF_GRAY_BT601, "BT.601 weights, as OpenCV's cvtColor", "bt601" },
    { CF_GRAY_BT709, "BT.709 weights", "bt709" },
    { CF_GRAY_RED, "The red channel", "red" },
    { CF_GRAY_GREEN, "The green channel", "green" },
    { CF_GRAY_BLUE, "The blue channel", "blue" },
    { CF_GRAY_ALPHA, "The alpha channel, or white without one", "alpha" })

static GstCfPicture
gst_cf_gray_take_settings (GstCfFilter *filter)
{
  GST_CF_GRAY (filter)->active = GST_CF_GRAY (filter)->settings;
  return GST_CF_PICTURE_GRAY;
}

static gboolean
gst_cf_gray_is_neutral (GstCfFilter *filter)
{
  return GST_VIDEO_INFO_IS_GRAY (&gst_cf_filter_get_links (filter)->in_info);
}

static GstCfAction
gst_cf_gray_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  const GstCfLinks *links = gst_cf_filter_get_links (filter);

  if (links->in.format.family == CF_FAMILY_GRAY &&
      links->in.limited_range == links->out.limited_range)
    return GST_CF_ACTION_FORWARD;
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_gray_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_gray (in, out, &GST_CF_GRAY (filter)->active), error);
}

static GstBuffer *
gst_cf_gray_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  /* cudaminmax measures the BT.601 gray of RGB. */
  if (GST_VIDEO_INFO_IS_RGB (&gst_cf_filter_get_links (filter)->in_info) &&
      GST_CF_GRAY (filter)->active.method != CF_GRAY_BT601)
    gst_cf_range_outdate (outbuf, GST_ELEMENT (filter));
  return outbuf;
}

static void
gst_cf_gray_init (GstCfGray *self)
{
}

static void
gst_cf_gray_class_init (GstCfGrayClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA gray converter", "Filter/Converter/Video/Hardware",
      "Converts video to full-range gray, or splits off one RGB channel",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (
      filter_class, GST_CF_PADS_BAYER_IN | GST_CF_PADS_COMMON_BIG_ENDIAN);

  gst_cf_install_setting (klass, offsetof (GstCfGray, settings.method),
      g_param_spec_enum ("method", "Method",
          "How RGB becomes gray; YUV always gives its luma",
          gst_cf_gray_method_get_type (), CF_GRAY_BT601, GST_CF_CONTROLLABLE));

  filter_class->take_settings = gst_cf_gray_take_settings;
  filter_class->is_neutral = gst_cf_gray_is_neutral;
  filter_class->finish = gst_cf_gray_finish;
  filter_class->prepare = gst_cf_gray_prepare;
  filter_class->process = gst_cf_gray_process;
}
