/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A view is one component of a frame of any format, cropped, mirrored and
 * rotated without a copy. */
#pragma once

#include "kernels/pixel/sample.h"

/* The frame is mirrored first, and then its rows may become columns. */
typedef struct {
  bool mirrors_x, mirrors_y, transposes;
} CfOrientation;

CF_INLINE bool
cf_orientation_is_upright (CfOrientation orientation)
{
  return !orientation.mirrors_x && !orientation.mirrors_y &&
      !orientation.transposes;
}

typedef struct {
  const uint8_t *origin; /* This points at the low byte of the first sample. */
  ptrdiff_t x_step, y_step;
  /* This is the offset from a sample's low byte to its high byte, or 0 if the
   * sample has only one byte. */
  int high;
  int shift, max_value;
} CfView;

/* Units are samples or whole pixels of 1, 2, 3, 4 or 8 bytes. The steps between
 * them are in bytes, and may have any value. */
typedef struct {
  const uint8_t *origin;
  ptrdiff_t x_step, y_step;
  int size;
} CfUnits;

CF_INLINE int
cf_view_value (const CfView *view, const uint8_t *sample)
{
  return (sample[0] | sample[view->high] << 8) >> view->shift & view->max_value;
}

CF_INLINE int
cf_view_get (const CfView *view, int x, int y)
{
  return cf_view_value (
      view, view->origin + x * view->x_step + y * view->y_step);
}

/* Demosaicing needs the frame's bounds and the position of red, both in a
 * view's coordinates. It reads beyond the crop, so that cropping changes no
 * colour. */
typedef struct {
  CfRect frame;
  int red_x, red_y;
} CfBayer;

/* Returns the neighbour of @index in the direction @way. At the frame's edge it
 * returns the opposite neighbour, which has the same colour. */
CF_INLINE int
cf_bayer_neighbour (int index, int way, int start, int length)
{
  bool inside = (unsigned) (index + way - start) < (unsigned) length;

  return length == 1 ? index : inside ? index + way : index - way;
}

/* Returns component @c of a pixel by bilinear demosaicing, from its @own value
 * and the sums of its neighbours. @other_column and @other_row are set if the
 * pixel's column or row has no red samples. */
CF_INLINE int
cf_demosaic (int c, bool other_column, bool other_row, int own, int across,
    int down, int diagonal)
{
  if (c == 1)
    return other_column != other_row ? own : (across + down + 2) >> 2;

  bool in_column = other_column == (c == 2), in_row = other_row == (c == 2);
  if (in_row)
    return in_column ? own : (across + 1) >> 1;
  return in_column ? (down + 1) >> 1 : (diagonal + 2) >> 2;
}

CF_INLINE void
cf_bayer_get (
    const CfBayer *bayer, const CfView *view, int x, int y, int rgb[3])
{
  const CfRect *frame = &bayer->frame;
  int left = cf_bayer_neighbour (x, -1, frame->x, frame->width);
  int right = cf_bayer_neighbour (x, 1, frame->x, frame->width);
  int above = cf_bayer_neighbour (y, -1, frame->y, frame->height);
  int below = cf_bayer_neighbour (y, 1, frame->y, frame->height);
  int own = cf_view_get (view, x, y);
  int across = cf_view_get (view, left, y) + cf_view_get (view, right, y);
  int down = cf_view_get (view, x, above) + cf_view_get (view, x, below);
  int diagonal = cf_view_get (view, left, above) +
      cf_view_get (view, right, above) + cf_view_get (view, left, below) +
      cf_view_get (view, right, below);

  for (int c = 0; c < 3; c++)
    rgb[c] = cf_demosaic (c, (x ^ bayer->red_x) & 1, (y ^ bayer->red_y) & 1,
        own, across, down, diagonal);
}

#ifndef __CUDACC__
/* Returns a view of the samples of @component that cover @crop. */
CfView cf_view_new (const CfImage *image, int component, const CfRect *crop,
    CfOrientation orientation);
CfBayer cf_bayer_new (
    const CfImage *image, const CfRect *crop, CfOrientation orientation);

/* Reads the values of @count samples of row @y, from @x on. It runs on the
 * CPU. */
void cf_view_read_row (
    const CfView *view, int x, int y, int count, float *values);

/* Demosaics component @c of the first @count pixels of row @y, on the CPU.
 * @spare is working space for 3 * (count + 2) floats. */
void cf_bayer_read_row (const CfBayer *bayer, const CfView *view, int c, int y,
    int count, float *values, float *spare);
#endif
