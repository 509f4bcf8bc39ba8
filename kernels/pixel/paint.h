/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Painting copies a gray writer's source frame, and blends a colour into the
 * marked pixels. A chroma sample is painted if any of its pixels is marked.
 * Alpha is kept. */
#pragma once

#include "kernels/pixel/writer.h"

/* The order of components in any plane's row repeats after this many words. */
#define CF_PATTERN_WORDS 6

typedef struct {
  uint32_t alpha;
  int color[3]; /* These are sample values. */
  /* This holds the start of a row of each plane, in a frame of that colour. */
  uint32_t pattern[CF_MAX_PLANES][CF_PATTERN_WORDS];
} CfPaint;

CF_INLINE uint32_t
cf_paint_blend (uint32_t value, uint32_t color, uint32_t alpha)
{
  return (color * alpha + value * (255 - alpha) + 127) / 255;
}

#ifndef __CUDACC__
void cf_paint_init (CfPaint *paint, const CfImage *image, uint32_t argb);

/* Writes row @y on the CPU. @mask has a sample for each pixel, with all bits
 * set or none, and room for one more sample. @chroma_marks has the same size,
 * and carries the marks from an even row to the next. */
void cf_paint_row (const CfGrayWriter *writer, const CfPaint *paint, int y,
    uint8_t *mask, uint8_t *chroma_marks);
#endif
