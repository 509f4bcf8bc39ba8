/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/gaussian/gaussian.h"
#include "tests/reference/common.h"

/* OpenCV's GaussianBlur of @in, whose samples have @bits, 8 or 16. Returns its
 * codes, to free. */
guint16 *ref_gaussian (const RefComponent *in, int radius_x, int radius_y,
    double sigma_x, double sigma_y, int bits, CfBorder border);

RefPicture *ref_gaussian_picture (
    const RefPicture *in, const CfGaussianParams *params);
