/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudabox
 *
 * Blurs, takes the median, erodes, dilates or paints, over the whole frame or
 * only inside fixed zones or its regions of interest.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudabox radius=8 ! autovideosink
 * gst-launch-1.0 videotestsrc ! cudabox method=median ! autovideosink
 * gst-launch-1.0 videotestsrc ! cudabox method=fill regions=zones \
 *     zones="door,x=10,y=20,width=100,height=50" ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfzones.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcfmask.h"
#include "gst/engine/gstcfformat.h"
#include "kernels/ops/box/box.h"
#include "kernels/ops/fill/fill.h"
#include "kernels/ops/gaussian/gaussian.h"
#include "kernels/ops/median/median.h"
#include "kernels/ops/morphology/morphology.h"

#define SETTING(field) offsetof (GstCfBox, settings.field)

/* A bell this wide is flat over the largest window. */
#define MAX_SIGMA 10000

typedef enum {
  METHOD_MEAN,
  METHOD_GAUSSIAN,
  METHOD_MEDIAN,
  METHOD_ERODE,
  METHOD_DILATE,
  METHOD_OPEN,
  METHOD_CLOSE,
  METHOD_FILL,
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
} Settings;

G_DECLARE_FINAL_TYPE (GstCfBox, gst_cf_box, GST, CF_BOX, GstCfFilter)

struct _GstCfBox {
  GstCfFilter parent;
  Settings settings, active;
  char *zones; /* a setting too; the mask holds its active copy */
  GstCfMask *mask;
  CfBoxParams window;
  GArray *meta_rects; /* of CfRect */
  gboolean warned; /* that the colour is invisible */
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
    { METHOD_FILL, "Paint with the color, whatever the radius", "fill" })

GST_CF_DEFINE_ENUM (GstCfBoxRegions, gst_cf_box_regions,
    { REGIONS_FRAME, "The whole frame", "frame" },
    { REGIONS_ROI_META, "Inside each GstVideoRegionOfInterestMeta",
        "roi-meta" },
    { REGIONS_ZONES, "Inside the zones", "zones" })

static const GArray *
collect_meta_rects (GArray *rects, GstBuffer *buffer, const CfImage *image)
{
  gpointer state = NULL;
  GstMeta *meta;

  g_array_set_size (rects, 0);
  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    CfRect rect =
        gst_cf_region_meta_rect ((GstVideoRegionOfInterestMeta *) meta);

    if (cf_image_clip_rect (image, &rect))
      g_array_append_val (rects, rect);
  }
  return rects;
}

static GstCfPicture
gst_cf_box_take_settings (GstCfFilter *filter)
{
  GstCfBox *self = GST_CF_BOX (filter);

  self->active = self->settings;
  gst_cf_mask_set_zones (self->mask, self->zones);
  return GST_CF_PICTURE_LIKE_INPUT;
}

static gboolean
changes_nothing (const Settings *settings)
{
  if (settings->method == METHOD_FILL)
    return settings->color >> 24 == 0;
  return settings->radius == 0 && settings->radius_y <= 0;
}

static gboolean
gst_cf_box_is_neutral (GstCfFilter *filter)
{
  return changes_nothing (&GST_CF_BOX (filter)->settings);
}

static gboolean
gst_cf_box_stop (GstBaseTransform *trans)
{
  GST_CF_BOX (trans)->warned = FALSE;
  return GST_BASE_TRANSFORM_CLASS (gst_cf_box_parent_class)->stop (trans);
}

/* A colour of 0 is a way to hide the fill; any other has lost its alpha. */
static void
warn_of_invisible_color (GstCfBox *self)
{
  guint color = self->active.color;

  if (color >> 24 != 0 || color == 0 || self->warned)
    return;
  self->warned = TRUE;
  GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
      ("The fill does not show, as the color's alpha is 0: for an opaque one, "
       "set color=0xff%06x",
          color),
      (NULL));
}

static gboolean
check_median_window (const CfBoxParams *window, GError **error)
{
  gboolean too_wide = window->radius_x > CF_MEDIAN_MAX_RADIUS;

  if (!too_wide && window->radius_y <= CF_MEDIAN_MAX_RADIUS)
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
      "method=median takes radii up to %d, but %s is %d: lower it, or choose "
      "another method",
      CF_MEDIAN_MAX_RADIUS, too_wide ? "radius" : "radius-y",
      too_wide ? window->radius_x : window->radius_y);
  return FALSE;
}

static GstCfAction
gst_cf_box_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfBox *self = GST_CF_BOX (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);
  Settings settings = self->active;

  /* A mistake in the zones is an error even while they are not in use. */
  const GArray *rects =
      gst_cf_mask_get_rects (self->mask, &links->in_info, error);
  if (!rects)
    return GST_CF_ACTION_FAIL;

  self->window = (CfBoxParams){
    .radius_x = settings.radius,
    .radius_y = settings.radius_y < 0 ? settings.radius : settings.radius_y,
    .border = settings.border,
  };
  if (settings.method == METHOD_MEDIAN &&
      !check_median_window (&self->window, error))
    return GST_CF_ACTION_FAIL;
  if (settings.method == METHOD_FILL)
    warn_of_invisible_color (self);
  if (changes_nothing (&settings))
    return GST_CF_ACTION_FORWARD;
  if (settings.regions == REGIONS_FRAME)
    return GST_CF_ACTION_TRANSFORM;

  if (settings.regions == REGIONS_ROI_META)
    rects = collect_meta_rects (self->meta_rects, inbuf, &links->in);
  self->window.regions = (const CfRect *) rects->data;
  self->window.n_regions = rects->len;
  return rects->len > 0 ? GST_CF_ACTION_TRANSFORM : GST_CF_ACTION_FORWARD;
}

static gboolean
gst_cf_box_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  static const CfMorphologyMethod morphology_methods[METHOD_FILL + 1] = {
    [METHOD_ERODE] = CF_MORPHOLOGY_ERODE,
    [METHOD_DILATE] = CF_MORPHOLOGY_DILATE,
    [METHOD_OPEN] = CF_MORPHOLOGY_OPEN,
    [METHOD_CLOSE] = CF_MORPHOLOGY_CLOSE,
  };
  const Settings *settings = &GST_CF_BOX (filter)->active;
  const CfBoxParams *window = &GST_CF_BOX (filter)->window;
  CfGaussianParams gaussian = { *window, settings->sigma };
  CfFillParams fill = { settings->color, window->regions, window->n_regions };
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
    default:
      return gst_cf_filter_run (
          filter, cf_morphology (in, out, &morphology), error);
  }
}

static void
gst_cf_box_finalize (GObject *object)
{
  GstCfBox *self = GST_CF_BOX (object);

  g_free (self->zones);
  gst_cf_mask_free (self->mask);
  g_array_unref (self->meta_rects);
  G_OBJECT_CLASS (gst_cf_box_parent_class)->finalize (object);
}

static void
gst_cf_box_init (GstCfBox *self)
{
  self->mask = gst_cf_mask_new ();
  self->meta_rects = g_array_new (FALSE, FALSE, sizeof (CfRect));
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
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);

  gst_cf_install_setting (klass, SETTING (method),
      g_param_spec_enum ("method", "Method", "What to make of each window",
          gst_cf_box_method_get_type (), METHOD_MEAN, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (radius),
      g_param_spec_int ("radius", "Radius",
          "The window is 2 * radius + 1 pixels wide", 0, CF_BOX_MAX_RADIUS, 1,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (radius_y),
      g_param_spec_int ("radius-y", "Vertical radius",
          "The window is 2 * radius-y + 1 pixels high; -1 follows radius", -1,
          CF_BOX_MAX_RADIUS, -1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (sigma),
      g_param_spec_double ("sigma", "Sigma",
          "For gaussian: the standard deviation in pixels; 0 follows the "
          "radius",
          0, MAX_SIGMA, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (color),
      g_param_spec_uint ("color", "Color",
          "For fill: the paint as 0xAARRGGBB; alpha blends", 0, G_MAXUINT32,
          0xff000000, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (border), gst_cf_border_param_spec ());
  gst_cf_install_setting (klass, SETTING (regions),
      g_param_spec_enum ("regions", "Regions", "Where to filter",
          gst_cf_box_regions_get_type (), REGIONS_FRAME, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (
      klass, offsetof (GstCfBox, zones), gst_cf_zones_param_spec ());

  G_OBJECT_CLASS (klass)->finalize = gst_cf_box_finalize;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cf_box_stop;
  filter_class->take_settings = gst_cf_box_take_settings;
  filter_class->is_neutral = gst_cf_box_is_neutral;
  filter_class->prepare = gst_cf_box_prepare;
  filter_class->process = gst_cf_box_process;
}
