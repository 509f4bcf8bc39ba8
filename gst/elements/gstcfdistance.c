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
#include "kernels/ops/distance/distance.h"

#define SETTING(member) offsetof (GstCfDistance, settings.member)

G_DECLARE_FINAL_TYPE (
    GstCfDistance, gst_cf_distance, GST, CF_DISTANCE, GstCfFilter)

struct _GstCfDistance {
  GstCfFilter parent;
  CfDistanceParams settings;
};

G_DEFINE_TYPE (GstCfDistance, gst_cf_distance, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudadistance, "cudadistance", GST_RANK_NONE, gst_cf_distance_get_type ());

static GstCfOutput
gst_cf_distance_describe_output (GstCfFilter *filter)
{
  return (GstCfOutput){ GST_CF_PICTURE_NUMBERS, .changes_values = TRUE,
    .is_artificial = TRUE };
}

static gboolean
gst_cf_distance_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (filter,
      cf_distance (in, out, &GST_CF_DISTANCE (filter)->settings), error);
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

  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_double ("threshold", "Threshold",
          "Distances are to pixels whose gray is at least this share of white",
          0, 1, 0.5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (invert),
      g_param_spec_boolean ("invert", "Invert",
          "Distances are to pixels below the threshold instead", FALSE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (gain),
      g_param_spec_double ("gain", "Gain",
          "The output sample value for a distance of one pixel", 0,
          GST_CF_MAX_GAIN, 1, GST_CF_CONTROLLABLE));

  filter_class->describe_output = gst_cf_distance_describe_output;
  filter_class->process = gst_cf_distance_process;
  filter_class->needs_only_pixels = TRUE;
}
