/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/warp/warp.h"
#include "tests/reference/picture.h"

/* Returns the picture with each position rounded to the nearest 1/32 sample. */
RefPicture *ref_warp (
    const RefPicture *in, int width, int height, const CfWarpParams *params);

/* Returns NULL if each sample of @out is within 1 of the exact value at a
 * position within 1/32 sample of the true one, or else a message to free. */
char *ref_warp_judge (
    const RefPicture *in, const RefPicture *out, const CfWarpParams *params);
