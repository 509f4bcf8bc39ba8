/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/annotate/annotate.h"
#include "tests/reference/picture.h"

/* The overlay has no formula, so this is one picture of it: for the @stats that
 * it fills in, on an 8-bit square of this side. */
#define REF_ANNOTATED_SIDE 64
RefPicture *ref_annotate (const RefPicture *in, CfStats *stats);
