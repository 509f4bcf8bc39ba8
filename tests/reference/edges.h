/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/edges/edges.h"
#include "tests/reference/picture.h"

/* @format is the input's, or ref_gray_format() of it. */
RefPicture *ref_edges (
    const RefPicture *in, GstVideoFormat format, const CfEdgesParams *params);

/* Returns @in with @color blended in wherever the gray @mask is not 0. */
RefPicture *ref_paint (
    const RefPicture *in, const RefPicture *mask, guint32 color);
