/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures with shapes in them, for operations whose work depends on what they
 * see. Each draws gray into the luma, or into every colour channel. Codes are
 * given at 8 bits. */
#pragma once

#include "tests/reference/picture.h"

typedef void SceneFunc (RefPicture *picture);

/* Overlapping discs and boxes of all contrasts, shaded, with a little noise. */
void scene_draw_shapes (RefPicture *picture);

/* One band that winds from the top left corner to the middle. At cudacanny's
 * default thresholds, with its default sigma or none, the band's outline is an
 * edge only because the band starts bright. */
void scene_draw_spiral (RefPicture *picture);
/* The same without the bright start. */
void scene_draw_faint_spiral (RefPicture *picture);

/* Small, faint squares, but for a bright first one. */
void scene_draw_checkerboard (RefPicture *picture);

/* White on black: a line of one pixel that winds inwards, with gaps of one. */
void scene_draw_thin_spiral (RefPicture *picture);
/* Every other pixel is white, and the rest black. */
void scene_draw_pixel_checkerboard (RefPicture *picture);
/* Bright ellipses on a dark ground. At 4K they are 386, on 4% of the frame. */
void scene_draw_parts (RefPicture *picture);

/* Flat, with normally distributed noise. */
void scene_draw_noise (RefPicture *picture, double deviation, guint32 seed);
