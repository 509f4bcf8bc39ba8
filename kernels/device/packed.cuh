/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions work on several samples in one 32-bit word: four bytes, or
 * two 16-bit halfwords. docs/packed-arithmetic.md explains the techniques. */
#pragma once

#include "kernels/device/vector.cuh"

#include <cuda_fp16.h>

constexpr uint32_t WHOLE_WARP = UINT32_MAX;

constexpr uint32_t EACH_BYTE = 0x01010101, EACH_HALFWORD = 0x00010001;

CF_DEVICE uint32_t
even_bytes (uint32_t word)
{
  return word & 0xff * EACH_HALFWORD;
}

CF_DEVICE uint32_t
odd_bytes (uint32_t word)
{
  return __byte_perm (word, 0, 0x4341);
}

/* Undoes even_bytes() and odd_bytes(). */
CF_DEVICE uint32_t
join_bytes (uint32_t even, uint32_t odd)
{
  return __byte_perm (even, odd, 0x6240);
}

/* Returns a word made of the low halfwords of @first and @second. */
CF_DEVICE uint32_t
join_halfwords (uint32_t first, uint32_t second)
{
  return __byte_perm (first, second, 0x5410);
}

/* Returns (byte * factor + addend + 127) / 255 for each byte of @word, where
 * the addend is the byte's halfword in @even or @odd. The rounded quotient n /
 * 255 is computed as (t + t / 256) / 256, with t = n + 128. */
CF_DEVICE uint32_t
scale_bytes (uint32_t word, uint32_t factor, uint32_t even, uint32_t odd)
{
  even += even_bytes (word) * factor + 128 * EACH_HALFWORD;
  odd += odd_bytes (word) * factor + 128 * EACH_HALFWORD;
  return __byte_perm (even + odd_bytes (even), odd + odd_bytes (odd), 0x7351);
}

/* Returns sample @i of @words, which hold samples of SIZE bytes. */
template <int SIZE, class Source>
CF_DEVICE uint32_t
sample_of (const Source &words, int i)
{
  if constexpr (SIZE == 1)
    return __byte_perm (words[i / 4], 0, 0x4440 + i % 4);
  else
    return i % 2 ? words[i / 2] >> 16 : words[i / 2] & 0xffff;
}

/* Packs the low SIZE bytes of sample (0), sample (1) and so on into N words. */
template <int SIZE, int N, class Function>
CF_DEVICE Words<N>
pack_samples (Function sample)
{
  Words<N> words;

#pragma unroll
  for (int i = 0; i < N; i++) {
    if constexpr (SIZE == 1)
      words[i] =
          join_bytes (join_halfwords (sample (4 * i), sample (4 * i + 2)),
              join_halfwords (sample (4 * i + 1), sample (4 * i + 3)));
    else
      words[i] = join_halfwords (sample (2 * i), sample (2 * i + 1));
  }
  return words;
}

/* Returns the words word (0) to word (N - 1). */
template <int N, class Function>
CF_DEVICE Words<N>
make_words (Function word)
{
  Words<N> words;

#pragma unroll
  for (int i = 0; i < N; i++)
    words[i] = word (i);
  return words;
}

/* Returns @words with each sample of SIZE bytes repeated TIMES times. */
template <int TIMES, int SIZE, int N>
CF_DEVICE Words<TIMES * N>
repeat_samples (const Words<N> &words)
{
  return make_words<TIMES * N> ([&] (int i) {
    uint32_t selector = 0;

#pragma unroll
    for (int k = 0; k < 4; k++) {
      int byte = 4 * (i % TIMES) + k;

      selector |= (byte / (TIMES * SIZE) * SIZE + byte % SIZE) << 4 * k;
    }
    return __byte_perm (words[i / TIMES], 0, selector);
  });
}

/* Expands each of the low four @bits to a byte of 0xff or 0. The product
 * repeats them every seven bits, so that bit n lands at the bottom of byte
 * n. */
CF_DEVICE uint32_t
bytes_from_bits (uint32_t bits)
{
  return ((bits & 0xf) * 0x204081 & EACH_BYTE) * 0xff;
}

/* Returns a mask of the bits in word @i of an array that belong to the array's
 * first @count bytes. */
CF_DEVICE uint32_t
first_bytes (int i, int count)
{
  return __funnelshift_lc (UINT32_MAX, 0, max (8 * (count - 4 * i), 0));
}

/* Reinterprets two halfwords as half2, whose instructions then do exact
 * arithmetic on integers below 2048; see "Integers as half precision" in
 * docs/packed-arithmetic.md. */
CF_DEVICE half2
as_halves (uint32_t halfwords)
{
  return reinterpret_cast<const half2 &> (halfwords);
}

CF_DEVICE uint32_t
as_halfwords (half2 halves)
{
  return reinterpret_cast<const uint32_t &> (halves);
}
