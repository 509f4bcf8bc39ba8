/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Applies OpenCV's GaussianBlur to every component. The input and the output
 * have the same format and size. */
#pragma once

#include "kernels/window/params.h"

typedef struct {
  CfWindowParams window;
  /* Sigma is in pixels, and is halved for subsampled chroma. If it is 0, it is
   * derived from each radius. */
  double sigma;
} CfGaussianParams;

CF_DECLARE_OPERATION (gaussian, CfGaussianParams)
