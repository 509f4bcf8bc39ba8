/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns a run's strength into the output: a picture, a mask or an overlay. */
#pragma once

#include "kernels/ops/edges/launch.h"
#include "kernels/pixel/writer.cuh"

/* cf_edges_blend() on a word of samples; @color holds codes. */
template <int SIZE>
CF_DEVICE uint32_t
blend_word (const CfEdgesPlan &plan, uint32_t word, uint32_t color)
{
  int shift = plan.writer.image.format.shift;

  if (SIZE == 1)
    return scale_bytes (word, 255 - plan.alpha, even_bytes (color) * plan.alpha,
        odd_bytes (color) * plan.alpha);

  word >>= shift;
  return join_fields (
             cf_edges_blend (word & 0xffff, color & 0xffff, plan.alpha),
             cf_edges_blend (word >> 16, color >> 16, plan.alpha))
      << shift;
}

/* Copies part of a plane's row, with the colour blended in under @cover. */
template <int SIZE, int N>
CF_DEVICE void
paint (const CfEdgesArguments &arguments, int plane, int y, int offset,
    const Words<N> &cover)
{
  const CfGrayWriter &writer = arguments.plan.writer;
  uint32_t code_bits = SIZE == 1
      ? UINT32_MAX
      : cf_format_code_bits (&writer.image.format) * EACH_FIELD;
  Words<N> source = load_source<N> (writer, plane, y, offset);

  store_image (writer, plane, y, offset, make_words<N> ([&] (int i) {
    uint32_t plain = source[i] & code_bits;
    uint32_t blended = blend_word<SIZE> (
        arguments.plan, plain, arguments.pattern[plane][i % CF_PATTERN_WORDS]);

    return (blended & cover[i]) | (plain & ~cover[i]);
  }));
}

/* Marks are a byte per pixel. This marks both pixels of a pair if either is. */
CF_DEVICE Words<4>
mark_pairs (const Words<4> &marks)
{
  return make_words<4> (
      [&] (int i) { return marks[i] | __byte_perm (marks[i], 0, 0x2301); });
}

/* Paints the planes after the first. @marks are those of all rows that share
 * the samples. */
template <int SIZE>
CF_DEVICE void
paint_other_planes (
    const CfEdgesArguments &arguments, int x, int y, Words<4> marks)
{
  const CfFormat &format = arguments.plan.writer.image.format;
  const CfComponent &place = format.component[1];
  int run_bytes = (CF_RUN >> place.x_shift) * place.step;
  int offset = x / CF_RUN * run_bytes;

  if (place.x_shift)
    marks = mark_pairs (marks);

  /* Two runs share a vector. The first takes the marks of the next thread. */
  if (SIZE == 1 && run_bytes < VECTOR_BYTES) {
    int lane = (threadIdx.y * CF_GRAY_TILE_RUNS + threadIdx.x) % WARP;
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
      paint<SIZE> (arguments, plane, y, offset, repeat_samples<2, 1> (marks));
    else
      paint<SIZE> (arguments, plane, y, offset, plane < 3 ? marks : Words<4>{});
  }
}

/* @marks_above are those of the row before, if @y is odd. */
template <int SIZE>
CF_DEVICE void
write_overlay (const CfEdgesArguments &arguments, int x, int y,
    const Words<4> &marks, const Words<4> &marks_above)
{
  const CfGrayWriter &writer = arguments.plan.writer;
  const CfFormat &format = writer.image.format;

  if (writer.packing == (SIZE == 1 ? CF_PACKING_RGB32 : CF_PACKING_RGB64)) {
    auto cover = repeat_samples<4 * SIZE, 1> (marks);

    paint<SIZE> (arguments, 0, y, 4 * SIZE * x,
        make_words<16 * SIZE> (
            [&] (int i) { return cover[i] & ~alpha_bits<SIZE> (writer, i); }));
  } else if (SIZE == 1 && writer.packing == CF_PACKING_RGB24) {
    paint<1> (arguments, 0, y, 3 * x, repeat_samples<3, 1> (marks));
  } else if (SIZE == 1 && writer.packing == CF_PACKING_PACKED_YUV) {
    auto luma = repeat_samples<2, 1> (marks);
    auto chroma = repeat_samples<2, 1> (mark_pairs (marks));
    uint32_t chroma_bits = format.component[0].offset ? 0x00ff00ff : 0xff00ff00;

    paint<1> (arguments, 0, y, 2 * x, make_words<8> ([&] (int i) {
      return luma[i] | (chroma[i] & chroma_bits);
    }));
    finish_packed_yuv (writer, x, CF_RUN, y);
  } else {
    int y_shift = format.component[1].y_shift;
    bool shares_above = y & y_shift;

    paint<SIZE> (arguments, 0, y, SIZE * x, repeat_samples<SIZE, 1> (marks));
    if (format.n_planes > 1 &&
        (!y_shift || shares_above || y + 1 == writer.image.height))
      paint_other_planes<SIZE> (
          arguments, x, y >> y_shift, make_words<4> ([&] (int i) {
            return marks[i] | (shares_above ? marks_above[i] : 0);
          }));
  }
}

/* Takes one thread's rows from top to bottom, starting at an even one. */
template <int SIZE> struct Output {
  Words<4> marks_above = {};

  __device__ __forceinline__ void write (
      const CfEdgesArguments &arguments, int x, int y, Words<4 * SIZE> run)
  {
    const CfEdgesPlan &plan = arguments.plan;

    if (plan.output != CF_EDGES_STRENGTH)
      run = make_words<4 * SIZE> ([&] (int i) {
        return SIZE == 1 ? __vcmpgeu4 (run[i], plan.threshold * EACH_BYTE)
                         : __vcmpgeu2 (run[i], plan.threshold * EACH_FIELD);
      });

    if (plan.output == CF_EDGES_OVERLAY) {
      Words<4> marks = make_words<4> ([&] (int i) {
        return first_bytes (i, plan.reader.width - x) &
            __byte_perm (run[SIZE * i], run[SIZE * i + SIZE - 1],
                SIZE == 1 ? 0x3210 : 0x6420);
      });

      write_overlay<SIZE> (arguments, x, y, marks, marks_above);
      marks_above = marks;
      return;
    }

    write_gray (plan.writer, x, y, run);
  }
};
