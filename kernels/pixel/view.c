/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/view.h"

/* Returns the frame's column or row that comes first in the view. */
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
    .max_value = cf_component_max_value (format, component),
  };

  /* The sample at offset n starts in byte n, at bit 2n. Alpha has only 2 bits,
   * so it needs no second byte. */
  if (format->is_bit_packed) {
    view.shift = 2 * place->offset;
    view.high = component < 3;
  }
  return view;
}

CfBayer
cf_bayer_new (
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
        CfBayer){ { top, left, image->height, image->width }, red_y, red_x };
  return (CfBayer){ { left, top, image->width, image->height }, red_x, red_y };
}

/* With constant steps, the compiler vectorises this loop. */
CF_INLINE void
read_samples (CfView view, const uint8_t *restrict row, ptrdiff_t step,
    int high, int count, float *restrict values)
{
  view.high = high;
  for (ptrdiff_t i = 0; i < count; i++)
    values[i] = high ? cf_view_value (&view, row + i * step) : row[i * step];
}

static CF_VECTORIZED void
read_row (CfView view, const uint8_t *row, int count, float *values)
{
  bool bytes = view.high == 0 && view.shift == 0;

  if (bytes && view.x_step == 1)
    read_samples (view, row, 1, 0, count, values);
  else if (bytes && view.x_step == 2)
    read_samples (view, row, 2, 0, count, values);
  else if (bytes && view.x_step == 3)
    read_samples (view, row, 3, 0, count, values);
  else if (bytes && view.x_step == 4)
    read_samples (view, row, 4, 0, count, values);
  else if (bytes)
    read_samples (view, row, view.x_step, 0, count, values);
  else if (view.high == 1 && view.x_step == 2)
    read_samples (view, row, 2, 1, count, values);
  else
    for (ptrdiff_t i = 0; i < count; i++)
      values[i] = cf_view_value (&view, row + i * view.x_step);
}

void
cf_view_read_row (const CfView *view, int x, int y, int count, float *values)
{
  read_row (
      *view, view->origin + x * view->x_step + y * view->y_step, count, values);
}

CF_INLINE void
demosaic_component (int c, int red_x, bool other_row,
    const float *restrict above, ptrdiff_t pitch, int count,
    float *restrict values)
{
  const float *row = above + pitch, *below = row + pitch;

  for (int x = 0; x < count; x++)
    values[x] = cf_demosaic (c, (x ^ red_x) & 1, other_row, row[x],
        row[x - 1] + row[x + 1], above[x] + below[x],
        above[x - 1] + above[x + 1] + below[x - 1] + below[x + 1]);
}

static CF_VECTORIZED void
demosaic_row (int c, int red_x, bool other_row, const float *above, int count,
    float *values)
{
  /* Blue is computed like red, with the pattern shifted by one pixel in both
   * directions. */
  if (c == 1)
    demosaic_component (
        1, red_x ^ other_row, false, above, count + 2, count, values);
  else if (other_row == (c == 2))
    demosaic_component (
        0, red_x ^ (c == 2), false, above, count + 2, count, values);
  else
    demosaic_component (
        0, red_x ^ (c == 2), true, above, count + 2, count, values);
}

void
cf_bayer_read_row (const CfBayer *bayer, const CfView *view, int c, int y,
    int count, float *values, float *spare)
{
  const CfRect *frame = &bayer->frame;
  int left = cf_bayer_neighbour (0, -1, frame->x, frame->width);
  int right = cf_bayer_neighbour (count - 1, 1, frame->x, frame->width);

  for (int way = -1; way <= 1; way++) {
    float *row = spare + (way + 1) * (count + 2) + 1;
    int near = cf_bayer_neighbour (y, way, frame->y, frame->height);

    cf_view_read_row (view, 0, near, count, row);
    row[-1] = cf_view_get (view, left, near);
    row[count] = cf_view_get (view, right, near);
  }
  demosaic_row (
      c, bayer->red_x, (y ^ bayer->red_y) & 1, spare + 1, count, values);
}
