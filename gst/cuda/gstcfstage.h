/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/core/image.h"

/* As cf_image_copy(), on a few threads if the frame is large. One core copies
 * several times slower than PCIe, and so does the driver from unpinned memory.
 */
void gst_cf_stage_image (const CfImage *from, const CfImage *to);
