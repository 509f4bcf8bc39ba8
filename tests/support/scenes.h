/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scenes are for operations whose work depends on what they see. Each draws
 * gray into the luma, or into every colour channel. Sample values are given at
 * 8 bits. */
#pragma once

#include "tests/reference/picture.h"

typedef void SceneFunc (RefPicture *picture);

/* Returns a new picture, with neutral chroma, into which @draw has drawn. */
RefPicture *scene_new (
    GstVideoFormat format, int width, int height, SceneFunc *draw);

/* Draws shaded, overlapping discs and boxes of all contrasts, with some
 * noise. */
void scene_draw_shapes (RefPicture *picture);

/* Draws a stripe that winds from the top left corner to the middle. At
 * cudacanny's default thresholds, with its default sigma or none, the outline
 * is an edge only because the stripe starts bright. */
void scene_draw_spiral (RefPicture *picture);
/* Draws that stripe without the bright start. */
void scene_draw_faint_spiral (RefPicture *picture);

/* Draws small squares, of which only the first is bright. */
void scene_draw_checkerboard (RefPicture *picture);

/* Draws a white line that winds inwards. Line and gaps are 1 pixel wide. */
void scene_draw_thin_spiral (RefPicture *picture);
/* Every other pixel is white, and the rest black. */
void scene_draw_pixel_checkerboard (RefPicture *picture);
/* Draws bright ellipses on a dark ground. At 4K, 386 cover 4% of the frame. */
void scene_draw_parts (RefPicture *picture);

/* Draws mid-gray with normally distributed noise. */
void scene_draw_noise (RefPicture *picture, double deviation, guint32 seed);
