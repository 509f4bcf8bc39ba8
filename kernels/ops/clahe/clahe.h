/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation is contrast-limited adaptive histogram equalisation (CLAHE),
 * with OpenCV's arithmetic. The output has the input's format, which must have
 * a CfPacking.
 *
 * It equalises luma, or the BT.601 gray of RGB, whose change is then added to
 * each channel. The histograms have a bin for each level of the format's depth,
 * so limited range is stretched first and compressed afterwards. */
#pragma once

#include "kernels/core/call.h"

#define CF_CLAHE_MAX_TILES 32

typedef struct {
  /* No bin counts more than this many times the mean. It is above 0. */
  double clip_limit;
  int tiles; /* The grid has this many tiles along each side. */
} CfClaheParams;

CF_DECLARE_OPERATION (clahe, CfClaheParams)
