/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudarescale
 *
 * Crops and rotates the picture, scales it to the size that the caps ask for,
 * and converts it, all in one pass. It can also scale the sample values by a
 * gain, a gain map or the range that cudaminmax measured, and colour them with
 * a palette. It is also registered as cudascale, a name that nvcodec may take.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudarescale video-direction=90r gain=1.5 ! \
 *     video/x-raw,width=480,height=640 ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfreport.h"
#include "gst/analysis/gstcfvalues.h"
#include "gst/elements/gstcfautorange.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcfgainmap.h"
#include "gst/elements/gstcfmovemeta.h"
#include "gst/elements/gstcfstatsfields.h"
#include "kernels/pixel/color.h"

#define SETTING(member) offsetof (GstCfRescale, settings.member)

typedef struct {
  /* Its orientation is unused; get_framing() derives one from @direction. */
  GstCfFraming framing;
  GstVideoOrientationMethod direction;
  CfScaleMethod method;
  gboolean add_borders;
  guint border_color;
  gdouble gain, offset;
  gboolean auto_range;
  gdouble smoothing;
  gint min_span;
  CfPalette palette;
  gchar *gain_map_location;
} Settings;

G_DECLARE_FINAL_TYPE (
    GstCfRescale, gst_cf_rescale, GST, CF_RESCALE, GstCfFilter)

struct _GstCfRescale {
  GstCfFilter parent;

  Settings settings;

  /* The object lock guards these two. */
  GstVideoOrientationMethod tagged_direction;
  /* This is the geometry in the coordinates of upstream's caps. */
  GstCfGeometry upstream_geometry;

  GstCfGeometry geometry;
  CfRect last_output; /* It is empty before the first frame. */
  CfConvertParams params;
  CfGainMap *gain_map;
  GstCfAutoRange range;
};

#define gst_cf_rescale_parent_class parent_class
G_DEFINE_TYPE_WITH_CODE (GstCfRescale, gst_cf_rescale, GST_TYPE_CF_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    cudarescale, "cudarescale", GST_RANK_NONE, gst_cf_rescale_get_type ());

GST_CF_DEFINE_ENUM (GstCfPalette, gst_cf_palette,
    { CF_PALETTE_NONE, "The picture's own colours", "none" },
    { CF_PALETTE_INFERNO, "Black, purple, orange, yellow", "inferno" },
    { CF_PALETTE_TURBO, "A rainbow from blue to red", "turbo" },
    { CF_PALETTE_VIRIDIS, "Purple, green, yellow", "viridis" },
    { CF_PALETTE_BLACK_HOT, "White to black", "black-hot" })

static const CfOrientation orientations[GST_VIDEO_ORIENTATION_CUSTOM + 1] = {
  [GST_VIDEO_ORIENTATION_90R] = { .mirrors_y = true, .transposes = true },
  [GST_VIDEO_ORIENTATION_180] = { .mirrors_x = true, .mirrors_y = true },
  [GST_VIDEO_ORIENTATION_90L] = { .mirrors_x = true, .transposes = true },
  [GST_VIDEO_ORIENTATION_HORIZ] = { .mirrors_x = true },
  [GST_VIDEO_ORIENTATION_VERT] = { .mirrors_y = true },
  [GST_VIDEO_ORIENTATION_UL_LR] = { .transposes = true },
  [GST_VIDEO_ORIENTATION_UR_LL] = { true, true, true },
};

static GstCfFraming
get_framing (const GstCfRescale *self)
{
  GstCfFraming framing = self->settings.framing;

  framing.orientation =
      orientations[self->settings.direction == GST_VIDEO_ORIENTATION_AUTO
              ? self->tagged_direction
              : self->settings.direction];
  return framing;
}

static gboolean
has_gain_map (const Settings *settings)
{
  return settings->gain_map_location && *settings->gain_map_location;
}

static GstCfOutput
gst_cf_rescale_describe_output (GstCfFilter *filter)
{
  const Settings *settings = &GST_CF_RESCALE (filter)->settings;
  GstCfFraming framing = get_framing (GST_CF_RESCALE (filter));
  gboolean changes_values = settings->gain != 1 || settings->offset != 0 ||
      settings->auto_range || has_gain_map (settings) || settings->palette;

  return (GstCfOutput){
    settings->palette ? GST_CF_PICTURE_RGB : GST_CF_PICTURE_LIKE_INPUT,
    .converts = TRUE,
    .resizes = TRUE,
    .framing = framing,
    .is_passthrough = !changes_values &&
        cf_orientation_is_upright (framing.orientation) &&
        !(framing.left | framing.right | framing.top | framing.bottom),
    .changes_values = changes_values,
    .is_artificial = settings->palette != CF_PALETTE_NONE,
  };
}

static gboolean
update_geometry (GstCfRescale *self, GstBuffer *buffer, GError **error)
{
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));
  const GstVideoInfo *in = &links->in_info;
  const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta (buffer);
  CfRect visible = { 0, 0, in->width, in->height };
  CfRect output = { 0, 0, links->out.width, links->out.height };
  CfRect last_picture = self->geometry.picture;
  GstCfFraming framing = get_framing (self);

  if (meta) {
    visible = (CfRect){ MIN (meta->x, G_MAXINT), MIN (meta->y, G_MAXINT),
      MIN (meta->width, G_MAXINT), MIN (meta->height, G_MAXINT) };
    if (!cf_image_clip_rect (
            &(CfImage){ .width = in->width, .height = in->height }, &visible)) {
      g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "The buffer's crop meta, %ux%u at (%u, %u), holds nothing of the "
          "%dx%d frame",
          meta->width, meta->height, meta->x, meta->y, in->width, in->height);
      return FALSE;
    }
  }
  if (!gst_cf_geometry_init (&self->geometry, in, visible, &framing,
          &links->out_info, self->settings.add_borders, error))
    return FALSE;

  /* Inside cudasrc, the picture keeps its place while the output size stays the
   * same. New borders would move it out from under a privacy mask
   * downstream. */
  if (gst_cf_filter_is_implicit (GST_CF_FILTER (self)) &&
      memcmp (&output, &self->last_output, sizeof output) == 0)
    self->geometry.picture = last_picture;
  self->last_output = output;

  GST_OBJECT_LOCK (self);
  self->upstream_geometry = self->geometry;
  if (in->width != links->caps_width || in->height != links->caps_height) {
    self->upstream_geometry.crop.x -= visible.x;
    self->upstream_geometry.crop.y -= visible.y;
  }
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

/* Setting the same location again reads the file again. */
static gboolean
update_gain_map (GstCfRescale *self, const CfImage *out, GError **error)
{
  const Settings *settings = &self->settings;
  const CfGainMap *old = self->gain_map;
  CfGainMap *map = NULL;

  if (old && old->width == out->width && old->height == out->height &&
      !gst_cf_settings_was_set (self, &settings->gain_map_location))
    return TRUE;
  if (has_gain_map (settings) &&
      !(map = gst_cf_gain_map_load (
            settings->gain_map_location, out->width, out->height, error)))
    return FALSE;

  g_clear_pointer (&self->gain_map, gst_cf_gain_map_free);
  self->gain_map = map;
  return TRUE;
}

static gboolean
gst_cf_rescale_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfRescale *self = GST_CF_RESCALE (filter);
  CfRect frame = { 0, 0, links->caps_width, links->caps_height };
  GstCfFraming framing = get_framing (self);

  return gst_cf_geometry_init (&(GstCfGeometry){ 0 }, &links->in_info, frame,
             &framing, &links->out_info, FALSE, error) &&
      update_gain_map (self, &links->out, error);
}

static gboolean
changes_values (const CfConvertParams *params)
{
  const CfScaleParams *scale = &params->scale;

  return scale->gain != 1 || scale->offset != 0 || scale->stretch ||
      scale->gain_map || params->palette;
}

static GstCfAction
gst_cf_rescale_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfRescale *self = GST_CF_RESCALE (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);
  const Settings *settings = &self->settings;

  if (!update_geometry (self, inbuf, error))
    return GST_CF_ACTION_FAIL;

  self->params = (CfConvertParams){
    .scale = {
      .method = settings->method,
      .picture =
          gst_cf_rect_in_image (self->geometry.picture, &links->out_info),
      .gain = settings->auto_range ? 1 : settings->gain,
      .offset = settings->auto_range ? 0 : settings->offset,
      .gain_map = self->gain_map,
    },
    .crop = gst_cf_rect_in_image (self->geometry.crop, &links->in_info),
    .orientation = self->geometry.orientation,
    .palette = settings->palette,
    .border_color = settings->border_color,
  };
  if (settings->auto_range) {
    gst_cf_auto_range_update (&self->range, GST_ELEMENT (self), inbuf,
        &links->in, settings->smoothing);
    gst_cf_auto_range_apply (
        &self->range, &links->in, settings->min_span, &self->params.scale);
  } else {
    self->range.is_known = FALSE;
  }

  if (links->same_frames && !changes_values (&self->params) &&
      gst_cf_geometry_is_identity (
          &self->geometry, &links->in_info, &links->out_info))
    return GST_CF_ACTION_PASSTHROUGH;
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_rescale_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_convert (
      filter, in, out, &GST_CF_RESCALE (filter)->params, error);
}

static GstCfLegend
describe_palette (const CfConvertParams *params, const CfImage *in)
{
  const CfScaleParams *scale = &params->scale;
  GstCfLegend legend = { params->palette, .black = cf_image_black (in),
    .white = cf_image_white (in) };
  gdouble values = legend.white - legend.black, last = CF_PALETTE_SIZE - 1;

  legend.low = scale->stretch ? (scale->low - legend.black) / values
                              : -scale->offset / last / scale->gain;
  legend.high = scale->stretch ? (scale->high - legend.black) / values
                               : legend.low + 1 / scale->gain;
  return legend;
}

static GstBuffer *
gst_cf_rescale_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  GstCfRescale *self = GST_CF_RESCALE (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);

  if (self->params.palette) {
    GstCfLegend legend = describe_palette (&self->params, &links->in);

    gst_cf_legend_attach (outbuf, &legend);
  }
  if (!gst_cf_geometry_is_identity (
          &self->geometry, &links->in_info, &links->out_info)) {
    GstCfGeometry of_images = { self->params.crop, self->params.orientation,
      self->params.scale.picture };
    GstCfTransform step = gst_cf_geometry_get_transform (&of_images);

    gst_cf_reports_move (outbuf, &step);
  }
  return outbuf;
}

static gboolean
gst_cf_rescale_transform_meta (
    GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  GstCfRescale *self = GST_CF_RESCALE (trans);
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));

  if (meta->info->api == GST_VIDEO_CROP_META_API_TYPE ||
      !GST_BASE_TRANSFORM_CLASS (parent_class)
           ->transform_meta (trans, outbuf, meta, inbuf))
    return FALSE;
  if (!gst_cf_meta_has_places (meta) ||
      meta->info->api == GST_CF_REPORT_META_API_TYPE ||
      gst_cf_geometry_is_identity (
          &self->geometry, &links->in_info, &links->out_info))
    return TRUE;

  gst_cf_meta_move (
      meta, &self->geometry, &links->in_info, &links->out_info, inbuf, outbuf);
  return FALSE;
}

static gboolean
gst_cf_rescale_src_event (GstBaseTransform *trans, GstEvent *event)
{
  const GstStructure *fields = gst_event_get_structure (event);
  gdouble x, y;

  GST_OBJECT_LOCK (trans);
  GstCfGeometry geometry = GST_CF_RESCALE (trans)->upstream_geometry;
  GST_OBJECT_UNLOCK (trans);

  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
      geometry.crop.width > 0 &&
      gst_structure_get (fields, "pointer_x", G_TYPE_DOUBLE, &x, "pointer_y",
          G_TYPE_DOUBLE, &y, NULL)) {
    gst_cf_geometry_trace_point (&geometry, &x, &y);
    event = gst_event_make_writable (event);
    gst_structure_set (gst_event_writable_structure (event), "pointer_x",
        G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, y, NULL);
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

/* Returns whether the direction is automatic. */
static gboolean
set_tagged_direction (GstCfRescale *self, GstVideoOrientationMethod direction)
{
  GST_OBJECT_LOCK (self);
  self->tagged_direction = direction;
  gboolean applies = self->settings.direction == GST_VIDEO_ORIENTATION_AUTO;
  GST_OBJECT_UNLOCK (self);
  return applies;
}

static gboolean
gst_cf_rescale_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCfRescale *self = GST_CF_RESCALE (trans);
  GstVideoOrientationMethod direction;
  GstTagList *tags = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    set_tagged_direction (self, GST_VIDEO_ORIENTATION_IDENTITY);
  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG)
    gst_event_parse_tag (event, &tags);

  /* The tag is reset, or a player downstream would rotate the picture again. */
  if (tags && gst_video_orientation_from_tag (tags, &direction) &&
      set_tagged_direction (self, direction)) {
    tags = gst_tag_list_copy (tags);
    gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION,
        "rotate-0", NULL);
    gst_event_take (&event, gst_event_new_tag (tags));
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cf_rescale_stop (GstBaseTransform *trans)
{
  GstCfRescale *self = GST_CF_RESCALE (trans);
  gboolean stopped = GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);

  g_clear_pointer (&self->gain_map, gst_cf_gain_map_free);
  self->range = (GstCfAutoRange){ 0 };
  self->last_output = (CfRect){ 0 };
  return stopped;
}

static void
gst_cf_rescale_init (GstCfRescale *self)
{
}

static void
install_margin (gpointer klass, guint offset, const char *name)
{
  gst_cf_install_setting (klass, offset,
      g_param_spec_int (name, name,
          "Pixels to cut off this side, before any rotation; -1 cuts what "
          "exceeds the output's size",
          GST_CF_CROP_AUTO, G_MAXINT, 0, GST_CF_CONTROLLABLE));
}

static void
install_geometry_settings (GstCfRescaleClass *klass)
{
  install_margin (klass, SETTING (framing.left), "crop-left");
  install_margin (klass, SETTING (framing.right), "crop-right");
  install_margin (klass, SETTING (framing.top), "crop-top");
  install_margin (klass, SETTING (framing.bottom), "crop-bottom");
  g_object_class_override_property (
      G_OBJECT_CLASS (klass), SETTING (direction), "video-direction");
  gst_cf_install_setting (klass, SETTING (method), gst_cf_resize_param_spec ());
  gst_cf_install_setting (klass, SETTING (add_borders),
      g_param_spec_boolean ("add-borders", "Add borders",
          "Add borders where needed to keep the display aspect", TRUE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (border_color),
      g_param_spec_uint ("border-color", "Border color",
          "The borders as 0xAARRGGBB", 0, G_MAXUINT32, CF_OPAQUE_BLACK,
          GST_CF_CONTROLLABLE));
}

static void
install_value_settings (GstCfRescaleClass *klass)
{
  gst_cf_install_setting (klass, SETTING (gain),
      g_param_spec_double ("gain", "Gain",
          "The factor for sample values; luma is scaled about black, and "
          "chroma about neutral",
          0, GST_CF_MAX_GAIN, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (offset),
      g_param_spec_double ("offset", "Offset",
          "The number of output sample values to add after the gain; chroma "
          "and alpha get no offset",
          -GST_CF_MAX_GAIN * G_MAXUINT16, GST_CF_MAX_GAIN * G_MAXUINT16, 0,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (gain_map_location),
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
          "For auto-range: a range of fewer input sample values is widened "
          "about its middle",
          1, G_MAXUINT16, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (palette),
      g_param_spec_enum ("palette", "Palette",
          "Colours the picture by its gray, after gain or auto-range",
          gst_cf_palette_get_type (), CF_PALETTE_NONE, GST_CF_CONTROLLABLE));
}

static void
gst_cf_rescale_class_init (GstCfRescaleClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA size and value scaler",
      "Filter/Converter/Video/Scaler/Colorspace/Hardware",
      "Crops, rotates, resizes and converts video, and scales its values",
      GST_CF_AUTHOR);
  gst_cf_filter_class_set_caps (filter_class,
      GST_CF_VIDEO_AND_RGB10_CAPS "; " GST_CF_BAYER_CAPS,
      GST_CF_VIDEO_AND_RGB10_CAPS);
  /* An application may attach the statistics for auto-range itself. */
  gst_cf_register_fields_meta (GST_CF_MINMAX_META);
  install_geometry_settings (klass);
  install_value_settings (klass);

  trans_class->sink_event = gst_cf_rescale_sink_event;
  trans_class->transform_meta = gst_cf_rescale_transform_meta;
  trans_class->src_event = gst_cf_rescale_src_event;
  trans_class->stop = gst_cf_rescale_stop;
  filter_class->describe_output = gst_cf_rescale_describe_output;
  filter_class->configure = gst_cf_rescale_configure;
  filter_class->finish = gst_cf_rescale_finish;
  filter_class->prepare = gst_cf_rescale_prepare;
  filter_class->process = gst_cf_rescale_process;
}
