/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loads a thread's strip of gray, with one more word on either side. Loading is
 * a separate step, so that rows can be prefetched. */
#pragma once

#include "kernels/ops/canny/launch.h"
#include "kernels/pixel/reader.cuh"

/* Strips are numbered along the rows, so that no lane is idle at any width. */
struct Place {
  int strip, band;
};

CF_DEVICE Place
find_place (int strips)
{
  unsigned thread = blockIdx.x * CF_CANNY_BLOCK + threadIdx.x;

  return { (int) (thread % strips), (int) (thread / strips) };
}

/* The strip's own N words start at index 1. */
template <int N> struct StripRow {
  uint32_t word[N + 2];
};

template <int N>
CF_DEVICE StripRow<N>
load_strip (const CfCannySource &source, int strip, int y)
{
  /* A strip beyond the row loads the last strip again, to avoid a branch. */
  int first = min (strip, source.last_word / N) * N;
  const uint32_t *words =
      (const uint32_t *) plane_row (source.plane, y) + first;
  uint32_t before = first > 0 ? words[-1] : 0;
  uint32_t after = first + N <= source.last_word ? words[N] : 0;

  if constexpr (N == 2) {
    uint2 own = *(const uint2 *) words;

    return { before, own.x, own.y, after };
  } else {
    uint4 own = *(const uint4 *) words;

    return { before, own.x, own.y, own.z, own.w, after };
  }
}

/* Fills in the border, which is valid for one word of pixels beyond each end of
 * the row. */
template <int N, bool EXPANDS>
CF_DEVICE StripRow<N>
finish_strip (const CfCannySource &source, int strip, StripRow<N> row)
{
  int last = source.last_word - strip * N + 1;
  uint32_t *word = row.word;

  if (strip == 0)
    word[0] = __byte_perm (word[1], word[2], source.before_row);
#pragma unroll
  for (int i = N + 1; i > 0; i--) {
    if (i == last) {
      if (i <= N)
        word[i + 1] = __byte_perm (word[i - 1], word[i], source.after_row);
      word[i] = __byte_perm (word[i - 1], word[i], source.row_end);
    }
  }

  if (EXPANDS) {
#pragma unroll
    for (uint32_t &values : row.word)
      values = join_bytes (expand_halfwords (even_bytes (values)),
          expand_halfwords (odd_bytes (values)));
  }
  return row;
}
