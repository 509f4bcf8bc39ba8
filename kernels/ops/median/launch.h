/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The median's kernels and their launcher share these definitions. */
#pragma once

#include "kernels/window/launch.h"
#include "kernels/ops/median/median.h"
#include "kernels/window/plan.h"

/* A block of the general kernel writes a tile of this size. It has a thread for
 * every two samples of a row. */
#define CF_MEDIAN_TILE_BYTES 256
#define CF_MEDIAN_TILE_ROWS 34
