/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/writer.h"

#include <glib.h>
#include <string.h>

static uint8_t *
plane_row (const CfPlane *plane, int y)
{
  return plane->data + y * plane->stride;
}

/* Writes each gray value to all colours of its pixel. Alpha or padding is
 * copied from the source. */
CF_INLINE void
write_packed_rgb (const CfGrayWriter *writer, CfPacking packing, int y,
    const uint8_t *restrict values)
{
  int size = cf_packing_sample_size (packing);
  int samples = cf_packing_samples (packing), width = writer->image.width;
  int kept = writer->image.format.component[3].offset / size;
  const uint8_t *restrict source = plane_row (&writer->source[0], y);
  uint8_t *restrict row = plane_row (&writer->image.plane[0], y);

  for (int x = 0; x < width; x++) {
    for (int i = 0; i < samples; i++) {
      uint32_t keep = samples == 4 && i == kept ? UINT32_MAX : 0;

      cf_sample_set (row, x * samples + i, size,
          (cf_sample_get (values, x, size) & ~keep) |
              (cf_sample_get (source, x * samples + i, size) & keep));
    }
  }
}

CF_INLINE void
write_packed_yuv (const CfImage *image, int y, const uint8_t *restrict values)
{
  int width = image->width, luma_shift = 8 * image->format.component[0].offset;
  uint32_t chroma = cf_format_neutral_chroma (&image->format)
      << (8 - luma_shift);
  uint8_t *restrict row = plane_row (&image->plane[0], y);

  for (int x = 0; x < width; x++)
    cf_sample_set (row, x, 2, values[x] << luma_shift | chroma);
  if (width % 2)
    cf_sample_set (row, width, 2, chroma);
}

CF_INLINE void
write_planes (
    const CfGrayWriter *writer, int size, int y, const uint8_t *restrict values)
{
  const CfImage *image = &writer->image;
  int width = image->width, shift = size == 1 ? 0 : image->format.shift;
  int y_shift = image->format.component[1].y_shift;
  uint32_t neutral = cf_format_neutral_chroma (&image->format) << shift;
  uint8_t *restrict luma = plane_row (&image->plane[0], y);

  for (int x = 0; x < width; x++)
    cf_sample_set (luma, x, size, cf_sample_get (values, x, size) << shift);
  if (y % (1 << y_shift))
    return;

  for (int i = 1; i < MIN (image->format.n_planes, 3); i++) {
    uint8_t *chroma = plane_row (&image->plane[i], y >> y_shift);
    int count = writer->row_bytes[i] / size;

    for (int x = 0; x < count; x++)
      cf_sample_set (chroma, x, size, neutral);
  }
}

static CF_VECTORIZED void
write_row (const CfGrayWriter *writer, int y, const uint8_t *values)
{
  const CfImage *image = &writer->image;

  switch (writer->packing) {
    case CF_PACKING_PLANE8:
      write_planes (writer, 1, y, values);
      break;
    case CF_PACKING_PLANE16:
      write_planes (writer, 2, y, values);
      break;
    case CF_PACKING_PACKED_YUV:
      write_packed_yuv (image, y, values);
      break;
    case CF_PACKING_RGB24:
      write_packed_rgb (writer, CF_PACKING_RGB24, y, values);
      break;
    case CF_PACKING_RGB32:
      write_packed_rgb (writer, CF_PACKING_RGB32, y, values);
      break;
    case CF_PACKING_RGB64:
      write_packed_rgb (writer, CF_PACKING_RGB64, y, values);
      break;
    case CF_PACKING_PLANAR_RGB:
      for (int i = 0; i < 3; i++)
        memcpy (plane_row (&image->plane[i], y), values, image->width);
      break;
  }
  if (image->format.n_planes == 4)
    memcpy (plane_row (&image->plane[3], y), plane_row (&writer->source[3], y),
        image->width);
}

CF_INLINE void
compress_samples (const CfGrayWriter *writer, int size, uint8_t *gray)
{
  uint32_t black = writer->black, span = writer->span;
  int width = writer->image.width;

  for (int x = 0; x < width; x++)
    cf_sample_set (gray, x, size,
        cf_compress_level (cf_sample_get (gray, x, size), black, span, size));
}

static CF_VECTORIZED void
compress_row (const CfGrayWriter *writer, uint8_t *gray)
{
  if (writer->image.format.sample_size == 1)
    compress_samples (writer, 1, gray);
  else
    compress_samples (writer, 2, gray);
}

void
cf_gray_write_row (const CfGrayWriter *writer, int y, uint8_t *gray)
{
  if (writer->compresses)
    compress_row (writer, gray);
  write_row (writer, y, gray);
}

static CF_VECTORIZED void
copy_value_bits (const uint8_t *restrict from, uint8_t *restrict to, int count,
    uint16_t bits)
{
  for (int x = 0; x < count; x++)
    cf_sample_set (to, x, 2, cf_sample_get (from, x, 2) & bits);
}

void
cf_gray_copy_row (const CfGrayWriter *writer, int y)
{
  const CfImage *image = &writer->image;
  const CfFormat *format = &image->format;

  for (int i = 0; i < format->n_planes; i++) {
    int y_shift = i > 0 ? format->component[1].y_shift : 0;
    const uint8_t *from = plane_row (&writer->source[i], y >> y_shift);
    uint8_t *to = plane_row (&image->plane[i], y >> y_shift);

    if (y % (1 << y_shift))
      break;
    if (format->sample_size == 1)
      memcpy (to, from, writer->row_bytes[i]);
    else
      copy_value_bits (
          from, to, writer->row_bytes[i] / 2, cf_format_value_bits (format));
  }
}
