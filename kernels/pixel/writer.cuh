/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the gray writer on the GPU, which writes runs of 16 pixels. Nothing
 * is written beyond the width. */
#pragma once

#include "kernels/pixel/writer.h"

#include "kernels/device/packed.cuh"

template <int N>
CF_DEVICE Words<N>
load_source (const CfGrayWriter &writer, int plane, int y, int offset)
{
  return load_words<N> (
      writer.source[plane], y, offset, writer.row_bytes[plane]);
}

template <int N>
CF_DEVICE void
store_image (const CfGrayWriter &writer, int plane, int y, int offset,
    const Words<N> &words)
{
  store_words (
      writer.image.plane[plane], y, offset, writer.row_bytes[plane], words);
}

/* Clears the spare sample. A thread calls this after it has written @count
 * pixels from @x on. */
CF_DEVICE void
finish_packed_yuv (const CfGrayWriter &writer, int x, int count, int y)
{
  cf_clear_spare_byte (
      plane_row (writer.image.plane[0], y), writer.spare, 2 * x, 2 * count);
}

/* Stores a vector of the source, as cf_gray_copy_row() would. */
CF_DEVICE void
store_copy (const CfGrayWriter &writer, int plane, int y, int offset,
    const Words<4> &source)
{
  const CfFormat &format = writer.image.format;
  uint32_t value_bits = cf_format_value_bits (&format) *
      (format.sample_size == 1 ? EACH_BYTE : EACH_HALFWORD);

  store_image (writer, plane, y, offset,
      make_words<4> ([&] (int i) { return source[i] & value_bits; }));
  finish_packed_yuv (writer, offset / 2, VECTOR_BYTES / 2, y);
}

/* Returns a mask of the alpha or padding bits in word @i of packed RGB with
 * four samples per pixel. */
template <int SIZE>
CF_DEVICE uint32_t
alpha_bits (const CfGrayWriter &writer, int i)
{
  int offset = writer.image.format.component[3].offset;

  if (SIZE == 1)
    return 0xffU << 8 * offset;
  return i % 2 == offset / 4 ? 0xffffU << 8 * (offset % 4) : 0;
}

template <int SIZE>
CF_DEVICE void
write_rgb_with_alpha (
    const CfGrayWriter &writer, int x, int y, const Words<4 * SIZE> &values)
{
  auto gray = repeat_samples<4, SIZE> (values);
  auto source = load_source<16 * SIZE> (writer, 0, y, 4 * SIZE * x);

  store_image (writer, 0, y, 4 * SIZE * x, make_words<16 * SIZE> ([&] (int i) {
    uint32_t kept = alpha_bits<SIZE> (writer, i);

    return (gray[i] & ~kept) | (source[i] & kept);
  }));
}

/* A run fills the chroma vectors that start within it. */
CF_DEVICE void
write_neutral_chroma (
    const CfGrayWriter &writer, int x, int y, uint32_t neutral)
{
  const CfComponent &chroma = writer.image.format.component[1];

  if (writer.image.format.n_planes == 1 || y & chroma.y_shift)
    return;

  int start = (x >> chroma.x_shift) * chroma.step;
  int end = start + (CF_RUN >> chroma.x_shift) * chroma.step;
#pragma unroll 1
  for (int plane = 1; plane < min (writer.image.format.n_planes, 3); plane++) {
#pragma unroll 1
    for (int offset = (start + VECTOR_BYTES - 1) & -VECTOR_BYTES; offset < end;
         offset += VECTOR_BYTES)
      store_image (writer, plane, y >> chroma.y_shift, offset,
          Words<4>{ neutral, neutral, neutral, neutral });
  }
}

CF_DEVICE void
write_picture (const CfGrayWriter &writer, int x, int y, const Words<4> &values)
{
  if (writer.packing == CF_PACKING_PLANE8) {
    store_image (writer, 0, y, x, values);
    write_neutral_chroma (writer, x, y, 0x80 * EACH_BYTE);
  } else if (writer.packing == CF_PACKING_PACKED_YUV) {
    bool chroma_first = writer.image.format.component[0].offset;

    store_image (writer, 0, y, 2 * x, make_words<8> ([&] (int i) {
      return __byte_perm (
          values[i / 2] >> 16 * (i % 2), 0x80, chroma_first ? 0x1404 : 0x4140);
    }));
    finish_packed_yuv (writer, x, CF_RUN, y);
  } else if (writer.packing == CF_PACKING_RGB24) {
    store_image (writer, 0, y, 3 * x, repeat_samples<3, 1> (values));
  } else if (writer.packing == CF_PACKING_RGB32) {
    write_rgb_with_alpha<1> (writer, x, y, values);
  } else {
#pragma unroll 1
    for (int plane = 0; plane < 3; plane++)
      store_image (writer, plane, y, x, values);
  }
  if (writer.image.format.n_planes == 4)
    store_image (writer, 3, y, x, load_source<4> (writer, 3, y, x));
}

CF_DEVICE void
write_picture (const CfGrayWriter &writer, int x, int y, const Words<8> &values)
{
  const CfFormat &format = writer.image.format;

  if (writer.packing == CF_PACKING_PLANE16) {
    store_image (writer, 0, y, 2 * x,
        make_words<8> ([&] (int i) { return values[i] << format.shift; }));
    write_neutral_chroma (writer, x, y,
        (cf_format_neutral_chroma (&format) << format.shift) * EACH_HALFWORD);
  } else {
    write_rgb_with_alpha<2> (writer, x, y, values);
  }
}

/* Applies cf_compress_level() to a word of samples. */
template <int SIZE>
CF_DEVICE uint32_t
compress_word (const CfGrayWriter &writer, uint32_t word)
{
  if (SIZE == 1)
    return scale_bytes (word, writer.span, 0, 0) + writer.black * EACH_BYTE;
  return join_halfwords (
      cf_compress_level (word & 0xffff, writer.black, writer.span, 2),
      cf_compress_level (word >> 16, writer.black, writer.span, 2));
}

template <int N>
CF_DEVICE void
write_gray (const CfGrayWriter &writer, int x, int y, Words<N> gray)
{
  if (writer.compresses)
    gray = make_words<N> (
        [&] (int i) { return compress_word<N / 4> (writer, gray[i]); });
  write_picture (writer, x, y, gray);
}
