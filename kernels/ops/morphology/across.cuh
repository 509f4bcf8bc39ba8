/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the maximum along rows, by doubling spans in shared memory; see
 * plan.h. */
#pragma once

#include "kernels/ops/morphology/largest.cuh"

/* This many spare words let the threads at a strip's ends, whose results are
 * not used, read as far as all other threads. */
constexpr int STRIP_SLACK = (CF_WINDOW_MAX_RADIUS + 1) * 2 * CF_MAX_SLOTS / 4;
constexpr int STRIP_PITCH = 4 * CF_MORPHOLOGY_MAX_THREADS + STRIP_SLACK;
constexpr int STRIP_ROWS = CF_MORPHOLOGY_STRIP_ROWS;

/* Calls @function for each word of a thread. There are four in each row, a warp
 * apart, so that the lanes use different banks. */
template <typename Function>
CF_DEVICE void
for_own_words (Function function)
{
#pragma unroll
  for (int r = 0; r < STRIP_ROWS; r++) {
#pragma unroll
    for (int w = 0; w < 4; w++)
      function (r, w, r * STRIP_PITCH + w * WARP);
  }
}

/* Merges into @largest the samples that lie @even bytes after each even byte,
 * and @odd bytes after each odd byte. */
template <int SAMPLE_SIZE>
CF_DEVICE void
add_shifted (Largest<SAMPLE_SIZE> (&largest)[STRIP_ROWS][4],
    const uint32_t *own, int even, int odd)
{
  auto word_at = [&] (int index, int bytes) {
    const uint32_t *from = own + (bytes >> 2) + index;

    return __funnelshift_r (from[0], from[1], 8 * bytes);
  };

  if (SAMPLE_SIZE == 1 && even != odd)
    for_own_words ([&] (int r, int w, int index) {
      largest[r][w].add (
          __byte_perm (word_at (index, even), word_at (index, odd), 0x7250));
    });
  else if (even % 4 != 0)
    for_own_words ([&] (int r, int w, int index) {
      largest[r][w].add (word_at (index, even));
    });
  else
    for_own_words ([&] (int r, int w, int index) {
      largest[r][w].add (own[(even >> 2) + index]);
    });
}

/* Copies the vector at byte @offset of each row, with zeros in the bytes that
 * belong to no pixel. */
template <int SAMPLE_SIZE>
CF_DEVICE void
load_strip (uint32_t *strip, const CfWindowPlane &plane, int top, int offset,
    uint32_t flip)
{
  int row_bytes = plane.length * SAMPLE_SIZE;
  int inside = offset < 0 ? 0 : row_bytes - offset;
  Words<4> rows[STRIP_ROWS];
  Words<4> bits = make_words<4> ([&] (int w) {
    return first_bytes (w, inside) & value_bits (plane, offset + 4 * w);
  });

#pragma unroll
  for (int r = 0; r < STRIP_ROWS; r++)
    rows[r] = load_words<4> (
        plane.in, min (top + r, plane.bottom - 1), max (offset, 0), row_bytes);
#pragma unroll
  for (int r = 0; r < STRIP_ROWS; r++)
    ((uint4 *) (strip + r * STRIP_PITCH))[threadIdx.x] =
        make_words<4> ([&] (int w) {
          return (rows[r][w] ^ flip) & bits[w];
        }).vector (0);
}

template <int SAMPLE_SIZE>
CF_DEVICE void
filter_across (const CfMorphologyArguments &args)
{
  __shared__ uint4 vectors[(STRIP_SLACK + STRIP_ROWS * STRIP_PITCH) / 4];
  uint32_t *strip = (uint32_t *) vectors + STRIP_SLACK;
  Band band (args.frame.bands);
  const CfWindowPlane &plane = args.frame.plane[band.index];
  const CfWindowParity even = plane.parity[0], odd = plane.parity[1];
  int top = plane.top + band.number * STRIP_ROWS;
  int width = blockDim.x * VECTOR_BYTES - 2 * args.margin;
  int left = blockIdx.x * width;
  int end = min (left + width, plane.length * SAMPLE_SIZE);
  int first_word = threadIdx.x / WARP * 4 * WARP + threadIdx.x % WARP;
  uint32_t *own = strip + first_word;
  Largest<SAMPLE_SIZE> spans[STRIP_ROWS][4], windows[STRIP_ROWS][4];

  if (left >= end)
    return;
  load_strip<SAMPLE_SIZE> (strip, plane, top,
      left - args.margin + threadIdx.x * VECTOR_BYTES, args.flip);
  __syncthreads ();
  for_own_words ([&] (int r, int w, int index) { spans[r][w] = own[index]; });

  for (int span = 1; span <= max (even.radius, odd.radius); span *= 2) {
    add_shifted (spans, own,
        cf_morphology_look_ahead (&even, span) * SAMPLE_SIZE,
        cf_morphology_look_ahead (&odd, span) * SAMPLE_SIZE);
    __syncthreads ();
    for_own_words (
        [&] (int r, int w, int index) { own[index] = spans[r][w].word (); });
    __syncthreads ();
  }

  add_shifted (windows, own, cf_morphology_first_span (&even) * SAMPLE_SIZE,
      cf_morphology_first_span (&odd) * SAMPLE_SIZE);
  add_shifted (windows, own, cf_morphology_last_span (&even) * SAMPLE_SIZE,
      cf_morphology_last_span (&odd) * SAMPLE_SIZE);

  /* The intermediate frame has rows of whole, aligned words. */
  for_own_words ([&] (int r, int w, int index) {
    int offset = left - args.margin + 4 * (first_word + w * WARP);

    if (offset >= left && offset < end && top + r < plane.bottom)
      *(uint32_t *) (plane_row (plane.out, top + r) + offset) =
          windows[r][w].word ();
  });
}
