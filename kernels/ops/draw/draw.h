/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Blends antialiased shapes over a frame in their order, in place or over a
 * copy. */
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
  /* The counts that @data names are stretched over the box, and a count of the
   * radius gives about 70% of the colour's opacity. See cf_draw_trace(). */
  CF_DRAW_TRACE,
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

/* Returns the @data of a trace. Its counts are in the call's side image, which
 * is GRAY16_LE. @n_rows rows from @first_row run from left to right, and the
 * first @n_counts counts of each run upwards. The limits are 4095 for the
 * first row, and 1023 for the two others. */
CF_INLINE uint32_t
cf_draw_trace (int first_row, int n_rows, int n_counts)
{
  return (uint32_t) first_row << 20 | n_rows << 10 | n_counts;
}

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
  /* While this stays the same and above 0, the shapes must not change, nor
   * the frame's size, format and colorimetry. */
  unsigned serial;
} CfDrawParams;

CF_DECLARE_OPERATION (draw, CfDrawParams)
