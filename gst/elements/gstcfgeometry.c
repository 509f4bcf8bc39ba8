/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfgeometry.h"
#include "gst/engine/gstcfformat.h"

#define PAR "pixel-aspect-ratio"

typedef struct {
  gint width, height;
  gint par_n, par_d;
} Shape;

static gboolean
is_fixed (const GstStructure *allowed, const char *field)
{
  const GValue *value = gst_structure_get_value (allowed, field);

  return value && gst_value_is_fixed (value);
}

static gint
nearest_side (const GstStructure *allowed, const char *field, gint wanted)
{
  GstStructure *copy = gst_structure_copy (allowed);

  gst_structure_fixate_field_nearest_int (copy, field, wanted);
  gst_structure_get_int (copy, field, &wanted);
  gst_structure_free (copy);
  return wanted;
}

/* The ratio of width to height, in pixels of @out's shape, that looks as @in.
 */
static void
matching_ratio (const Shape *in, const Shape *out, gint *n, gint *d)
{
  if (!gst_util_fraction_multiply (
          in->width, in->height, in->par_n, in->par_d, n, d) ||
      !gst_util_fraction_multiply (*n, *d, out->par_d, out->par_n, n, d)) {
    *n = in->width;
    *d = in->height;
  }
}

static gint
scale_side (gint side, gint n, gint d)
{
  return MIN (gst_util_uint64_scale_int_round (side, n, d), G_MAXINT);
}

/* Sets the allowed pixel shape that best keeps the display aspect at @out's
 * size, and returns whether it does so exactly. */
static gboolean
fit_pixel_shape (const Shape *in, Shape *out, const GstStructure *allowed)
{
  gint n, d;

  if (!gst_util_fraction_multiply (
          in->width, in->height, in->par_n, in->par_d, &n, &d) ||
      !gst_util_fraction_multiply (n, d, out->height, out->width, &n, &d))
    n = d = 1;

  GstStructure *copy = gst_structure_copy (allowed);
  out->par_n = n;
  out->par_d = d;
  if (gst_structure_has_field (copy, PAR)) {
    gst_structure_fixate_field_nearest_fraction (copy, PAR, n, d);
    gst_structure_get_fraction (copy, PAR, &out->par_n, &out->par_d);
  }
  gst_structure_free (copy);
  return out->par_n == n && out->par_d == d;
}

/* Moves one side of @out to keep the display aspect: the width if that works,
 * else the height. If neither does, the closer one moves, unless the pixel
 * shape was free to take up part of the difference. */
static void
fit_size (const Shape *in, Shape *out, const GstStructure *allowed)
{
  gint n, d;

  matching_ratio (in, out, &n, &d);
  gint ideal_width = scale_side (out->height, n, d);
  gint ideal_height = scale_side (out->width, d, n);
  gint width = nearest_side (allowed, "width", ideal_width);
  gint height = nearest_side (allowed, "height", ideal_height);
  gint64 width_miss = (gint64) ABS (width - ideal_width) * out->height;
  gint64 height_miss = (gint64) ABS (height - ideal_height) * out->width;
  gboolean both_free =
      !is_fixed (allowed, "width") && !is_fixed (allowed, "height");

  if (both_free && !is_fixed (allowed, PAR) && width_miss > 0 &&
      height_miss > 0)
    return;
  if (both_free ? width_miss <= height_miss : is_fixed (allowed, "height"))
    out->width = width;
  else
    out->height = height;
}

void
gst_cf_geometry_fixate (const GstStructure *in_structure, GstStructure *allowed)
{
  Shape in = { .par_n = 1, .par_d = 1 };

  gst_structure_get_int (in_structure, "width", &in.width);
  gst_structure_get_int (in_structure, "height", &in.height);
  gst_structure_get_fraction (in_structure, PAR, &in.par_n, &in.par_d);
  if (in.par_n <= 0)
    in.par_n = in.par_d = 1;

  Shape out = {
    .width = nearest_side (allowed, "width", in.width),
    .height = nearest_side (allowed, "height", in.height),
  };
  if (!fit_pixel_shape (&in, &out, allowed) && out.par_n > 0)
    fit_size (&in, &out, allowed);

  gst_structure_set (allowed, "width", G_TYPE_INT, out.width, "height",
      G_TYPE_INT, out.height, NULL);
  if (gst_structure_has_field (allowed, PAR) || out.par_n != out.par_d)
    gst_structure_set (
        allowed, PAR, GST_TYPE_FRACTION, out.par_n, out.par_d, NULL);
}

/* Centres @length in @total, in whole chroma samples. */
static void
centre (guint64 length, int total, int shift, int *start, int *size)
{
  int step = 1 << shift;

  length = MAX (length, 1);
  *start = GST_ROUND_DOWN_N ((total - (int) length) / 2, step);
  *size = MIN (GST_ROUND_UP_N ((int) length, step), total - *start);
}

static Shape
shape_of (const GstVideoInfo *info)
{
  return (
      Shape){ info->width, info->height, MAX (info->par_n, 1), info->par_d };
}

GstCfGeometry
gst_cf_geometry_new (
    const GstVideoInfo *in, const GstVideoInfo *out, gboolean add_borders)
{
  CfRect picture = { 0, 0, out->width, out->height };
  Shape from = shape_of (in), to = shape_of (out);
  gint n, d;

  matching_ratio (&from, &to, &n, &d);

  /* A side that is off by less than a pixel has only been rounded. */
  gint64 mismatch = ABS ((gint64) out->width * d - (gint64) out->height * n);
  if (add_borders && mismatch >= MAX (n, d)) {
    guint64 height = gst_util_uint64_scale_int (out->width, d, n);

    if (height <= (guint) out->height)
      centre (height, out->height, out->finfo->h_sub[1], &picture.y,
          &picture.height);
    else
      centre (gst_util_uint64_scale_int (out->height, n, d), out->width,
          out->finfo->w_sub[1], &picture.x, &picture.width);
  }
  return (GstCfGeometry){ in->width, in->height, picture };
}

/* Rounds outwards, so that a privacy mask still covers its subject. */
static void
move_span (int start, int length, int from, int origin, int to,
    guint *new_start, guint *new_length)
{
  gint64 first = CLAMP (start, 0, from);
  gint64 end = CLAMP ((gint64) start + length, 0, from);

  *new_start = origin + first * to / from;
  *new_length =
      end > first ? (end * to + from - 1) / from - first * to / from : 0;
}

static void
move_region (const GstCfGeometry *geometry,
    const GstVideoRegionOfInterestMeta *region, GstBuffer *outbuf)
{
  const CfRect *picture = &geometry->picture;
  CfRect rect = gst_cf_region_meta_rect (region);
  GstVideoRegionOfInterestMeta *moved =
      gst_buffer_add_video_region_of_interest_meta_id (
          outbuf, region->roi_type, 0, 0, 0, 0);

  move_span (rect.x, rect.width, geometry->in_width, picture->x, picture->width,
      &moved->x, &moved->w);
  move_span (rect.y, rect.height, geometry->in_height, picture->y,
      picture->height, &moved->y, &moved->h);
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (const GList *param = region->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param (
        moved, gst_structure_copy (param->data));
}

void
gst_cf_geometry_move_meta (const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out, GstMeta *meta,
    GstBuffer *inbuf, GstBuffer *outbuf)
{
  GstMetaTransformFunction transform = meta->info->transform_func;

  /* GStreamer's own scaling of a region drops its parameters, and before 1.28
   * it cannot be told of borders. */
  if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    move_region (geometry, (GstVideoRegionOfInterestMeta *) meta, outbuf);
    return;
  }
  if (!transform)
    return;

#if GST_CHECK_VERSION(1, 28, 0)
  const CfRect *picture = &geometry->picture;
  GstVideoRectangle from = { 0, 0, in->width, in->height };
  GstVideoRectangle to = { picture->x, picture->y, picture->width,
    picture->height };
  GstVideoMetaTransformMatrix matrix;

  gst_video_meta_transform_matrix_init (&matrix, in, &from, out, &to);
  if (transform (outbuf, meta, inbuf,
          gst_video_meta_transform_matrix_get_quark (), &matrix))
    return;
#endif

  GstVideoMetaTransform scale = { (GstVideoInfo *) in, (GstVideoInfo *) out };
  transform (
      outbuf, meta, inbuf, gst_video_meta_transform_scale_get_quark (), &scale);
}

GstEvent *
gst_cf_geometry_move_event (const GstCfGeometry *geometry, GstEvent *event)
{
  const CfRect *picture = &geometry->picture;
  gdouble x, y;

  if (geometry->in_width == 0 ||
      !gst_navigation_event_get_coordinates (event, &x, &y))
    return event;

  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event,
      (x - picture->x) * geometry->in_width / picture->width,
      (y - picture->y) * geometry->in_height / picture->height);
  return event;
}
