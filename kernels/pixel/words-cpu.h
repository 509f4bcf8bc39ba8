/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions convert pixels of three bytes to little-endian words, and
 * back. Vector code shifts the parts of a word much faster than it shuffles
 * bytes. */
#pragma once

#include "kernels/pixel/sample.h"
#include "kernels/pixel/shuffle-cpu.h"

#include <glib.h>
#include <string.h>

CF_INLINE bool
cf_format_is_packed_rgb8 (const CfFormat *format)
{
  return format->family == CF_FAMILY_RGB && format->depth == 8 &&
      format->n_planes == 1;
}

CF_INLINE uint32_t
cf_word_get (const uint8_t *row, ptrdiff_t index)
{
  /* The static analyser cannot tell that cf_words_from_triples() has set these
   * words. */
  /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn) */
  return GUINT32_FROM_LE (((const CfWord *) row)[index]);
}

/* Returns unit @index of a row whose units have 1, 2 or 4 bytes. */
CF_INLINE uint32_t
cf_unit_get (const uint8_t *row, ptrdiff_t index, int size)
{
  return size == 4 ? cf_word_get (row, index)
                   : cf_sample_get (row, index, size);
}

CF_INLINE void
cf_word_set (uint8_t *row, ptrdiff_t index, uint32_t word)
{
  ((CfWord *) row)[index] = GUINT32_TO_LE (word);
}

/* A vector of 16 bytes lies within this many pixels of three bytes. */
#define CF_TRIPLES_PER_VECTOR 6

/* The last byte of each resulting word is undefined. */
CF_INLINE void
cf_words_from_triples (
    uint8_t *restrict words, const uint8_t *restrict triples, int count)
{
  ptrdiff_t x = 0;

#pragma GCC unroll 4
  for (; x + CF_TRIPLES_PER_VECTOR <= count; x += 4) {
    CfBytes v = cf_bytes_load (triples + 3 * x);

    cf_bytes_store (words + 4 * x,
        CF_SHUFFLE (v, v, 0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12));
  }
  /* A short row would otherwise spend much of its time in the last loop. */
  if (x > 0 && x + 4 <= count) {
    CfBytes v = cf_bytes_load (triples + 3 * x - 4);

    cf_bytes_store (words + 4 * x,
        CF_SHUFFLE (
            v, v, 4, 5, 6, 7, 7, 8, 9, 10, 10, 11, 12, 13, 13, 14, 15, 15));
    x += 4;
  }
  for (; x < count; x++)
    cf_word_set (words, x,
        triples[3 * x] | triples[3 * x + 1] << 8 | triples[3 * x + 2] << 16);
}

/* Returns four pixels in the first 12 bytes of a vector. */
CF_INLINE CfBytes
cf_four_triples (const uint8_t *words)
{
  CfBytes v = cf_bytes_load (words);

  return CF_SHUFFLE (v, v, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
}

/* Each store's last four bytes are overwritten by the next. */
CF_INLINE void
cf_words_to_triples (
    const uint8_t *restrict words, uint8_t *restrict triples, int count)
{
  ptrdiff_t x = 0;

#pragma GCC unroll 4
  for (; x + CF_TRIPLES_PER_VECTOR <= count; x += 4)
    cf_bytes_store (triples + 3 * x, cf_four_triples (words + 4 * x));
  if (x + 4 <= count) {
    CfBytes v = cf_four_triples (words + 4 * x);

    memcpy (triples + 3 * x, &v, 12);
    x += 4;
  }
  for (; x < count; x++)
    memcpy (triples + 3 * x, words + 4 * x, 3);
}

/* Copies two neighbouring units of @step bytes to place @index of @pairs. Units
 * of three bytes become two words, with their unused bytes in the middle. */
CF_INLINE void
cf_pair_copy (uint8_t *pairs, ptrdiff_t index, const uint8_t *from, int step)
{
  if (step == 3) {
    memcpy (pairs + 8 * index, from, 4);
    memcpy (pairs + 8 * index + 4, from + 2, 4);
  } else {
    memcpy (pairs + 2 * step * index, from, 2 * step);
  }
}

/* Returns byte @k of the left or the right unit of such a pair. @step is 3 or
 * 4. */
CF_INLINE int
cf_pair_get (
    const uint8_t *pairs, ptrdiff_t index, int is_right, int k, int step)
{
  return cf_word_get (pairs, 2 * index + is_right) >>
      8 * (k + is_right * (4 - step)) &
      0xff;
}
