/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This code paints on the GPU, a run of 16 pixels at a time. */
#pragma once

#include "kernels/pixel/paint.h"

#include "kernels/pixel/writer.cuh"

/* Applies cf_paint_blend() to a word of samples. @color holds sample values
 * that are not shifted. */
template <int SIZE>
CF_DEVICE uint32_t
blend_word (const CfGrayWriter &writer, const CfPaint &paint, uint32_t word,
    uint32_t color)
{
  int shift = writer.image.format.shift;

  if (SIZE == 1)
    return scale_bytes (word, 255 - paint.alpha,
        even_bytes (color) * paint.alpha, odd_bytes (color) * paint.alpha);

  word >>= shift;
  return join_halfwords (
             cf_paint_blend (word & 0xffff, color & 0xffff, paint.alpha),
             cf_paint_blend (word >> 16, color >> 16, paint.alpha))
      << shift;
}

/* Copies part of a plane's row, with the colour blended in under @cover. */
template <int SIZE, int N>
CF_DEVICE void
paint_words (const CfGrayWriter &writer, const CfPaint &paint, int plane, int y,
    int offset, const Words<N> &cover)
{
  uint32_t value_bits = SIZE == 1
      ? UINT32_MAX
      : cf_format_value_bits (&writer.image.format) * EACH_HALFWORD;
  Words<N> source = load_source<N> (writer, plane, y, offset);

  store_image (writer, plane, y, offset, make_words<N> ([&] (int i) {
    uint32_t plain = source[i] & value_bits;
    uint32_t blended = blend_word<SIZE> (
        writer, paint, plain, paint.pattern[plane][i % CF_PATTERN_WORDS]);

    return (blended & cover[i]) | (plain & ~cover[i]);
  }));
}

/* @marks has a byte per pixel. This marks both pixels of a pair if either is
 * marked. */
CF_DEVICE Words<4>
mark_pairs (const Words<4> &marks)
{
  return make_words<4> (
      [&] (int i) { return marks[i] | __byte_perm (marks[i], 0, 0x2301); });
}

/* Paints the planes after the first. @marks combines the marks of all rows that
 * share these samples. */
template <int SIZE>
CF_DEVICE void
paint_other_planes (const CfGrayWriter &writer, const CfPaint &paint, int x,
    int y, Words<4> marks)
{
  const CfFormat &format = writer.image.format;
  const CfComponent &place = format.component[1];
  int run_bytes = (CF_RUN >> place.x_shift) * place.step;
  int offset = x / CF_RUN * run_bytes;

  if (place.x_shift)
    marks = mark_pairs (marks);

  /* Two runs share one vector. The thread of the first run writes it, and gets
   * the second run's marks from the next thread. */
  if (SIZE == 1 && run_bytes < VECTOR_BYTES) {
    int lane = (threadIdx.y * blockDim.x + threadIdx.x) % WARP;
    uint32_t both_threads = 1U << lane | 1U << (lane ^ 1);

    marks = make_words<4> ([&] (int i) {
      uint32_t own =
          __byte_perm (marks[i % 2 * 2], marks[i % 2 * 2 + 1], 0x6420);

      return i < 2 ? own : __shfl_xor_sync (both_threads, own, 1);
    });
    if (offset % VECTOR_BYTES)
      return;
  }

#pragma unroll 1
  for (int plane = 1; plane < format.n_planes; plane++) {
    if (run_bytes > VECTOR_BYTES)
      paint_words<SIZE> (
          writer, paint, plane, y, offset, repeat_samples<2, 1> (marks));
    else
      paint_words<SIZE> (
          writer, paint, plane, y, offset, plane < 3 ? marks : Words<4>{});
  }
}

/* Paints the run at (@x, @y). Each byte of @marks is 0xff or 0, and is 0 beyond
 * the width. If @y is odd, @marks_above holds the marks of the previous row.
 * Lanes 2n and 2n + 1 must call this together, for runs 2m and 2m + 1 of one
 * row, even if those lie beyond the width. */
template <int SIZE>
CF_DEVICE void
paint_run (const CfGrayWriter &writer, const CfPaint &paint, int x, int y,
    const Words<4> &marks, const Words<4> &marks_above)
{
  const CfFormat &format = writer.image.format;

  if (writer.packing == (SIZE == 1 ? CF_PACKING_RGB32 : CF_PACKING_RGB64)) {
    auto cover = repeat_samples<4 * SIZE, 1> (marks);

    paint_words<SIZE> (writer, paint, 0, y, 4 * SIZE * x,
        make_words<16 * SIZE> (
            [&] (int i) { return cover[i] & ~alpha_bits<SIZE> (writer, i); }));
  } else if (SIZE == 1 && writer.packing == CF_PACKING_RGB24) {
    paint_words<1> (writer, paint, 0, y, 3 * x, repeat_samples<3, 1> (marks));
  } else if (SIZE == 1 && writer.packing == CF_PACKING_PACKED_YUV) {
    auto luma = repeat_samples<2, 1> (marks);
    auto chroma = repeat_samples<2, 1> (mark_pairs (marks));
    uint32_t chroma_bits = format.component[0].offset ? 0x00ff00ff : 0xff00ff00;

    paint_words<1> (writer, paint, 0, y, 2 * x, make_words<8> ([&] (int i) {
      return luma[i] | (chroma[i] & chroma_bits);
    }));
    finish_packed_yuv (writer, x, CF_RUN, y);
  } else {
    int y_shift = format.component[1].y_shift;
    bool shares_above = y & y_shift;

    paint_words<SIZE> (
        writer, paint, 0, y, SIZE * x, repeat_samples<SIZE, 1> (marks));
    if (format.n_planes > 1 &&
        (!y_shift || shares_above || y + 1 == writer.image.height))
      paint_other_planes<SIZE> (
          writer, paint, x, y >> y_shift, make_words<4> ([&] (int i) {
            return marks[i] | (shares_above ? marks_above[i] : 0);
          }));
  }
}
