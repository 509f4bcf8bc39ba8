/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Blends a colour over the colour components; alpha and filler stay as they
 * are. Input and output have one format and size. */
#pragma once

#include "kernels/ops/box/box.h"

typedef struct {
  uint32_t color; /* 0xAARRGGBB */
  /* As in CfBoxParams. Without regions, the whole frame is painted. */
  const CfRect *regions;
  int n_regions;
} CfFillParams;

CF_DECLARE_OPERATION (fill, CfFillParams)
