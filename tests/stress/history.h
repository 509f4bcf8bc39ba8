/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The reference's side of a stage whose results depend on all earlier frames.
 */
#pragma once

#include "tests/stress/chain.h"

/* Starts as zeros. */
typedef struct {
  gpointer memory; /* the model's */
  GstCaps *in_caps, *out_caps;
} History;

/* What @element, which runs @stage, should have found in @in just now. New caps
 * start the history again. NULL once the element is being stopped. */
GstStructure *history_follow (History *history, const Stage *stage,
    GstElement *element, const RefPicture *in, GstClockTime elapsed);
void history_clear (History *history, const Stage *stage);
