/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/paint.h"

void
cf_paint_init (CfPaint *paint, const CfImage *image, uint32_t argb)
{
  int size = image->format.sample_size;

  *paint = (CfPaint){ .alpha = argb >> 24 };
  cf_image_color_values (image, argb, paint->color);
  for (int c = 0; c < cf_format_colors (&image->format); c++) {
    CfSamples samples = cf_image_samples (image, c);
    uint8_t *row = (uint8_t *) paint->pattern[samples.plane];

    for (int i = samples.offset; i < 4 * CF_PATTERN_WORDS / size;
         i += samples.step)
      cf_sample_set (row, i, size, paint->color[c]);
  }
}
