/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/core/image.h"

#include <glib.h>
#include <string.h>

int
cf_image_row_bytes (const CfImage *image, int plane)
{
  int bytes = 0;

  for (int i = 0; i < image->format.n_components; i++) {
    const CfComponent *component = &image->format.component[i];
    int samples = cf_subsampled (image->width, component->x_shift);

    if (component->plane == plane)
      bytes = MAX (bytes, samples * component->step);
  }
  return bytes;
}

int
cf_image_rows (const CfImage *image, int plane)
{
  for (int i = 0; i < image->format.n_components; i++) {
    if (image->format.component[i].plane == plane)
      return cf_subsampled (image->height, image->format.component[i].y_shift);
  }
  return 0;
}

CfImage
cf_image_field (const CfImage *image, int parity)
{
  CfImage field = *image;

  field.height = (image->height + 1 - parity) / 2;
  for (int i = 0; i < image->format.n_planes; i++) {
    field.plane[i].data += parity * image->plane[i].stride;
    field.plane[i].stride *= 2;
  }
  return field;
}

CfImage
cf_image_band (const CfImage *image, int top, int bottom)
{
  CfImage band = *image;

  band.height = bottom - top;
  for (int i = 0; i < image->format.n_components; i++) {
    const CfComponent *component = &image->format.component[i];
    const CfPlane *plane = &image->plane[component->plane];

    band.plane[component->plane].data =
        plane->data + (top >> component->y_shift) * plane->stride;
  }
  return band;
}

bool
cf_image_same_format (const CfImage *a, const CfImage *b)
{
  const CfFormat *one = &a->format, *other = &b->format;

  return one->family == other->family &&
      one->n_components == other->n_components &&
      one->has_alpha == other->has_alpha && one->depth == other->depth &&
      one->shift == other->shift && one->big_endian == other->big_endian &&
      memcmp (one->component, other->component,
          one->n_components * sizeof (CfComponent)) == 0;
}

bool
cf_image_same_color (const CfImage *a, const CfImage *b)
{
  return a->limited_range == b->limited_range && a->kr == b->kr &&
      a->kb == b->kb && a->cosited_x == b->cosited_x &&
      a->cosited_y == b->cosited_y;
}

void
cf_image_copy (const CfImage *from, const CfImage *to)
{
  cf_image_copy_part (from, to, 0, 1);
}

void
cf_image_copy_part (
    const CfImage *from, const CfImage *to, int index, int n_parts)
{
  for (int i = 0; i < from->format.n_planes; i++) {
    const CfPlane *source = &from->plane[i], *target = &to->plane[i];
    int row_bytes = cf_image_row_bytes (from, i);
    int rows = cf_image_rows (from, i);
    int top = rows * index / n_parts, bottom = rows * (index + 1) / n_parts;
    /* One long copy can be twice as fast as many short ones. */
    int at_once = source->stride == row_bytes && target->stride == row_bytes
        ? bottom - top
        : 1;

    for (int y = top; y < bottom; y += at_once)
      memcpy (target->data + y * target->stride,
          source->data + y * source->stride, (size_t) at_once * row_bytes);
  }
}

int
cf_image_spare_byte (const CfImage *image)
{
  const CfComponent *luma = &image->format.component[0];
  int end = image->width * luma->step;

  return end < cf_image_row_bytes (image, luma->plane) ? end + luma->offset
                                                       : -1;
}

bool
cf_rect_clip (CfRect *rect, int width, int height)
{
  int64_t right = MIN ((int64_t) rect->x + rect->width, width);
  int64_t bottom = MIN ((int64_t) rect->y + rect->height, height);

  rect->x = MAX (rect->x, 0);
  rect->y = MAX (rect->y, 0);
  rect->width = MAX (right - rect->x, 0);
  rect->height = MAX (bottom - rect->y, 0);
  return rect->width > 0 && rect->height > 0;
}

bool
cf_rect_equal (CfRect a, CfRect b)
{
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

CfRect
cf_rect_around (CfRect a, CfRect b)
{
  int left = MIN (a.x, b.x), right = MAX (a.x + a.width, b.x + b.width);
  int top = MIN (a.y, b.y), bottom = MAX (a.y + a.height, b.y + b.height);

  if (a.width == 0 || b.width == 0)
    return a.width == 0 ? b : a;
  return (CfRect){ left, top, right - left, bottom - top };
}

bool
cf_image_is_like (const CfImage *a, const CfImage *b)
{
  return cf_image_same_format (a, b) && cf_image_same_color (a, b);
}
