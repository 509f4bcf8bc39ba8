/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The input of operations whose time depends on what they see. */
#pragma once

#include "tests/support/scenes.h"

/* From now on, the picture is this binary PGM of 8 bits. Ends the program on an
 * error. */
void picture_load (const char *path);

/* Tiles the picture over @frame. Without one, draws a scene of shapes. */
void picture_draw (RefPicture *frame);
