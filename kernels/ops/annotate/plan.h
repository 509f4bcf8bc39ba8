/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is drawn on a measured frame: a yellow square round the maximum, a cyan
 * diamond round the minimum, and a readout at the bottom left. Everything
 * bright lies on black, so that it shows on any picture and in gray formats. */
#pragma once

#include "kernels/ops/annotate/annotate.h"
#include "kernels/pixel/writer.h"

/* Lengths here are in dots, which are squares of one pixel or more. */
#define CF_GLYPH_WIDTH 5
#define CF_GLYPH_HEIGHT 7
#define CF_CELL_WIDTH (CF_GLYPH_WIDTH + 1)
#define CF_CELL_HEIGHT (CF_GLYPH_HEIGHT + 2)
#define CF_READOUT_MARGIN 2
#define CF_READOUT_LINES 3
#define CF_READOUT_COLUMNS 12
#define CF_SQUARE_RADIUS 4
#define CF_DIAMOND_RADIUS 6

/* Where inks meet, in a pixel or in a chroma sample, the later one shows. */
typedef enum {
  CF_INK_NONE,
  CF_INK_BLACK,
  CF_INK_WHITE,
  CF_INK_MIN,
  CF_INK_MAX,
  CF_N_INKS,
} CfInk;

typedef enum {
  CF_SHAPE_READOUT,
  CF_SHAPE_MIN,
  CF_SHAPE_MAX,
  CF_N_SHAPES,
} CfShape;

typedef struct {
  CfImage image;
  int dot_size;
  int min_x, min_y, max_x, max_y;
  CfRect bounds[CF_N_SHAPES]; /* inside the image, at even coordinates */
  /* A glyph's rows of dots; the leftmost dot is the highest of a row's bits. */
  uint8_t text[CF_READOUT_LINES][CF_READOUT_COLUMNS][CF_GLYPH_HEIGHT];
  int codes[CF_N_INKS][3];
} CfDrawing;

CF_INLINE CfInk
cf_ink_on_top (CfInk a, CfInk b)
{
  return a > b ? a : b;
}

CF_INLINE CfInk
cf_drawing_readout_ink (const CfDrawing *drawing, int x, int y)
{
  const CfRect *bounds = &drawing->bounds[CF_SHAPE_READOUT];

  x -= bounds->x;
  y -= bounds->y;
  if (x < 0 || y < 0 || x >= bounds->width || y >= bounds->height)
    return CF_INK_NONE;

  x = x / drawing->dot_size - CF_READOUT_MARGIN;
  y = y / drawing->dot_size - CF_READOUT_MARGIN;
  int column = x / CF_CELL_WIDTH, dot = x % CF_CELL_WIDTH;
  int line = y / CF_CELL_HEIGHT, row = y % CF_CELL_HEIGHT;

  if (x < 0 || y < 0 || column >= CF_READOUT_COLUMNS ||
      line >= CF_READOUT_LINES || row >= CF_GLYPH_HEIGHT ||
      !(drawing->text[line][column][row] << dot >> (CF_GLYPH_WIDTH - 1) & 1))
    return CF_INK_BLACK;
  return line == 0 ? CF_INK_MIN : line == 1 ? CF_INK_MAX : CF_INK_WHITE;
}

/* A line of @ink between two black ones, at @radius from an extreme. */
CF_INLINE CfInk
cf_drawing_ring_ink (int distance, int radius, int thickness, CfInk ink)
{
  if (distance >= radius && distance < radius + thickness)
    return ink;
  if (distance >= radius - thickness && distance < radius + 2 * thickness)
    return CF_INK_BLACK;
  return CF_INK_NONE;
}

CF_INLINE int
cf_drawing_distance (int a, int b)
{
  return a < b ? b - a : a - b;
}

CF_INLINE CfInk
cf_drawing_ink (const CfDrawing *drawing, int x, int y)
{
  int dot = drawing->dot_size;
  int across = cf_drawing_distance (x, drawing->max_x);
  int down = cf_drawing_distance (y, drawing->max_y);
  CfInk square = cf_drawing_ring_ink (
      across > down ? across : down, CF_SQUARE_RADIUS * dot, dot, CF_INK_MAX);
  /* Slanted lines need more steps to look as thick. */
  CfInk diamond = cf_drawing_ring_ink (cf_drawing_distance (x, drawing->min_x) +
          cf_drawing_distance (y, drawing->min_y),
      CF_DIAMOND_RADIUS * dot, (3 * dot + 1) / 2, CF_INK_MIN);

  return cf_ink_on_top (
      cf_drawing_readout_ink (drawing, x, y), cf_ink_on_top (square, diamond));
}

/* Draws the 2x2 pixels from @x and @y, both even, with the chroma that they may
 * share. Alpha stays as it is. */
CF_INLINE void
cf_drawing_draw_quad (const CfDrawing *drawing, int x, int y)
{
  const CfImage *image = &drawing->image;
  const CfFormat *format = &image->format;
  CfInk inks[4];

  for (int i = 0; i < 4; i++)
    inks[i] = x + i % 2 < image->width && y + i / 2 < image->height
        ? cf_drawing_ink (drawing, x + i % 2, y + i / 2)
        : CF_INK_NONE;

  for (int c = 0; c < cf_format_colors (format); c++) {
    const CfComponent *place = &format->component[c];

    for (int i = 0; i < 4; i++) {
      CfInk ink = inks[i];

      if (ink == CF_INK_NONE)
        continue;
      if (place->x_shift)
        ink = cf_ink_on_top (ink, inks[i ^ 1]);
      if (place->y_shift)
        ink = cf_ink_on_top (ink, cf_ink_on_top (inks[i ^ 2], inks[i ^ 3]));
      cf_sample_set (
          cf_component_row (image, c, (y + i / 2) >> place->y_shift) +
              ((x + i % 2) >> place->x_shift) * place->step,
          0, format->sample_size, drawing->codes[ink][c] << format->shift);
    }
  }
}

#ifndef __CUDACC__
#include "kernels/core/operation.h"

typedef struct {
  CfTask task;
  CfGrayWriter writer; /* for the copy */
  CfDrawing drawing;
} CfAnnotateTask;

extern const CfImplementation cf_annotate_cpu, cf_annotate_cuda;
#endif
