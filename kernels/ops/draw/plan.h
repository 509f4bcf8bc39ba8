/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Drawing works on squares of 2x2 pixels, because those may share chroma. Both
 * back ends use this arithmetic. */
#pragma once

#include "kernels/ops/draw/trace.h"
#include "kernels/pixel/writer.h"

#include <math.h>

/* This is the range of squares that a shape may touch. It lies inside the
 * frame, and is not empty. */
typedef struct __attribute__ ((aligned (8))) {
  uint16_t left, top, right, bottom;
} CfDrawBounds;

typedef struct {
  CfDrawBounds bounds;
  CfDrawShape shape;
} CfPlacedShape;

typedef struct {
  CfGrayWriter writer; /* This is used to copy the frame. */
  bool is_in_place; /* The frame needs no copy. */
  /* This is the output, except that plane c starts at the first sample of
   * component c. */
  CfImage image;
  /* This converts 8-bit RGB to the frame's sample values. */
  float matrix[3][4];
  const CfPlacedShape *shapes;
  int n_shapes;
  const uint8_t *atlas;
  CfPlane counts; /* This is the side image, for traces. */
} CfDrawPlan;

/* @sample is indexed by component, then by pixel. Pixels that share a chroma
 * sample each hold a copy of it. */
typedef struct {
  int x, y;
  float sample[4][4];
} CfSquare;

/* These return the position of pixel @i of @square, clamped to the frame. */
CF_INLINE int
cf_draw_x (const CfImage *image, const CfSquare *square, int i)
{
  return square->x + (i % 2 && square->x + 1 < image->width);
}

CF_INLINE int
cf_draw_y (const CfImage *image, const CfSquare *square, int i)
{
  return square->y + (i / 2 && square->y + 1 < image->height);
}

CF_INLINE float
cf_draw_clamp (float value, float low, float high)
{
#ifdef __CUDACC__
  return fminf (fmaxf (value, low), high);
#else
  return value < low ? low : value > high ? high : value;
#endif
}

/* Adding and subtracting 2^23 rounds to the nearest whole number. */
CF_INLINE float
cf_draw_round (float value, float max_value)
{
  return cf_draw_clamp (value, 0, max_value) + 0x1p23F - 0x1p23F;
}

CF_INLINE float
cf_draw_length (float x, float y)
{
  return sqrtf (x * x + y * y);
}

/* Returns how many pixels a point lies outside a box, a line or a ring. The
 * distance is negative inside. */
CF_INLINE float
cf_draw_distance (const CfDrawShape *shape, float x, float y)
{
  float width = shape->x1 - shape->x0, height = shape->y1 - shape->y0;
  float radius = shape->radius;

  x -= shape->x0;
  y -= shape->y0;
  if (shape->kind == CF_DRAW_LINE) {
    float inverse = 1 / (width * width + height * height + 1e-9F);
    float along = cf_draw_clamp ((x * width + y * height) * inverse, 0, 1);

    return cf_draw_length (x - along * width, y - along * height) - radius;
  }

  x = fabsf (x - width / 2);
  y = fabsf (y - height / 2);
  if (shape->kind == CF_DRAW_RING)
    return fabsf (cf_draw_length (x, y) - width / 2) - radius;

  x += radius - width / 2;
  y += radius - height / 2;
  return (x > 0 && y > 0 ? cf_draw_length (x, y) : x > y ? x : y) - radius;
}

/* Returns the opacity of @shape at pixel @i of @square, from 0 to 1, and stores
 * its colour in @color. */
CF_INLINE float
cf_draw_paint (const CfDrawPlan *plan, const CfDrawShape *shape,
    const CfSquare *square, int i, uint32_t *color)
{
  int x = cf_draw_x (&plan->image, square, i),
      y = cf_draw_y (&plan->image, square, i);
  bool is_inside =
      (x >= shape->x0) & (x < shape->x1) & (y >= shape->y0) & (y < shape->y1);
  float coverage = is_inside;

  *color = shape->color;
  if (shape->kind < CF_DRAW_MASK) {
    coverage = cf_draw_clamp (
        0.5F - cf_draw_distance (shape, x + 0.5F, y + 0.5F), 0, 1);
  } else if (shape->kind == CF_DRAW_STRIPES) {
    uint32_t gray = plan->image.format.family == CF_FAMILY_RGB
        ? cf_gray_bt601 (
              square->sample[0][i], square->sample[1][i], square->sample[2][i])
        : (uint32_t) square->sample[0][i];

    coverage = is_inside && gray >= shape->data &&
        (x + y) / (int) shape->radius % 2 == 0;
  } else if (is_inside && shape->kind == CF_DRAW_TRACE) {
    coverage = !plan->counts.data
        ? 0
        : cf_trace_coverage (plan->counts, *shape, x - (int) shape->x0,
              (int) shape->y1 - 1 - y);
  } else if (is_inside) {
    const uint8_t *pixels = plan->atlas + shape->data;
    uint32_t width = (int) shape->x1 - (int) shape->x0;
    uint32_t index = (y - (int) shape->y0) * width + (x - (int) shape->x0);

    if (shape->kind == CF_DRAW_IMAGE)
      *color = ((const uint32_t *) pixels)[index];
    else
      coverage = pixels[index] * (1 / 255.0F);
  }
  return coverage * ((*color >> 24) * (1 / 255.0F));
}

/* Calls cf_draw_paint() for all four pixels. If @kind is a constant, the
 * compiler can share the work that does not depend on a pixel's position. */
CF_INLINE void
cf_draw_paint_square (const CfDrawPlan *plan, CfDrawShape shape,
    CfDrawKind kind, const CfSquare *square, float opacity[4],
    uint32_t color[4])
{
  shape.kind = kind;
  for (int i = 0; i < 4; i++)
    opacity[i] = cf_draw_paint (plan, &shape, square, i, &color[i]);
}

CF_INLINE float
cf_draw_value (const CfDrawPlan *plan, int component, uint32_t color)
{
  const float *row = plan->matrix[component % 3];

  return component == 3 ? cf_format_max_value (&plan->image.format)
                        : row[0] * (color >> 16 & 0xff) +
          row[1] * (color >> 8 & 0xff) + row[2] * (color & 0xff) + row[3];
}

/* Returns whether @shape has touched @square. */
CF_INLINE bool
cf_draw_blend (
    const CfDrawPlan *plan, const CfDrawShape *shape, CfSquare *square)
{
  const CfFormat *format = &plan->image.format;
  int n_colors = cf_format_colors (format);
  float opacity[4], max_value = cf_format_max_value (format);
  uint32_t color[4];

  if (shape->kind == CF_DRAW_LINE)
    cf_draw_paint_square (plan, *shape, CF_DRAW_LINE, square, opacity, color);
  else if (shape->kind == CF_DRAW_MASK)
    cf_draw_paint_square (plan, *shape, CF_DRAW_MASK, square, opacity, color);
  else if (shape->kind == CF_DRAW_BOX)
    cf_draw_paint_square (plan, *shape, CF_DRAW_BOX, square, opacity, color);
  else
    cf_draw_paint_square (plan, *shape, shape->kind, square, opacity, color);
  if (opacity[0] + opacity[1] + opacity[2] + opacity[3] == 0)
    return false;

  for (int c = 0; c < 4; c++) {
    const CfComponent *place = &format->component[c];
    float change[4];

    if (c < 3 ? c >= n_colors : !format->has_alpha)
      continue;

    float sample = cf_draw_value (plan, c, color[0]);
    for (int i = 0; i < 4; i++) {
      if (i > 0 && shape->kind == CF_DRAW_IMAGE)
        sample = cf_draw_value (plan, c, color[i]);
      change[i] = opacity[i] * (sample - square->sample[c][i]);
    }
    for (int i = 0; place->x_shift && i < 4; i += 2)
      change[i] = change[i + 1] = (change[i] + change[i + 1]) / 2;
    if (place->y_shift)
      change[0] = change[1] = change[2] = change[3] =
          (change[0] + change[2]) / 2;
    for (int i = 0; i < 4; i++)
      square->sample[c][i] =
          cf_draw_round (square->sample[c][i] + change[i], max_value);
  }
  return true;
}

/* Finds the address of component @c for each pixel of @square. */
CF_INLINE void
cf_draw_find_samples (
    const CfImage *image, const CfSquare *square, int c, uint8_t *samples[4])
{
  const CfComponent *place = &image->format.component[c];
  const CfPlane *plane = &image->plane[c];
  int across =
      !place->x_shift && square->x + 1 < image->width ? place->step : 0;
  int down =
      !place->y_shift && square->y + 1 < image->height ? plane->stride : 0;

  samples[0] = plane->data + (square->y >> place->y_shift) * plane->stride +
      (square->x >> place->x_shift) * place->step;
  samples[1] = samples[0] + across;
  samples[2] = samples[0] + down;
  samples[3] = samples[2] + across;
}

CF_INLINE void
cf_draw_load (const CfImage *image, CfSquare *square)
{
  const CfFormat *format = &image->format;
  uint8_t *samples[4];

  for (int c = 0; c < 4; c++) {
    if (c >= format->n_components)
      continue;
    cf_draw_find_samples (image, square, c, samples);
    for (int i = 0; i < 4; i++)
      square->sample[c][i] =
          cf_sample_get (samples[i], 0, format->sample_size) >> format->shift;
  }
}

CF_INLINE void
cf_draw_store (const CfImage *image, const CfSquare *square)
{
  uint8_t *samples[4];

  for (int c = 0; c < 4; c++) {
    if (c >= image->format.n_components)
      continue;
    cf_draw_find_samples (image, square, c, samples);
    for (int i = 0; i < 4; i++)
      cf_format_store (&image->format, samples[i], square->sample[c][i]);
  }
}

/* Returns whether a shape is sure to miss everything within @reach pixels of a
 * point. */
CF_INLINE bool
cf_draw_misses (const CfDrawShape *shape, float x, float y, float reach)
{
  return shape->kind < CF_DRAW_MASK &&
      cf_draw_distance (shape, x, y) > reach + 1;
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfDrawPlan plan;
  CfScratch shapes;
  unsigned serial; /* The serial of the call for which @shapes were placed. */

  /* Only the CUDA back end uses these. The serials and the size record what has
   * been uploaded. */
  CfScratch list, device_list, device_atlas;
  unsigned list_serial, atlas_serial;
  size_t atlas_size;
} CfDrawTask;

/* Returns a capacity above @count shapes, so that lists seldom have to grow. */
CF_INLINE gsize
cf_draw_capacity (int count)
{
  return (gsize) 1 << g_bit_storage (MAX (count, 2047));
}
#endif
