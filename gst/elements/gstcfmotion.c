/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudamotion
 *
 * Learns the background before a fixed camera, and finds a box for each thing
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
#include "gst/base/gstcfrange.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/motion/motion.h"

#include <math.h>

#define META_NAME "GstCudaMotionMeta"
#define SETTING(field) offsetof (GstCfMotion, settings.field)

/* For a stream that has neither timestamps nor a frame rate. */
#define USUAL_DURATION (GST_SECOND / 30)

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
  Settings settings, active;

  gboolean has_history;
  GstClockTime
      last_time; /* the running time of the last frame, if it had one */
  GstClockTime elapsed; /* that the operation has not yet been told of */
  const CfMotion *results; /* of the last frame; the back end owns them */
};

#define gst_cf_motion_parent_class parent_class
G_DEFINE_TYPE (GstCfMotion, gst_cf_motion, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudamotion, "cudamotion", GST_RANK_NONE, gst_cf_motion_get_type ());

GST_CF_DEFINE_ENUM (GstCfMotionOutput, gst_cf_motion_output,
    { OUTPUT_FRAME, "The input as it is", "frame" },
    { OUTPUT_MASK, "What moves in white, on black", "mask" })

static GstCfPicture
gst_cf_motion_take_settings (GstCfFilter *filter)
{
  GstCfMotion *self = GST_CF_MOTION (filter);
  GstCfPicture picture =
      GST_CF_FILTER_CLASS (parent_class)->take_settings (filter);

  self->active = self->settings;
  return self->active.output == OUTPUT_MASK ? GST_CF_PICTURE_GRAY : picture;
}

static gboolean
gst_cf_motion_is_neutral (GstCfFilter *filter)
{
  return GST_CF_MOTION (filter)->settings.output == OUTPUT_FRAME;
}

static void
gst_cf_motion_reset (GstCfFilter *filter)
{
  GstCfMotion *self = GST_CF_MOTION (filter);

  self->has_history = FALSE;
  self->last_time = GST_CLOCK_TIME_NONE;
  self->elapsed = 0;
  GST_CF_FILTER_CLASS (parent_class)->reset (filter);
}

static char *
gst_cf_motion_check_field (gpointer analyser, const char *field)
{
  static const char *const fields[] = { "count", "moving-fraction",
    "scene-change", NULL };

  return g_strv_contains (fields, field)
      ? NULL
      : g_strdup_printf ("cudamotion measures no \"%s\", only count, "
                         "moving-fraction and scene-change",
            field);
}

static GstClockTime
guess_duration (GstCfMotion *self, GstBuffer *buffer)
{
  const GstVideoInfo *info =
      &gst_cf_filter_get_links (GST_CF_FILTER (self))->in_info;

  if (GST_BUFFER_DURATION_IS_VALID (buffer))
    return GST_BUFFER_DURATION (buffer);
  return info->fps_n > 0
      ? gst_util_uint64_scale_int (GST_SECOND, info->fps_d, info->fps_n)
      : USUAL_DURATION;
}

static void
follow_time (GstCfMotion *self, GstBuffer *buffer)
{
  GstClockTime now =
      gst_cf_analyser_get_running_time (GST_CF_ANALYSER (self), buffer);
  GstClockTime step = GST_CLOCK_TIME_IS_VALID (now) && now > self->last_time
      ? now - self->last_time
      : guess_duration (self, buffer);

  self->last_time = now;
  if (self->has_history)
    self->elapsed += MIN (step, G_MAXINT * GST_MSECOND - self->elapsed);
}

static GstCfAction
gst_cf_motion_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfMotion *self = GST_CF_MOTION (filter);
  GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  CfRect frame = gst_cf_analyser_get_bounds (analyser);
  gboolean masks = self->active.output == OUTPUT_MASK;
  GstCfAction action =
      gst_cf_analyser_prepare (analyser, inbuf, &frame, masks, error);

  follow_time (self, inbuf);
  return masks && action != GST_CF_ACTION_FAIL ? GST_CF_ACTION_TRANSFORM
                                               : action;
}

static gboolean
gst_cf_motion_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfMotion *self = GST_CF_MOTION (filter);
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  CfMotionParams params = {
    .threshold = self->active.threshold,
    .min_area = self->active.min_area,
    .history = lround (self->active.history * 1000),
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

static GstBuffer *
gst_cf_motion_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  if (GST_CF_MOTION (filter)->active.output == OUTPUT_MASK)
    gst_cf_range_outdate (outbuf, GST_ELEMENT (filter));
  return GST_CF_FILTER_CLASS (parent_class)->finish (filter, outbuf);
}

static GstCfBlobList
list_things (GstCfAnalyser *analyser)
{
  const CfMotion *results = GST_CF_MOTION (analyser)->results;
  CfRect frame = gst_cf_analyser_get_bounds (analyser);

  return (GstCfBlobList){ &results->things, results->cell_size, frame.width,
    frame.height };
}

static void
gst_cf_motion_write_fields (
    GstCfAnalyser *analyser, int area, GstStructure *fields)
{
  const CfMotion *results = GST_CF_MOTION (analyser)->results;
  guint32 n_pixels = g_array_index (analyser->areas, CfArea, area).n_pixels;
  GstCfBlobList list = list_things (analyser);

  gst_structure_set (fields, "moving-fraction", G_TYPE_DOUBLE,
      (gdouble) results->moving[area] / MAX (n_pixels, 1), NULL);
  if (area == 0)
    gst_structure_set (
        fields, "scene-change", G_TYPE_BOOLEAN, results->scene_changed, NULL);
  gst_cf_blob_list_write_fields (&list, area, fields);
}

static void
gst_cf_motion_complete (
    GstCfAnalyser *analyser, GstCfReport *report, GstBuffer *buffer)
{
  GstCfBlobList list = list_things (analyser);

  gst_cf_blob_list_complete (&list, "motion", report, buffer);
}

static void
gst_cf_motion_init (GstCfMotion *self)
{
}

static void
install_settings (GstCfMotionClass *klass)
{
  gst_cf_install_setting (klass, SETTING (threshold),
      g_param_spec_int ("threshold", "Threshold",
          "The least contrast of a thing with the background, in 8-bit codes",
          1, 255, 20, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (min_area),
      g_param_spec_int ("min-area", "Minimum area",
          "The fewest pixels of a thing that counts; 0 follows the frame's "
          "size",
          0, G_MAXINT, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (history),
      g_param_spec_double ("history", "History",
          "Seconds until a parked thing is background", 0.1,
          CF_MOTION_MAX_HISTORY / 1000.0, 10, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (output),
      g_param_spec_enum ("output", "Output", "What to put out",
          gst_cf_motion_output_get_type (), OUTPUT_FRAME, GST_CF_CONTROLLABLE));
}

static void
gst_cf_motion_class_init (GstCfMotionClass *klass)
{
  static const gchar *tags[] = { GST_META_TAG_VIDEO_STR, NULL };
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA motion detector", "Filter/Analyzer/Video/Hardware",
      "Finds a box for each thing that moves before a fixed camera",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);
  gst_meta_register_custom (META_NAME, tags, NULL, NULL, NULL);
  install_settings (klass);

  filter_class->take_settings = gst_cf_motion_take_settings;
  filter_class->is_neutral = gst_cf_motion_is_neutral;
  filter_class->reset = gst_cf_motion_reset;
  filter_class->prepare = gst_cf_motion_prepare;
  filter_class->process = gst_cf_motion_process;
  filter_class->finish = gst_cf_motion_finish;
  analyser_class->message_name = "cudamotion";
  analyser_class->meta_name = META_NAME;
  analyser_class->check_field = gst_cf_motion_check_field;
  analyser_class->write_fields = gst_cf_motion_write_fields;
  analyser_class->complete = gst_cf_motion_complete;
}
