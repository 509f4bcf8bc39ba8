/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's GaussianBlur on every component. Input and output have one format
 * and size. */
#pragma once

#include "kernels/ops/box/box.h"

typedef struct {
  CfBoxParams window;
  /* In pixels, and halved for subsampled chroma. 0 follows each radius. */
  double sigma;
} CfGaussianParams;

CF_DECLARE_OPERATION (gaussian, CfGaussianParams)
