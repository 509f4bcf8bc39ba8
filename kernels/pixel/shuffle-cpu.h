/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Compilers do not find byte shuffles in plain loops, so these use their vector
 * extension. One instruction does each, on x86 from SSSE3 and on Arm. */
#pragma once

#include "kernels/core/image.h"

#include <string.h>

typedef uint8_t CfBytes __attribute__ ((vector_size (16)));

/* Picks 16 bytes by their constant indices. Those of @b start at 16. */
#ifdef __clang__
#define CF_SHUFFLE(a, b, ...) __builtin_shufflevector (a, b, __VA_ARGS__)
#else
#define CF_SHUFFLE(a, b, ...) __builtin_shuffle (a, b, (CfBytes){ __VA_ARGS__ })
#endif

CF_INLINE CfBytes
cf_bytes_load (const uint8_t *from)
{
  CfBytes bytes;

  memcpy (&bytes, from, sizeof bytes);
  return bytes;
}

CF_INLINE void
cf_bytes_store (uint8_t *to, CfBytes bytes)
{
  memcpy (to, &bytes, sizeof bytes);
}

/* Picks 16 bytes by indices that are known only at run time, modulo 16. */
CF_INLINE CfBytes
cf_bytes_pick (CfBytes bytes, CfBytes indices)
{
#ifdef __clang__
  return __builtin_shufflevector (bytes, indices);
#else
  return __builtin_shuffle (bytes, indices);
#endif
}
