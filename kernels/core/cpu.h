/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the CPU back end's loops share. */
#pragma once

#include <stdint.h>

/* Compiles a function twice, and picks the AVX2 copy at run time. That
 * happens before ThreadSanitizer has started, and would crash it. */
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12 && \
    !defined(__SANITIZE_THREAD__)
#define CF_VECTORIZED \
  __attribute__ ((target_clones ("arch=x86-64-v3", "default")))
#else
#define CF_VECTORIZED
#endif

/* A 16-bit sample of a frame, which may lie at an odd address. */
typedef uint16_t __attribute__ ((aligned (1), may_alias)) CfSample16;
