/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/paint.h"

#include <string.h>

/* Blends the colour into the marked samples of a component's row. */
CF_INLINE void
blend_marked (const CfImage *image, const CfPaint *paint, int component,
    int size, int y, const uint8_t *marks)
{
  const CfComponent place = image->format.component[component];
  uint32_t color = paint->color[component], alpha = paint->alpha;
  int count = cf_subsampled (image->width, place.x_shift);
  int shift = image->format.shift;
  uint8_t *row = cf_component_row (image, component, y >> place.y_shift);
  const uint8_t *end = marks + count * size;

  /* Marked pixels are few, and memchr() skips the others quickly. */
  for (const uint8_t *mark = marks;
       (mark = memchr (mark, UINT8_MAX, end - mark));) {
    do {
      uint8_t *sample = row + (mark - marks) / size * place.step;

      cf_sample_set (sample, 0, size,
          cf_paint_blend (
              cf_sample_get (sample, 0, size) >> shift, color, alpha)
              << shift);
      mark += size;
    } while (mark < end && *mark);
  }
}

CF_INLINE void
paint_samples (const CfImage *image, const CfPaint *paint, int size, int y,
    uint8_t *restrict mask, uint8_t *restrict marks)
{
  const CfComponent *chroma = &image->format.component[1];
  int pairs = cf_subsampled (image->width, 1), group = 1 << chroma->y_shift;

  blend_marked (image, paint, 0, size, y, mask);
  if (chroma->x_shift) {
    /* If the width is odd, the last pair includes the mask's extra sample. */
    cf_sample_set (mask, image->width, size, 0);
    if (y % group == 0)
      memset (marks, 0, pairs * size);
    for (int x = 0; x < pairs; x++)
      cf_sample_set (marks, x, size,
          cf_sample_get (marks, x, size) | cf_sample_get (mask, 2 * x, size) |
              cf_sample_get (mask, 2 * x + 1, size));
    if ((y + 1) % group && y + 1 < image->height)
      return;
  }
  for (int i = 1; i < cf_format_colors (&image->format); i++)
    blend_marked (image, paint, i, size, y, chroma->x_shift ? marks : mask);
}

static CF_VECTORIZED void
paint_marked (const CfImage *image, const CfPaint *paint, int y, uint8_t *mask,
    uint8_t *chroma_marks)
{
  if (image->format.sample_size == 1)
    paint_samples (image, paint, 1, y, mask, chroma_marks);
  else
    paint_samples (image, paint, 2, y, mask, chroma_marks);
}

void
cf_paint_row (const CfGrayWriter *writer, const CfPaint *paint, int y,
    uint8_t *mask, uint8_t *chroma_marks)
{
  cf_gray_copy_row (writer, y);
  paint_marked (&writer->image, paint, y, mask, chroma_marks);
}
