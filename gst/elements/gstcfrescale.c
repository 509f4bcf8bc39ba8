/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudarescale
 *
 * Crops and rotates the picture, scales it to the size that the caps ask for,
 * and converts it, all in one pass. It can also subtract a dark frame, scale
 * the sample values by a gain, a gain map or the range that cudaminmax
 * measured, and colour them with a palette. It is also registered as cudascale,
 * a name that nvcodec may take.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudarescale video-direction=90r gain=1.5 ! \
 *     video/x-raw,width=480,height=640 ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfreport.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcflevels.h"
#include "gst/elements/gstcfmovemeta.h"
#include "gst/elements/gstcfstatsfields.h"

#define SETTING(member) offsetof (GstCfRescale, settings.member)

typedef struct {
  /* Its orientation is unused; get_framing() derives one from @direction. */
  GstCfFraming framing;
  GstVideoOrientationMethod direction;
  CfScaleMethod method;
  gboolean add_borders;
  guint border_color;
} Settings;

G_DECLARE_FINAL_TYPE (
    GstCfRescale, gst_cf_rescale, GST, CF_RESCALE, GstCfFilter)

struct _GstCfRescale {
  GstCfFilter parent;

  Settings settings;
  GstCfLevels levels;

  /* The object lock guards these two. */
  GstVideoOrientationMethod tagged_direction;
  /* This is the geometry in the coordinates of upstream's caps. */
  GstCfGeometry upstream_geometry;

  GstCfGeometry geometry;
  CfRect last_output; /* It is empty before the first frame. */
  CfConvertParams params;
};

#define gst_cf_rescale_parent_class parent_class
G_DEFINE_TYPE_WITH_CODE (GstCfRescale, gst_cf_rescale, GST_TYPE_CF_FILTER,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    cudarescale, "cudarescale", GST_RANK_NONE, gst_cf_rescale_get_type ());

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

static GstCfOutput
gst_cf_rescale_describe_output (GstCfFilter *filter)
{
  const GstCfLevels *levels = &GST_CF_RESCALE (filter)->levels;
  GstCfFraming framing = get_framing (GST_CF_RESCALE (filter));
  gboolean changes_values = gst_cf_levels_are_active (levels);

  return (GstCfOutput){
    levels->palette ? GST_CF_PICTURE_RGB : GST_CF_PICTURE_LIKE_INPUT,
    .converts = TRUE,
    .resizes = TRUE,
    .framing = framing,
    .is_passthrough = !changes_values &&
        cf_orientation_is_upright (framing.orientation) &&
        !(framing.left | framing.right | framing.top | framing.bottom),
    .changes_values = changes_values,
    .is_artificial = levels->palette != CF_PALETTE_NONE,
  };
}

static gboolean
update_geometry (GstCfRescale *self, GstBuffer *buffer, GError **error)
{
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (self));
  const GstVideoInfo *in = &links->in_info;
  CfRect visible, output = { 0, 0, links->out.width, links->out.height };
  CfRect last_picture = self->geometry.picture;
  GstCfFraming framing = get_framing (self);

  if (!gst_cf_buffer_find_visible (buffer, in, &visible, error) ||
      !gst_cf_geometry_init (&self->geometry, in, visible, &framing,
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

static gboolean
gst_cf_rescale_check (GstCfFilter *filter, GError **error)
{
  return gst_cf_levels_check (&GST_CF_RESCALE (filter)->levels, error);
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
      gst_cf_levels_configure (
          &self->levels, GST_ELEMENT (self), &links->out, error);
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
    },
    .crop = gst_cf_rect_in_image (self->geometry.crop, &links->in_info),
    .orientation = self->geometry.orientation,
    .border_color = settings->border_color,
  };

  gboolean changes_values = gst_cf_levels_prepare (
      &self->levels, GST_ELEMENT (self), inbuf, &links->in, &self->params);
  if (links->same_frames && !changes_values &&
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

static GstBuffer *
gst_cf_rescale_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  GstCfRescale *self = GST_CF_RESCALE (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);

  gst_cf_levels_attach_legend (&self->params, &links->in, outbuf);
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
  GstCfMove move = { &links->in_info, &links->out_info, &self->geometry };

  return GST_BASE_TRANSFORM_CLASS (parent_class)
             ->transform_meta (trans, outbuf, meta, inbuf) &&
      gst_cf_meta_move (meta, &move, inbuf, outbuf);
}

static gboolean
gst_cf_rescale_src_event (GstBaseTransform *trans, GstEvent *event)
{
  GST_OBJECT_LOCK (trans);
  GstCfGeometry geometry = GST_CF_RESCALE (trans)->upstream_geometry;
  GST_OBJECT_UNLOCK (trans);

  if (geometry.crop.width > 0)
    event =
        gst_cf_event_move_back (event, &(GstCfMove){ .geometry = &geometry });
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

  gst_cf_levels_stop (&self->levels);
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
  gst_cf_levels_install_settings (klass, offsetof (GstCfRescale, levels));

  trans_class->sink_event = gst_cf_rescale_sink_event;
  trans_class->transform_meta = gst_cf_rescale_transform_meta;
  trans_class->src_event = gst_cf_rescale_src_event;
  trans_class->stop = gst_cf_rescale_stop;
  filter_class->describe_output = gst_cf_rescale_describe_output;
  filter_class->check = gst_cf_rescale_check;
  filter_class->configure = gst_cf_rescale_configure;
  filter_class->finish = gst_cf_rescale_finish;
  filter_class->prepare = gst_cf_rescale_prepare;
  filter_class->process = gst_cf_rescale_process;
}
