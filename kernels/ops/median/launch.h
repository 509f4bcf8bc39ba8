/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the median's kernels and their launcher agree on. */
#pragma once

#include "kernels/ops/box/window.h"
#include "kernels/ops/median/plan.h"

/* What a block of the general kernel makes. It has a thread for every two
 * samples of a row. */
#define CF_MEDIAN_TILE_BYTES 256
#define CF_MEDIAN_TILE_ROWS 34
