/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Several samples in one 32-bit word: four bytes, or two fields of 16 bits.
 * docs/packed-arithmetic.md explains the tricks. */
#pragma once

#include "kernels/device/vector.cuh"

#include <cuda_fp16.h>

constexpr uint32_t WHOLE_WARP = UINT32_MAX;

constexpr uint32_t EACH_BYTE = 0x01010101, EACH_FIELD = 0x00010001;

CF_DEVICE uint32_t
even_bytes (uint32_t word)
{
  return word & 0xff * EACH_FIELD;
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

/* The low 16 bits of each. */
CF_DEVICE uint32_t
join_fields (uint32_t first, uint32_t second)
{
  return __byte_perm (first, second, 0x5410);
}

/* (byte * factor + field + 127) / 255 for each byte of @word and its field in
 * @even or @odd. With t = n + 128, that division is (t + t / 256) / 256. */
CF_DEVICE uint32_t
scale_bytes (uint32_t word, uint32_t factor, uint32_t even, uint32_t odd)
{
  even += even_bytes (word) * factor + 128 * EACH_FIELD;
  odd += odd_bytes (word) * factor + 128 * EACH_FIELD;
  return __byte_perm (even + odd_bytes (even), odd + odd_bytes (odd), 0x7351);
}

/* Sample @i, of SIZE bytes, of consecutive words. */
template <int SIZE, class Source>
CF_DEVICE uint32_t
sample_of (const Source &words, int i)
{
  if constexpr (SIZE == 1)
    return __byte_perm (words[i / 4], 0, 0x4440 + i % 4);
  else
    return i % 2 ? words[i / 2] >> 16 : words[i / 2] & 0xffff;
}

/* Gathers sample (i), the low SIZE bytes of it, for all i that fit N words. */
template <int SIZE, int N, class Function>
CF_DEVICE Words<N>
pack_samples (Function sample)
{
  Words<N> words;

#pragma unroll
  for (int i = 0; i < N; i++) {
    if constexpr (SIZE == 1)
      words[i] = join_bytes (join_fields (sample (4 * i), sample (4 * i + 2)),
          join_fields (sample (4 * i + 1), sample (4 * i + 3)));
    else
      words[i] = join_fields (sample (2 * i), sample (2 * i + 1));
  }
  return words;
}

/* The words word (0) to word (N - 1). */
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

/* Each sample of SIZE bytes, TIMES times over. */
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

/* A byte of ones for each of the low four @bits. The product puts a copy of
 * them every seven bits, so that each byte starts with its own. */
CF_DEVICE uint32_t
bytes_from_bits (uint32_t bits)
{
  return ((bits & 0xf) * 0x204081 & EACH_BYTE) * 0xff;
}

/* Of word @i, the bits that belong to the first @count bytes of all words. */
CF_DEVICE uint32_t
first_bytes (int i, int count)
{
  return __funnelshift_lc (UINT32_MAX, 0, max (8 * (count - 4 * i), 0));
}

/* The same bits, so that half2 instructions do exact arithmetic on integers
 * below 2048; see "Integers as half precision". */
CF_DEVICE half2
as_halves (uint32_t fields)
{
  return reinterpret_cast<const half2 &> (fields);
}

CF_DEVICE uint32_t
as_fields (half2 halves)
{
  return reinterpret_cast<const uint32_t &> (halves);
}
