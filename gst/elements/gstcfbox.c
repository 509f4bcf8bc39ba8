/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudabox
 *
 * Blurs, takes the median, erodes, dilates, pixelates or paints, over the whole
 * frame or only inside fixed zones or its regions of interest.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudabox radius=8 ! autovideosink
 * gst-launch-1.0 videotestsrc ! cudabox method=median ! autovideosink
 * gst-launch-1.0 videotestsrc ! cudabox method=fill regions=zones \
 *     zones="door,x=10,y=20,width=100,height=50" ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfmasked.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcfmask.h"
#include "kernels/ops/box/box.h"
#include "kernels/ops/fill/fill.h"
#include "kernels/ops/gaussian/gaussian.h"
#include "kernels/ops/median/median.h"
#include "kernels/ops/morphology/morphology.h"
#include "kernels/ops/pixelate/pixelate.h"

#define SETTING(member) offsetof (GstCfBox, settings.member)

/* With this sigma in pixels, the Gaussian is flat over the largest window. */
#define MAX_SIGMA 10000
#define MAX_HOLD_SECONDS 3600
#define MAX_MARGIN 10

typedef enum {
  METHOD_MEAN,
  METHOD_GAUSSIAN,
  METHOD_MEDIAN,
  METHOD_ERODE,
  METHOD_DILATE,
  METHOD_OPEN,
  METHOD_CLOSE,
  METHOD_FILL,
  METHOD_PIXELATE,
} Method;

typedef enum {
  REGIONS_FRAME,
  REGIONS_ROI_META,
  REGIONS_ZONES,
} Regions;

typedef struct {
  Method method;
  gint radius, radius_y;
  gdouble sigma;
  guint color;
  CfBorder border;
  Regions regions;
  char *zones;
  GstCfRegionMaskSettings mask;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfBox, gst_cf_box, GST, CF_BOX, GstCfFilter)

struct _GstCfBox {
  GstCfFilter parent;
  Settings settings;

  /* The zones are kept after a stop, because they remember the frame size that
   * their coordinates were written for. */
  GPtrArray *zones;
  GstVideoInfo zones_info; /* The zones were last placed for this format. */
  GArray *zone_rects; /* It is NULL unless regions=zones. */
  GstCfRegionMask region_mask;
  CfWindowParams window;
  guint serial; /* It changes with the settings. */
  gboolean has_filtered; /* The current frame was not passed through. */
  gint is_chosen; /* The user has set the method or a radius. This is atomic. */
};

G_DEFINE_TYPE (GstCfBox, gst_cf_box, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudabox, "cudabox", GST_RANK_NONE, gst_cf_box_get_type ());

GST_CF_DEFINE_ENUM (GstCfBoxMethod, gst_cf_box_method,
    { METHOD_MEAN, "The mean of the window", "mean" },
    { METHOD_GAUSSIAN, "Its mean with Gaussian weights", "gaussian" },
    { METHOD_MEDIAN, "Its median, for radii up to 3", "median" },
    { METHOD_ERODE, "Its smallest value", "erode" },
    { METHOD_DILATE, "Its largest value", "dilate" },
    { METHOD_OPEN, "Erode, then dilate: removes bright specks", "open" },
    { METHOD_CLOSE, "Dilate, then erode: fills dark gaps", "close" },
    { METHOD_FILL, "Paint with the color, whatever the radius", "fill" },
    { METHOD_PIXELATE, "The mean of each block of the window's size",
        "pixelate" })

GST_CF_DEFINE_ENUM (GstCfBoxRegions, gst_cf_box_regions,
    { REGIONS_FRAME, "The whole frame", "frame" },
    { REGIONS_ROI_META, "Inside regions of interest and analytics boxes",
        "roi-meta" },
    { REGIONS_ZONES, "Inside the zones", "zones" })

static GstCfOutput
gst_cf_box_describe_output (GstCfFilter *filter)
{
  const Settings *settings = &GST_CF_BOX (filter)->settings;

  return (GstCfOutput){ .is_passthrough = settings->method != METHOD_FILL &&
        settings->radius == 0 && settings->radius_y <= 0 };
}

static CfWindowParams
get_window (const Settings *settings)
{
  return (CfWindowParams){
    .radius_x = settings->radius,
    .radius_y = settings->radius_y < 0 ? settings->radius : settings->radius_y,
    .border = settings->border,
  };
}

static gboolean
check_window (const Settings *settings, GError **error)
{
  CfWindowParams window = get_window (settings);
  gboolean too_wide = window.radius_x > CF_MEDIAN_MAX_RADIUS;

  if (settings->method != METHOD_MEDIAN ||
      (!too_wide && window.radius_y <= CF_MEDIAN_MAX_RADIUS))
    return TRUE;
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "method=median takes radii up to %d, but %s is %d: lower it, or choose "
      "another method",
      CF_MEDIAN_MAX_RADIUS, too_wide ? "radius" : "radius-y",
      too_wide ? window.radius_x : window.radius_y);
  return FALSE;
}

/* Zones that cannot be parsed are refused even while they are not in use. */
static gboolean
update_zones (GstCfBox *self, const GstVideoInfo *info, GError **error)
{
  const Settings *settings = &self->settings;
  GArray *rects = NULL;

  if (!gst_cf_settings_was_set (self, &settings->zones) &&
      !gst_cf_settings_was_set (self, &settings->regions) &&
      gst_video_info_is_equal (info, &self->zones_info))
    return TRUE;

  g_autoptr (GPtrArray) zones = gst_cf_zones_parse (
      settings->zones, self->zones, info->width, info->height, error);
  if (!zones ||
      (settings->regions == REGIONS_ZONES &&
          !(rects = gst_cf_mask_from_zones (
                settings->zones, zones, info, error))))
    return FALSE;

  if (settings->regions == REGIONS_ROI_META && zones->len > 0)
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("With regions=roi-meta, the zones are not masked. Give them to a "
         "second cudabox, with regions=zones"),
        (NULL));
  g_clear_pointer (&self->zones, g_ptr_array_unref);
  g_clear_pointer (&self->zone_rects, g_array_unref);
  self->zones = g_steal_pointer (&zones);
  self->zone_rects = rects;
  self->zones_info = *info;
  return TRUE;
}

static gboolean
gst_cf_box_check (GstCfFilter *filter, GError **error)
{
  const Settings *settings = &GST_CF_BOX (filter)->settings;
  g_autoptr (GPtrArray) zones =
      gst_cf_zones_parse (settings->zones, NULL, 1, 1, error);

  return zones && check_window (settings, error) &&
      (settings->regions != REGIONS_ZONES || gst_cf_mask_check (zones, error));
}

static gboolean
gst_cf_box_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfBox *self = GST_CF_BOX (filter);

  if (!check_window (&self->settings, error) ||
      !update_zones (self, &links->in_info, error))
    return FALSE;

  if (self->settings.regions != REGIONS_FRAME &&
      gst_cf_settings_was_set (self, &self->settings.regions) &&
      !g_atomic_int_get (&self->is_chosen))
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("The default blur of 3x3 pixels hides nothing. Set method=fill, or a "
         "radius such as 20"),
        (NULL));
  self->window = get_window (&self->settings);
  self->serial++;
  if (self->settings.regions != REGIONS_ROI_META)
    g_array_set_size (self->region_mask.held, 0);
  return TRUE;
}

static GstCfAction
gst_cf_box_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfBox *self = GST_CF_BOX (filter);
  const GArray *rects = self->settings.regions == REGIONS_ROI_META
      ? gst_cf_region_mask_update (&self->region_mask, &self->settings.mask,
            inbuf, &gst_cf_filter_get_links (filter)->in,
            gst_cf_filter_get_clock (filter))
      : self->zone_rects;

  self->has_filtered = !gst_cf_box_describe_output (filter).is_passthrough &&
      !(rects && rects->len == 0);
  if (!self->has_filtered)
    return GST_CF_ACTION_PASSTHROUGH;
  if (rects) {
    self->window.regions = (const CfRect *) rects->data;
    self->window.n_regions = rects->len;
  }
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_box_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  static const CfMorphologyMethod morphology_methods[METHOD_PIXELATE + 1] = {
    [METHOD_ERODE] = CF_MORPHOLOGY_ERODE,
    [METHOD_DILATE] = CF_MORPHOLOGY_DILATE,
    [METHOD_OPEN] = CF_MORPHOLOGY_OPEN,
    [METHOD_CLOSE] = CF_MORPHOLOGY_CLOSE,
  };
  const Settings *settings = &GST_CF_BOX (filter)->settings;
  const CfWindowParams *window = &GST_CF_BOX (filter)->window;
  CfGaussianParams gaussian = { *window, settings->sigma };
  CfFillParams fill = { gst_cf_color_make_visible (settings->color),
    window->regions, window->n_regions };
  CfMorphologyParams morphology = { *window,
    morphology_methods[settings->method] };

  switch (settings->method) {
    case METHOD_MEAN:
      return gst_cf_filter_run (filter, cf_box (in, out, window), error);
    case METHOD_GAUSSIAN:
      return gst_cf_filter_run (
          filter, cf_gaussian (in, out, &gaussian), error);
    case METHOD_MEDIAN:
      return gst_cf_filter_run (filter, cf_median (in, out, window), error);
    case METHOD_FILL:
      return gst_cf_filter_run (filter, cf_fill (in, out, &fill), error);
    case METHOD_PIXELATE:
      return gst_cf_filter_run (filter, cf_pixelate (in, out, window), error);
    default:
      return gst_cf_filter_run (
          filter, cf_morphology (in, out, &morphology), error);
  }
}

static GstBuffer *
gst_cf_box_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  const GstCfBox *self = GST_CF_BOX (filter);
  const CfWindowParams *window = &self->window;
  const CfImage *out = &gst_cf_filter_get_links (filter)->out;
  CfRect frame = { 0, 0, out->width, out->height };

  if (self->has_filtered)
    gst_cf_masked_attach (outbuf, window->n_regions ? window->regions : &frame,
        MAX (window->n_regions, 1), self->serial);
  return outbuf;
}

static void
gst_cf_box_notify (GObject *object, GParamSpec *pspec)
{
  if (g_str_equal (pspec->name, "method") ||
      g_str_has_prefix (pspec->name, "radius"))
    g_atomic_int_set (&GST_CF_BOX (object)->is_chosen, TRUE);
}

static void
gst_cf_box_finalize (GObject *object)
{
  GstCfBox *self = GST_CF_BOX (object);

  g_clear_pointer (&self->zones, g_ptr_array_unref);
  g_clear_pointer (&self->zone_rects, g_array_unref);
  gst_cf_region_mask_clear (&self->region_mask);
  G_OBJECT_CLASS (gst_cf_box_parent_class)->finalize (object);
}

static void
gst_cf_box_init (GstCfBox *self)
{
  gst_cf_region_mask_init (&self->region_mask, GST_ELEMENT (self));
}

static void
gst_cf_box_class_init (GstCfBoxClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA box filter", "Filter/Effect/Video/Hardware",
      "Blurs, takes the median of, erodes, dilates or paints the frame, fixed "
      "zones or regions of interest",
      GST_CF_AUTHOR);

  gst_cf_install_setting (klass, SETTING (method),
      g_param_spec_enum ("method", "Method", "What to make of each window",
          gst_cf_box_method_get_type (), METHOD_MEAN, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (radius),
      g_param_spec_int ("radius", "Radius",
          "The window is 2 * radius + 1 pixels wide", 0, CF_WINDOW_MAX_RADIUS,
          1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (radius_y),
      g_param_spec_int ("radius-y", "Vertical radius",
          "The window is 2 * radius-y + 1 pixels high; -1 follows radius", -1,
          CF_WINDOW_MAX_RADIUS, -1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (sigma),
      g_param_spec_double ("sigma", "Sigma",
          "For gaussian: the standard deviation in pixels; 0 follows the "
          "radius",
          0, MAX_SIGMA, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (color),
      gst_cf_color_param_spec (
          "For fill: the paint as 0xRRGGBB, or as 0xAARRGGBB to blend it",
          0xff000000));
  gst_cf_install_setting (klass, SETTING (border), gst_cf_border_param_spec ());
  gst_cf_install_setting (klass, SETTING (regions),
      g_param_spec_enum ("regions", "Regions", "Where to filter",
          gst_cf_box_regions_get_type (), REGIONS_FRAME, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (zones), gst_cf_zones_param_spec ());
  gst_cf_install_setting (
      klass, SETTING (mask.labels), gst_cf_labels_param_spec ());
  gst_cf_install_setting (klass, SETTING (mask.hold),
      g_param_spec_double ("hold", "Hold",
          "For regions=roi-meta: the seconds for which a region stays masked "
          "if no new one overlaps it",
          0, MAX_HOLD_SECONDS, 0.5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (mask.margin),
      g_param_spec_double ("margin", "Margin",
          "For regions=roi-meta: the share of a region's size to add on each "
          "side",
          0, MAX_MARGIN, 0, GST_CF_CONTROLLABLE));

  G_OBJECT_CLASS (klass)->notify = gst_cf_box_notify;
  G_OBJECT_CLASS (klass)->finalize = gst_cf_box_finalize;
  filter_class->describe_output = gst_cf_box_describe_output;
  filter_class->check = gst_cf_box_check;
  filter_class->configure = gst_cf_box_configure;
  filter_class->prepare = gst_cf_box_prepare;
  filter_class->process = gst_cf_box_process;
  filter_class->finish = gst_cf_box_finish;
}
