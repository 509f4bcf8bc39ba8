/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws the output from the bitmap of edges. A thread draws one run in each of
 * a few rows. */
#pragma once

#include "kernels/ops/canny/launch.h"
#include "kernels/pixel/paint.cuh"

using DrawnRows = Words<CF_CANNY_DRAWN_ROWS>;

/* Returns the edge bits of a run, or 0 outside the frame. */
CF_DEVICE uint32_t
load_edges (const CfCannyBits &bits, int run, int y)
{
  unsigned runs = 2 * bits.columns;

  return (unsigned) run < runs && (unsigned) y < bits.height
      ? *cf_canny_word (&bits, run, y) >> CF_RUN
      : 0;
}

CF_DEVICE DrawnRows
load_thickened (const CfCannyDrawArguments &arguments, int run, int top)
{
  constexpr int REACH = CF_CANNY_MAX_THICKNESS / 2;
  const CfCannyBits &bits = arguments.bits;
  uint32_t wide[CF_CANNY_DRAWN_ROWS + 2 * REACH];
  auto reaches = [&] (int i) {
    return i >= -arguments.reach_before && i <= arguments.reach_after;
  };

  /* Each word holds the run's bits, with 8 bits of the runs on either side. */
#pragma unroll
  for (int i = 0; i < CF_CANNY_DRAWN_ROWS + 2 * REACH; i++) {
    int y = top - REACH + i;

    wide[i] = load_edges (bits, run - 1, y) >> 8 |
        load_edges (bits, run, y) << 8 | load_edges (bits, run + 1, y) << 24;
  }

  return make_words<CF_CANNY_DRAWN_ROWS> ([&] (int row) {
    uint32_t columns = 0, covered = 0;

#pragma unroll
    for (int i = -REACH; i <= REACH; i++)
      columns |= reaches (i) ? wide[row + REACH + i] : 0;
#pragma unroll
    for (int i = -REACH; i <= REACH; i++)
      covered |= reaches (i) ? columns >> (8 + i) : 0;
    return covered;
  });
}

/* Returns a byte for each of 16 bits: 0xff if it is set, and otherwise 0. */
CF_DEVICE Words<4>
bits_to_marks (uint32_t bits)
{
  return make_words<4> (
      [&] (int i) { return bytes_from_bits (bits >> 4 * i); });
}

/* A plain mask is one plane of full-range gray, and needs few registers. */
enum Drawing {
  PLAIN_MASK,
  MASK,
  OVERLAY
};

template <int SIZE, Drawing DRAWING>
CF_DEVICE void
draw_edges (const CfCannyDrawArguments &arguments)
{
  const CfGrayWriter &writer = arguments.writer;
  int run = blockIdx.x * WARP + threadIdx.x, x = run * CF_RUN;
  int top = (blockIdx.y * blockDim.y + threadIdx.y) * CF_CANNY_DRAWN_ROWS;
  int bottom = min (top + CF_CANNY_DRAWN_ROWS, writer.image.height);
  uint32_t inside = (1U << max (min (writer.image.width - x, CF_RUN), 0)) - 1;
  DrawnRows rows = arguments.reach_before > 0
      ? load_thickened (arguments, run, top)
      : make_words<CF_CANNY_DRAWN_ROWS> (
            [&] (int i) { return load_edges (arguments.bits, run, top + i); });
  uint64_t remaining = join_halfwords (rows[0], rows[1]) |
      (uint64_t) join_halfwords (rows[2], rows[3]) << 32;
  [[maybe_unused]] Words<4> marks_above = {};

#pragma unroll 1
  for (int y = top; y < bottom; y++, remaining >>= CF_RUN) {
    Words<4> marks = bits_to_marks (remaining & inside);

    if constexpr (DRAWING == OVERLAY) {
      paint_run<SIZE> (writer, arguments.paint, x, y, marks, marks_above);
      marks_above = marks;
    } else if constexpr (DRAWING == MASK) {
      write_gray (writer, x, y, repeat_samples<SIZE, 1> (marks));
    } else {
      store_image (writer, 0, y, SIZE * x, repeat_samples<SIZE, 1> (marks));
    }
  }
}
