/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudagray
 *
 * Converts video to full-range gray: GRAY8, or GRAY16_LE for deeper input. If
 * downstream wants another format, it gets a gray picture in that.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudagray ! autovideosink
 * ]|
 */
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/gray/gray.h"

G_DECLARE_FINAL_TYPE (GstCfGray, gst_cf_gray, GST, CF_GRAY, GstCfFilter)

struct _GstCfGray {
  GstCfFilter parent;
  CfGrayParams settings;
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

static GstCfOutput
gst_cf_gray_describe_output (GstCfFilter *filter)
{
  const GstVideoFormatInfo *in =
      gst_cf_filter_get_links (filter)->in_info.finfo;

  /* cudaminmax measures the BT.601 gray of RGB, so its statistics still hold
   * after that method only. */
  return (GstCfOutput){ GST_CF_PICTURE_GRAY,
    .is_passthrough = in && GST_VIDEO_FORMAT_INFO_IS_GRAY (in),
    .changes_values = in && GST_VIDEO_FORMAT_INFO_IS_RGB (in) &&
        GST_CF_GRAY (filter)->settings.method != CF_GRAY_BT601 };
}

static GstCfAction
gst_cf_gray_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  const GstCfLinks *links = gst_cf_filter_get_links (filter);

  if (links->in.format.family == CF_FAMILY_GRAY &&
      links->in.limited_range == links->out.limited_range)
    return GST_CF_ACTION_PASSTHROUGH;
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_gray_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_gray (in, out, &GST_CF_GRAY (filter)->settings), error);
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
  gst_cf_filter_class_set_caps (filter_class,
      GST_CF_VIDEO_CAPS "; " GST_CF_BAYER_CAPS, GST_CF_VIDEO_CAPS);

  gst_cf_install_setting (klass, offsetof (GstCfGray, settings.method),
      g_param_spec_enum ("method", "Method",
          "How RGB becomes gray; YUV always gives its luma",
          gst_cf_gray_method_get_type (), CF_GRAY_BT601, GST_CF_CONTROLLABLE));

  filter_class->describe_output = gst_cf_gray_describe_output;
  filter_class->prepare = gst_cf_gray_prepare;
  filter_class->process = gst_cf_gray_process;
  filter_class->needs_only_pixels = TRUE;
}
