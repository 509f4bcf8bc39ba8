/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One component of a frame of any format, cropped and turned without a copy. */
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
  const uint8_t *origin; /* the low byte of the first sample */
  ptrdiff_t x_step, y_step;
  int high; /* from a sample's low byte to its high one, or 0 without that */
  int shift, max_code;
} CfView;

/* Samples or whole pixels, of 1, 2, 3, 4 or 8 bytes, at any steps. */
typedef struct {
  const uint8_t *origin;
  ptrdiff_t x_step, y_step;
  int size;
} CfUnits;

CF_INLINE int
cf_view_code (const CfView *view, const uint8_t *sample)
{
  return (sample[0] | sample[view->high] << 8) >> view->shift & view->max_code;
}

CF_INLINE int
cf_view_get (const CfView *view, int x, int y)
{
  return cf_view_code (
      view, view->origin + x * view->x_step + y * view->y_step);
}

/* What demosaicing needs to know besides, in a view's coordinates. It looks
 * beyond the crop, so that cropping changes no colour. */
typedef struct {
  CfRect frame;
  int red_x, red_y;
} CfMosaic;

/* Mirroring at the frame's edge keeps the pattern's phase. */
CF_INLINE int
cf_mosaic_neighbour (int index, int way, int start, int length)
{
  bool inside = (unsigned) (index + way - start) < (unsigned) length;

  return length == 1 ? index : inside ? index + way : index - way;
}

/* Bilinear: component @c of a pixel, from its own code and the sums of its
 * neighbours. @other_column and @other_row are those without any red. */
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
cf_mosaic_get (
    const CfMosaic *mosaic, const CfView *view, int x, int y, int rgb[3])
{
  const CfRect *frame = &mosaic->frame;
  int left = cf_mosaic_neighbour (x, -1, frame->x, frame->width);
  int right = cf_mosaic_neighbour (x, 1, frame->x, frame->width);
  int above = cf_mosaic_neighbour (y, -1, frame->y, frame->height);
  int below = cf_mosaic_neighbour (y, 1, frame->y, frame->height);
  int own = cf_view_get (view, x, y);
  int across = cf_view_get (view, left, y) + cf_view_get (view, right, y);
  int down = cf_view_get (view, x, above) + cf_view_get (view, x, below);
  int diagonal = cf_view_get (view, left, above) +
      cf_view_get (view, right, above) + cf_view_get (view, left, below) +
      cf_view_get (view, right, below);

  for (int c = 0; c < 3; c++)
    rgb[c] = cf_demosaic (c, (x ^ mosaic->red_x) & 1, (y ^ mosaic->red_y) & 1,
        own, across, down, diagonal);
}

#ifndef __CUDACC__
/* Of the samples that cover @crop. */
CfView cf_view_new (const CfImage *image, int component, const CfRect *crop,
    CfOrientation orientation);
CfMosaic cf_mosaic_new (
    const CfImage *image, const CfRect *crop, CfOrientation orientation);

/* On the CPU, the codes of @count samples of row @y, from @x on. */
void cf_view_read_row (
    const CfView *view, int x, int y, int count, float *codes);

/* The same for component @c of a mosaic. @spare holds 3 * (count + 2) floats.
 */
void cf_mosaic_read_row (const CfMosaic *mosaic, const CfView *view, int c,
    int y, int count, float *codes, float *spare);
#endif
