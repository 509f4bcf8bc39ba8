/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A set of a frame's pixels, of any shape. */
#pragma once

#include "kernels/core/image.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): they are few */
typedef struct {
  CfRect bounds; /* the smallest that holds them all */
  uint32_t n_pixels; /* may be 0 */
  /* These lie inside the frame, and neither overlap nor are empty. They are in
   * raster order, and two that share a row share all their rows. */
  const CfRect *rects;
  int n_rects;
} CfArea;

/* @rects are in the order of an area's. */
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
