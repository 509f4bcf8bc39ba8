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
#include "gst/analysis/gstcfvalues.h"
#include "gst/drawing/gstcfreadouts.h"
#include "gst/elements/gstcfelements.h"

#define COMPOSITION_CAPS \
  GST_CF_VIDEO_CAPS_WITH ( \
      ", " GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION, "")
#define SETTING(member) offsetof (GstCfOverlay, settings.member)

#define ZEBRA_COLOR 0xc0000000
#define ZEBRA_STRIPES_PER_SIDE 120
#define MIN_STRIPE_WIDTH 3

typedef struct {
  GstCfShow show;
  gchar *font_description;
  gint zebra;
} Settings;

/* The inputs that a frame's layout depends on. They stay the same between
 * measured frames, and then the last layout is drawn again. */
typedef struct {
  gboolean is_complete; /* The layout depends on nothing else. */
  /* Its palette is CF_PALETTE_NONE if the frame has no legend. */
  GstCfLegend legend;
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

  GstCfCanvas canvas;
  GArray *regions; /* The regions of the current frame. */
  Basis basis; /* The inputs from which @params were laid out. */
  CfDrawParams params;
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
    { GST_CF_SHOW_MATCHES, "Matched points", "matches" })

static gboolean
gst_cf_overlay_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GST_CF_OVERLAY (filter)->basis.is_complete = FALSE;
  return TRUE;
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
draw_reports (GstCfCanvas *canvas, const GstCfReports *reports, GstCfShow show)
{
  for (int i = 0; i < reports->count; i++)
    gst_cf_keep_off_clocks (canvas, reports->meta[i]);
  for (int i = 0; i < reports->count; i++) {
    if (show & (GST_CF_SHOW_STATISTICS | GST_CF_SHOW_ZONES))
      gst_cf_draw_alarms (canvas, reports->meta[i]->report);
  }
  if (show & GST_CF_SHOW_STATISTICS)
    gst_cf_draw_statistics (canvas, reports);

  for (int i = 0; i < reports->count; i++) {
    const GstCfReportMeta *meta = reports->meta[i];

    if (meta->report->kind->draw)
      meta->report->kind->draw (canvas, meta, show);
  }
  if (show & GST_CF_SHOW_ZONES)
    gst_cf_draw_zones (canvas, reports);
}

static void
lay_out (GstCfOverlay *self, GstBuffer *inbuf, const GstCfReports *reports,
    const GstCfLegend *legend)
{
  const CfImage *image = &gst_cf_filter_get_links (GST_CF_FILTER (self))->in;
  const Settings *settings = &self->settings;
  GstCfCanvas *canvas = &self->canvas;

  gst_cf_canvas_begin (
      canvas, image->width, image->height, settings->font_description);
  if (settings->zebra >= 0)
    draw_zebra (canvas, settings->zebra);
  gst_cf_draw_compositions (canvas, inbuf);
  if (settings->show & GST_CF_SHOW_SCALE && legend->palette)
    draw_scale (canvas, legend, reports);
  draw_reports (canvas, reports, settings->show);
  if (settings->show & GST_CF_SHOW_REGIONS)
    gst_cf_draw_regions (canvas, self->regions);
  self->params = gst_cf_canvas_end (canvas);
}

static void
describe_basis (Basis *basis, GstBuffer *buffer, const GstCfReports *reports,
    const GArray *regions)
{
  /* The padding is zeroed too, because the structure is compared with
   * memcmp(). */
  memset (basis, 0, sizeof *basis);
  /* Regions and compositions are not compared with those of the last frame, so
   * they always need a new layout. */
  basis->is_complete = regions->len == 0 &&
      !gst_buffer_get_video_overlay_composition_meta (buffer);
  gst_cf_legend_read (buffer, &basis->legend);
  basis->n_reports = reports->count;
  for (int i = 0; i < reports->count; i++) {
    basis->reports[i].serial = reports->meta[i]->report->serial;
    basis->reports[i].transform = reports->meta[i]->transform;
  }
}

static GstCfAction
gst_cf_overlay_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);
  GstCfReports reports = gst_cf_reports_find (inbuf);
  Basis basis;

  gst_cf_regions_read (inbuf, NULL, self->regions);
  describe_basis (&basis, inbuf, &reports, self->regions);
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): zeroed first */
  if (!basis.is_complete || memcmp (&basis, &self->basis, sizeof basis) != 0) {
    lay_out (self, inbuf, &reports, &basis.legend);
    memcpy (&self->basis, &basis, sizeof basis);
  }
  return self->params.n_shapes > 0 ? GST_CF_ACTION_TRANSFORM
                                   : GST_CF_ACTION_PASSTHROUGH;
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
  g_array_unref (self->regions);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_overlay_init (GstCfOverlay *self)
{
  gst_cf_canvas_init (&self->canvas);
  self->regions = g_array_new (FALSE, FALSE, sizeof (GstCfRegion));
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
  gst_cf_filter_class_set_caps (
      filter_class, GST_CF_VIDEO_CAPS "; " COMPOSITION_CAPS, GST_CF_VIDEO_CAPS);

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

  G_OBJECT_CLASS (klass)->finalize = gst_cf_overlay_finalize;
  trans_class->transform_meta = gst_cf_overlay_transform_meta;
  trans_class->propose_allocation = gst_cf_overlay_propose_allocation;
  filter_class->configure = gst_cf_overlay_configure;
  filter_class->prepare = gst_cf_overlay_prepare;
  filter_class->process = gst_cf_overlay_process;
}
