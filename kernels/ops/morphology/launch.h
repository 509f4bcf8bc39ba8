/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The morphology kernels and their launcher share these definitions. */
#pragma once

#include "kernels/window/launch.h"
#include "kernels/ops/morphology/plan.h"

/* In the horizontal kernel, a block has a thread for each vector of a strip and
 * of its margins. */
#define CF_MORPHOLOGY_MAX_THREADS 256
/* A block of the horizontal kernel handles this many rows. That keeps four
 * planes of the greatest height within the limit on a grid's height. */
#define CF_MORPHOLOGY_STRIP_ROWS 3

/* In the vertical kernel, a thread writes one word in each row of a group of
 * CF_MORPHOLOGY_GROUP rows. A block has CF_MORPHOLOGY_GROUPS groups, with a
 * warp for each. */
#define CF_MORPHOLOGY_GROUP 16
#define CF_MORPHOLOGY_GROUPS 8

typedef struct {
  CfWindowFrame frame;
  /* This is all ones to erode, and 0 to dilate. The intermediate frame stays
   * inverted. */
  uint32_t flip;
  /* The margin on each side of a strip, in bytes. It is whole vectors. */
  int margin;
} CfMorphologyArguments;
