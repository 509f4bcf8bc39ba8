/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/color-writer.h"

#include "kernels/pixel/sample.h"

#include <glib.h>

static CF_VECTORIZED void
average_across (bool straddles, const float *restrict values, int width,
    float *restrict means)
{
  int last = (width - 1) / 2;

  for (ptrdiff_t i = 1; i < last; i++)
    means[i] = cf_color_average (
        straddles, values[2 * i - 1], values[2 * i], values[2 * i + 1]);
  means[0] =
      cf_color_average (straddles, values[0], values[0], values[width > 1]);
  means[last] = cf_color_average (straddles, values[MAX (2 * last - 1, 0)],
      values[2 * last], values[width - 1]);
}

static CF_VECTORIZED void
average_down (bool straddles, const float *restrict before,
    float *restrict first, const float *restrict second, int count)
{
  for (int i = 0; i < count; i++)
    first[i] = cf_color_average (straddles, before[i], first[i], second[i]);
}

/* Returns the averaged pixels that the chroma of row @index is made from. With
 * 4:2:0, they include the next row. */
static const CfPixelRow *
average_rows (const CfRowWriter *self, int index)
{
  const CfColorWriter *writer = self->color;
  int width = writer->picture.width;

  for (int c = 0; c < 3; c++) {
    float *means = self->averages[0].value[c],
          *next = self->averages[1].value[c];

    average_across (
        writer->straddles_x, self->rows[index].value[c], width, means);
    if (!writer->out.format.component[1].y_shift)
      continue;
    if (writer->straddles_y)
      average_across (
          writer->straddles_x, self->rows[2].value[c], width, self->spare);
    average_across (writer->straddles_x, self->rows[1].value[c], width, next);
    average_down (writer->straddles_y, self->spare, means, next,
        cf_subsampled (width, 1));
  }
  return &self->averages[0];
}

CF_INLINE void
round_outputs (const CfColorWriter *restrict writer, int c, CfPixelRow row,
    int count, uint32_t *restrict sample_values)
{
  float max_value = cf_component_max_value (&writer->out.format, c);

  for (int x = 0; x < count; x++) {
    CfPixel pixel = { { row.value[0][x], row.value[1][x], row.value[2][x],
        row.value[3][x] } };

    sample_values[x] =
        cf_round_sample (cf_color_output (writer, c, &pixel), max_value) &
        UINT16_MAX;
  }
}

/* Computes the sample values of component @c for a row of the frame. If @row is
 * NULL, the whole row is border. */
static CF_VECTORIZED_FMA void
make_values (const CfColorWriter *writer, int c, const CfPixelRow *row,
    uint32_t *sample_values)
{
  int shift = writer->out.format.component[c].x_shift;
  int left = writer->picture.x >> shift,
      width = cf_subsampled (writer->out.width, shift);
  int count = row ? cf_subsampled (writer->picture.width, shift) : 0;
  uint32_t border = writer->border[c];

  for (int x = 0; x < left; x++)
    sample_values[x] = border;
  if (row && c < 3)
    round_outputs (writer, MIN (c, 2), *row, count, sample_values + left);
  else if (row)
    round_outputs (writer, 3, *row, count, sample_values + left);
  for (int x = left + count; x < width; x++)
    sample_values[x] = border;
}

static CF_VECTORIZED void
store_component (
    const CfImage *out, int c, int y, const uint32_t *restrict sample_values)
{
  const CfFormat format = out->format;
  const CfComponent place = format.component[c];
  uint8_t *restrict row = cf_component_row (out, c, y >> place.y_shift);
  ptrdiff_t count = cf_subsampled (out->width, place.x_shift);

  if (place.step == 1) {
    for (ptrdiff_t x = 0; x < count; x++)
      row[x] = sample_values[x];
  } else if (format.sample_size == 1) {
    for (ptrdiff_t x = 0; x < count; x++)
      row[x * place.step] = sample_values[x];
  } else {
    for (ptrdiff_t x = 0; x < count; x++)
      cf_format_store (&format, row + x * place.step, sample_values[x]);
  }
}

static CF_VECTORIZED void
store_words (const CfImage *out, int y, uint32_t *const sample_values[4])
{
  const CfComponent *place = out->format.component;
  uint8_t *restrict row = out->plane[0].data + y * out->plane[0].stride;
  const uint32_t *a = sample_values[0], *b = sample_values[1],
                 *c = sample_values[2], *d = sample_values[3];
  int bits = out->format.depth, width = out->width;
  int shift[] = { bits * place[0].offset, bits * place[1].offset,
    bits * place[2].offset, bits * place[3].offset };

  for (ptrdiff_t x = 0; x < width; x++) {
    uint32_t word = GUINT32_TO_LE (a[x] << shift[0] | b[x] << shift[1] |
        c[x] << shift[2] | d[x] << shift[3]);

    memcpy (row + x * sizeof word, &word, sizeof word);
  }
}

void
cf_row_writer_write (const CfRowWriter *self, int y)
{
  const CfColorWriter *writer = self->color;
  const CfFormat *format = &writer->out.format;
  bool has_words = format->n_components == 4 && format->component[0].step == 4;
  const CfPixelRow *pixels =
      cf_color_writer_shows_row (writer, y) ? &self->rows[y % 2] : NULL;
  bool has_chroma = !(y & format->component[1].y_shift);
  const CfPixelRow *chroma =
      pixels && has_chroma && format->component[1].x_shift
      ? average_rows (self, y % 2)
      : pixels;

  for (int c = 0; c < format->n_components; c++) {
    bool subsampled = format->component[c].x_shift;

    if (subsampled && !has_chroma)
      continue;
    make_values (writer, c, subsampled ? chroma : pixels, self->samples[c]);
    if (!has_words)
      store_component (&writer->out, c, y, self->samples[c]);
  }
  if (has_words)
    store_words (&writer->out, y, self->samples);
}

CfRowWriter
cf_row_writer_new (const CfColorWriter *color, float *lines, size_t length)
{
  CfRowWriter self = { color };

  for (int c = 0; c < 4; c++, lines += 6 * length) {
    for (int i = 0; i < 3; i++)
      self.rows[i].value[c] = lines + i * length;
    self.averages[0].value[c] = lines + 3 * length;
    self.averages[1].value[c] = lines + 4 * length;
    self.samples[c] = (uint32_t *) (lines + 5 * length);
  }
  self.spare = lines;
  return self;
}
