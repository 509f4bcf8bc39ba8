/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions convert pixels of three bytes to little-endian words, and
 * back. Vector code shifts the parts of a word much faster than it shuffles
 * bytes. */
#pragma once

#include "kernels/pixel/sample.h"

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

/* The last byte of each resulting word is undefined. */
CF_INLINE void
cf_words_from_triples (
    uint8_t *restrict words, const uint8_t *restrict triples, int count)
{
  for (ptrdiff_t i = 0; i < count / 4; i++) {
    uint32_t a = cf_word_get (triples, 3 * i);
    uint32_t b = cf_word_get (triples, 3 * i + 1);
    uint32_t c = cf_word_get (triples, 3 * i + 2);

    cf_word_set (words, 4 * i, a);
    cf_word_set (words, 4 * i + 1, a >> 24 | b << 8);
    cf_word_set (words, 4 * i + 2, b >> 16 | c << 16);
    cf_word_set (words, 4 * i + 3, c >> 8);
  }
  for (ptrdiff_t x = count & ~3; x < count; x++)
    cf_word_set (words, x,
        triples[3 * x] | triples[3 * x + 1] << 8 | triples[3 * x + 2] << 16);
}

CF_INLINE void
cf_words_to_triples (
    const uint8_t *restrict words, uint8_t *restrict triples, int count)
{
  for (ptrdiff_t i = 0; i < count / 4; i++) {
    uint32_t a = cf_word_get (words, 4 * i), b = cf_word_get (words, 4 * i + 1);
    uint32_t c = cf_word_get (words, 4 * i + 2);
    uint32_t d = cf_word_get (words, 4 * i + 3);

    cf_word_set (triples, 3 * i, (a & 0xffffff) | b << 24);
    cf_word_set (triples, 3 * i + 1, (b >> 8 & 0xffff) | c << 16);
    cf_word_set (triples, 3 * i + 2, (c >> 16 & 0xff) | d << 8);
  }
  for (ptrdiff_t x = count & ~3; x < count; x++)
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
