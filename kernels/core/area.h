/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An area is a set of a frame's pixels, which may have any shape. */
#pragma once

#include "kernels/core/image.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): they are few */
typedef struct {
  CfRect bounds; /* This is the smallest rectangle that holds all the pixels. */
  uint32_t n_pixels; /* The count may be 0. */
  /* The rectangles lie inside the frame, do not overlap and are not empty. They
   * are in raster order, and two that share a row share all their rows. */
  const CfRect *rects;
  int n_rects;
} CfArea;

/* Returns whether one of @rects holds the pixel. They must be ordered like the
 * rectangles of a CfArea. */
CF_INLINE bool
cf_rects_hold (const CfRect *rects, int n_rects, int x, int y)
{
  for (int first = 0, end = n_rects; first < end;) {
    int middle = (first + end) / 2;
    CfRect rect = rects[middle];

    if (y < rect.y || (y < rect.y + rect.height && x < rect.x))
      end = middle;
    else if (y >= rect.y + rect.height || x >= rect.x + rect.width)
      first = middle + 1;
    else
      return true;
  }
  return false;
}

CF_INLINE bool
cf_area_holds (const CfArea *area, int x, int y)
{
  return cf_rects_hold (area->rects, area->n_rects, x, y);
}
