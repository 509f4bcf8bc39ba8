/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Text as sprites. */
#pragma once

#include "gst/drawing/gstcfatlas.h"

typedef struct GstCfFont GstCfFont;

/* What Pango's @description leaves open is bold sans-serif, @size pixels high.
 * Text is cut short at @max_width. */
GstCfFont *gst_cf_font_new (const char *description, int size, int max_width);
void gst_cf_font_free (GstCfFont *font);

/* In pixels. */
int gst_cf_font_get_size (const GstCfFont *font);

/* One line of plain @text, whose pen is level with the middle of a digit. NULL
 * if there is no font, for the reason below. */
const GstCfSprite *gst_cf_font_render (
    GstCfFont *font, GstCfAtlas *atlas, const char *text);
extern const char gst_cf_font_why_missing[];
