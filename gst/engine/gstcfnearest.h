/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This finds the format that loses least. */
#pragma once

#include "kernels/core/image.h"

#include <gst/video/video.h>

/* Returns the first structure of @caps that allows the best format for
 * @picture, reduced to that format. The result is empty if @caps are. @taken
 * are the peer's own caps, in its order of preference. */
GstCaps *gst_cf_nearest_format (
    const GstCaps *caps, const GstCaps *taken, const CfFormat *picture);
