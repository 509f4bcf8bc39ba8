/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a frame, and blends antialiased shapes over it in their order. */
#pragma once

#include "kernels/core/call.h"

typedef enum {
  /* A box from corner to corner, with its corners rounded by the radius. */
  CF_DRAW_BOX,
  /* All points within the radius of the line between the two points. */
  CF_DRAW_LINE,
  /* All points within the radius of the circle inscribed in the box. */
  CF_DRAW_RING,
  /* The remaining kinds fill a box of whole pixels. */
  CF_DRAW_MASK, /* The atlas has a byte of coverage for each pixel. */
  /* The atlas has B, G, R and A for each pixel, and @color is unused. */
  CF_DRAW_IMAGE,
  /* Diagonal stripes, as wide as the radius, are drawn where the gray or luma
   * is at least @data. */
  CF_DRAW_STRIPES,
} CfDrawKind;

/* Coordinates are in pixels, and whole numbers are the corners of pixels. A
 * shape may reach beyond the frame by up to a million pixels. */
typedef struct {
  CfDrawKind kind;
  uint32_t color; /* 0xAARRGGBB */
  float x0, y0, x1, y1;
  float radius;
  /* The byte offset of the shape's pixels in the atlas, a multiple of 4. */
  uint32_t data;
} CfDrawShape;

/* An atlas holds pixels that are drawn repeatedly, in host memory. While its
 * @serial stays the same and above 0, bytes may only be appended, up to its
 * @capacity. */
typedef struct {
  uint8_t *bytes;
  size_t size, capacity;
  unsigned serial;
} CfAtlas;

typedef struct {
  const CfDrawShape *shapes;
  int n_shapes;
  CfAtlas atlas;
  /* While this stays the same and above 0, the shapes and the frame size must
   * not change. */
  unsigned serial;
} CfDrawParams;

CF_DECLARE_OPERATION (draw, CfDrawParams)
