/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudadistance
 *
 * Puts out each pixel's exact Euclidean distance to the nearest bright pixel,
 * or to the nearest dark one.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudacanny ! cudadistance gain=4 ! \
 *     video/x-raw,format=GRAY8 ! cudarescale palette=turbo ! autovideosink
 * ]|
 */
#include "gst/elements/gstcfelements.h"
#include "gst/base/gstcfrange.h"
#include "kernels/ops/distance/distance.h"

#define SETTING(field) offsetof (GstCfDistance, settings.field)

G_DECLARE_FINAL_TYPE (
    GstCfDistance, gst_cf_distance, GST, CF_DISTANCE, GstCfFilter)

struct _GstCfDistance {
  GstCfFilter parent;
  CfDistanceParams settings, active;
};

G_DEFINE_TYPE (GstCfDistance, gst_cf_distance, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudadistance, "cudadistance", GST_RANK_NONE, gst_cf_distance_get_type ());

static GstCfPicture
gst_cf_distance_take_settings (GstCfFilter *filter)
{
  GST_CF_DISTANCE (filter)->active = GST_CF_DISTANCE (filter)->settings;
  return GST_CF_PICTURE_NUMBERS;
}

static GstCfAction
gst_cf_distance_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_distance_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_distance (in, out, &GST_CF_DISTANCE (filter)->active), error);
}

static GstBuffer *
gst_cf_distance_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  gst_cf_range_outdate (outbuf, GST_ELEMENT (filter));
  return outbuf;
}

static void
gst_cf_distance_init (GstCfDistance *self)
{
}

static void
gst_cf_distance_class_init (GstCfDistanceClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA distance transform", "Filter/Effect/Video/Hardware",
      "Puts out each pixel's Euclidean distance to the nearest bright pixel",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);

  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_double ("threshold", "Threshold",
          "Distances are to pixels whose gray is at least this share of white",
          0, 1, 0.5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (invert),
      g_param_spec_boolean ("invert", "Invert",
          "Distances are to pixels below the threshold instead", FALSE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (gain),
      g_param_spec_double ("gain", "Gain", "Codes for each pixel of distance",
          0, GST_CF_MAX_GAIN, 1, GST_CF_CONTROLLABLE));

  filter_class->take_settings = gst_cf_distance_take_settings;
  filter_class->prepare = gst_cf_distance_prepare;
  filter_class->process = gst_cf_distance_process;
  filter_class->finish = gst_cf_distance_finish;
}
