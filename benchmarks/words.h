/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The benchmark's own kernels, which treat memory as plain words. */
#pragma once

#include "kernels/core/image.h"

#define WORDS_BLOCK 256

typedef struct {
  const void *from;
  void *to;
  /* It counts words of 16 bytes for the copy, and of 8 bytes otherwise. */
  size_t count;
} WordsArguments;

/* This is the finaliser of SplitMix64. */
CF_INLINE uint64_t
words_mix (uint64_t word)
{
  word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
  word = (word ^ word >> 27) * 0x94d049bb133111eb;
  return word ^ word >> 31;
}

/* A checksum is the sum of these terms, so the order of adding does not
 * matter. */
CF_INLINE uint64_t
words_checksum_term (uint64_t word, size_t index)
{
  return words_mix (word + index * 0x9e3779b97f4a7c15);
}
