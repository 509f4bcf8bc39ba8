/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/reader.h"

#include <string.h>

/* @reader is passed by value, so the compiler knows that no store changes
 * it. */
CF_INLINE void
read_values (CfGrayReader reader, CfPacking packing,
    const uint8_t *const rows[3], int count, uint8_t *restrict gray)
{
  for (int x = 0; x < count; x++)
    cf_sample_set (gray, x, cf_packing_sample_size (packing),
        cf_gray_value (&reader, packing, &reader.mix, rows, x));
}

/* With a constant @shift, the vectors need not be widened. */
CF_INLINE void
read_luma (const uint8_t *row, int shift, int count, uint8_t *restrict gray)
{
  for (int x = 0; x < count; x++)
    gray[x] = cf_sample_get (row, x, 2) >> shift;
}

/* Each pixel is loaded as a word and split with shifts, so the vector code
 * needs no shuffles. */
CF_INLINE void
mix_words (CfGrayMix mix, const uint8_t *row, int count, uint8_t *restrict gray)
{
  for (int x = 0; x < count; x++) {
    uint32_t pixel, sum = mix.bias;

    memcpy (&pixel, row + x * sizeof pixel, sizeof pixel);
    for (int i = 0; i < 4; i++)
      sum += mix.weight[i] * (pixel >> 8 * i & 0xff);
    gray[x] = sum >> 16;
  }
}

/* The weights' low and high bytes are applied separately, so that every sum
 * fits 16 bits. */
CF_INLINE void
mix_bytes (CfGrayMix mix, const uint8_t *const rows[3], int step, int count,
    uint8_t *restrict gray)
{
  for (int x = 0; x < count; x++) {
    uint16_t low = mix.bias & 0xff, high = mix.bias >> 8;

    for (int i = 0; i < 3; i++) {
      uint8_t sample = step == 1 ? rows[i][x] : rows[0][x * step + i];

      low += sample * (uint16_t) (mix.weight[i] & 0xff);
      high += sample * (uint16_t) (mix.weight[i] >> 8);
    }
    gray[x] = (uint16_t) (high + (low >> 8)) >> 8;
  }
}

static CF_VECTORIZED void
convert_row (const CfGrayReader *reader, const uint8_t *const rows[3],
    int count, uint8_t *gray)
{
  switch (reader->packing) {
    case CF_PACKING_PLANE8:
      memcpy (gray, rows[0], count);
      break;
    case CF_PACKING_PACKED_YUV:
      if (reader->luma_offset)
        read_luma (rows[0], 8, count, gray);
      else
        read_luma (rows[0], 0, count, gray);
      break;
    case CF_PACKING_RGB24:
      mix_bytes (reader->mix, rows, 3, count, gray);
      break;
    case CF_PACKING_RGB32:
      mix_words (reader->mix, rows[0], count, gray);
      break;
    case CF_PACKING_PLANAR_RGB:
      mix_bytes (reader->mix, rows, 1, count, gray);
      break;
    case CF_PACKING_PLANE16:
      read_values (*reader, CF_PACKING_PLANE16, rows, count, gray);
      break;
    case CF_PACKING_RGB64:
      read_values (*reader, CF_PACKING_RGB64, rows, count, gray);
      break;
  }
}

static CF_VECTORIZED void
expand_row (const CfGrayReader *reader, int count, uint8_t *gray)
{
  const CfGrayExpansion expansion = reader->expansion;

  if (cf_packing_sample_size (reader->packing) == 1) {
    for (int x = 0; x < count; x++)
      gray[x] = cf_gray_expand8 (gray[x]);
  } else {
    for (int x = 0; x < count; x++)
      cf_sample_set (gray, x, 2,
          cf_gray_expand16 (&expansion, cf_sample_get (gray, x, 2)));
  }
}

static const uint8_t *
pixel_address (const CfGrayReader *reader, int plane, int x, int y)
{
  return reader->plane[plane].data + y * reader->plane[plane].stride +
      x * cf_packing_samples (reader->packing) *
      cf_packing_sample_size (reader->packing);
}

void
cf_gray_read_row (
    const CfGrayReader *reader, int x, int y, int count, uint8_t *gray)
{
  const uint8_t *rows[3];

  for (int i = 0; i < 3; i++)
    rows[i] = pixel_address (reader, i, x, y);
  convert_row (reader, rows, count, gray);
  if (reader->expands)
    expand_row (reader, count, gray);
}

const uint8_t *
cf_gray_peek_row (
    const CfGrayReader *reader, int x, int y, int count, uint8_t *scratch)
{
  bool plain = reader->packing == CF_PACKING_PLANE8 ||
      (reader->packing == CF_PACKING_PLANE16 &&
          reader->max_value == UINT16_MAX);

  if (plain && !reader->expands)
    return pixel_address (reader, 0, x, y);
  cf_gray_read_row (reader, x, y, count, scratch);
  return scratch;
}
