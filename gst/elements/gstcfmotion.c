/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudamotion
 *
 * Learns the background before a fixed camera, and finds a box for each object
 * that moves there. The results are posted as an element message named
 * `cudamotion`, and attached as the custom meta `GstCudaMotionMeta` and as
 * regions of interest.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudamotion ! cudaoverlay ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfbloblist.h"
#include "gst/base/gstcfanalyser.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/motion/motion.h"

#include <math.h>

#define SETTING(member) offsetof (GstCfMotion, settings.member)

typedef enum {
  OUTPUT_FRAME,
  OUTPUT_MASK,
} Output;

typedef struct {
  gint threshold, min_area;
  gdouble history;
  Output output;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfMotion, gst_cf_motion, GST, CF_MOTION, GstCfAnalyser)

struct _GstCfMotion {
  GstCfAnalyser parent;
  Settings settings;

  gboolean has_history;
  /* The time that has passed since the operation last ran. */
  GstClockTime elapsed;
  /* The results of the last frame. The back end owns them. */
  const CfMotion *results;
};

#define gst_cf_motion_parent_class parent_class
G_DEFINE_TYPE (GstCfMotion, gst_cf_motion, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudamotion, "cudamotion", GST_RANK_NONE, gst_cf_motion_get_type ());

GST_CF_DEFINE_ENUM (GstCfMotionOutput, gst_cf_motion_output,
    { OUTPUT_FRAME, "The input as it is", "frame" },
    { OUTPUT_MASK, "What moves in white, on black", "mask" })

static GstCfOutput
gst_cf_motion_describe_output (GstCfFilter *filter)
{
  return GST_CF_MOTION (filter)->settings.output == OUTPUT_MASK
      ? GST_CF_OUTPUT_MASK
      : (GstCfOutput){ .is_passthrough = TRUE };
}

static void
gst_cf_motion_reset (GstCfFilter *filter)
{
  GstCfMotion *self = GST_CF_MOTION (filter);

  self->has_history = FALSE;
  self->elapsed = 0;
  GST_CF_FILTER_CLASS (parent_class)->reset (filter);
}

static const GstCfReportKind kind = { "cudamotion", "GstCudaMotionMeta",
  "count, moving-fraction, scene-change",
  { { "count", GST_CF_QUANTITY_NUMBER, "Moving", "moving" },
      { "moving-fraction", GST_CF_QUANTITY_FRACTION, "Motion", "motion" } } };

static GstCfAction
gst_cf_motion_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfMotion *self = GST_CF_MOTION (filter);
  GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  CfRect frame = gst_cf_analyser_get_bounds (analyser);
  gboolean masks = self->settings.output == OUTPUT_MASK;
  GstCfAction action = gst_cf_analyser_prepare (analyser, &frame, masks);

  if (self->has_history)
    self->elapsed += MIN (gst_cf_filter_get_clock (filter)->step,
        G_MAXINT * GST_MSECOND - self->elapsed);
  return masks ? GST_CF_ACTION_TRANSFORM : action;
}

static gboolean
gst_cf_motion_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfMotion *self = GST_CF_MOTION (filter);
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  CfMotionParams params = {
    .threshold = self->settings.threshold,
    .min_area = self->settings.min_area,
    .history = lround (self->settings.history * 1000),
    .elapsed = self->elapsed / GST_MSECOND,
    .restarts = !self->has_history,
    .areas = &g_array_index (analyser->areas, CfArea, 0),
    .n_areas = analyser->areas->len,
    .serial = analyser->areas_serial,
  };

  self->elapsed %= GST_MSECOND;
  self->results =
      gst_cf_filter_measure (filter, cf_motion (in, out, &params), error);
  self->has_history = self->results != NULL;
  return self->has_history;
}

static GstCfBlobList
list_objects (GstCfAnalyser *analyser)
{
  const CfMotion *results = GST_CF_MOTION (analyser)->results;
  CfRect frame = gst_cf_analyser_get_bounds (analyser);

  return (GstCfBlobList){ &results->objects, results->cell_size, frame.width,
    frame.height };
}

static void
gst_cf_motion_write_fields (
    GstCfAnalyser *analyser, int area, GstStructure *fields)
{
  const CfMotion *results = GST_CF_MOTION (analyser)->results;
  guint32 n_pixels = g_array_index (analyser->areas, CfArea, area).n_pixels;
  GstCfBlobList list = list_objects (analyser);

  gst_structure_set (fields, "moving-fraction", G_TYPE_DOUBLE,
      (gdouble) results->moving[area] / MAX (n_pixels, 1), NULL);
  if (area == 0)
    gst_structure_set (
        fields, "scene-change", G_TYPE_BOOLEAN, results->scene_changed, NULL);
  gst_cf_blob_list_write_fields (&list, area, fields);
}

static void
gst_cf_motion_complete (GstCfAnalyser *analyser, GstCfReport *report)
{
  GstCfBlobList list = list_objects (analyser);

  gst_cf_blob_list_complete (&list, "motion", report);
}

static void
gst_cf_motion_init (GstCfMotion *self)
{
}

static void
gst_cf_motion_class_init (GstCfMotionClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA motion detector", "Filter/Analyzer/Video/Hardware",
      "Finds a box for each object that moves before a fixed camera",
      GST_CF_AUTHOR);
  gst_cf_analyser_class_set_kind (analyser_class, &kind);

  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_int ("threshold", "Threshold",
          "The least contrast of an object with the background, in 8-bit "
          "sample values",
          1, 255, 20, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (min_area),
      g_param_spec_int ("min-area", "Minimum area",
          "The fewest pixels of an object that counts; 0 follows the frame's "
          "size",
          0, G_MAXINT, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (history),
      g_param_spec_double ("history", "History",
          "The seconds after which an object that has stopped becomes "
          "background",
          0.1, CF_MOTION_MAX_HISTORY / 1000.0, 10, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (output),
      g_param_spec_enum ("output", "Output", "What to put out",
          gst_cf_motion_output_get_type (), OUTPUT_FRAME, GST_CF_CONTROLLABLE));

  filter_class->describe_output = gst_cf_motion_describe_output;
  filter_class->reset = gst_cf_motion_reset;
  filter_class->prepare = gst_cf_motion_prepare;
  filter_class->process = gst_cf_motion_process;
  analyser_class->write_fields = gst_cf_motion_write_fields;
  analyser_class->complete = gst_cf_motion_complete;
}
