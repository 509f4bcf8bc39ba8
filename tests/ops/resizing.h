/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The random settings that the cases of scale and convert share. */
#pragma once

#include "kernels/ops/scale/scale.h"
#include "tests/support/case.h"

void pick_output_size (Case *test, const CfRect *in, int *width, int *height);

/* @params may point to @map. Returns its factors, to free. */
float *pick_scale_params (Case *test, const RefPicture *in,
    const GstVideoInfo *out, CfScaleParams *params, CfGainMap *map);
void tell_scale_params (Case *test, const CfScaleParams *params);
