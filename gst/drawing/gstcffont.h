/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions render text as sprites. */
#pragma once

#include "gst/drawing/gstcfatlas.h"

typedef struct GstCfFont GstCfFont;

/* Where Pango's @description does not say otherwise, the font is bold
 * sans-serif and @size pixels high. Text is cut off at @max_width pixels. */
GstCfFont *gst_cf_font_new (const char *description, int size, int max_width);
void gst_cf_font_free (GstCfFont *font);

/* Returns the size in pixels. */
int gst_cf_font_get_size (const GstCfFont *font);

/* Renders one line of plain @text. The pen is level with the middle of a digit.
 * Without Pango or an installed font, this uses the dot matrix font. */
const GstCfSprite *gst_cf_font_render (
    GstCfFont *font, GstCfAtlas *atlas, const char *text);
