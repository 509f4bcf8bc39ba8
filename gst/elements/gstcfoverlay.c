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

#include <math.h>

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

G_DECLARE_FINAL_TYPE (
    GstCfOverlay, gst_cf_overlay, GST, CF_OVERLAY, GstCfFilter)

struct _GstCfOverlay {
  GstCfFilter parent;
  Settings settings, active;

  GstCfCanvas canvas;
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

  g_free (self->active.font_description);
  self->active = self->settings;
  self->active.font_description = g_strdup (self->settings.font_description);
  return GST_CF_PICTURE_LIKE_INPUT;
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

/* At the size at which it shows, without premultiplied or global alpha. NULL if
 * its pixels cannot be read. */
static const GstCfSprite *
render_rectangle (
    GstCfAtlas *atlas, GstVideoOverlayRectangle *rectangle, CfRect place)
{
  gfloat alpha = gst_video_overlay_rectangle_get_global_alpha (rectangle);
  char key[64];
  GstMapInfo map;

  /* No text starts with this byte. */
  g_snprintf (key, sizeof key, "\xfe%u %dx%d %g",
      gst_video_overlay_rectangle_get_seqnum (rectangle), place.width,
      place.height, alpha);
  const GstCfSprite *sprite = gst_cf_atlas_find (atlas, key);
  if (sprite)
    return sprite;

  /* GStreamer would apply the global alpha by changing the shared rectangle. */
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_argb (
      rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
  if (!pixels || !gst_buffer_map (pixels, &map, GST_MAP_READ))
    return NULL;

  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  sprite = gst_cf_atlas_add (atlas, key,
      (GstCfSprite){ 0, meta->width, meta->height }, 4,
      map.data + meta->offset[0], meta->stride[0]);
  gst_buffer_unmap (pixels, &map);

  guint8 *copy = atlas->pixels.bytes + sprite->start;
  for (gsize i = 0; alpha < 1 && i < (gsize) sprite->width * sprite->height;
       i++)
    copy[4 * i + 3] = lrintf (copy[4 * i + 3] * alpha);
  return sprite;
}

static void
draw_compositions (GstCfCanvas *canvas, GstBuffer *buffer)
{
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE))) {
    GstVideoOverlayComposition *composition =
        ((GstVideoOverlayCompositionMeta *) meta)->overlay;

    for (guint i = 0;
         i < gst_video_overlay_composition_n_rectangles (composition); i++) {
      GstVideoOverlayRectangle *rectangle =
          gst_video_overlay_composition_get_rectangle (composition, i);
      guint width, height;
      gint x, y;

      gst_video_overlay_rectangle_get_render_rectangle (
          rectangle, &x, &y, &width, &height);
      CfRect place = { x, y, MIN (width, G_MAXINT), MIN (height, G_MAXINT) },
             shown = place;
      if ((guint64) width * height > CF_MAX_PIXELS ||
          !cf_image_clip_rect (
              &(CfImage){ .width = canvas->width, .height = canvas->height },
              &shown))
        continue;

      const GstCfSprite *sprite =
          render_rectangle (&canvas->atlas, rectangle, place);
      if (sprite)
        gst_cf_canvas_add_image (canvas, sprite, x, y);
      /* One as large as the frame is mostly clear. */
      if (shown.height < canvas->height / 2)
        gst_cf_canvas_take (canvas, shown);
    }
  }
}

static void
draw_scale (GstCfCanvas *canvas, GstBuffer *buffer)
{
  const GstCfReport *report = NULL;
  gpointer state = NULL;
  GstCfLegend legend;
  GstMeta *meta;

  if (!gst_cf_legend_read (buffer, &legend))
    return;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_CF_REPORT_META_API_TYPE))) {
    if (g_str_equal (
            ((GstCfReportMeta *) meta)->report->meta_name, GST_CF_MINMAX_META))
      report = ((GstCfReportMeta *) meta)->report;
  }

  int black = report ? report->black : legend.black,
      white = report ? report->white : legend.white;
  gst_cf_draw_scale (canvas, legend.palette,
      black + legend.low * (white - black),
      black + legend.high * (white - black), report);
}

static void
draw_reports (GstCfCanvas *canvas, GstBuffer *buffer, Show show)
{
  gpointer state = NULL;
  GstMeta *next;

  while ((next = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_CF_REPORT_META_API_TYPE))) {
    const GstCfReportMeta *meta = (GstCfReportMeta *) next;

    gst_cf_keep_off_clocks (canvas, meta);
    if (show & (SHOW_STATISTICS | SHOW_ZONES))
      gst_cf_draw_alarms (canvas, meta->report);
    if (show & SHOW_STATISTICS)
      gst_cf_draw_statistics (canvas, meta->report);
    if (show & SHOW_HISTOGRAM)
      gst_cf_draw_histogram (canvas, meta->report);
    if (show & SHOW_MATCHES)
      gst_cf_draw_matches (canvas, meta);
    if (show & SHOW_STATISTICS)
      gst_cf_draw_extremes (canvas, meta);
    if (show & SHOW_ZONES)
      gst_cf_draw_zones (canvas, meta);
  }
}

static GstCfAction
gst_cf_overlay_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfOverlay *self = GST_CF_OVERLAY (filter);
  const CfImage *image = &gst_cf_filter_get_links (filter)->in;
  const Settings *active = &self->active;
  GstCfCanvas *canvas = &self->canvas;

  gst_cf_canvas_begin (
      canvas, image->width, image->height, active->font_description);
  if (active->zebra >= 0)
    draw_zebra (canvas, active->zebra);
  draw_compositions (canvas, inbuf);
  if (active->show & SHOW_SCALE)
    draw_scale (canvas, inbuf);
  draw_reports (canvas, inbuf, active->show);
  if (active->show & SHOW_REGIONS)
    gst_cf_draw_regions (canvas, inbuf);

  if (!self->warned && canvas->lacks_text)
    GST_ELEMENT_WARNING (self, CORE, DISABLED,
        ("The plugin was built without Pango, so cudaoverlay draws no text"),
        (NULL));
  self->warned = canvas->lacks_text;

  self->params = gst_cf_canvas_end (canvas);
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
  filter_class->prepare = gst_cf_overlay_prepare;
  filter_class->process = gst_cf_overlay_process;
}
