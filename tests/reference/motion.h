/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The motion detector is a heuristic, and no formula defines its results.
 * Scenes with known objects judge it; this file only checks that it is
 * consistent. */
#pragma once

#include "kernels/ops/motion/motion.h"
#include "tests/reference/picture.h"

/* Returns NULL if @results count the white pixels of @mask in each area, and if
 * each listed box touches white on all four sides. Else the message is to free.
 */
char *ref_motion_check (const CfMotion *results, const RefPicture *mask,
    const CfMotionParams *params);

/* Compares two CfMotion. Returns NULL, or a message to free. */
char *ref_motion_compare (gconstpointer expected, gconstpointer actual);
