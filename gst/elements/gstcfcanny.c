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
#include "gst/elements/gstcfelements.h"
#include "gst/base/gstcfrange.h"
#include "gst/elements/gstcfedgecolor.h"
#include "kernels/ops/canny/canny.h"

#define SETTING(field) offsetof (GstCfCanny, settings.field)

/* Well above any gradient, which is at most 2040. */
#define MAX_THRESHOLD 10000

G_DECLARE_FINAL_TYPE (GstCfCanny, gst_cf_canny, GST, CF_CANNY, GstCfFilter)

struct _GstCfCanny {
  GstCfFilter parent;
  CfCannyParams settings, active;
  gboolean warned; /* that the colour is invisible */
};

#define gst_cf_canny_parent_class parent_class
G_DEFINE_TYPE (GstCfCanny, gst_cf_canny, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudacanny, "cudacanny", GST_RANK_NONE, gst_cf_canny_get_type ());

GST_CF_DEFINE_ENUM (GstCfCannyNorm, gst_cf_canny_norm,
    { CF_EDGES_L1, "|x| + |y|", "l1" },
    { CF_EDGES_L2, "The square root of x * x + y * y", "l2" })

GST_CF_DEFINE_ENUM (GstCfCannyOutput, gst_cf_canny_output,
    { CF_EDGES_MASK, "White edges on black", "mask" },
    { CF_EDGES_OVERLAY, "The input, with coloured edges", "overlay" })

static GstCfPicture
gst_cf_canny_take_settings (GstCfFilter *filter)
{
  GstCfCanny *self = GST_CF_CANNY (filter);

  self->active = self->settings;
  return self->active.output == CF_EDGES_OVERLAY ? GST_CF_PICTURE_LIKE_INPUT
                                                 : GST_CF_PICTURE_GRAY;
}

static gboolean
gst_cf_canny_stop (GstBaseTransform *trans)
{
  GST_CF_CANNY (trans)->warned = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static GstCfAction
gst_cf_canny_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfCanny *self = GST_CF_CANNY (filter);

  if (self->active.output != CF_EDGES_OVERLAY)
    return GST_CF_ACTION_TRANSFORM;
  return gst_cf_edge_color_action (filter, self->active.color, &self->warned);
}

static gboolean
gst_cf_canny_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_canny (in, out, &GST_CF_CANNY (filter)->active), error);
}

static GstBuffer *
gst_cf_canny_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  if (GST_CF_CANNY (filter)->active.output != CF_EDGES_OVERLAY)
    gst_cf_range_outdate (outbuf, GST_ELEMENT (filter));
  return outbuf;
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
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);

  gst_cf_install_setting (klass, SETTING (sigma),
      g_param_spec_double ("sigma", "Sigma",
          "Smooths what the detector sees, in pixels; 0 is off", 0,
          CF_CANNY_MAX_SIGMA, 1.4, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (low_threshold),
      g_param_spec_double ("low-threshold", "Low threshold",
          "An edge goes on while its gradient is above this; a step of one "
          "8-bit code is 4",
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
  gst_cf_install_setting (
      klass, SETTING (color), gst_cf_edge_color_param_spec ());
  gst_cf_install_setting (klass, SETTING (thickness),
      g_param_spec_int ("thickness", "Thickness",
          "Of the drawn line, in pixels", 1, CF_CANNY_MAX_THICKNESS, 1,
          GST_CF_CONTROLLABLE));

  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cf_canny_stop;
  filter_class->take_settings = gst_cf_canny_take_settings;
  filter_class->finish = gst_cf_canny_finish;
  filter_class->prepare = gst_cf_canny_prepare;
  filter_class->process = gst_cf_canny_process;
}
