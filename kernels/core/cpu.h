/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the CPU back end's loops share. */
#pragma once

#include <stdint.h>

/* Compiles a function for AVX-512 and AVX2 too, and picks one at run time.
 * That happens before ThreadSanitizer has started, and would crash it. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__)
#define CF_VECTORIZED \
  __attribute__ (( \
      target_clones ("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#define CF_HAS_AVX512 __builtin_cpu_supports ("x86-64-v4")
#else
#define CF_VECTORIZED
#define CF_HAS_AVX512 0
#endif

/* A 16-bit sample of a frame, which may lie at an odd address. */
typedef uint16_t __attribute__ ((aligned (1), may_alias)) CfSample16;
/* Likewise, four bytes. */
typedef uint32_t __attribute__ ((aligned (1), may_alias)) CfWord;

/* The nearest code. Ties go to the even one, as they do in floats. */
static inline uint8_t
cf_round_sixteenths (uint16_t sixteenths)
{
  return (uint16_t) (sixteenths + 7 + (sixteenths >> 4 & 1)) >> 4;
}

/* Starts to fetch memory that a later loop needs, so that a loop which is busy
 * with arithmetic hides the wait. It may reach beyond a frame. */
static inline void
cf_prefetch (const uint8_t *start, int size)
{
  for (int i = 0; i < size; i += 64)
    __builtin_prefetch (start + i, 0, 2);
}
