/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation blends a colour over the colour components, and leaves alpha
 * and padding unchanged. The input and the output have the same format and
 * size. */
#pragma once

#include "kernels/window/params.h"

typedef struct {
  uint32_t color; /* 0xAARRGGBB */
  /* The regions work as in CfWindowParams. Without regions, the whole frame is
   * painted. */
  const CfRect *regions;
  int n_regions;
} CfFillParams;

CF_DECLARE_OPERATION (fill, CfFillParams)
