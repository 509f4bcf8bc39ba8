/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The colour writer stores pixels of three colour values and alpha in any
 * format except Bayer. It averages them for subsampled chroma, applies a
 * matrix, and rounds. The frame outside the picture gets a border colour. */
#pragma once

#include "kernels/pixel/levels.h"

typedef struct {
  float value[4];
} CfPixel;

typedef struct {
  CfImage out;
  /* The picture's sides lie between chroma samples or on the frame's edge. */
  CfRect picture;
  float matrix[3][4];
  bool is_diagonal; /* The matrix mixes no components. */
  float alpha_gain, alpha_offset; /* With a gain of 0, alpha is not read. */
  /* If chroma straddles along an axis, it is cosited, and is a weighted average
   * of three pixels instead of two. */
  bool straddles_x, straddles_y;
  float border[4]; /* These are whole sample values. */
} CfColorWriter;

/* In the fast kernels, a thread writes a run of this many pixels in each of two
 * rows. */
#define CF_WRITER_RUN 8

typedef struct {
  int row_bytes[CF_MAX_PLANES], rows[CF_MAX_PLANES];
} CfPlaneSizes;

CF_INLINE float
cf_color_mix (const float row[4], float first, float second, float third)
{
  return fmaf (
      row[2], third, fmaf (row[1], second, fmaf (row[0], first, row[3])));
}

/* Returns output component @c, which is not yet rounded. */
CF_INLINE float
cf_color_output (const CfColorWriter *writer, int c, const CfPixel *pixel)
{
  const float *value = pixel->value;

  return c < 3 ? cf_color_mix (writer->matrix[c], value[0], value[1], value[2])
               : fmaf (writer->alpha_gain, value[3], writer->alpha_offset);
}

/* Returns the average for a chroma sample that covers the pixels @first and
 * @second. A sample that @straddles is centred on @first, and so includes the
 * pixel @before. */
CF_INLINE float
cf_color_average (bool straddles, float before, float first, float second)
{
  return (first + (straddles ? (before + second) * 0.5F : second)) * 0.5F;
}

#ifndef __CUDACC__
/* The writer's pixels have the colorimetry and range of @source, and alpha up
 * to @max_alpha. If @max_alpha is 0, the output is opaque. @border_color is
 * 0xAARRGGBB. */
void cf_color_writer_init (CfColorWriter *writer, const CfImage *source,
    int max_alpha, const CfImage *out, CfRect picture, uint32_t border_color);

CfPlaneSizes cf_image_plane_sizes (const CfImage *image);

/* Returns whether a RunWriter that is not GENERAL can write @format. */
bool cf_format_is_usual_output (const CfFormat *format);

/* On the CPU, a row of the picture has an array for each value. */
typedef struct {
  float *value[4];
} CfPixelRow;

typedef struct {
  const CfColorWriter *color;
  /* The caller fills these with an even row, the next row and, if chroma
   * straddles rows, the previous row. For a row beyond the picture, the caller
   * repeats the edge. */
  CfPixelRow rows[3];

  CfPixelRow averages[2];
  float *spare;
  uint32_t *samples[4];
} CfRowWriter;

#define CF_ROW_WRITER_LINES (6 * 4 + 1)

/* @lines holds CF_ROW_WRITER_LINES arrays of @length floats, and @length is at
 * least the frame's width. Values that the caller never fills must be zeros. */
CfRowWriter cf_row_writer_new (
    const CfColorWriter *color, float *lines, size_t length);
void cf_row_writer_write (const CfRowWriter *self, int y);

static inline bool
cf_color_writer_shows_row (const CfColorWriter *writer, int y)
{
  return y >= writer->picture.y &&
      y < writer->picture.y + writer->picture.height;
}
#endif
