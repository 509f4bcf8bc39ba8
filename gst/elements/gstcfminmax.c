/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudaminmax
 *
 * Measures frames or tensors, and zones in them, and passes them on. The
 * results are posted as an element message named `cudaminmax`, and attached as
 * the custom meta `GstCudaMinMaxMeta`.
 *
 * |[
 * gst-launch-1.0 -m videotestsrc ! cudaminmax ! fakesink
 * ]|
 */
#include "gst/analysis/gstcfvalues.h"
#include "gst/base/gstcfanalyser.h"
#include "gst/drawing/gstcfdraw.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcfhistogram.h"
#include "gst/elements/gstcfstatsfields.h"
#include "kernels/pixel/color.h"

#define CAPS GST_CF_VIDEO_CAPS "; " GST_CF_TENSOR_CAPS (GST_CF_TENSOR_TYPES)
#define SETTING(member) offsetof (GstCfMinMax, settings.member)

G_DECLARE_FINAL_TYPE (
    GstCfMinMax, gst_cf_min_max, GST, CF_MIN_MAX, GstCfAnalyser)

struct _GstCfMinMax {
  GstCfAnalyser parent;
  GstCfStatsSettings settings;

  gboolean warned; /* The warning about an empty region has been posted. */
  /* The warning about settings that have no effect on a tensor has been
   * posted. */
  gboolean warned_of_settings;

  /* These belong to the last measured frame. The back end owns the results. */
  CfStatsParams params;
  const CfStats *results;
  const CfTensorStats *tensor_results;
  GByteArray *kept; /* The results move here before a second measurement. */

  /* These are only for overlays. The next report takes the scopes' counts. */
  GstCfHistogram histogram;
  GstCfScopes scopes;

  GstCfCanvas canvas; /* The property overlay draws with it. */
};

#define gst_cf_min_max_parent_class parent_class
G_DEFINE_TYPE (GstCfMinMax, gst_cf_min_max, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudaminmax, "cudaminmax", GST_RANK_NONE, gst_cf_min_max_get_type ());

GST_CF_DEFINE_ENUM (GstCfMinMaxChannels, gst_cf_min_max_channels,
    { CF_STATS_LUMA, "Luma, gray, or the BT.601 gray of RGB", "luma" },
    { CF_STATS_ALL, "Every colour sample of an RGB frame", "all" })

GST_CF_DEFINE_FLAGS (GstCfMinMaxScopes, gst_cf_min_max_scopes,
    { CF_SCOPE_WAVEFORM, "The luma of each column", "waveform" },
    { CF_SCOPE_PARADE, "The red, green and blue of each column", "parade" },
    { CF_SCOPE_VECTORSCOPE, "Hue and saturation", "vectorscope" })

G_STATIC_ASSERT (CF_SCOPES_LEVELS == GST_CF_SIDE_WIDTH &&
    CF_N_TRACES * CF_SCOPES_MAX_COLUMNS + CF_SCOPES_BINS <= GST_CF_SIDE_HEIGHT);

static void
gst_cf_min_max_reset (GstCfFilter *filter)
{
  GST_CF_MIN_MAX (filter)->warned = FALSE;
  gst_clear_buffer (&GST_CF_MIN_MAX (filter)->scopes.counts);
  GST_CF_FILTER_CLASS (parent_class)->reset (filter);
}

static GstCfOutput
gst_cf_min_max_describe_output (GstCfFilter *filter)
{
  return (GstCfOutput){ .is_passthrough =
                            !GST_CF_MIN_MAX (filter)->settings.overlay };
}

static const GstCfTensorInfo *
get_tensor (gpointer self)
{
  const GstCfTensorInfo *tensor = &gst_cf_filter_get_links (self)->in_tensor;

  return tensor->rank ? tensor : NULL;
}

static char *
gst_cf_min_max_check_field (
    gpointer analyser, const GstCfZone *zone, const char *field)
{
  const GstCfStatsSettings *settings = &GST_CF_MIN_MAX (analyser)->settings;

  if (gst_pad_has_current_caps (GST_BASE_TRANSFORM_SINK_PAD (analyser)))
    return gst_cf_stats_check_field (settings, !get_tensor (analyser), field);

  /* The input may yet turn out to be a tensor, or video. */
  g_autofree char *for_tensor =
      gst_cf_stats_check_field (settings, FALSE, field);
  return for_tensor ? gst_cf_stats_check_field (settings, TRUE, field) : NULL;
}

static gboolean
find_region (GstCfMinMax *self, CfRect *region)
{
  CfRect bounds = gst_cf_analyser_get_bounds (GST_CF_ANALYSER (self));
  const CfRect *roi = &self->settings.roi;

  *region = (CfRect){ roi->x, roi->y, roi->width ? roi->width : bounds.width,
    roi->height ? roi->height : bounds.height };

  gboolean found = cf_rect_clip (region, bounds.width, bounds.height);
  if (!found && !self->warned)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("The region at (%d, %d) lies outside the %dx%d frame, so there are no "
         "statistics",
            roi->x, roi->y, bounds.width, bounds.height),
        (NULL));
  self->warned = !found;
  return found;
}

static CfDifference
choose_difference (GstCfMinMax *self)
{
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (self);
  const CfStatsParams *last = &self->params;

  if (!self->settings.difference && self->settings.change_threshold < 0)
    return CF_DIFFERENCE_OFF;
  if (gst_cf_analyser_has_results (analyser) &&
      last->difference != CF_DIFFERENCE_OFF &&
      last->channels == self->settings.channels &&
      last->serial == analyser->areas_serial)
    return CF_DIFFERENCE_COMPARE;
  return CF_DIFFERENCE_KEEP;
}

static void
warn_of_video_settings (GstCfMinMax *self)
{
  const GstCfStatsSettings *settings = &self->settings;
  gboolean has_any = settings->clip > 0 || settings->histogram_bins > 0 ||
      settings->sharpness || settings->difference || settings->overlay ||
      settings->dark_threshold >= 0 || settings->bright_threshold >= 0 ||
      settings->change_threshold >= 0 || settings->scopes;

  if (has_any && !self->warned_of_settings)
    GST_ELEMENT_WARNING (self, STREAM, FORMAT,
        ("On a tensor, clip, histogram-bins, sharpness, difference, overlay, "
         "scopes and the thresholds have no effect"),
        (NULL));
  self->warned_of_settings = has_any;
}

static GstCfAction
gst_cf_min_max_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (filter);
  GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);
  const GstCfStatsSettings *settings = &self->settings;
  CfRect region;
  gboolean has_region = find_region (self, &region);
  GstCfAction action = gst_cf_analyser_prepare (
      analyser, has_region ? &region : NULL, settings->overlay);

  if (get_tensor (self)) {
    warn_of_video_settings (self);
    return action;
  }

  if (analyser->measuring)
    self->params = (CfStatsParams){
      .channels = settings->channels,
      .clip = settings->clip,
      .dark_threshold = settings->dark_threshold,
      .difference = choose_difference (self),
      .least_change = settings->change_threshold + 1,
      .counts_bright = settings->bright_threshold >= 0,
      .bright_threshold = settings->bright_threshold,
      .n_bins = settings->histogram_bins,
      .sharpness = settings->sharpness,
      .areas = &g_array_index (analyser->areas, CfArea, 0),
      .n_areas = analyser->areas->len,
      .serial = analyser->areas_serial,
    };

  /* Between measurements, the last readout is drawn again to avoid flicker. */
  if (settings->overlay && has_region)
    return GST_CF_ACTION_TRANSFORM;
  return action;
}

static gboolean
measure_tensor (GstCfMinMax *self, const CfImage *in, GError **error)
{
  const GstCfAnalyser *analyser = GST_CF_ANALYSER (self);
  const GstCfTensorInfo *tensor = get_tensor (self);
  CfTensorStatsParams params = { tensor->type, tensor->dimensions[0],
    &g_array_index (analyser->areas, CfArea, 0), analyser->areas->len,
    analyser->areas_serial };

  self->tensor_results = gst_cf_filter_measure (
      GST_CF_FILTER (self), cf_tensorstats (in, NULL, &params), error);
  return self->tensor_results != NULL;
}

static void
gst_cf_min_max_write_fields (
    GstCfAnalyser *analyser, int area, GstStructure *fields)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (analyser);

  if (get_tensor (self)) {
    gst_cf_stats_write_tensor_fields (
        &self->settings, &self->tensor_results[area], fields);
    return;
  }
  if (area == 0)
    gst_structure_set (fields, "depth", G_TYPE_INT,
        gst_cf_filter_get_links (GST_CF_FILTER (self))->in.format.depth, NULL);
  gst_cf_stats_write_frame_fields (
      &self->settings, &self->params, self->results, area, fields);
}

static void
calibrate (GstCfAnalyser *analyser, GstCfReport *report)
{
  const GstCfStatsSettings *settings = &GST_CF_MIN_MAX (analyser)->settings;
  const CfImage *image =
      &gst_cf_filter_get_links (GST_CF_FILTER (analyser))->in;

  report->calibration = (GstCfCalibration){ cf_image_black (image),
    cf_image_white (image), settings->value_scale, settings->value_offset,
    gst_structure_get_string (report->results, "unit") };
}

static void
gst_cf_min_max_complete (GstCfAnalyser *analyser, GstCfReport *report)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (analyser);

  calibrate (analyser, report);
  if (self->histogram.n_bars > 0)
    report->marks = g_bytes_new (&self->histogram, sizeof self->histogram);
  report->scopes = self->scopes;
  self->scopes.counts = NULL;
}

/* This draws the extremes and the mean of the last measured frame. */
static gboolean
draw_overlay (
    GstCfMinMax *self, const CfImage *in, const CfImage *out, GError **error)
{
  const GstCfStatsSettings plain = { .dark_threshold = -1,
    .bright_threshold = -1,
    .change_threshold = -1,
    .value_scale = self->settings.value_scale,
    .value_offset = self->settings.value_offset,
    .unit = self->settings.unit };
  g_autoptr (GstStructure) fields = gst_structure_new_empty ("results");
  GstCfReport report = { &gst_cf_stats_kind, .results = fields };
  GstCfReportMeta meta = { .report = &report, .transform = GST_CF_IDENTITY };

  gst_cf_stats_write_frame_fields (
      &plain, &self->params, self->results, 0, fields);
  calibrate (&self->parent, &report);
  gst_cf_canvas_begin (&self->canvas, in->width, in->height,
      &gst_cf_filter_get_links (GST_CF_FILTER (self))->in_info.colorimetry,
      NULL);
  gst_cf_draw_statistics (&self->canvas, &(GstCfReports){ { &meta }, 1 });
  gst_cf_stats_kind.draw (&self->canvas, &meta, GST_CF_SHOW_STATISTICS);

  CfDrawParams shapes = gst_cf_canvas_end (&self->canvas);
  return gst_cf_filter_run (
      GST_CF_FILTER (self), cf_draw (in, out, &shapes), error);
}

static gboolean
measure_range_in_use (GstCfMinMax *self, const CfImage *in, GError **error)
{
  const CfStatsParams *params = &self->params;
  const guint8 *start = (const guint8 *) self->results;
  const guint8 *end = (const guint8 *) cf_stats_histogram (
      self->results, params->n_areas, params->n_bins, params->n_areas);

  if (params->n_bins == 0 || in->format.depth == 8 || self->results->count == 0)
    return TRUE;
  g_byte_array_set_size (self->kept, 0);
  self->results =
      (const CfStats *) g_byte_array_append (self->kept, start, end - start)
          ->data;
  return gst_cf_histogram_measure (&self->histogram, GST_CF_FILTER (self), in,
      params, *self->results, error);
}

/* This comes after the wait for the statistics, so that nothing waits for the
 * scopes. */
static gboolean
count_scopes (GstCfMinMax *self, const CfImage *in, GError **error)
{
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));
  GstCfScopes *scopes = &self->scopes;

  if (!self->settings.scopes)
    return TRUE;
  *scopes = (GstCfScopes){ NULL,
    gst_cf_choose_scope_levels (
        self->settings.scopes, &in->format, self->results),
    *in, links->in_info.colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084 };
  memset (scopes->frame.plane, 0, sizeof scopes->frame.plane);
  scopes->counts = gst_cf_filter_run_into_side (GST_CF_FILTER (self),
      cf_scopes (in, NULL, &scopes->params),
      cf_scopes_rows (cf_scopes_columns (in->width)), error);
  return scopes->counts != NULL;
}

static gboolean
measure_frame (GstCfMinMax *self, const CfImage *in, GError **error)
{
  self->results = gst_cf_filter_measure (
      GST_CF_FILTER (self), cf_stats (in, NULL, &self->params), error);
  return self->results &&
      (!self->parent.settings.attach_meta ||
          (measure_range_in_use (self, in, error) &&
              count_scopes (self, in, error)));
}

static gboolean
gst_cf_min_max_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (filter);

  self->histogram.n_bars = 0;
  gst_clear_buffer (&self->scopes.counts);
  if (get_tensor (self))
    return measure_tensor (self, in, error);
  if (self->parent.measuring && !measure_frame (self, in, error)) {
    gst_cf_min_max_reset (filter);
    return FALSE;
  }
  return !out || draw_overlay (self, in, out, error);
}

static GstBuffer *
gst_cf_min_max_finish (GstCfFilter *filter, GstBuffer *buffer)
{
  GstCfAnalyser *analyser = GST_CF_ANALYSER (filter);

  buffer = GST_CF_FILTER_CLASS (parent_class)->finish (filter, buffer);
  /* Only a buffer that has received results is sure to be writable. */
  if (!buffer || !analyser->settings.attach_meta ||
      !gst_cf_analyser_has_results (analyser))
    return buffer;
  if (analyser->measuring)
    gst_cf_measured_values_attach (
        buffer, &gst_cf_filter_get_links (filter)->in);
  gst_cf_legend_allow (buffer);
  return buffer;
}

static void
gst_cf_min_max_finalize (GObject *object)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (object);

  gst_cf_canvas_clear (&self->canvas);
  g_byte_array_unref (self->kept);
  gst_clear_buffer (&self->scopes.counts);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_min_max_init (GstCfMinMax *self)
{
  gst_cf_canvas_init (&self->canvas);
  self->kept = g_byte_array_new ();
}

static void
install_roi_setting (
    gpointer klass, guint offset, const char *name, const char *blurb)
{
  gst_cf_install_setting (klass, offset,
      g_param_spec_int (
          name, name, blurb, 0, G_MAXINT, 0, GST_CF_CONTROLLABLE));
}

static void
install_threshold (
    gpointer klass, guint offset, const char *name, const char *blurb)
{
  gst_cf_install_setting (klass, offset,
      g_param_spec_int (
          name, name, blurb, -1, G_MAXUINT16, -1, GST_CF_CONTROLLABLE));
}

static void
install_settings (GstCfMinMaxClass *klass)
{
  install_roi_setting (
      klass, SETTING (roi.x), "roi-x", "The measured region's left edge");
  install_roi_setting (
      klass, SETTING (roi.y), "roi-y", "The measured region's top edge");
  install_roi_setting (klass, SETTING (roi.width), "roi-width",
      "The measured region's width; 0 reaches the frame's edge");
  install_roi_setting (klass, SETTING (roi.height), "roi-height",
      "The measured region's height; 0 reaches the frame's edge");
  gst_cf_install_setting (klass, SETTING (channels),
      g_param_spec_enum ("channels", "Channels", "Which samples to measure",
          gst_cf_min_max_channels_get_type (), CF_STATS_LUMA,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (clip),
      g_param_spec_double ("clip", "Clip",
          "The share of samples that low and high ignore at each end", 0, 0.5,
          0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (difference),
      g_param_spec_boolean ("difference", "Difference",
          "Report difference, the mean absolute change from the last measured "
          "frame",
          FALSE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (overlay),
      g_param_spec_boolean ("overlay", "Overlay",
          "Draw markers on the extremes and a readout of min, max and mean",
          FALSE, GST_CF_CONTROLLABLE));
}

static void
install_further_measures (GstCfMinMaxClass *klass)
{
  install_threshold (klass, SETTING (dark_threshold), "dark-threshold",
      "Report dark-fraction, the share of samples at or below this value; -1 "
      "is off");
  install_threshold (klass, SETTING (bright_threshold), "bright-threshold",
      "Report bright-fraction, the share of samples at or above this value; -1 "
      "is off");
  install_threshold (klass, SETTING (change_threshold), "change-threshold",
      "Report changed-fraction, the share of samples that differ from the last "
      "measured frame by more than this; -1 is off");
  gst_cf_install_setting (klass, SETTING (histogram_bins),
      g_param_spec_int ("histogram-bins", "Histogram bins",
          "Report histogram, with this many bins over all sample values; 0 is "
          "off",
          0, CF_STATS_MAX_BINS, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (scopes),
      g_param_spec_flags ("scopes", "Scopes",
          "The scopes to count, for an overlay to draw",
          gst_cf_min_max_scopes_get_type (), 0, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (sharpness),
      g_param_spec_boolean ("sharpness", "Sharpness",
          "Report sharpness, the variance of the Laplacian", FALSE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (value_scale),
      g_param_spec_double ("value-scale", "Value scale",
          "Report min-value, max-value and mean-value, as sample value * "
          "value-scale + value-offset",
          -G_MAXDOUBLE, G_MAXDOUBLE, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (value_offset),
      g_param_spec_double ("value-offset", "Value offset",
          "The value that a sample value of 0 stands for", -G_MAXDOUBLE,
          G_MAXDOUBLE, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (unit),
      g_param_spec_string ("unit", "Unit",
          "The unit of min-value, max-value and mean-value", NULL,
          GST_CF_SETTING_FLAGS));
}

static void
gst_cf_min_max_class_init (GstCfMinMaxClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA frame statistics", "Filter/Analyzer/Video/Hardware",
      "Measures the extremes, mean, histogram, sharpness and change of frames "
      "and zones",
      GST_CF_AUTHOR);
  gst_cf_filter_class_set_caps (filter_class, CAPS, CAPS);
  gst_cf_analyser_class_set_kind (analyser_class, &gst_cf_stats_kind);
  install_settings (klass);
  install_further_measures (klass);

  G_OBJECT_CLASS (klass)->finalize = gst_cf_min_max_finalize;
  filter_class->describe_output = gst_cf_min_max_describe_output;
  filter_class->finish = gst_cf_min_max_finish;
  filter_class->reset = gst_cf_min_max_reset;
  filter_class->prepare = gst_cf_min_max_prepare;
  filter_class->process = gst_cf_min_max_process;
  analyser_class->check_field = gst_cf_min_max_check_field;
  analyser_class->write_fields = gst_cf_min_max_write_fields;
  analyser_class->complete = gst_cf_min_max_complete;
}
