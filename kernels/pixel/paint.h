/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a gray writer's source, with a colour blended into marked pixels. A
 * chroma sample is painted if any of its pixels is marked; alpha is kept. */
#pragma once

#include "kernels/pixel/writer.h"

/* After this many words, the samples of any plane's row repeat their roles. */
#define CF_PATTERN_WORDS 6

typedef struct {
  uint32_t alpha;
  int color[3]; /* in codes */
  /* The start of each plane's row in a frame of that colour. */
  uint32_t pattern[CF_MAX_PLANES][CF_PATTERN_WORDS];
} CfPaint;

CF_INLINE uint32_t
cf_paint_blend (uint32_t code, uint32_t color, uint32_t alpha)
{
  return (color * alpha + code * (255 - alpha) + 127) / 255;
}

#ifndef __CUDACC__
void cf_paint_init (CfPaint *paint, const CfImage *image, uint32_t argb);

/* On the CPU, writes row @y. @mask has a sample for each pixel, with all bits
 * set or none, and room for one more. @chroma_marks is as large, and carries
 * marks from an even row to the next. */
void cf_paint_row (const CfGrayWriter *writer, const CfPaint *paint, int y,
    uint8_t *mask, uint8_t *chroma_marks);
#endif
