/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footage comes from the folder that $GST_CUDAFILTERS_MEDIA names. */
#pragma once

#include "tests/support/watch.h"

/* If the clip or a decoder is missing, this turns a pass into a skip. */
gboolean can_play_cars (void);
/* Plays the clip through @line, with the decoder that decodebin chooses. */
Watch *watch_cars (const char *line);
/* Returns one frame of the clip as GRAY8. */
RefPicture *read_car_frame (int index);

RefPicture *read_thermal_frame (void);
