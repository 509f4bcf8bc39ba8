/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudaoverlay
 *
 * Draws what upstream has measured or found: readouts, markers, zones, alarms,
 * scopes, a histogram, trends, a palette's scale, regions of interest and
 * matched points. It also blends the overlay compositions of elements such as
 * clockoverlay.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudaminmax histogram-bins=64 ! \
 *     cudacanny output=overlay ! cudaoverlay ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfvalues.h"
#include "gst/base/gstcfsettings.h"
#include "gst/drawing/gstcfdraw.h"
#include "gst/drawing/gstcftrend.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcfoverlaysources.h"
#include "kernels/pixel/color.h"

#include <math.h>

#define COMPOSITION_CAPS \
  GST_CF_VIDEO_CAPS_WITH ( \
      ", " GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION, "")
#define SETTING(member) offsetof (GstCfOverlay, settings.member)

#define ZEBRA_COLOR 0xc0000000
#define ZEBRA_STRIPES_PER_SIDE 120
#define MIN_STRIPE_WIDTH 3
/* Video in limited range reaches 109% of white. */
#define MAX_ZEBRA_LEVEL 1.1
#define MAX_TREND_SECONDS (24 * 3600)

typedef struct {
  GstCfShow show;
  gchar *font_description, *sources;
  GstCfTags tags;
  gint zebra;
  gdouble zebra_level, trend;
} Settings;

/* The inputs that a frame's layout depends on. They stay the same between
 * measured frames, and then the last layout is drawn again. */
typedef struct {
  gboolean is_complete; /* The layout depends on nothing else. */
  /* Its palette is CF_PALETTE_NONE if the frame has no legend. */
  GstCfLegend legend;
  gint64 trend_step;
  int n_reports;
  struct {
    guint serial;
    GstCfTransform transform;
  } reports[GST_CF_MAX_REPORTS];
} Basis;

G_DECLARE_FINAL_TYPE (
    GstCfOverlay, gst_cf_overlay, GST, CF_OVERLAY, GstCfFilter)

struct _GstCfOverlay {
  GstCfFilter parent;
  Settings settings;

  GStrv sources; /* It is NULL for all analysers. */
  gboolean warned_of_sources;
  GstCfTrend trend;

  GstCfCanvas canvas;
  GArray *regions; /* The regions of the current frame. */
  Basis basis; /* The inputs from which @params were laid out. */
  CfDrawParams params;
  /* These are the scopes' counts, or NULL. The current frame holds them. */
  GstBuffer *counts;
};

#define gst_cf_overlay_parent_class parent_class
G_DEFINE_TYPE (GstCfOverlay, gst_cf_overlay, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudaoverlay, "cudaoverlay", GST_RANK_NONE, gst_cf_overlay_get_type ());

GST_CF_DEFINE_FLAGS (GstCfOverlayShow, gst_cf_overlay_show,
    { GST_CF_SHOW_STATISTICS, "Readouts, the extremes and alarms",
        "statistics" },
    { GST_CF_SHOW_ZONES, "Zones and their alarms", "zones" },
    { GST_CF_SHOW_HISTOGRAM, "The histogram", "histogram" },
    { GST_CF_SHOW_SCALE, "The palette's scale", "scale" },
    { GST_CF_SHOW_REGIONS, "Regions of interest and analytics boxes",
        "regions" },
    { GST_CF_SHOW_MATCHES, "Matched points", "matches" },
    { GST_CF_SHOW_SCOPES, "The waveform, the parade and the vectorscope",
        "scopes" })

GST_CF_DEFINE_ENUM (GstCfOverlayTags, gst_cf_overlay_tags,
    { GST_CF_TAGS_AUTO, "Only labels, scores and ids that say something",
        "auto" },
    { GST_CF_TAGS_NONE, "Boxes without tags", "none" },
    { GST_CF_TAGS_ALL, "Every label, score and id", "all" })

static GstCfOutput
gst_cf_overlay_describe_output (GstCfFilter *filter)
{
  return (GstCfOutput){ .adds_color = TRUE };
}

static gboolean
gst_cf_overlay_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);
  GstClockTime length = ceil (self->settings.trend * GST_SECOND);

  if (gst_cf_settings_was_set (self, &self->settings.sources)) {
    g_strfreev (self->sources);
    self->sources = gst_cf_sources_parse (self->settings.sources);
    self->warned_of_sources = FALSE;
    gst_cf_trend_restart (&self->trend, length);
  }
  if (length != self->trend.length)
    gst_cf_trend_restart (&self->trend, length);
  self->basis.is_complete = FALSE;
  return TRUE;
}

/* Returns the lower of the two thresholds, in the sample values of the frame
 * that is drawn on. Returns -1 if both are off. */
static int
find_zebra_threshold (const Settings *settings, const GstCfLinks *links)
{
  const CfImage *in = &links->in;
  const CfImage *ground = gst_cf_output_get_ground (in, &links->out);
  int black = cf_image_black (in), span = cf_image_white (in) - black;
  int ground_black = cf_image_black (ground);
  gdouble factor = (gdouble) (cf_image_white (ground) - ground_black) / span;
  int threshold = settings->zebra;

  if (settings->zebra_level >= 0) {
    /* The margin keeps an exact product from being rounded up. */
    int at_level = black + (int) ceil (settings->zebra_level * span - 1e-6);

    threshold = threshold < 0 ? at_level : MIN (threshold, at_level);
  }
  return threshold < 0
      ? -1
      : MAX (lrint (ground_black + (threshold - black) * factor), 0);
}

static void
draw_zebra (GstCfCanvas *canvas, int threshold)
{
  int width = MAX (MIN (canvas->width, canvas->height) / ZEBRA_STRIPES_PER_SIDE,
      MIN_STRIPE_WIDTH);

  gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
      (CfDrawShape){ CF_DRAW_STRIPES, ZEBRA_COLOR, 0, 0, canvas->width,
          canvas->height, width, threshold });
}

static void
draw_scale (
    GstCfCanvas *canvas, const GstCfLegend *legend, const GstCfReports *reports)
{
  GstCfCalibration calibration = { legend->black, legend->white };

  for (int i = 0; i < reports->count; i++) {
    if (reports->meta[i]->report->calibration.white > 0)
      calibration = reports->meta[i]->report->calibration;
  }

  int black = calibration.black, span = calibration.white - black;
  gst_cf_draw_scale (canvas, legend->palette, black + legend->low * span,
      black + legend->high * span, &calibration);
}

static void
draw_reports (GstCfOverlay *self, const GstCfReports *reports)
{
  GstCfCanvas *canvas = &self->canvas;
  GstCfShow show = self->settings.show;

  for (int i = 0; i < reports->count; i++)
    gst_cf_keep_off_clocks (canvas, reports->meta[i]);
  for (int i = 0; i < reports->count; i++) {
    if (show & (GST_CF_SHOW_STATISTICS | GST_CF_SHOW_ZONES))
      gst_cf_draw_alarms (canvas, reports->meta[i]->report);
  }
  if (show & GST_CF_SHOW_STATISTICS)
    gst_cf_draw_statistics (canvas, reports);
  /* Charts come before all that moves, so that they stay in their places. */
  if (self->counts)
    gst_cf_draw_scopes (canvas, gst_cf_find_scopes (reports));
  gst_cf_trend_draw (&self->trend, canvas);

  for (int i = 0; i < reports->count; i++) {
    const GstCfReportMeta *meta = reports->meta[i];

    if (meta->report->kind->draw)
      meta->report->kind->draw (canvas, meta, show);
  }
  if (show & GST_CF_SHOW_ZONES)
    gst_cf_draw_zones (canvas, reports);
}

/* The scale takes its unit from @all reports, even those that are not drawn. */
static void
lay_out (GstCfOverlay *self, GstBuffer *inbuf, const GstCfReports *all,
    const GstCfReports *reports, const GstCfLegend *legend)
{
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));
  const Settings *settings = &self->settings;
  GstCfCanvas *canvas = &self->canvas;
  int zebra = find_zebra_threshold (settings, links);

  gst_cf_canvas_begin (canvas, links->in.width, links->in.height,
      &links->in_info.colorimetry, settings->font_description);
  if (zebra >= 0)
    draw_zebra (canvas, zebra);
  gst_cf_draw_compositions (canvas, inbuf);
  if (settings->show & GST_CF_SHOW_SCALE && legend->palette)
    draw_scale (canvas, legend, all);
  draw_reports (self, reports);
  if (settings->show & GST_CF_SHOW_REGIONS)
    gst_cf_draw_regions (canvas, self->regions, settings->tags);
  self->params = gst_cf_canvas_end (canvas);
}

static void
describe_basis (Basis *basis, GstBuffer *buffer, const GstCfReports *reports,
    const GArray *regions)
{
  /* The padding is zeroed too, because the structure is compared with
   * memcmp(). */
  memset (basis, 0, sizeof *basis);
  /* Regions, compositions and warps are not compared with those of the last
   * frame, so they always need a new layout. */
  basis->is_complete = regions->len == 0 &&
      !gst_buffer_get_video_overlay_composition_meta (buffer);
  gst_cf_legend_read (buffer, &basis->legend);
  basis->n_reports = reports->count;
  for (int i = 0; i < reports->count; i++) {
    basis->reports[i].serial = reports->meta[i]->report->serial;
    basis->reports[i].transform = reports->meta[i]->transform;
    basis->is_complete &= !reports->meta[i]->warps;
  }
}

static void
warn_of_missing_source (GstCfOverlay *self, const GstCfReports *reports)
{
  const char *missing = gst_cf_sources_find_missing (self->sources, reports);

  if (!missing || self->warned_of_sources)
    return;
  GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
      ("sources names \"%s\", but no analyser of that name has attached "
       "results to the frame",
          missing),
      (NULL));
  self->warned_of_sources = TRUE;
}

static void
follow_trend (GstCfOverlay *self, const GstCfReports *reports)
{
  const GstCfClock *clock = gst_cf_filter_get_clock (GST_CF_FILTER (self));

  if (clock->is_first || clock->has_jumped)
    gst_cf_trend_restart (&self->trend, self->trend.length);
  gst_cf_trend_add (&self->trend, reports, clock->now);
}

static GstCfAction
gst_cf_overlay_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);
  GstCfReports all = gst_cf_reports_find (inbuf);
  Basis basis;

  gst_cf_regions_read (inbuf, NULL, self->regions);
  GstCfReports reports =
      gst_cf_sources_pick (self->sources, &all, self->regions);
  const GstCfReport *scopes = gst_cf_find_scopes (&reports);

  self->counts = scopes && self->settings.show & GST_CF_SHOW_SCOPES
      ? scopes->scopes.counts
      : NULL;
  warn_of_missing_source (self, &all);
  follow_trend (self, &reports);
  describe_basis (&basis, inbuf, &all, self->regions);
  basis.trend_step = self->trend.step;
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): zeroed first */
  if (!basis.is_complete || memcmp (&basis, &self->basis, sizeof basis) != 0) {
    lay_out (self, inbuf, &all, &reports, &basis.legend);
    memcpy (&self->basis, &basis, sizeof basis);
  }
  return self->params.n_shapes > 0 ? GST_CF_ACTION_TRANSFORM
                                   : GST_CF_ACTION_PASSTHROUGH;
}

static gboolean
gst_cf_overlay_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);

  return gst_cf_filter_run_with_side (
      filter, cf_draw (in, out, &self->params), self->counts, error);
}

static gboolean
gst_cf_overlay_transform_meta (
    GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  return meta->info->api != GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE &&
      GST_BASE_TRANSFORM_CLASS (parent_class)
          ->transform_meta (trans, outbuf, meta, inbuf);
}

static gboolean
gst_cf_overlay_propose_allocation (
    GstBaseTransform *trans, GstQuery *decided, GstQuery *query)
{
  gst_query_add_allocation_meta (
      query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, NULL);
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->propose_allocation (trans, decided, query);
}

static void
gst_cf_overlay_finalize (GObject *object)
{
  GstCfOverlay *self = GST_CF_OVERLAY (object);

  gst_cf_canvas_clear (&self->canvas);
  gst_cf_trend_clear (&self->trend);
  g_strfreev (self->sources);
  g_array_unref (self->regions);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_overlay_init (GstCfOverlay *self)
{
  gst_cf_canvas_init (&self->canvas);
  gst_cf_trend_init (&self->trend);
  self->regions = g_array_new (FALSE, FALSE, sizeof (GstCfRegion));
}

static void
install_settings (GstCfOverlayClass *klass)
{
  gst_cf_install_setting (klass, SETTING (show),
      g_param_spec_flags ("show", "Show",
          "What to draw, of all that upstream has found",
          gst_cf_overlay_show_get_type (), GST_CF_SHOW_ALL,
          GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (font_description),
      g_param_spec_string ("font-desc", "Font description",
          "Pango's name of the font, such as \"Sans Bold 14\". Without a size, "
          "the font scales with the frame",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (zebra),
      g_param_spec_int ("zebra", "Zebra",
          "Stripe the pixels whose luma or gray is at least this sample value; "
          "-1 is off",
          -1, G_MAXUINT16, -1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (zebra_level),
      g_param_spec_double ("zebra-level", "Zebra level",
          "Stripe the pixels whose luma or gray is at least this share of "
          "white; -1 is off",
          -1, MAX_ZEBRA_LEVEL, -1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (sources),
      g_param_spec_string ("sources", "Sources",
          "The names of the analysers to draw, with commas between; all if "
          "unset",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (tags),
      g_param_spec_enum ("tags", "Tags",
          "When to write a box's label, score and id",
          gst_cf_overlay_tags_get_type (), GST_CF_TAGS_AUTO,
          GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (trend),
      g_param_spec_double ("trend", "Trend",
          "Seconds of the frame's and the zones' readouts to plot over time; 0 "
          "is off",
          0, MAX_TREND_SECONDS, 0, GST_CF_SETTING_FLAGS));
}

static void
gst_cf_overlay_class_init (GstCfOverlayClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA overlay", "Filter/Editor/Video/Hardware",
      "Draws statistics, scopes, zones, alarms, regions of interest and "
      "overlay "
      "compositions",
      GST_CF_AUTHOR);
  gst_cf_filter_class_set_caps (
      filter_class, GST_CF_VIDEO_CAPS "; " COMPOSITION_CAPS, GST_CF_VIDEO_CAPS);
  install_settings (klass);

  G_OBJECT_CLASS (klass)->finalize = gst_cf_overlay_finalize;
  trans_class->transform_meta = gst_cf_overlay_transform_meta;
  trans_class->propose_allocation = gst_cf_overlay_propose_allocation;
  filter_class->describe_output = gst_cf_overlay_describe_output;
  filter_class->configure = gst_cf_overlay_configure;
  filter_class->prepare = gst_cf_overlay_prepare;
  filter_class->process = gst_cf_overlay_process;
}
