/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/core/image.h"

/* As cf_image_copy(), on a few threads if the frame is large. One core is
 * several times slower than PCIe, as is the driver with unpinned memory. */
void gst_cf_stage_image (const CfImage *from, const CfImage *to);
