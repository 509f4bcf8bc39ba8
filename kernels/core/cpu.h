/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops of the CPU back end share these definitions. */
#pragma once

#include <stdint.h>

/* CF_VECTORIZED compiles a function for AVX-512 and AVX2 too, and picks one
 * version at load time. ThreadSanitizer builds go without it, because the
 * choice is made before the sanitizer has started and would crash it.
 *
 * Clang and GCC 11 can choose by only one feature, and their AVX2 version has
 * no FMA. So a function that calls fmaf() takes CF_VECTORIZED_FMA. */
#define CF_CLONES(...) __attribute__ ((target_clones (__VA_ARGS__, "default")))
#if !defined(__x86_64__) || defined(__SANITIZE_THREAD__)
#define CF_VECTORIZED
#define CF_VECTORIZED_FMA
#define CF_HAS_AVX512 0
#elif __GNUC__ >= 12
#define CF_VECTORIZED CF_CLONES ("arch=x86-64-v4", "arch=x86-64-v3")
#define CF_VECTORIZED_FMA CF_VECTORIZED
#define CF_HAS_AVX512 __builtin_cpu_supports ("x86-64-v4")
#else
#define CF_VECTORIZED CF_CLONES ("avx2")
#define CF_VECTORIZED_FMA CF_CLONES ("avx512f", "fma")
#define CF_HAS_AVX512 0
#endif

/* This type accesses a frame's 16-bit sample, which may lie at an odd
 * address. */
typedef uint16_t __attribute__ ((aligned (1), may_alias)) CfSample16;
/* This type accesses four bytes of a frame at any address. */
typedef uint32_t __attribute__ ((aligned (1), may_alias)) CfWord;

/* Returns @sixteenths / 16, rounded to nearest. Ties go to the even value, as
 * they do in floating point. */
static inline uint8_t
cf_round_sixteenths (uint16_t sixteenths)
{
  return (uint16_t) (sixteenths + 7 + (sixteenths >> 4 & 1)) >> 4;
}

/* Prefetches @size bytes that a later loop needs, so that the arithmetic in
 * between hides the latency. The range may reach beyond a frame. */
static inline void
cf_prefetch (const uint8_t *start, int size)
{
  for (int i = 0; i < size; i += 64)
    __builtin_prefetch (start + i, 0, 2);
}
