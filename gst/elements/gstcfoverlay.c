/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudaoverlay
 *
 * Draws what upstream has measured or found: readouts, markers, zones, alarms,
 * a histogram, a palette's scale, regions of interest and matched points. It
 * also blends the overlay compositions of elements such as clockoverlay.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudaminmax histogram-bins=64 ! \
 *     cudacanny output=overlay ! cudaoverlay ! autovideosink
 * ]|
 */
#include "gst/base/gstcfrange.h"
#include "gst/drawing/gstcfreadouts.h"
#include "gst/elements/gstcfelements.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define SETTING(field) offsetof (GstCfOverlay, settings.field)

#define ZEBRA_COLOR 0xc0000000
#define ZEBRA_STRIPES_PER_SIDE 120
#define MIN_STRIPE_WIDTH 3

typedef enum {
  SHOW_STATISTICS = 1 << 0,
  SHOW_ZONES = 1 << 1,
  SHOW_HISTOGRAM = 1 << 2,
  SHOW_SCALE = 1 << 3,
  SHOW_REGIONS = 1 << 4,
  SHOW_MATCHES = 1 << 5,
  SHOW_ALL = (1 << 6) - 1,
} Show;

typedef struct {
  Show show;
  gchar *font_description;
  gint zebra;
} Settings;

/* What a frame brings to its layout. Between measured frames it stays the same,
 * and the last layout is drawn again. */
typedef struct {
  gboolean is_complete; /* nothing else has a say */
  GstCfLegend legend; /* without a palette if there is none */
  int n_reports;
  struct {
    guint serial;
    gboolean is_fresh; /* so that its boxes come as regions of interest */
    GstCfTransform transform;
  } reports[GST_CF_MAX_REPORTS];
} Basis;

G_DECLARE_FINAL_TYPE (
    GstCfOverlay, gst_cf_overlay, GST, CF_OVERLAY, GstCfFilter)

struct _GstCfOverlay {
  GstCfFilter parent;
  Settings settings, active;

  GstCfCanvas canvas;
  Basis basis; /* of these */
  CfDrawParams params;
  gboolean warned; /* that there is no text */
};

#define gst_cf_overlay_parent_class parent_class
G_DEFINE_TYPE (GstCfOverlay, gst_cf_overlay, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudaoverlay, "cudaoverlay", GST_RANK_NONE, gst_cf_overlay_get_type ());

static GType
register_show_flags (void)
{
  static const GFlagsValue values[] = {
    { SHOW_STATISTICS, "Readouts, the extremes and alarms", "statistics" },
    { SHOW_ZONES, "Zones and their alarms", "zones" },
    { SHOW_HISTOGRAM, "The histogram", "histogram" },
    { SHOW_SCALE, "The palette's scale", "scale" },
    { SHOW_REGIONS, "Regions of interest and analytics boxes", "regions" },
    { SHOW_MATCHES, "Matched points", "matches" },
    { 0 },
  };

  return g_flags_register_static ("GstCfOverlayShow", values);
}

static GstCfPicture
gst_cf_overlay_take_settings (GstCfFilter *filter)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);
  const Settings *settings = &self->settings;
  Settings *active = &self->active;

  if (active->show != settings->show || active->zebra != settings->zebra ||
      g_strcmp0 (active->font_description, settings->font_description) != 0) {
    g_free (active->font_description);
    *active = *settings;
    active->font_description = g_strdup (settings->font_description);
    self->basis.is_complete = FALSE;
  }
  return GST_CF_PICTURE_LIKE_INPUT;
}

static void
gst_cf_overlay_reset (GstCfFilter *filter)
{
  GST_CF_OVERLAY (filter)->basis.is_complete = FALSE;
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
  const GstCfReport *report = NULL;

  for (int i = 0; i < reports->count; i++) {
    if (g_str_equal (reports->meta[i]->report->meta_name, GST_CF_MINMAX_META))
      report = reports->meta[i]->report;
  }

  int black = report ? report->black : legend->black,
      white = report ? report->white : legend->white;
  gst_cf_draw_scale (canvas, legend->palette,
      black + legend->low * (white - black),
      black + legend->high * (white - black), report);
}

static void
draw_reports (GstCfCanvas *canvas, const GstCfReports *reports, Show show)
{
  for (int i = 0; i < reports->count; i++)
    gst_cf_keep_off_clocks (canvas, reports->meta[i]);
  for (int i = 0; i < reports->count; i++) {
    if (show & (SHOW_STATISTICS | SHOW_ZONES))
      gst_cf_draw_alarms (canvas, reports->meta[i]->report);
  }
  if (show & SHOW_STATISTICS)
    gst_cf_draw_statistics (canvas, reports);

  for (int i = 0; i < reports->count; i++) {
    const GstCfReportMeta *meta = reports->meta[i];

    if (show & SHOW_HISTOGRAM)
      gst_cf_draw_histogram (canvas, meta->report);
    if (show & SHOW_MATCHES)
      gst_cf_draw_matches (canvas, meta);
    if (show & SHOW_STATISTICS)
      gst_cf_draw_extremes (canvas, meta);
  }
  if (show & SHOW_ZONES)
    gst_cf_draw_zones (canvas, reports);
}

static void
lay_out (GstCfOverlay *self, GstBuffer *inbuf, const GstCfReports *reports,
    const GstCfLegend *legend)
{
  const CfImage *image = &gst_cf_filter_get_links (GST_CF_FILTER (self))->in;
  const Settings *active = &self->active;
  GstCfCanvas *canvas = &self->canvas;

  gst_cf_canvas_begin (
      canvas, image->width, image->height, active->font_description);
  if (active->zebra >= 0)
    draw_zebra (canvas, active->zebra);
  gst_cf_draw_compositions (canvas, inbuf);
  if (active->show & SHOW_SCALE && legend->palette)
    draw_scale (canvas, legend, reports);
  draw_reports (canvas, reports, active->show);
  if (active->show & SHOW_REGIONS)
    gst_cf_draw_regions (canvas, inbuf);

  if (!self->warned && canvas->lacks_text)
    GST_ELEMENT_WARNING (self, CORE, DISABLED,
        ("%s, so cudaoverlay draws no text", gst_cf_font_why_missing), (NULL));
  self->warned = canvas->lacks_text;

  self->params = gst_cf_canvas_end (canvas);
}

/* Nothing tells whether these metas hold what they did on the last frame. */
static gboolean
has_foreign_marks (GstBuffer *buffer)
{
#ifdef HAVE_ANALYTICS
  if (gst_buffer_get_analytics_relation_meta (buffer))
    return TRUE;
#endif
  return gst_buffer_get_meta (
             buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) ||
      gst_buffer_get_video_overlay_composition_meta (buffer);
}

static void
describe_basis (Basis *basis, GstBuffer *buffer, const GstCfReports *reports)
{
  /* It is compared byte for byte. */
  memset (basis, 0, sizeof *basis);
  basis->is_complete = !has_foreign_marks (buffer);
  gst_cf_legend_read (buffer, &basis->legend);
  basis->n_reports = reports->count;
  for (int i = 0; i < reports->count; i++) {
    const GstCfReport *report = reports->meta[i]->report;

    basis->reports[i].serial = report->serial;
    basis->reports[i].is_fresh = report->region_type &&
        gst_buffer_get_custom_meta (buffer, report->meta_name);
    basis->reports[i].transform = reports->meta[i]->transform;
  }
}

static GstCfAction
gst_cf_overlay_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);
  GstCfReports reports = gst_cf_reports_find (inbuf);
  Basis basis;

  describe_basis (&basis, inbuf, &reports);
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): zeroed first */
  if (!basis.is_complete || memcmp (&basis, &self->basis, sizeof basis) != 0) {
    lay_out (self, inbuf, &reports, &basis.legend);
    memcpy (&self->basis, &basis, sizeof basis);
  }
  return self->params.n_shapes > 0 ? GST_CF_ACTION_TRANSFORM
                                   : GST_CF_ACTION_FORWARD;
}

static gboolean
gst_cf_overlay_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_draw (in, out, &GST_CF_OVERLAY (filter)->params), error);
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
  g_free (self->settings.font_description);
  g_free (self->active.font_description);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_overlay_init (GstCfOverlay *self)
{
  gst_cf_canvas_init (&self->canvas);
}

static void
gst_cf_overlay_class_init (GstCfOverlayClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA overlay", "Filter/Editor/Video/Hardware",
      "Draws statistics, zones, alarms, regions of interest and overlay "
      "compositions",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_COMPOSITIONS_IN);

  gst_cf_install_setting (klass, SETTING (show),
      g_param_spec_flags ("show", "Show",
          "What to draw, of all that upstream has found",
          register_show_flags (), SHOW_ALL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (font_description),
      g_param_spec_string ("font-desc", "Font description",
          "Pango's name of the font, such as \"Sans Bold 14\". Without a size, "
          "it follows the frame",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (zebra),
      g_param_spec_int ("zebra", "Zebra",
          "Stripe the pixels whose luma or gray is at least this code; -1 is "
          "off",
          -1, G_MAXUINT16, -1, GST_CF_CONTROLLABLE));

  G_OBJECT_CLASS (klass)->finalize = gst_cf_overlay_finalize;
  trans_class->transform_meta = gst_cf_overlay_transform_meta;
  trans_class->propose_allocation = gst_cf_overlay_propose_allocation;
  filter_class->take_settings = gst_cf_overlay_take_settings;
  filter_class->reset = gst_cf_overlay_reset;
  filter_class->prepare = gst_cf_overlay_prepare;
  filter_class->process = gst_cf_overlay_process;
}
