/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/draw/draw.h"
#include "tests/reference/picture.h"

/* @counts may be NULL if there is no trace. */
RefPicture *ref_draw (
    const RefPicture *in, const CfDrawParams *params, const RefPicture *counts);
