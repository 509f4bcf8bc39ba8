/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A set of a frame's pixels, of any shape. */
#pragma once

#include "kernels/core/image.h"

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): they are few */
typedef struct {
  CfRect bounds; /* the smallest that holds them all */
  uint32_t n_pixels; /* may be 0 */
  /* These lie inside the frame, and neither overlap nor are empty. */
  const CfRect *rects;
  int n_rects;
} CfArea;
