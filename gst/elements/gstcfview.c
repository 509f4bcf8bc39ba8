/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfview.h"

#include "gst/analysis/gstcfentries.h"

#include <math.h>

#define RADIANS (G_PI / 180)
#define MAX_COORDINATE 1e6

static gboolean
parse_coordinate (char *text, int side, gdouble *share)
{
  gboolean is_percentage = g_str_has_suffix (g_strstrip (text), "%");

  if (is_percentage)
    text[strlen (text) - 1] = 0;
  if (!gst_cf_parse_number (text, share) || fabs (*share) > MAX_COORDINATE)
    return FALSE;
  *share /= is_percentage ? 100 : side;
  return TRUE;
}

/* A homography takes a rectangle only to a figure that turns the same way at
 * each corner. */
static gboolean
is_convex (const GstCfPoint points[4])
{
  int n_clockwise = 0, n_anticlockwise = 0;

  for (int i = 0; i < 4; i++) {
    GstCfPoint a = points[i], b = points[(i + 1) % 4], c = points[(i + 2) % 4];
    gdouble turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);

    n_clockwise += turn > 1e-10;
    n_anticlockwise += turn < -1e-10;
  }
  return n_clockwise == 4 || n_anticlockwise == 4;
}

static gboolean
are_fractions (const GstCfPoint points[4], int width, int height)
{
  for (int i = 0; i < 4; i++) {
    if (fabs (points[i].x) * width > 1.5 || fabs (points[i].y) * height > 1.5)
      return FALSE;
  }
  return TRUE;
}

static gboolean
refuse (GError **error, const char *fault)
{
  g_set_error_literal (
      error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS, fault);
  return FALSE;
}

static gboolean
read_corners (GstCfCorners *corners, const char *text, int width, int height,
    GError **error)
{
  g_autofree char *bare =
      g_strstrip (g_strdelimit (g_strdup (text ? text : ""), "<>[]()", ' '));
  g_auto (GStrv) numbers = g_strsplit (bare, ",", 9);
  gboolean has_eight = g_strv_length (numbers) == 8;

  *corners = (GstCfCorners){ .is_set = *bare != 0 };
  for (int i = 0; has_eight && i < 4; i++)
    has_eight =
        parse_coordinate (numbers[2 * i], width, &corners->points[i].x) &&
        parse_coordinate (numbers[2 * i + 1], height, &corners->points[i].y);
  return !corners->is_set || has_eight ||
      refuse (error,
          "corners must be eight numbers within 1000000, with commas between "
          "them, such as <10,20,90%,20,100%,100%,0,100%>");
}

static gboolean
check_shape (const GstCfCorners *corners, const char *text, int width,
    int height, GError **error)
{
  if (!is_convex (corners->points))
    return refuse (error,
        "The points of corners do not go round a convex figure: list them "
        "clockwise from the top left");
  return strchr (text, '%') ||
      !are_fractions (corners->points, width, height) ||
      refuse (error,
          "corners lie within one pixel: write 50% for half of the frame");
}

gboolean
gst_cf_corners_parse (GstCfCorners *corners, const char *text, int width,
    int height, GError **error)
{
  return read_corners (corners, text, width, height, error) &&
      (!corners->is_set || check_shape (corners, text, width, height, error));
}

/* The shape of corners that mix pixels and percentages depends on the frame. */
gboolean
gst_cf_corners_check (const char *text, GError **error)
{
  GstCfCorners corners;
  int n_percentages = 0;

  for (const char *c = text; c && *c; c++)
    n_percentages += *c == '%';
  return (n_percentages % 8 ? read_corners : gst_cf_corners_parse) (
      &corners, text, 1, 1, error);
}

/* Returns the homography that takes the unit square to @p, after Heckbert's
 * "Fundamentals of Texture Mapping and Image Warping". */
static CfHomography
map_square (const GstCfPoint p[4])
{
  GstCfPoint right = { p[1].x - p[2].x, p[1].y - p[2].y };
  GstCfPoint bottom = { p[3].x - p[2].x, p[3].y - p[2].y };
  GstCfPoint excess = { p[0].x - p[1].x + p[2].x - p[3].x,
    p[0].y - p[1].y + p[2].y - p[3].y };
  gdouble area = right.x * bottom.y - right.y * bottom.x;
  gdouble g = (excess.x * bottom.y - excess.y * bottom.x) / area;
  gdouble h = (right.x * excess.y - right.y * excess.x) / area;

  return (CfHomography){ {
      { (g + 1) * p[1].x - p[0].x, (h + 1) * p[3].x - p[0].x, p[0].x },
      { (g + 1) * p[1].y - p[0].y, (h + 1) * p[3].y - p[0].y, p[0].y },
      { g, h, 1 },
  } };
}

static gdouble
pixel_aspect (const GstVideoInfo *info)
{
  return info->par_n > 0 && info->par_d > 0
      ? (gdouble) info->par_n / info->par_d
      : 1;
}

/* Returns the homography from the output to shares of the virtual camera's
 * picture. Without corners, that picture is scaled until it fills the output.
 */
static CfHomography
frame_output (
    const GstCfView *view, gdouble display_aspect, const GstVideoInfo *out)
{
  gdouble ratio =
      out->width * pixel_aspect (out) / out->height / display_aspect;
  gdouble width = MIN (ratio, 1), height = MIN (1 / ratio, 1);

  return cf_homography_then (
      cf_homography_scale (1.0 / out->width, 1.0 / out->height, 0, 0),
      view->corners.is_set ? map_square (view->corners.points)
                           : cf_homography_scale (width, height,
                                 (1 - width) / 2, (1 - height) / 2));
}

/* Returns the camera matrix, in shares of the frame. Without a calibration or a
 * fisheye, the focal length is that of an ordinary lens: the longer side. */
static CfHomography
get_camera_matrix (const GstCfView *view, gdouble display_aspect)
{
  const GstCfIntrinsics *intrinsics = &view->intrinsics;
  gdouble focal_length = view->fisheye_fov > 0
      ? MIN (display_aspect, 1) / (view->fisheye_fov * RADIANS)
      : MAX (display_aspect, 1);

  if (intrinsics->width == 0)
    return cf_homography_scale (
        focal_length / display_aspect, focal_length, 0.5, 0.5);
  return cf_homography_then (intrinsics->matrix,
      cf_homography_scale (
          1.0 / intrinsics->width, 1.0 / intrinsics->height, 0, 0));
}

/* Returns the rotation by @degrees that turns the axis @from towards @to. */
static CfHomography
rotate (int from, int to, gdouble degrees)
{
  CfHomography rotation = CF_HOMOGRAPHY_IDENTITY;

  rotation.row[from][from] = rotation.row[to][to] = cos (degrees * RADIANS);
  rotation.row[to][from] = sin (degrees * RADIANS);
  rotation.row[from][to] = -rotation.row[to][from];
  return rotation;
}

CfWarpMap
gst_cf_view_get_map (const GstCfView *view, const GstVideoInfo *in,
    CfRect visible, const GstVideoInfo *out)
{
  enum {
    X,
    Y,
    Z
  };
  gdouble display_aspect = visible.width * pixel_aspect (in) / visible.height;
  gdouble part = 1 / view->zoom;
  CfHomography camera = get_camera_matrix (view, display_aspect);
  const CfHomography steps[] = {
    frame_output (view, display_aspect, out),
    cf_homography_scale (part, part, (1 - part) / 2, (1 - part) / 2),
    cf_homography_invert (camera),
    rotate (Y, Z, view->tilt),
    rotate (Z, X, view->pan),
    rotate (X, Y, view->roll),
  };
  CfWarpMap map = { CF_HOMOGRAPHY_IDENTITY, view->intrinsics.lens };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    map.to_ray = cf_homography_then (map.to_ray, steps[i]);
  if (view->intrinsics.width == 0 && view->fisheye_fov > 0)
    map.lens = (CfLens){ CF_LENS_EQUIDISTANT, .max_angle = G_PI };

  /* OpenCV's maps leave the skew out on this side. */
  camera.row[0][1] = 0;
  map.to_input = cf_homography_then (camera,
      cf_homography_scale (
          visible.width, visible.height, visible.x, visible.y));
  return map;
}
