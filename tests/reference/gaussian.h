/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/gaussian/gaussian.h"
#include "tests/reference/common.h"

/* This computes the same as OpenCV's GaussianBlur. */
RefPicture *ref_gaussian_picture (
    const RefPicture *in, const CfGaussianParams *params);
