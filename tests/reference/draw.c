/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/draw.h"

#include "tests/reference/convert.h"
#include "tests/reference/gray.h"

#include <math.h>

static double
distance_to_line (const CfDrawShape *line, double x, double y)
{
  double dx = line->x1 - line->x0, dy = line->y1 - line->y0;
  double along = (x - line->x0) * dx + (y - line->y0) * dy;

  if (along <= 0)
    return hypot (x - line->x0, y - line->y0);
  if (along >= dx * dx + dy * dy)
    return hypot (x - line->x1, y - line->y1);
  return fabs ((x - line->x0) * dy - (y - line->y0) * dx) / hypot (dx, dy);
}

/* Returns the distance to the box between the centres of the rounded corners.
 * It is negative inside that box. */
static double
distance_to_core (const CfDrawShape *box, double x, double y)
{
  double across = fmax (box->x0 - x, x - box->x1) + box->radius;
  double down = fmax (box->y0 - y, y - box->y1) + box->radius;

  return across > 0 && down > 0 ? hypot (across, down) : fmax (across, down);
}

/* Returns the weight of count @index for a pixel whose centre lies at @share of
 * an axis. */
static double
tent (int index, int n_counts, double share, double n_pixels)
{
  return fmax (0,
      1 -
          fabs (index + 0.5 - share * n_counts) /
              fmax (n_counts / n_pixels, 1));
}

static double
trace_coverage (
    const RefPicture *counts, const CfDrawShape *trace, double x, double y)
{
  int first = trace->data / (1 << 20), n_rows = trace->data / 1024 % 1024,
      n_counts = trace->data % 1024;
  double width = trace->x1 - trace->x0, height = trace->y1 - trace->y0;
  double sum = 0, weights = 0;

  for (int i = 0; i < n_rows * n_counts; i++) {
    double weight =
        tent (i / n_counts, n_rows, (x - trace->x0) / width, width) *
        tent (i % n_counts, n_counts, (trace->y1 - y) / height, height);

    sum += weight * REF_SAMPLE (counts, 0, i % n_counts, first + i / n_counts);
    weights += weight;
  }
  return sqrt (sum / weights / (sum / weights + trace->radius));
}

static double
coverage (const RefPicture *under, const CfDrawShape *shape,
    const guint8 *atlas, const RefPicture *counts, int x, int y, guint32 *color)
{
  double middle_x = x + 0.5, middle_y = y + 0.5,
         half = (shape->x1 - shape->x0) / 2.0, distance;
  gboolean inside =
      x >= shape->x0 && x < shape->x1 && y >= shape->y0 && y < shape->y1;
  gssize index =
      (y - (gssize) shape->y0) * (gssize) (2 * half) + x - (gssize) shape->x0;

  *color = shape->color;
  switch (shape->kind) {
    case CF_DRAW_BOX:
      distance = distance_to_core (shape, middle_x, middle_y);
      break;
    case CF_DRAW_LINE:
      distance = distance_to_line (shape, middle_x, middle_y);
      break;
    case CF_DRAW_RING:
      distance = fabs (
          hypot (middle_x - shape->x0 - half, middle_y - shape->y0 - half) -
          half);
      break;
    case CF_DRAW_MASK:
      return inside ? atlas[shape->data + index] / 255.0 : 0;
    case CF_DRAW_IMAGE:
      *color =
          inside ? GST_READ_UINT32_LE (atlas + shape->data + 4 * index) : 0;
      return inside;
    case CF_DRAW_TRACE:
      return inside ? trace_coverage (counts, shape, middle_x, middle_y) : 0;
    default:
      return inside && (x + y) / (int) shape->radius % 2 == 0 &&
          ref_gray_at (under, x, y, CF_GRAY_BT601) >= (int) shape->data;
  }
  return CLAMP (0.5 + shape->radius - distance, 0, 1);
}

static void
draw_shape (RefPicture *picture, const CfDrawShape *shape, const guint8 *atlas,
    const RefPicture *counts)
{
  g_autoptr (RefPicture) under = ref_picture_copy (picture);
  int n_components = MIN (picture->n_components, 3) +
      GST_VIDEO_INFO_HAS_ALPHA (&picture->info);
  int max_value = ref_picture_max_value (picture);

  for (int c = 0; c < n_components; c++) {
    const RefComponent *component = &picture->component[c];
    int across = 1 << component->x_shift, count = across << component->y_shift;

    for (int i = 0; i < component->width * component->height; i++) {
      double value = component->samples[i], change = 0;

      for (int k = 0; k < count; k++) {
        guint32 color;
        double opacity = coverage (under, shape, atlas, counts,
            MIN (i % component->width * across + k % across,
                picture->info.width - 1),
            MIN (i / component->width * (count / across) + k / across,
                picture->info.height - 1),
            &color);

        if (opacity > 0)
          change += opacity * (color >> 24) / 255 / count *
              ((c == 3 ? max_value : ref_exact_value (picture, c, color)) -
                  value);
      }
      component->samples[i] = lrint (CLAMP (value + change, 0, max_value));
    }
  }
}

RefPicture *
ref_draw (
    const RefPicture *in, const CfDrawParams *params, const RefPicture *counts)
{
  RefPicture *out = ref_picture_copy (in);

  for (int i = 0; i < params->n_shapes; i++)
    draw_shape (out, &params->shapes[i], params->atlas.bytes, counts);
  return out;
}
