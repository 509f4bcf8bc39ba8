/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudaminmax
 *
 * Measures frames and passes them on. The results are posted as an element
 * message named `cudaminmax`, and attached as the custom meta
 * `GstCudaMinMaxMeta`.
 *
 * |[
 * gst-launch-1.0 -m videotestsrc ! cudaminmax ! fakesink
 * ]|
 */
#include "gst/engine/gstcfbuffer.h"
#include "gst/elements/gstcfelements.h"
#include "gst/base/gstcfrange.h"
#include "kernels/ops/annotate/annotate.h"
#include "kernels/ops/stats/stats.h"

#include <math.h>

#define SETTING(field) offsetof (GstCfMinMax, settings.field)

typedef struct {
  gboolean post_messages, attach_meta;
  guint64 interval;
  CfRect roi;
  CfStatsChannels channels;
  gdouble clip;
  gint dark_threshold;
  gboolean difference, overlay;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfMinMax, gst_cf_min_max, GST, CF_MIN_MAX, GstCfFilter)

struct _GstCfMinMax {
  GstCfFilter parent;
  Settings settings, active;

  gboolean measuring; /* the frame in hand */
  gboolean warned; /* that the region is empty */

  /* Of the last measured frame. */
  gboolean have_stats;
  GstClockTime measured_at;
  CfStatsParams params;
  CfStats stats;
};

G_DEFINE_TYPE (GstCfMinMax, gst_cf_min_max, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudaminmax, "cudaminmax", GST_RANK_NONE, gst_cf_min_max_get_type ());

GST_CF_DEFINE_ENUM (GstCfMinMaxChannels, gst_cf_min_max_channels,
    { CF_STATS_LUMA, "Luma, gray, or the BT.601 gray of RGB", "luma" },
    { CF_STATS_ALL, "Every colour sample of an RGB frame", "all" })

static void
gst_cf_min_max_reset (GstCfFilter *filter)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (filter);

  self->have_stats = self->warned = FALSE;
}

static GstClockTime
running_time (GstCfMinMax *self, GstBuffer *buffer)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;

  if (segment->format != GST_FORMAT_TIME)
    return GST_CLOCK_TIME_NONE;
  return gst_segment_to_running_time (
      segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
}

static GstClockTime
stream_time (GstCfMinMax *self, GstBuffer *buffer)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;

  if (segment->format != GST_FORMAT_TIME)
    return GST_CLOCK_TIME_NONE;
  return gst_segment_to_stream_time (
      segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));
}

static gboolean
is_due (GstCfMinMax *self, GstClockTime now)
{
  return !self->have_stats || !GST_CLOCK_TIME_IS_VALID (now) ||
      now < self->measured_at ||
      now - self->measured_at >= self->active.interval;
}

static gboolean
find_region (GstCfMinMax *self, CfRect *region)
{
  const CfImage *image = &gst_cf_filter_get_links (GST_CF_FILTER (self))->in;
  const CfRect *roi = &self->active.roi;

  *region = (CfRect){ roi->x, roi->y, roi->width ? roi->width : image->width,
    roi->height ? roi->height : image->height };

  gboolean found = cf_image_clip_rect (image, region);
  if (!found && !self->warned)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("The region at (%d, %d) lies outside the %dx%d frame, so there are no "
         "statistics",
            roi->x, roi->y, image->width, image->height),
        (NULL));
  self->warned = !found;
  return found;
}

static CfDifference
choose_difference (GstCfMinMax *self, const CfRect *region)
{
  const CfStatsParams *last = &self->params;

  if (!self->active.difference)
    return CF_DIFFERENCE_OFF;
  if (self->have_stats && last->difference != CF_DIFFERENCE_OFF &&
      last->channels == self->active.channels &&
      memcmp (&last->region, region, sizeof *region) == 0)
    return CF_DIFFERENCE_COMPARE;
  return CF_DIFFERENCE_KEEP;
}

static GstCfPicture
gst_cf_min_max_take_settings (GstCfFilter *filter)
{
  GST_CF_MIN_MAX (filter)->active = GST_CF_MIN_MAX (filter)->settings;
  return GST_CF_PICTURE_LIKE_INPUT;
}

static gboolean
gst_cf_min_max_is_neutral (GstCfFilter *filter)
{
  return !GST_CF_MIN_MAX (filter)->settings.overlay;
}

static GstCfAction
gst_cf_min_max_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (filter);
  const Settings *active = &self->active;
  GstClockTime now = running_time (self, inbuf);
  CfRect region;

  self->measuring = FALSE;
  if (!(active->post_messages || active->attach_meta || active->overlay) ||
      !find_region (self, &region)) {
    self->have_stats = FALSE;
    return GST_CF_ACTION_FORWARD;
  }

  if (is_due (self, now)) {
    self->measuring = TRUE;
    self->measured_at = now;
    self->params = (CfStatsParams){
      .region = region,
      .channels = active->channels,
      .clip = active->clip,
      .dark_threshold = active->dark_threshold,
      .difference = choose_difference (self, &region),
    };
    self->have_stats = FALSE;
  }

  /* Between measurements the last readout stays up, or it would flicker. */
  if (active->overlay)
    return GST_CF_ACTION_TRANSFORM;
  return self->measuring ? GST_CF_ACTION_INSPECT : GST_CF_ACTION_FORWARD;
}

static gboolean
gst_cf_min_max_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (filter);

  if (self->measuring) {
    const CfStats *stats = gst_cf_filter_measure (
        filter, cf_stats (in, NULL, &self->params), error);

    if (!stats)
      return FALSE;
    self->stats = *stats;
    self->have_stats = TRUE;
  }
  return !out ||
      gst_cf_filter_run (filter, cf_annotate (in, out, &self->stats), error);
}

static gdouble
standard_deviation (const CfStats *stats)
{
  /* Taking the mean's whole part out in integers leaves nothing to cancel. */
  guint64 whole = stats->sum / stats->count, rest = stats->sum % stats->count;
  guint64 squares = stats->sum_of_squares - whole * (stats->sum + rest);
  gdouble fraction = (gdouble) rest / stats->count;

  return sqrt (MAX ((gdouble) squares / stats->count - fraction * fraction, 0));
}

static void
write_results (GstCfMinMax *self, GstBuffer *buffer, GstStructure *results)
{
  const CfImage *image = &gst_cf_filter_get_links (GST_CF_FILTER (self))->in;
  const CfStats *stats = &self->stats;
  gdouble count = stats->count;

  /* clang-format off */
  gst_structure_set (results,
      "timestamp", G_TYPE_UINT64, GST_BUFFER_PTS (buffer),
      "stream-time", G_TYPE_UINT64, stream_time (self, buffer),
      "running-time", G_TYPE_UINT64, self->measured_at,
      "duration", G_TYPE_UINT64, GST_BUFFER_DURATION (buffer),
      "width", G_TYPE_INT, image->width,
      "height", G_TYPE_INT, image->height,
      "depth", G_TYPE_INT, image->format.depth,
      "min", G_TYPE_INT, stats->min,
      "max", G_TYPE_INT, stats->max,
      "min-x", G_TYPE_INT, stats->min_x,
      "min-y", G_TYPE_INT, stats->min_y,
      "max-x", G_TYPE_INT, stats->max_x,
      "max-y", G_TYPE_INT, stats->max_y,
      "mean", G_TYPE_DOUBLE, stats->sum / count,
      "stddev", G_TYPE_DOUBLE, standard_deviation (stats),
      "low", G_TYPE_INT, stats->low,
      "high", G_TYPE_INT, stats->high,
      NULL);
  /* clang-format on */

  if (self->params.dark_threshold >= 0)
    gst_structure_set (results, "dark-fraction", G_TYPE_DOUBLE,
        stats->dark_count / count, NULL);
  if (self->params.difference == CF_DIFFERENCE_COMPARE)
    gst_structure_set (results, "difference", G_TYPE_DOUBLE,
        stats->sum_of_differences / count, NULL);
}

static GstBuffer *
gst_cf_min_max_finish (GstCfFilter *filter, GstBuffer *buffer)
{
  GstCfMinMax *self = GST_CF_MIN_MAX (filter);

  if (self->measuring && self->active.attach_meta) {
    buffer = gst_cf_buffer_make_writable (buffer);
    write_results (self, buffer,
        gst_cf_range_attach (buffer, &gst_cf_filter_get_links (filter)->in));
  }

  if (self->measuring && self->active.post_messages) {
    GstStructure *results = gst_structure_new_empty ("cudaminmax");

    write_results (self, buffer, results);
    gst_element_post_message (GST_ELEMENT (self),
        gst_message_new_element (GST_OBJECT (self), results));
  }
  return buffer;
}

static void
gst_cf_min_max_init (GstCfMinMax *self)
{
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
gst_cf_min_max_class_init (GstCfMinMaxClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA frame statistics", "Filter/Analyzer/Video/Hardware",
      "Measures the extremes, mean and deviation of frames", GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);

  gst_cf_install_setting (klass, SETTING (post_messages),
      g_param_spec_boolean ("post-messages", "Post messages",
          "Post an element message named cudaminmax for each measured frame, "
          "with timestamp, stream-time, running-time, duration, width, height, "
          "depth, min, min-x, min-y, max, max-x, max-y, mean, stddev, low and "
          "high",
          TRUE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (attach_meta),
      g_param_spec_boolean ("attach-meta", "Attach meta",
          "Attach the message's fields as the custom meta " GST_CF_MINMAX_META,
          TRUE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (interval),
      g_param_spec_uint64 ("interval", "Interval",
          "Nanoseconds of running time between measured frames; 0 measures all",
          0, G_MAXUINT64, 0, GST_CF_CONTROLLABLE));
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
  gst_cf_install_setting (klass, SETTING (dark_threshold),
      g_param_spec_int ("dark-threshold", "Dark threshold",
          "Report dark-fraction, the share of samples at or below this code; "
          "-1 is off",
          -1, G_MAXUINT16, -1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (difference),
      g_param_spec_boolean ("difference", "Difference",
          "Report difference, the mean absolute change from the last measured "
          "frame",
          FALSE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (overlay),
      g_param_spec_boolean ("overlay", "Overlay",
          "Draw markers on the extremes and a readout of min, max and mean",
          FALSE, GST_CF_CONTROLLABLE));

  filter_class->take_settings = gst_cf_min_max_take_settings;
  filter_class->is_neutral = gst_cf_min_max_is_neutral;
  filter_class->reset = gst_cf_min_max_reset;
  filter_class->prepare = gst_cf_min_max_prepare;
  filter_class->process = gst_cf_min_max_process;
  filter_class->finish = gst_cf_min_max_finish;
}
