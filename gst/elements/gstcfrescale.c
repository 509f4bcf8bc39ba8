/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudarescale
 *
 * Scales the picture to the size that the caps ask for, and its values by a
 * gain, a gain map or the range that cudaminmax measured. It is also registered
 * as cudascale, a name that nvcodec may take.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudarescale gain=1.5 ! \
 *     video/x-raw,width=640,height=480 ! videoconvert ! autovideosink
 * ]|
 */
#include "gst/elements/gstcfelements.h"
#include "gst/engine/gstcfformat.h"
#include "gst/elements/gstcfgainmap.h"
#include "gst/elements/gstcfgeometry.h"
#include "gst/base/gstcfrange.h"
#include "kernels/ops/scale/scale.h"

#define SETTING(field) offsetof (GstCfRescale, settings.field)

typedef struct {
  CfScaleMethod method;
  gboolean add_borders;
  gdouble gain, offset;
  gboolean auto_range;
  gdouble smoothing;
  gint min_span;
} Settings;

G_DECLARE_FINAL_TYPE (
    GstCfRescale, gst_cf_rescale, GST, CF_RESCALE, GstCfFilter)

struct _GstCfRescale {
  GstCfFilter parent;

  /* Guarded by the object lock. */
  Settings settings;
  gchar *gain_map_location;
  gboolean gain_map_is_current; /* since the location was last set */
  GstCfGeometry geometry;

  CfScaleParams params;
  CfGainMap *gain_map;

  GstCfRange range;
  gboolean have_range, warned;
};

#define gst_cf_rescale_parent_class parent_class
G_DEFINE_TYPE (GstCfRescale, gst_cf_rescale, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudarescale, "cudarescale", GST_RANK_NONE, gst_cf_rescale_get_type ());

GST_CF_DEFINE_ENUM (GstCfRescaleMethod, gst_cf_rescale_method,
    { CF_SCALE_LINEAR, "Bilinear", "linear" },
    { CF_SCALE_NEAREST, "The nearest pixel", "nearest" },
    { CF_SCALE_AREA, "The mean of the covered area; antialiases", "area" },
    { CF_SCALE_CUBIC, "Catmull-Rom; antialiases", "cubic" },
    { CF_SCALE_LANCZOS, "Lanczos with three lobes; antialiases", "lanczos" })

static gboolean
gst_cf_rescale_converts (
    const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  if (GST_VIDEO_FORMAT_INFO_IS_GRAY (in))
    return GST_VIDEO_FORMAT_INFO_IS_GRAY (out);
  return GST_VIDEO_FORMAT_INFO_IS_RGB (in) && in->depth[0] == 8 &&
      GST_VIDEO_FORMAT_INFO_IS_RGB (out) && out->depth[0] == 8;
}

/* Returns the settings that it was made from. */
static Settings
update_geometry (GstCfRescale *self)
{
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));

  GST_OBJECT_LOCK (self);
  Settings settings = self->settings;
  self->geometry = gst_cf_geometry_new (
      &links->in_info, &links->out_info, settings.add_borders);
  GST_OBJECT_UNLOCK (self);
  return settings;
}

static gboolean
gst_cf_rescale_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->set_caps (trans, in, out))
    return FALSE;
  update_geometry (GST_CF_RESCALE (trans));
  return TRUE;
}

/* Setting the same location again reads the file again. */
static void
gst_cf_rescale_notify (GObject *object, GParamSpec *pspec)
{
  if (g_str_equal (pspec->name, "gain-map-location")) {
    GST_OBJECT_LOCK (object);
    GST_CF_RESCALE (object)->gain_map_is_current = FALSE;
    GST_OBJECT_UNLOCK (object);
  }
}

static gboolean
update_gain_map (GstCfRescale *self, const GstVideoInfo *out, GError **error)
{
  const CfGainMap *map = self->gain_map;
  g_autofree char *location = NULL;

  GST_OBJECT_LOCK (self);
  if (!self->gain_map_is_current ||
      (map && (map->width != out->width || map->height != out->height)))
    g_clear_pointer (&self->gain_map, gst_cf_gain_map_free);
  if (!self->gain_map)
    location = g_strdup (self->gain_map_location);
  self->gain_map_is_current = TRUE;
  GST_OBJECT_UNLOCK (self);

  if (!location || !*location)
    return TRUE;
  self->gain_map =
      gst_cf_gain_map_load (location, out->width, out->height, error);
  return self->gain_map != NULL;
}

static void
update_range (GstCfRescale *self, GstBuffer *buffer, const GstVideoInfo *in,
    gdouble smoothing)
{
  GstCfRange *range = &self->range, measured;

  if (!gst_cf_range_read (buffer, in, &measured)) {
    if (!self->have_range && !self->warned)
      GST_ELEMENT_WARNING (self, STREAM, FAILED,
          ("auto-range has no statistics to work from: put cudaminmax before "
           "this element"),
          (NULL));
    self->warned |= !self->have_range;
    return;
  }

  if (measured.changed_by && !self->warned) {
    self->warned = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("auto-range has statistics from before %s changed the values: put "
         "cudaminmax behind that element",
            measured.changed_by),
        (NULL));
  }

  gdouble kept = self->have_range ? smoothing : 0;
  range->low = measured.low + kept * (range->low - measured.low);
  range->high = measured.high + kept * (range->high - measured.high);
  self->have_range = TRUE;
}

static void
use_range (GstCfRescale *self, const GstVideoInfo *in, gint min_span)
{
  const GstCfRange *range = &self->range;
  CfImage image;

  gst_cf_image_init (&image, in, NULL);
  gint black = cf_image_black (&image), codes = cf_image_white (&image) - black;
  gdouble middle = black + codes * (range->low + range->high) / 2;
  gdouble span = MAX (codes * (range->high - range->low), min_span);

  self->params.stretch = true;
  self->params.low = middle - span / 2;
  self->params.high = middle + span / 2;
}

static gboolean
changes_values (const CfScaleParams *params)
{
  return params->gain != 1 || params->offset != 0 || params->stretch ||
      params->gain_map;
}

static gboolean
gst_cf_rescale_is_neutral (GstCfFilter *filter)
{
  GstCfRescale *self = GST_CF_RESCALE (filter);
  const Settings *settings = &self->settings;

  return settings->gain == 1 && settings->offset == 0 &&
      !settings->auto_range && !self->gain_map_location;
}

static gboolean
keeps_size (const GstCfGeometry *geometry, const GstVideoInfo *out)
{
  return geometry->in_width == out->width &&
      geometry->in_height == out->height &&
      geometry->picture.width == out->width &&
      geometry->picture.height == out->height;
}

static GstCfAction
gst_cf_rescale_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfRescale *self = GST_CF_RESCALE (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);
  Settings settings = update_geometry (self);
  CfScaleParams *params = &self->params;

  if (!update_gain_map (self, &links->out_info, error))
    return GST_CF_ACTION_FAIL;

  *params = (CfScaleParams){
    .method = settings.method,
    .picture = self->geometry.picture,
    .gain = settings.auto_range ? 1 : settings.gain,
    .offset = settings.auto_range ? 0 : settings.offset,
    .gain_map = self->gain_map,
  };
  if (settings.auto_range) {
    update_range (self, inbuf, &links->in_info, settings.smoothing);
    if (self->have_range)
      use_range (self, &links->in_info, settings.min_span);
  } else {
    self->have_range = FALSE;
  }

  if (keeps_size (&self->geometry, &links->out_info) && links->same_frames &&
      !changes_values (params))
    return GST_CF_ACTION_FORWARD;
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_rescale_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_scale (in, out, &GST_CF_RESCALE (filter)->params), error);
}

static GstBuffer *
gst_cf_rescale_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  if (changes_values (&GST_CF_RESCALE (filter)->params))
    gst_cf_range_outdate (outbuf, GST_ELEMENT (filter));
  return outbuf;
}

static gboolean
gst_cf_rescale_transform_meta (
    GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  GstCfRescale *self = GST_CF_RESCALE (trans);
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));

  if (!GST_BASE_TRANSFORM_CLASS (parent_class)
           ->transform_meta (trans, outbuf, meta, inbuf))
    return FALSE;
  if (keeps_size (&self->geometry, &links->out_info) ||
      !gst_meta_api_type_has_tag (meta->info->api,
          g_quark_from_static_string (GST_META_TAG_VIDEO_SIZE_STR)))
    return TRUE;

  gst_cf_geometry_move_meta (
      &self->geometry, &links->in_info, &links->out_info, meta, inbuf, outbuf);
  return FALSE;
}

static gboolean
gst_cf_rescale_src_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION) {
    GST_OBJECT_LOCK (trans);
    GstCfGeometry geometry = GST_CF_RESCALE (trans)->geometry;
    GST_OBJECT_UNLOCK (trans);

    event = gst_cf_geometry_move_event (&geometry, event);
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

static gboolean
gst_cf_rescale_stop (GstBaseTransform *trans)
{
  GstCfRescale *self = GST_CF_RESCALE (trans);
  gboolean stopped = GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);

  g_clear_pointer (&self->gain_map, gst_cf_gain_map_free);
  self->have_range = self->warned = FALSE;
  return stopped;
}

static void
gst_cf_rescale_finalize (GObject *object)
{
  g_free (GST_CF_RESCALE (object)->gain_map_location);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_rescale_init (GstCfRescale *self)
{
}

static void
install_settings (GstCfRescaleClass *klass)
{
  gst_cf_install_setting (klass, SETTING (method),
      g_param_spec_enum ("method", "Method", "How to resize",
          gst_cf_rescale_method_get_type (), CF_SCALE_LINEAR,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (add_borders),
      g_param_spec_boolean ("add-borders", "Add borders",
          "Add black borders where needed to keep the display aspect", TRUE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (gain),
      g_param_spec_double ("gain", "Gain",
          "Multiplies values, luma about black and chroma about neutral", 0,
          GST_CF_MAX_GAIN, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (offset),
      g_param_spec_double ("offset", "Offset",
          "Added after gain, in output codes; not to chroma or alpha",
          -GST_CF_MAX_GAIN * G_MAXUINT16, GST_CF_MAX_GAIN * G_MAXUINT16, 0,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, offsetof (GstCfRescale, gain_map_location),
      g_param_spec_string ("gain-map-location", "Gain map location",
          "A one-channel PFM file of the output's size, with one more factor "
          "for each pixel (flat-field correction)",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (auto_range),
      g_param_spec_boolean ("auto-range", "Automatic range",
          "In place of gain and offset, map low..high from a cudaminmax "
          "upstream onto black..white",
          FALSE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (smoothing),
      g_param_spec_double ("smoothing", "Smoothing",
          "For auto-range: the previous range's weight in the next; 1 locks it",
          0, 1, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (min_span),
      g_param_spec_int ("min-span", "Minimum span",
          "For auto-range: a range of fewer input codes is widened about its "
          "middle",
          1, G_MAXUINT16, 1, GST_CF_CONTROLLABLE));
}

static void
gst_cf_rescale_class_init (GstCfRescaleClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA size and value scaler", "Filter/Converter/Video/Scaler/Hardware",
      "Resizes video to the size in the caps, and scales its values",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, NULL);
  install_settings (klass);

  G_OBJECT_CLASS (klass)->notify = gst_cf_rescale_notify;
  G_OBJECT_CLASS (klass)->finalize = gst_cf_rescale_finalize;
  trans_class->set_caps = gst_cf_rescale_set_caps;
  trans_class->transform_meta = gst_cf_rescale_transform_meta;
  trans_class->src_event = gst_cf_rescale_src_event;
  trans_class->stop = gst_cf_rescale_stop;
  filter_class->converts = gst_cf_rescale_converts;
  filter_class->fixate_size = gst_cf_geometry_fixate;
  filter_class->is_neutral = gst_cf_rescale_is_neutral;
  filter_class->finish = gst_cf_rescale_finish;
  filter_class->prepare = gst_cf_rescale_prepare;
  filter_class->process = gst_cf_rescale_process;
}
