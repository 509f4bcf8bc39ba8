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
#include "gstcfelements.h"
#include "gstcfgainmap.h"
#include "gstcfgeometry.h"
#include "gstcfsettings.h"

#define SETTING(field) offsetof (GstCfRescale, settings.field)

typedef struct {
  CfScaleMethod method;
  gboolean add_borders;
  gdouble gain, offset;
  gboolean auto_range;
  gdouble smoothing;
  gint min_span;
} Settings;

struct _GstCfRescale {
  GstCfFilter parent;

  /* Guarded by the object lock. */
  Settings settings;
  gchar *gain_map_location;
  GstCfGeometry geometry;

  CfScaleParams params;
  CfGainMap *gain_map;
  gchar *loaded_location;

  gboolean have_range, warned;
  /* In codes up to @range_max_code, which outlasts new caps. */
  gdouble low, high;
  gdouble range_max_code;
};

#define gst_cf_rescale_parent_class parent_class
G_DEFINE_TYPE (GstCfRescale, gst_cf_rescale, GST_TYPE_CF_FILTER)

GST_CF_DEFINE_ENUM (GstCfRescaleMethod, gst_cf_rescale_method,
    { CF_SCALE_LINEAR, "Bilinear", "linear" },
    { CF_SCALE_NEAREST, "The nearest pixel", "nearest" },
    { CF_SCALE_AREA, "The mean of the covered area; antialiases", "area" },
    { CF_SCALE_CUBIC, "Catmull-Rom; antialiases", "cubic" },
    { CF_SCALE_LANCZOS, "Lanczos with three lobes; antialiases", "lanczos" })

static gboolean
gst_cf_rescale_converts (GstCfFilter *filter, const GstVideoFormatInfo *in,
    const GstVideoFormatInfo *out)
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

static void
drop_gain_map (GstCfRescale *self)
{
  g_clear_pointer (&self->gain_map, gst_cf_gain_map_free);
  g_clear_pointer (&self->loaded_location, g_free);
}

static gboolean
update_gain_map (GstCfRescale *self, const GstVideoInfo *out, GError **error)
{
  const CfGainMap *map = self->gain_map;

  GST_OBJECT_LOCK (self);
  if (g_strcmp0 (self->gain_map_location, self->loaded_location) != 0 ||
      (map && (map->width != out->width || map->height != out->height))) {
    drop_gain_map (self);
    self->loaded_location = g_strdup (self->gain_map_location);
  }
  GST_OBJECT_UNLOCK (self);

  if (self->gain_map || !self->loaded_location || !*self->loaded_location)
    return TRUE;
  self->gain_map = gst_cf_gain_map_load (
      self->loaded_location, out->width, out->height, error);
  return self->gain_map != NULL;
}

static void
convert_range (GstCfRescale *self, gdouble max_code)
{
  self->low *= max_code / self->range_max_code;
  self->high *= max_code / self->range_max_code;
  self->range_max_code = max_code;
}

static void
update_range (GstCfRescale *self, GstBuffer *buffer, gdouble smoothing)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, GST_CF_MINMAX_META);
  gint low, high, depth;

  if (meta &&
      gst_structure_get (gst_custom_meta_get_structure (meta), "low",
          G_TYPE_INT, &low, "high", G_TYPE_INT, &high, "depth", G_TYPE_INT,
          &depth, NULL)) {
    gdouble max_code = (1 << CLAMP (depth, 1, 16)) - 1;
    gdouble kept = self->have_range ? smoothing : 0;

    if (self->have_range)
      convert_range (self, max_code);
    self->low = low + kept * (self->low - low);
    self->high = high + kept * (self->high - high);
    self->range_max_code = max_code;
    self->have_range = TRUE;
  } else if (!self->have_range && !self->warned) {
    self->warned = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("auto-range has no statistics to work from: put cudaminmax before "
         "this element"),
        (NULL));
  }
}

static void
use_range (GstCfRescale *self, const GstVideoInfo *in, gint min_span)
{
  convert_range (self, (1 << in->finfo->depth[0]) - 1);

  gdouble middle = (self->low + self->high) / 2;
  gdouble span = MAX (self->high - self->low, min_span);
  self->params.stretch = true;
  self->params.low = middle - span / 2;
  self->params.high = middle + span / 2;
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
    update_range (self, inbuf, settings.smoothing);
    if (self->have_range)
      use_range (self, &links->in_info, settings.min_span);
  } else {
    self->have_range = FALSE;
  }

  if (keeps_size (&self->geometry, &links->out_info) &&
      links->in_info.finfo == links->out_info.finfo && params->gain == 1 &&
      params->offset == 0 && !params->stretch && !params->gain_map)
    return GST_CF_ACTION_FORWARD;
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_rescale_process (GstCfFilter *filter, CfWorker *worker,
    const CfImage *in, const CfImage *out, GError **error)
{
  return worker->backend->scale (
      worker, in, out, &GST_CF_RESCALE (filter)->params, error);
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

  drop_gain_map (self);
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

  G_OBJECT_CLASS (klass)->finalize = gst_cf_rescale_finalize;
  trans_class->set_caps = gst_cf_rescale_set_caps;
  trans_class->transform_meta = gst_cf_rescale_transform_meta;
  trans_class->src_event = gst_cf_rescale_src_event;
  trans_class->stop = gst_cf_rescale_stop;
  filter_class->converts = gst_cf_rescale_converts;
  filter_class->fixate_size = gst_cf_geometry_fixate;
  filter_class->prepare = gst_cf_rescale_prepare;
  filter_class->process = gst_cf_rescale_process;
}
