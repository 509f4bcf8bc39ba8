/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This draws the input of operations whose time depends on the picture. */
#pragma once

#include "tests/support/scenes.h"

/* Loads the picture from a binary 8-bit PGM file. Ends the program on an
 * error. */
void picture_load (const char *path);

/* Tiles the loaded picture over @frame, or draws shapes if none was loaded. */
void picture_draw (RefPicture *frame);
