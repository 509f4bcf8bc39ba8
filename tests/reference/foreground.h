/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions say which pixels the blobs operation sets. */
#pragma once

#include "kernels/ops/blobs/blobs.h"
#include "tests/reference/picture.h"

/* Returns one byte for each pixel, which the caller frees. */
guint8 *ref_foreground (const RefPicture *in, const CfBlobsParams *params);
/* Returns the same as a gray picture in full range. */
RefPicture *ref_foreground_mask (
    const RefPicture *in, const CfBlobsParams *params);

/* Gets a pixel's red, green and blue, where white is 255. They are not clipped,
 * and the chroma is that of the sample that covers the pixel. */
void ref_pixel_rgb (const RefPicture *in, int x, int y, double rgb[3]);

/* Returns whether a pixel is so close to a limit of the colour method that
 * either verdict is right. That is never so for 8-bit RGB in full range. */
gboolean ref_color_is_doubtful (
    const RefPicture *in, int x, int y, const CfBlobsParams *params);
