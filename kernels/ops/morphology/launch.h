/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the morphology kernels and their launcher agree on. */
#pragma once

#include "kernels/ops/box/window.h"
#include "kernels/ops/morphology/plan.h"

/* Along rows, a block has a thread for each vector of a strip and its margins.
 */
#define CF_MORPHOLOGY_MAX_THREADS 256
/* Enough to keep four planes of the greatest height within a grid's height. */
#define CF_MORPHOLOGY_STRIP_ROWS 3

/* Down columns, a thread makes one word in each of a group of rows, and a block
 * has a warp for each of several groups. */
#define CF_MORPHOLOGY_GROUP 16
#define CF_MORPHOLOGY_GROUPS 8

typedef struct {
  CfWindowFrame frame;
  /* All ones to erode. The frame between the two kernels stays inverted. */
  uint32_t flip;
  int margin; /* bytes at each side of a strip, in whole vectors */
} CfMorphologyArguments;
