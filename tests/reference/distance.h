/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/distance/distance.h"
#include "tests/reference/picture.h"

/* @format is GRAY16_LE or GRAY8. */
RefPicture *ref_distance (const RefPicture *in, GstVideoFormat format,
    const CfDistanceParams *params);
