/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/view.h"

/* The frame's pixel that comes first in the view. */
static int
first_pixel (int start, int length, bool mirrored)
{
  return mirrored ? start + length - 1 : start;
}

CfView
cf_view_new (const CfImage *image, int component, const CfRect *crop,
    CfOrientation orientation)
{
  const CfFormat *format = &image->format;
  const CfComponent *place = &format->component[component];
  int x = first_pixel (crop->x, crop->width, orientation.mirrors_x);
  int y = first_pixel (crop->y, crop->height, orientation.mirrors_y);
  ptrdiff_t stride = image->plane[place->plane].stride;
  ptrdiff_t across = orientation.mirrors_x ? -place->step : place->step;
  ptrdiff_t down = orientation.mirrors_y ? -stride : stride;
  CfView view = {
    .origin = cf_component_row (image, component, y >> place->y_shift) +
        (x >> place->x_shift) * place->step + format->big_endian,
    .x_step = orientation.transposes ? down : across,
    .y_step = orientation.transposes ? across : down,
    .high = format->big_endian ? -1 : format->sample_size - 1,
    .shift = format->shift,
    .max_code = cf_component_max_code (format, component),
  };

  /* Field n starts in byte n, at bit 2n. Alpha ends there too. */
  if (format->in_fields) {
    view.shift = 2 * place->offset;
    view.high = component < 3;
  }
  return view;
}

CfMosaic
cf_mosaic_new (
    const CfImage *image, const CfRect *crop, CfOrientation orientation)
{
  int x = first_pixel (crop->x, crop->width, orientation.mirrors_x);
  int y = first_pixel (crop->y, crop->height, orientation.mirrors_y);
  int left = orientation.mirrors_x ? x + 1 - image->width : -x;
  int top = orientation.mirrors_y ? y + 1 - image->height : -y;
  int red_x = (image->format.red_x ^ x) & 1,
      red_y = (image->format.red_y ^ y) & 1;

  if (orientation.transposes)
    return (
        CfMosaic){ { top, left, image->height, image->width }, red_y, red_x };
  return (CfMosaic){ { left, top, image->width, image->height }, red_x, red_y };
}

/* With constant steps, this becomes vector code. */
CF_INLINE void
read_samples (CfView view, const uint8_t *restrict row, ptrdiff_t step,
    int high, int count, float *restrict codes)
{
  view.high = high;
  for (ptrdiff_t i = 0; i < count; i++)
    codes[i] = high ? cf_view_code (&view, row + i * step) : row[i * step];
}

static CF_VECTORIZED void
read_row (CfView view, const uint8_t *row, int count, float *codes)
{
  bool bytes = view.high == 0 && view.shift == 0;

  if (bytes && view.x_step == 1)
    read_samples (view, row, 1, 0, count, codes);
  else if (bytes && view.x_step == 2)
    read_samples (view, row, 2, 0, count, codes);
  else if (bytes && view.x_step == 3)
    read_samples (view, row, 3, 0, count, codes);
  else if (bytes && view.x_step == 4)
    read_samples (view, row, 4, 0, count, codes);
  else if (bytes)
    read_samples (view, row, view.x_step, 0, count, codes);
  else if (view.high == 1 && view.x_step == 2)
    read_samples (view, row, 2, 1, count, codes);
  else
    for (ptrdiff_t i = 0; i < count; i++)
      codes[i] = cf_view_code (&view, row + i * view.x_step);
}

void
cf_view_read_row (const CfView *view, int x, int y, int count, float *codes)
{
  read_row (
      *view, view->origin + x * view->x_step + y * view->y_step, count, codes);
}

CF_INLINE void
demosaic_component (int c, int red_x, bool other_row,
    const float *restrict above, ptrdiff_t pitch, int count,
    float *restrict codes)
{
  const float *row = above + pitch, *below = row + pitch;

  for (int x = 0; x < count; x++)
    codes[x] = cf_demosaic (c, (x ^ red_x) & 1, other_row, row[x],
        row[x - 1] + row[x + 1], above[x] + below[x],
        above[x - 1] + above[x + 1] + below[x - 1] + below[x + 1]);
}

static CF_VECTORIZED void
demosaic_row (int c, int red_x, bool other_row, const float *above, int count,
    float *codes)
{
  /* Blue is red with the pattern shifted both ways. */
  if (c == 1)
    demosaic_component (
        1, red_x ^ other_row, false, above, count + 2, count, codes);
  else if (other_row == (c == 2))
    demosaic_component (
        0, red_x ^ (c == 2), false, above, count + 2, count, codes);
  else
    demosaic_component (
        0, red_x ^ (c == 2), true, above, count + 2, count, codes);
}

void
cf_mosaic_read_row (const CfMosaic *mosaic, const CfView *view, int c, int y,
    int count, float *codes, float *spare)
{
  const CfRect *frame = &mosaic->frame;
  int left = cf_mosaic_neighbour (0, -1, frame->x, frame->width);
  int right = cf_mosaic_neighbour (count - 1, 1, frame->x, frame->width);

  for (int way = -1; way <= 1; way++) {
    float *row = spare + (way + 1) * (count + 2) + 1;
    int near = cf_mosaic_neighbour (y, way, frame->y, frame->height);

    cf_view_read_row (view, 0, near, count, row);
    row[-1] = cf_view_get (view, left, near);
    row[count] = cf_view_get (view, right, near);
  }
  demosaic_row (
      c, mosaic->red_x, (y ^ mosaic->red_y) & 1, spare + 1, count, codes);
}
