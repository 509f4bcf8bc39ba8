/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfgeometry.h"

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

/* Finds the ratio of width to height that gives the display aspect ratio of @in
 * at the pixel aspect ratio of @out. */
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

/* Sets the allowed pixel aspect ratio that best keeps the display aspect ratio
 * at @out's size. Returns whether it keeps that ratio exactly. */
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

/* Changes the width of @out, or else its height, to keep the display aspect
 * ratio. If neither keeps it exactly, the one that comes closer is changed. In
 * that case nothing changes if both sides and the pixel aspect ratio are
 * free. */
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

static Shape
rotate_shape (Shape shape, CfOrientation orientation)
{
  if (orientation.transposes)
    return (Shape){ shape.height, shape.width, shape.par_d, shape.par_n };
  return shape;
}

static gint64
fixed_margins (gint before, gint after)
{
  return (gint64) MAX (before, 0) + MAX (after, 0);
}

gboolean
gst_cf_framing_same_size (const GstCfFraming *a, const GstCfFraming *b)
{
  return fixed_margins (a->left, a->right) ==
      fixed_margins (b->left, b->right) &&
      fixed_margins (a->top, a->bottom) == fixed_margins (b->top, b->bottom) &&
      a->orientation.transposes == b->orientation.transposes;
}

/* Returns at least 1. Margins that leave no pixel are reported as an error when
 * the first frame arrives. */
static gint
cropped_side (gint side, gint before, gint after, const GstStructure *allowed,
    const char *field)
{
  gint rest = MAX (side - fixed_margins (before, after), 1);

  if (before == GST_CF_CROP_AUTO || after == GST_CF_CROP_AUTO)
    return MIN (rest, nearest_side (allowed, field, rest));
  return rest;
}

void
gst_cf_geometry_fixate (const GstStructure *in_structure,
    const GstCfFraming *framing, GstStructure *allowed)
{
  Shape in = { .par_n = 1, .par_d = 1 };
  gboolean transposes = framing->orientation.transposes;

  gst_structure_get_int (in_structure, "width", &in.width);
  gst_structure_get_int (in_structure, "height", &in.height);
  gst_structure_get_fraction (in_structure, PAR, &in.par_n, &in.par_d);
  if (in.par_n <= 0)
    in.par_n = in.par_d = 1;
  in.width = cropped_side (in.width, framing->left, framing->right, allowed,
      transposes ? "height" : "width");
  in.height = cropped_side (in.height, framing->top, framing->bottom, allowed,
      transposes ? "width" : "height");
  in = rotate_shape (in, framing->orientation);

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
shape_of (const GstVideoInfo *info, int width, int height)
{
  return (Shape){ width, height, MAX (info->par_n, 1), info->par_d };
}

static CfRect
fit_picture (const Shape *from, const GstVideoInfo *out)
{
  CfRect picture = { 0, 0, out->width, out->height };
  Shape to = shape_of (out, out->width, out->height);
  /* In interlaced video, the even and the odd rows have separate chroma rows,
   * so the alignment is doubled. */
  int y_shift = out->finfo->h_sub[1] + GST_VIDEO_INFO_IS_INTERLACED (out);
  gint n, d;

  matching_ratio (from, &to, &n, &d);

  /* A difference of less than one pixel is due to rounding, and gets no
   * border. */
  if (ABS ((gint64) out->width * d - (gint64) out->height * n) < MAX (n, d))
    return picture;

  guint64 height = gst_util_uint64_scale_int (out->width, d, n);
  if (height <= (guint) out->height)
    centre (height, out->height, y_shift, &picture.y, &picture.height);
  else
    centre (gst_util_uint64_scale_int (out->height, n, d), out->width,
        out->finfo->w_sub[1], &picture.x, &picture.width);
  return picture;
}

/* Crops one axis. Automatic margins share the pixels in excess of @wanted. */
static gboolean
crop_span (int *start, int *length, gint before, gint after, gint wanted)
{
  gint64 rest = *length - fixed_margins (before, after);

  if (rest < 1)
    return FALSE;

  int spare = MAX (rest - wanted, 0);
  if (before == GST_CF_CROP_AUTO)
    *start += after == GST_CF_CROP_AUTO ? spare / 2 : spare;
  else
    *start += before;
  *length = before == GST_CF_CROP_AUTO || after == GST_CF_CROP_AUTO
      ? rest - spare
      : rest;
  return TRUE;
}

gboolean
gst_cf_buffer_find_visible (GstBuffer *buffer, const GstVideoInfo *info,
    CfRect *visible, GError **error)
{
  const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta (buffer);

  *visible = (CfRect){ 0, 0, info->width, info->height };
  if (!meta)
    return TRUE;

  *visible = (CfRect){ MIN (meta->x, G_MAXINT), MIN (meta->y, G_MAXINT),
    MIN (meta->width, G_MAXINT), MIN (meta->height, G_MAXINT) };
  if (cf_rect_clip (visible, info->width, info->height))
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "The buffer's crop meta, %ux%u at (%u, %u), holds nothing of the %dx%d "
      "frame",
      meta->width, meta->height, meta->x, meta->y, info->width, info->height);
  return FALSE;
}

gboolean
gst_cf_geometry_init (GstCfGeometry *geometry, const GstVideoInfo *in,
    CfRect visible, const GstCfFraming *framing, const GstVideoInfo *out,
    gboolean add_borders, GError **error)
{
  Shape wanted = rotate_shape (
      shape_of (out, out->width, out->height), framing->orientation);
  CfRect crop = visible;

  if (!crop_span (
          &crop.x, &crop.width, framing->left, framing->right, wanted.width) ||
      !crop_span (&crop.y, &crop.height, framing->top, framing->bottom,
          wanted.height)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "Nothing is left of the %dx%d picture after crop-left=%d crop-right=%d "
        "crop-top=%d crop-bottom=%d",
        visible.width, visible.height, framing->left, framing->right,
        framing->top, framing->bottom);
    return FALSE;
  }

  Shape from = rotate_shape (
      shape_of (in, crop.width, crop.height), framing->orientation);
  *geometry = (GstCfGeometry){ crop, framing->orientation,
    add_borders ? fit_picture (&from, out)
                : (CfRect){ 0, 0, out->width, out->height } };
  return TRUE;
}

static gboolean
is_whole (const CfRect *rect, const GstVideoInfo *info)
{
  return rect->width == info->width && rect->height == info->height;
}

gboolean
gst_cf_geometry_is_identity (const GstCfGeometry *geometry,
    const GstVideoInfo *in, const GstVideoInfo *out)
{
  return is_whole (&geometry->crop, in) && is_whole (&geometry->crop, out) &&
      is_whole (&geometry->picture, out) &&
      cf_orientation_is_upright (geometry->orientation);
}

typedef struct {
  gint64 start, length;
} Span;

/* Clips @span to @crop, and maps it to the matching part of @picture. */
static Span
move_span (Span span, Span crop, gboolean mirrored, Span picture)
{
  gint64 first = CLAMP (span.start - crop.start, 0, crop.length);
  gint64 end = CLAMP (span.start + span.length - crop.start, 0, crop.length);
  gint64 length = end - first;

  if (length <= 0)
    return (Span){ picture.start, 0 };
  if (mirrored)
    first = crop.length - end;

  end = ((first + length) * picture.length + crop.length - 1) / crop.length;
  first = first * picture.length / crop.length;
  return (Span){ picture.start + first, end - first };
}

gboolean
gst_cf_geometry_move_rect (const GstCfGeometry *geometry, CfRect *rect)
{
  const CfRect *crop = &geometry->crop, *picture = &geometry->picture;
  const CfOrientation *orientation = &geometry->orientation;
  Span spans[] = { { picture->x, picture->width },
    { picture->y, picture->height } };
  Span *of_x = &spans[orientation->transposes];
  Span *of_y = &spans[!orientation->transposes];

  *of_x = move_span ((Span){ rect->x, rect->width },
      (Span){ crop->x, crop->width }, orientation->mirrors_x, *of_x);
  *of_y = move_span ((Span){ rect->y, rect->height },
      (Span){ crop->y, crop->height }, orientation->mirrors_y, *of_y);
  *rect = (CfRect){ spans[0].start, spans[1].start, spans[0].length,
    spans[1].length };
  return rect->width > 0 && rect->height > 0;
}

GstCfTransform
gst_cf_geometry_get_transform (const GstCfGeometry *geometry)
{
  const CfRect *crop = &geometry->crop, *picture = &geometry->picture;
  const CfOrientation *orientation = &geometry->orientation;
  const Span from[] = { { crop->x, crop->width }, { crop->y, crop->height } };
  const Span to[] = { { picture->x, picture->width },
    { picture->y, picture->height } };
  const bool mirrored[] = { orientation->mirrors_x, orientation->mirrors_y };
  GstCfTransform transform = { 0 };

  for (int i = 0; i < 2; i++) {
    int axis = i ^ orientation->transposes;
    gdouble zoom =
        (mirrored[axis] ? -1.0 : 1.0) * to[i].length / from[axis].length;

    transform.row[i][axis] = zoom;
    transform.row[i][2] = to[i].start + (mirrored[axis] ? to[i].length : 0) -
        zoom * from[axis].start;
  }
  return transform;
}

void
gst_cf_geometry_trace_point (
    const GstCfGeometry *geometry, gdouble *x, gdouble *y)
{
  const CfRect *crop = &geometry->crop, *picture = &geometry->picture;
  const CfOrientation *orientation = &geometry->orientation;
  const gdouble shares[] = { (*x - picture->x) / picture->width,
    (*y - picture->y) / picture->height };
  gdouble across = shares[orientation->transposes];
  gdouble down = shares[!orientation->transposes];

  *x = crop->x + crop->width * (orientation->mirrors_x ? 1 - across : across);
  *y = crop->y + crop->height * (orientation->mirrors_y ? 1 - down : down);
}

CfRect
gst_cf_rect_in_image (CfRect rect, const GstVideoInfo *info)
{
  if (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    rect.height = (rect.y + rect.height + 1) / 2 - rect.y / 2;
    rect.y /= 2;
  }
  return rect;
}
