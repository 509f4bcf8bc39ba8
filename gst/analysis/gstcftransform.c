/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcftransform.h"

#include <math.h>

/* A warp bends a rectangle's sides. Each is cut into this many pieces, which
 * are halved until they are straight within MAX_BULGE pixels. */
#define SIDE_PIECES 4
#define MAX_HALVINGS 12
#define MAX_BULGE 0.25

GstCfPoint
gst_cf_transform_point (const GstCfTransform *transform, GstCfPoint point)
{
  const gdouble *x = transform->row[0], *y = transform->row[1];

  return (GstCfPoint){ x[0] * point.x + x[1] * point.y + x[2],
    y[0] * point.x + y[1] * point.y + y[2] };
}

static void
append_numbers (GValue *array, gconstpointer numbers, int count)
{
  GValue number = G_VALUE_INIT;

  g_value_init (&number, G_TYPE_DOUBLE);
  for (int i = 0; i < count; i++) {
    g_value_set_double (&number, ((const gdouble *) numbers)[i]);
    gst_value_array_append_value (array, &number);
  }
}

void
gst_cf_transform_append (const GstCfTransform *transform, GValue *array)
{
  append_numbers (array, transform, 6);
}

void
gst_cf_fields_set_numbers (
    GstStructure *fields, const char *name, gconstpointer numbers, int count)
{
  GValue array = G_VALUE_INIT;

  append_numbers (gst_value_array_init (&array, count), numbers, count);
  gst_structure_take_value (fields, name, &array);
}

void
gst_cf_transform_compose (GstCfTransform *transform, const GstCfTransform *step)
{
  GstCfTransform before = *transform;

  for (int i = 0; i < 6; i++) {
    const gdouble *row = step->row[i / 3];

    transform->row[i / 3][i % 3] = row[0] * before.row[0][i % 3] +
        row[1] * before.row[1][i % 3] + (i % 3 == 2 ? row[2] : 0);
  }
}

CfWarpMap
gst_cf_transform_then_warp (const GstCfTransform *transform, CfWarpMap map)
{
  CfHomography forward = CF_HOMOGRAPHY_IDENTITY;

  memcpy (forward.row, transform->row, sizeof transform->row);
  map.to_input =
      cf_homography_then (map.to_input, cf_homography_invert (forward));
  return map;
}

gboolean
gst_cf_transform_from_warp (const CfWarpMap *map, GstCfTransform *transform)
{
  CfHomography back;

  if (!cf_warp_map_get_affine (map, &back))
    return FALSE;

  CfHomography forward = cf_homography_invert (back);
  memcpy (transform->row, forward.row, sizeof transform->row);
  return TRUE;
}

typedef struct {
  GstCfPoint low, high;
} Bounds;

static void
extend (Bounds *bounds, GstCfPoint point)
{
  *bounds = (Bounds){
    { MIN (bounds->low.x, point.x), MIN (bounds->low.y, point.y) },
    { MAX (bounds->high.x, point.x), MAX (bounds->high.y, point.y) },
  };
}

/* This gathers the image of a rectangle. */
typedef struct {
  const CfWarpMap *map;
  const CfRect *output;
  Bounds bounds;
  gboolean is_seen; /* Some of it is in front of the camera. */
} Image;

typedef struct {
  GstCfPoint in, out;
} Stop;

static Stop
visit (Image *image, GstCfPoint point)
{
  Stop stop = { point, point };

  image->is_seen |=
      cf_warp_map_to_output (image->map, &stop.out.x, &stop.out.y);
  extend (&image->bounds, stop.out);
  return stop;
}

static GstCfPoint
mix (GstCfPoint a, GstCfPoint b, gdouble share_of_b)
{
  return (GstCfPoint){ a.x + share_of_b * (b.x - a.x),
    a.y + share_of_b * (b.y - a.y) };
}

/* A piece that stays well outside the output need not be followed closely. */
static void /* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
follow_piece (Image *image, Stop from, Stop to, int n_halvings)
{
  Stop middle = visit (image, mix (from.in, to.in, 0.5));
  GstCfPoint chord = mix (from.out, to.out, 0.5);
  gdouble bulge = hypot (middle.out.x - chord.x, middle.out.y - chord.y);

  if (bulge < MAX_BULGE || n_halvings == MAX_HALVINGS ||
      MAX (from.out.x, to.out.x) < -2 * bulge ||
      MAX (from.out.y, to.out.y) < -2 * bulge ||
      MIN (from.out.x, to.out.x) > image->output->width + 2 * bulge ||
      MIN (from.out.y, to.out.y) > image->output->height + 2 * bulge)
    return;
  follow_piece (image, from, middle, n_halvings + 1);
  follow_piece (image, middle, to, n_halvings + 1);
}

static GstCfPoint
get_corner (const CfRect *rect, int index)
{
  return (GstCfPoint){ rect->x +
        (index % 4 == 1 || index % 4 == 2 ? (gdouble) rect->width : 0),
    rect->y + (index % 4 >= 2 ? (gdouble) rect->height : 0) };
}

static void
follow_outline (Image *image, const CfRect *rect, gboolean is_bent)
{
  int n_pieces = is_bent ? SIDE_PIECES : 1;
  Stop last = visit (image, get_corner (rect, 0));

  for (int i = 1; i <= 4 * n_pieces; i++) {
    Stop next = visit (image,
        mix (get_corner (rect, i / n_pieces),
            get_corner (rect, i / n_pieces + 1),
            (gdouble) (i % n_pieces) / n_pieces));

    if (is_bent)
      follow_piece (image, last, next, 0);
    last = next;
  }
}

/* A rectangle may surround a corner of the view, or all of it. */
static void
add_corners (Image *image, const CfRect *rect)
{
  GstCfPoint low = get_corner (rect, 0), high = get_corner (rect, 2);

  for (int i = 0; i < 4; i++) {
    GstCfPoint point = get_corner (image->output, i);

    cf_warp_map_to_input (image->map, &point.x, &point.y);
    if (point.x > low.x && point.x < high.x && point.y > low.y &&
        point.y < high.y) {
      extend (&image->bounds, get_corner (image->output, i));
      image->is_seen = TRUE;
    }
  }
}

gboolean
gst_cf_warp_rect (const CfWarpMap *map, const CfRect *output, CfRect *rect)
{
  gboolean is_bent = !cf_warp_map_get_affine (map, &(CfHomography){ 0 });
  Image image = { map, output,
    { { INFINITY, INFINITY }, { -INFINITY, -INFINITY } } };

  follow_outline (&image, rect, is_bent);
  add_corners (&image, rect);
  if (!image.is_seen || rect->width <= 0 || rect->height <= 0)
    return FALSE;

  /* In an affine image, a rounding error does not add a pixel. */
  gdouble slack = is_bent ? MAX_BULGE : -1e-6;
  GstCfPoint low = image.bounds.low, high = image.bounds.high;
  int left = floor (CLAMP (low.x - slack, 0, output->width));
  int top = floor (CLAMP (low.y - slack, 0, output->height));
  int right = ceil (CLAMP (high.x + slack, 0, output->width));
  int bottom = ceil (CLAMP (high.y + slack, 0, output->height));

  *rect = (CfRect){ left, top, right - left, bottom - top };
  return right > left && bottom > top;
}

gboolean
gst_cf_transform_from_meta_change (
    GQuark type, gpointer data, GstCfTransform *step)
{
  *step = GST_CF_IDENTITY;
  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoMetaTransform *scale = data;

    step->row[0][0] = (gdouble) scale->out_info->width / scale->in_info->width;
    step->row[1][1] =
        (gdouble) scale->out_info->height / scale->in_info->height;
    return TRUE;
  }
#if GST_CHECK_VERSION(1, 28, 0)
  if (GST_VIDEO_META_TRANSFORM_IS_MATRIX (type)) {
    const GstVideoMetaTransformMatrix *move = data;
    const GstVideoRectangle *from = &move->in_rectangle,
                            *to = &move->out_rectangle;

    for (int i = 0; i < 2; i++) {
      const gfloat *row = move->matrix[i];

      step->row[i][0] = row[0];
      step->row[i][1] = row[1];
      step->row[i][2] =
          row[2] - row[0] * from->x - row[1] * from->y + (i ? to->y : to->x);
    }
    return TRUE;
  }
#endif
  return GST_META_TRANSFORM_IS_COPY (type);
}

gboolean
gst_cf_transform_meta_result (GQuark type)
{
  return GST_CHECK_VERSION (1, 22, 0) ||
      !GST_VIDEO_META_TRANSFORM_IS_SCALE (type);
}
