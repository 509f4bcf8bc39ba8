/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/scale/scale.h"
#include "tests/reference/picture.h"

/* An empty params->picture stands for the whole output. */
RefPicture *ref_scale (const RefPicture *in, GstVideoFormat format, int width,
    int height, const CfScaleParams *params);
/* How far a right result may be from @out, which ref_scale() returned. */
int ref_scale_tolerance (
    const RefPicture *in, const RefPicture *out, const CfScaleParams *params);
