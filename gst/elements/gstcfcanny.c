/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudacanny
 *
 * Finds thin, connected edges in a frame's gray, and puts out a mask of them,
 * or the frame with the edges drawn on it.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudacanny output=overlay ! autovideosink
 * ]|
 */
#include "gst/drawing/gstcfink.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/canny/canny.h"

#define SETTING(member) offsetof (GstCfCanny, settings.member)

/* This is well above the largest possible gradient, which is 2040. */
#define MAX_THRESHOLD 10000

G_DECLARE_FINAL_TYPE (GstCfCanny, gst_cf_canny, GST, CF_CANNY, GstCfFilter)

struct _GstCfCanny {
  GstCfFilter parent;
  CfCannyParams settings;
  GstCfInk ink;
};

G_DEFINE_TYPE (GstCfCanny, gst_cf_canny, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudacanny, "cudacanny", GST_RANK_NONE, gst_cf_canny_get_type ());

GST_CF_DEFINE_ENUM (GstCfCannyNorm, gst_cf_canny_norm,
    { CF_EDGES_L1, "|x| + |y|", "l1" },
    { CF_EDGES_L2, "The square root of x * x + y * y", "l2" })

GST_CF_DEFINE_ENUM (GstCfCannyOutput, gst_cf_canny_output,
    { CF_EDGES_MASK, "White edges on black", "mask" },
    { CF_EDGES_OVERLAY, "The input, with coloured edges", "overlay" })

static GstCfOutput
gst_cf_canny_describe_output (GstCfFilter *filter)
{
  return GST_CF_CANNY (filter)->settings.output == CF_EDGES_OVERLAY
      ? (GstCfOutput){ GST_CF_PICTURE_LIKE_INPUT }
      : GST_CF_OUTPUT_MASK;
}

static gboolean
gst_cf_canny_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfCanny *self = GST_CF_CANNY (filter);
  CfCannyParams params = self->settings;

  gst_cf_ink_set (
      &self->ink, &gst_cf_filter_get_links (filter)->in_info.colorimetry);
  params.color =
      gst_cf_ink_convert (&self->ink, gst_cf_color_make_visible (params.color));
  return gst_cf_filter_run (filter, cf_canny (in, out, &params), error);
}

static void
gst_cf_canny_init (GstCfCanny *self)
{
}

static void
gst_cf_canny_class_init (GstCfCannyClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA Canny edge detector", "Filter/Effect/Video/Hardware",
      "Puts out thin, connected edges as a mask, or drawn over the picture",
      GST_CF_AUTHOR);

  gst_cf_install_setting (klass, SETTING (sigma),
      g_param_spec_double ("sigma", "Sigma",
          "The standard deviation of the blur before detection, in pixels; 0 "
          "is off",
          0, CF_CANNY_MAX_SIGMA, 1.4, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (low_threshold),
      g_param_spec_double ("low-threshold", "Low threshold",
          "An edge continues while its gradient is above this; a step of one "
          "8-bit sample value has a gradient of 4",
          0, MAX_THRESHOLD, 50, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (high_threshold),
      g_param_spec_double ("high-threshold", "High threshold",
          "An edge needs a gradient above this somewhere", 0, MAX_THRESHOLD,
          150, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (norm),
      g_param_spec_enum ("norm", "Norm",
          "How the derivatives combine into a gradient",
          gst_cf_canny_norm_get_type (), CF_EDGES_L1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (output),
      g_param_spec_enum ("output", "Output", "What to put out",
          gst_cf_canny_output_get_type (), CF_EDGES_MASK, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (color),
      gst_cf_color_param_spec (
          "The overlay's edges as 0xRRGGBB, or as 0xAARRGGBB to blend them",
          0xff00ff00));
  gst_cf_install_setting (klass, SETTING (thickness),
      g_param_spec_int ("thickness", "Thickness",
          "The width of the drawn edges, in pixels", 1, CF_CANNY_MAX_THICKNESS,
          1, GST_CF_CONTROLLABLE));

  filter_class->describe_output = gst_cf_canny_describe_output;
  filter_class->process = gst_cf_canny_process;
  filter_class->needs_only_pixels = TRUE;
}
