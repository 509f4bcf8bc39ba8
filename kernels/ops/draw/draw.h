/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a frame, and blends antialiased shapes over it in their order. */
#pragma once

#include "kernels/core/call.h"

typedef enum {
  CF_DRAW_BOX, /* from corner to corner, with corners rounded by the radius */
  CF_DRAW_LINE, /* all within the radius of the line from point to point */
  CF_DRAW_RING, /* all within the radius of the circle inscribed in the box */
  /* These fill a box of whole pixels. */
  CF_DRAW_MASK, /* the atlas has a byte of coverage for each */
  CF_DRAW_IMAGE, /* it has B, G, R and A for each, and the colour is unused */
  /* Diagonal stripes, as wide as the radius, where the gray or luma is at least
   * @data. */
  CF_DRAW_STRIPES,
} CfDrawKind;

/* Whole coordinates are the corners of pixels. A shape may reach beyond the
 * frame, by up to a million pixels. */
typedef struct {
  CfDrawKind kind;
  uint32_t color; /* 0xAARRGGBB */
  float x0, y0, x1, y1;
  float radius;
  uint32_t data; /* where its pixels start in the atlas, a multiple of 4 */
} CfDrawShape;

/* Pixels that are drawn again and again, in host memory. While its @serial,
 * above 0, stays the same, it only grows within its @capacity. */
typedef struct {
  uint8_t *bytes;
  size_t size, capacity;
  unsigned serial;
} CfAtlas;

typedef struct {
  const CfDrawShape *shapes;
  int n_shapes;
  CfAtlas atlas;
  /* While this stays the same and above 0, so do the shapes and the frame's
   * size. */
  unsigned serial;
} CfDrawParams;

CF_DECLARE_OPERATION (draw, CfDrawParams)
