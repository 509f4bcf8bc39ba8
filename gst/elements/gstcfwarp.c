/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudawarp
 *
 * Corrects a lens, turns and zooms a virtual camera, shows a plane from above,
 * and takes out the shake that cudamatch has measured. The picture is resampled
 * only once, to the size that the caps ask for.
 *
 * |[
 * gst-launch-1.0 cudasrc ! cudamatch ! cudawarp stabilize=smooth zoom=1.1 ! \
 *     autovideosink
 * ]|
 */
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcfmovemeta.h"
#include "gst/elements/gstcfstabilizer.h"
#include "gst/elements/gstcfview.h"

#include <math.h>

#define MEMBER(member) offsetof (GstCfWarp, member)

/* A text whose pixels refer to the first frame that it was applied to. */
typedef struct {
  gchar *text;
  int width, height;
} Binding;

G_DECLARE_FINAL_TYPE (GstCfWarp, gst_cf_warp, GST, CF_WARP, GstCfFilter)

struct _GstCfWarp {
  GstCfFilter parent;

  /* These are settings, as are the numbers in @view, and the method and the
   * colour in @params. */
  gchar *calibration_location, *corners;
  GstCfStabilize stabilize;
  gdouble smoothing;

  GstCfView view;
  Binding calibration_binding, corners_binding;
  gboolean must_check_mode; /* The calibration or the caps are new. */
  GstCfStabilizer stabilizer;
  gboolean has_missed_motion; /* The warning about that has been posted. */

  /* The map in @params is between images, and @map is between frames. They
   * differ only with interlace-mode=alternate. */
  CfWarpParams params;
  CfWarpMap map;
  GstCfGeometry geometry;
  gboolean is_warping;

  /* The object lock guards these two. The map ends in upstream's caps. */
  gboolean moves_pointer;
  CfWarpMap upstream_map;
};

#define gst_cf_warp_parent_class parent_class
G_DEFINE_TYPE (GstCfWarp, gst_cf_warp, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudawarp, "cudawarp", GST_RANK_NONE, gst_cf_warp_get_type ());

GST_CF_DEFINE_ENUM (GstCfWarpStabilize, gst_cf_warp_stabilize,
    { GST_CF_STABILIZE_OFF, "The picture moves with the camera", "off" },
    { GST_CF_STABILIZE_SMOOTH, "Take out shake, and keep a pan", "smooth" },
    { GST_CF_STABILIZE_LOCK, "Hold the view of cudamatch's reference", "lock" })
GST_CF_DEFINE_ENUM (GstCfWarpMethod, gst_cf_warp_method,
    { CF_SCALE_LINEAR, "Bilinear", "linear" },
    { CF_SCALE_NEAREST, "Nearest neighbour", "nearest" },
    { CF_SCALE_CUBIC, "Catmull-Rom", "cubic" })

static gboolean
is_set (const char *text)
{
  return text && *text;
}

static gboolean
is_neutral (const GstCfWarp *self)
{
  const GstCfView *view = &self->view;

  return !is_set (self->calibration_location) && !is_set (self->corners) &&
      view->fisheye_fov == 0 && view->pan == 0 && view->tilt == 0 &&
      view->roll == 0 && view->zoom == 1 &&
      self->stabilize == GST_CF_STABILIZE_OFF;
}

static GstCfOutput
gst_cf_warp_describe_output (GstCfFilter *filter)
{
  return (GstCfOutput){ .resizes = TRUE,
    .reframes = TRUE,
    .is_passthrough = is_neutral (GST_CF_WARP (filter)) };
}

/* Returns the binding that @text has after @last. It does not own its text. */
static Binding
find_binding (const Binding *last, char *text, const GstCfLinks *links)
{
  if (last->width > 0 && g_strcmp0 (last->text, text) == 0)
    return (Binding){ text, last->width, last->height };
  return (Binding){ text, links->caps_width, links->caps_height };
}

static void
keep_binding (Binding *kept, Binding binding)
{
  g_free (kept->text);
  *kept = (Binding){ g_strdup (binding.text), binding.width, binding.height };
}

/* A camera's modes of different shapes show different parts of its sensor, and
 * a lens's axis lies near the centre. */
static void
warn_of_other_mode (GstCfWarp *self, const GstCfLinks *links)
{
  const GstCfIntrinsics *intrinsics = &self->view.intrinsics;
  gdouble stretch = (gdouble) links->caps_width * intrinsics->height /
      ((gdouble) links->caps_height * intrinsics->width);
  gdouble x = intrinsics->matrix.row[0][2], y = intrinsics->matrix.row[1][2];

  if (fabs (stretch - 1) > 0.01)
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("The calibration is for %dx%d, and is stretched to %dx%d. That is "
         "wrong if the camera crops its sensor: calibrate it in this mode",
            intrinsics->width, intrinsics->height, links->caps_width,
            links->caps_height),
        (NULL));
  else if (fabs (x / intrinsics->width - 0.5) > 0.125 ||
      fabs (y / intrinsics->height - 0.5) > 0.125)
    GST_ELEMENT_WARNING (self, RESOURCE, SETTINGS,
        ("The calibration's centre (%.0f, %.0f) is far from that of a %dx%d "
         "frame: check its image_width and image_height",
            x, y, intrinsics->width, intrinsics->height),
        (NULL));
}

static gboolean
gst_cf_warp_check (GstCfFilter *filter, GError **error)
{
  const GstCfWarp *self = GST_CF_WARP (filter);

  return gst_cf_corners_check (self->corners, error) &&
      (!is_set (self->calibration_location) ||
          gst_cf_intrinsics_load (
              &(GstCfIntrinsics){ 0 }, self->calibration_location, error));
}

/* Setting the same location again reads the file again. */
static gboolean
gst_cf_warp_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfWarp *self = GST_CF_WARP (filter);
  Binding file = find_binding (
      &self->calibration_binding, self->calibration_location, links);
  Binding text = find_binding (&self->corners_binding, self->corners, links);
  GstCfIntrinsics intrinsics = self->view.intrinsics;
  GstCfCorners corners;

  if (!gst_cf_corners_parse (
          &corners, text.text, text.width, text.height, error))
    return FALSE;
  if (!is_set (file.text))
    intrinsics = (GstCfIntrinsics){ 0 };
  else if (gst_cf_settings_was_set (self, &self->calibration_location) &&
      !gst_cf_intrinsics_load (&intrinsics, file.text, error))
    return FALSE;

  if (is_set (file.text) && intrinsics.width == 0) {
    intrinsics.width = file.width;
    intrinsics.height = file.height;
  }
  self->must_check_mode |=
      gst_cf_settings_was_set (self, &self->calibration_location);
  self->view.intrinsics = intrinsics;
  self->view.corners = corners;
  keep_binding (&self->calibration_binding, file);
  keep_binding (&self->corners_binding, text);
  return TRUE;
}

static void
gst_cf_warp_reset (GstCfFilter *filter)
{
  GST_CF_WARP (filter)->must_check_mode = TRUE;
}

/* Returns the homography from the steady picture to the input's image. */
static CfHomography
find_correction (GstCfWarp *self, GstBuffer *buffer)
{
  const GstCfClock *clock = gst_cf_filter_get_clock (GST_CF_FILTER (self));

  if (self->stabilize == GST_CF_STABILIZE_OFF) {
    self->stabilizer = (GstCfStabilizer){ 0 };
    return CF_HOMOGRAPHY_IDENTITY;
  }

  const GstCfReportMeta *meta = gst_cf_stabilizer_find_report (buffer);
  if (!(meta && meta->is_measured) && !self->has_missed_motion) {
    self->has_missed_motion = TRUE;
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("stabilize has no motion to take out: put cudamatch before this "
         "element, with attach-meta=true and no interval"),
        (NULL));
  }
  if (!meta)
    return CF_HOMOGRAPHY_IDENTITY;
  return gst_cf_stabilizer_update (&self->stabilizer, meta, self->stabilize,
      self->smoothing, (gdouble) clock->step / GST_SECOND);
}

/* Returns @map for an input and an output whose rows are scaled by @factor. */
static CfWarpMap
scale_rows (CfWarpMap map, gdouble factor)
{
  map.to_ray = cf_homography_then (
      cf_homography_scale (1, 1 / factor, 0, 0), map.to_ray);
  map.to_input =
      cf_homography_then (map.to_input, cf_homography_scale (1, factor, 0, 0));
  return map;
}

/* An enlarged picture would otherwise get a rim of the border's colour. */
static gboolean
stays_inside (const CfWarpMap *map, const CfImage *out, const CfRect *crop)
{
  gdouble slack = 1e-6;

  for (int i = 0; i < 4; i++) {
    gdouble x = i % 2 ? out->width : 0, y = i < 2 ? 0 : out->height;

    if (map->lens.model != CF_LENS_PINHOLE ||
        !cf_warp_map_to_input (map, &x, &y) || x < crop->x - slack ||
        y < crop->y - slack || x > crop->x + crop->width + slack ||
        y > crop->y + crop->height + slack)
      return FALSE;
  }
  return TRUE;
}

static void
share_map (GstCfWarp *self, const GstCfLinks *links)
{
  const CfRect *visible = &self->geometry.crop;
  CfWarpMap map = self->map;

  if (links->in_info.width != links->caps_width ||
      links->in_info.height != links->caps_height)
    map.to_input = cf_homography_then (
        map.to_input, cf_homography_scale (1, 1, -visible->x, -visible->y));

  GST_OBJECT_LOCK (self);
  self->moves_pointer = self->is_warping;
  self->upstream_map = map;
  GST_OBJECT_UNLOCK (self);
}

static GstCfAction
gst_cf_warp_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfWarp *self = GST_CF_WARP (filter);
  const GstCfLinks *links = gst_cf_filter_get_links (filter);
  const GstVideoInfo *in = &links->in_info, *out = &links->out_info;
  int n_fields = 1 + (in->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE);
  CfWarpParams *params = &self->params;
  CfRect visible;

  if (!gst_cf_buffer_find_visible (inbuf, in, &visible, error))
    return GST_CF_ACTION_FAIL;
  if (self->must_check_mode && self->view.intrinsics.width > 0)
    warn_of_other_mode (self, links);
  self->must_check_mode = FALSE;

  params->crop = gst_cf_rect_in_image (visible, in);
  params->map = scale_rows (
      gst_cf_view_get_map (&self->view, in, visible, out), 1.0 / n_fields);
  params->map.to_input =
      cf_homography_then (params->map.to_input, find_correction (self, inbuf));
  params->replicates = stays_inside (&params->map, &links->out, &params->crop);

  self->map = scale_rows (params->map, n_fields);
  self->geometry =
      (GstCfGeometry){ visible, .picture = { 0, 0, out->width, out->height } };
  self->is_warping = !is_neutral (self) ||
      !gst_cf_geometry_is_identity (&self->geometry, in, out);
  share_map (self, links);
  return self->is_warping ? GST_CF_ACTION_TRANSFORM : GST_CF_ACTION_PASSTHROUGH;
}

static gboolean
gst_cf_warp_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_warp (in, out, &GST_CF_WARP (filter)->params), error);
}

static GstBuffer *
gst_cf_warp_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  const GstCfWarp *self = GST_CF_WARP (filter);

  if (self->is_warping)
    gst_cf_reports_warp (outbuf, &self->params.map);
  return outbuf;
}

static gboolean
gst_cf_warp_transform_meta (
    GstBaseTransform *trans, GstBuffer *outbuf, GstMeta *meta, GstBuffer *inbuf)
{
  const GstCfWarp *self = GST_CF_WARP (trans);
  const GstCfLinks *links = gst_cf_filter_get_links (GST_CF_FILTER (trans));
  GstCfMove move = { &links->in_info, &links->out_info, &self->geometry,
    self->is_warping ? &self->map : NULL };

  return GST_BASE_TRANSFORM_CLASS (parent_class)
             ->transform_meta (trans, outbuf, meta, inbuf) &&
      gst_cf_meta_move (meta, &move, inbuf, outbuf);
}

static gboolean
gst_cf_warp_src_event (GstBaseTransform *trans, GstEvent *event)
{
  GST_OBJECT_LOCK (trans);
  gboolean moves_pointer = GST_CF_WARP (trans)->moves_pointer;
  CfWarpMap map = GST_CF_WARP (trans)->upstream_map;
  GST_OBJECT_UNLOCK (trans);

  if (moves_pointer)
    event = gst_cf_event_move_back (event, &(GstCfMove){ .warp = &map });
  return GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

static gboolean
gst_cf_warp_stop (GstBaseTransform *trans)
{
  GstCfWarp *self = GST_CF_WARP (trans);

  self->stabilizer = (GstCfStabilizer){ 0 };
  self->has_missed_motion = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cf_warp_finalize (GObject *object)
{
  g_free (GST_CF_WARP (object)->calibration_binding.text);
  g_free (GST_CF_WARP (object)->corners_binding.text);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_warp_init (GstCfWarp *self)
{
}

static void
install_angle (gpointer klass, guint offset, const char *name, const char *nick,
    const char *blurb)
{
  gst_cf_install_setting (klass, offset,
      g_param_spec_double (
          name, nick, blurb, -360, 360, 0, GST_CF_CONTROLLABLE));
}

static void
install_view_settings (GstCfWarpClass *klass)
{
  gst_cf_install_setting (klass, MEMBER (calibration_location),
      g_param_spec_string ("calibration-location", "Calibration location",
          "The camera's YAML file, as OpenCV or ROS writes it", NULL,
          GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, MEMBER (view.fisheye_fov),
      g_param_spec_double ("fisheye-fov", "Fisheye field of view",
          "Without a calibration: the degrees that an equidistant lens sees "
          "across the frame's shorter side; 0 for an ordinary lens",
          0, 360, 0, GST_CF_CONTROLLABLE));
  install_angle (klass, MEMBER (view.pan), "pan", "Pan",
      "The degrees by which the virtual camera turns right");
  install_angle (klass, MEMBER (view.tilt), "tilt", "Tilt",
      "The degrees by which the virtual camera turns up");
  install_angle (klass, MEMBER (view.roll), "roll", "Roll",
      "The degrees by which the virtual camera turns clockwise about the "
      "lens's axis");
  gst_cf_install_setting (klass, MEMBER (view.zoom),
      g_param_spec_double ("zoom", "Zoom", "The virtual camera's magnification",
          0.01, 100, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, MEMBER (corners),
      g_param_spec_string ("corners", "Corners",
          "The points that become the output's corners, clockwise from the top "
          "left: <x,y,x,y,x,y,x,y>",
          NULL, GST_CF_SETTING_FLAGS));
}

static void
gst_cf_warp_class_init (GstCfWarpClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA lens correction and stabiliser", "Filter/Effect/Video/Hardware",
      "Corrects a lens and a perspective, turns a virtual camera, and takes "
      "out shake",
      GST_CF_AUTHOR);
  install_view_settings (klass);
  gst_cf_install_setting (klass, MEMBER (stabilize),
      g_param_spec_enum ("stabilize", "Stabilize",
          "Takes out the motion that a cudamatch upstream has measured",
          gst_cf_warp_stabilize_get_type (), GST_CF_STABILIZE_OFF,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, MEMBER (smoothing),
      g_param_spec_double ("smoothing", "Smoothing",
          "For smooth: the seconds that the view takes to follow the camera", 0,
          3600, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, MEMBER (params.method),
      g_param_spec_enum ("method", "Method", "The interpolation",
          gst_cf_warp_method_get_type (), CF_SCALE_LINEAR,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, MEMBER (params.border_color),
      g_param_spec_uint ("border-color", "Border color",
          "What lies beyond the input, as 0xAARRGGBB", 0, G_MAXUINT32,
          CF_OPAQUE_BLACK, GST_CF_CONTROLLABLE));

  G_OBJECT_CLASS (klass)->finalize = gst_cf_warp_finalize;
  trans_class->transform_meta = gst_cf_warp_transform_meta;
  trans_class->src_event = gst_cf_warp_src_event;
  trans_class->stop = gst_cf_warp_stop;
  filter_class->describe_output = gst_cf_warp_describe_output;
  filter_class->check = gst_cf_warp_check;
  filter_class->configure = gst_cf_warp_configure;
  filter_class->reset = gst_cf_warp_reset;
  filter_class->prepare = gst_cf_warp_prepare;
  filter_class->process = gst_cf_warp_process;
  filter_class->finish = gst_cf_warp_finish;
}
