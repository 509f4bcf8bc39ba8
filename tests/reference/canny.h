/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/canny/canny.h"
#include "tests/reference/picture.h"

/* @format is the input's, or ref_gray_format() of it. */
RefPicture *ref_canny (
    const RefPicture *in, GstVideoFormat format, const CfCannyParams *params);
