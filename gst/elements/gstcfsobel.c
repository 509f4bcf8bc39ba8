/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudasobel
 *
 * Finds the edges in a frame's gray, and puts out their strength, a mask, or
 * the frame with the edges drawn on it.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudasobel output=overlay ! autovideosink
 * ]|
 */
#include "gst/drawing/gstcfink.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/edges/edges.h"

#define SETTING(member) offsetof (GstCfSobel, settings.member)

G_DECLARE_FINAL_TYPE (GstCfSobel, gst_cf_sobel, GST, CF_SOBEL, GstCfFilter)

struct _GstCfSobel {
  GstCfFilter parent;
  CfEdgesParams settings;
  GstCfInk ink;
};

G_DEFINE_TYPE (GstCfSobel, gst_cf_sobel, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudasobel, "cudasobel", GST_RANK_NONE, gst_cf_sobel_get_type ());

GST_CF_DEFINE_ENUM (GstCfSobelOperator, gst_cf_sobel_operator,
    { CF_EDGES_SOBEL, "Sobel, 3x3", "sobel" },
    { CF_EDGES_PREWITT, "Prewitt, 3x3", "prewitt" },
    { CF_EDGES_SCHARR, "Scharr, 3x3", "scharr" },
    { CF_EDGES_SIMPLE, "The central difference", "simple" },
    { CF_EDGES_SOBEL5, "Sobel, 5x5", "sobel5" })

GST_CF_DEFINE_ENUM (GstCfSobelDirection, gst_cf_sobel_direction,
    { CF_EDGES_BOTH, "Both derivatives", "both" },
    { CF_EDGES_X, "Along rows, which finds vertical edges", "x" },
    { CF_EDGES_Y, "Along columns, which finds horizontal edges", "y" })

GST_CF_DEFINE_ENUM (GstCfSobelNorm, gst_cf_sobel_norm,
    { CF_EDGES_L1, "|x| + |y|", "l1" },
    { CF_EDGES_L2, "The square root of x * x + y * y", "l2" })

GST_CF_DEFINE_ENUM (GstCfSobelOutput, gst_cf_sobel_output,
    { CF_EDGES_STRENGTH, "Edge strength as gray", "edges" },
    { CF_EDGES_MASK, "White from the threshold up, else black", "mask" },
    { CF_EDGES_OVERLAY, "The input, coloured from the threshold up",
        "overlay" })

static GstCfOutput
gst_cf_sobel_describe_output (GstCfFilter *filter)
{
  return GST_CF_SOBEL (filter)->settings.output == CF_EDGES_OVERLAY
      ? (GstCfOutput){ GST_CF_PICTURE_LIKE_INPUT }
      : GST_CF_OUTPUT_MASK;
}

static gboolean
gst_cf_sobel_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfSobel *self = GST_CF_SOBEL (filter);
  CfEdgesParams params = self->settings;

  gst_cf_ink_set (
      &self->ink, &gst_cf_filter_get_links (filter)->in_info.colorimetry);
  params.color =
      gst_cf_ink_convert (&self->ink, gst_cf_color_make_visible (params.color));
  return gst_cf_filter_run (filter, cf_edges (in, out, &params), error);
}

static void
gst_cf_sobel_init (GstCfSobel *self)
{
}

static void
gst_cf_sobel_class_init (GstCfSobelClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA edge detector", "Filter/Effect/Video/Hardware",
      "Puts out edge strength, an edge mask, or edges drawn over the picture",
      GST_CF_AUTHOR);

  gst_cf_install_setting (klass, SETTING (op),
      g_param_spec_enum ("operator", "Operator",
          "The filter that computes the derivatives",
          gst_cf_sobel_operator_get_type (), CF_EDGES_SOBEL,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (direction),
      g_param_spec_enum ("direction", "Direction", "Which derivatives count",
          gst_cf_sobel_direction_get_type (), CF_EDGES_BOTH,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (norm),
      g_param_spec_enum ("norm", "Norm",
          "How the derivatives combine into a strength",
          gst_cf_sobel_norm_get_type (), CF_EDGES_L1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (gain),
      g_param_spec_double ("gain", "Gain",
          "Multiplies the strength before it saturates", 0, GST_CF_MAX_GAIN, 1,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (normalize),
      g_param_spec_boolean ("normalize", "Normalize",
          "Scale every operator so that a step edge is as strong as with sobel",
          FALSE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (border), gst_cf_border_param_spec ());
  gst_cf_install_setting (klass, SETTING (output),
      g_param_spec_enum ("output", "Output", "What to put out",
          gst_cf_sobel_output_get_type (), CF_EDGES_STRENGTH,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_double ("threshold", "Threshold",
          "For mask and overlay: the strength of an edge, as a share of white",
          0, 1, 0.25, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (color),
      gst_cf_color_param_spec (
          "The overlay's edges as 0xRRGGBB, or as 0xAARRGGBB to blend them",
          0xff00ff00));

  filter_class->describe_output = gst_cf_sobel_describe_output;
  filter_class->process = gst_cf_sobel_process;
  filter_class->needs_only_pixels = TRUE;
}
