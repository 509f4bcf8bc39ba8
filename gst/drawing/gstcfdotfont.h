/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fallback font has capitals, digits and a few signs, of 5 by 7 dots
 * each. */
#pragma once

#include "gst/drawing/gstcfatlas.h"

/* Adds @text to @atlas, about as large as a font of @size pixels would set it,
 * and cut off at @max_width pixels. */
const GstCfSprite *gst_cf_dot_font_render (
    GstCfAtlas *atlas, const char *text, int size, int max_width);
