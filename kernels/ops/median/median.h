/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The median of a window on every component. Input and output have one format
 * and size, and neither radius is above CF_MEDIAN_MAX_RADIUS. */
#pragma once

#include "kernels/ops/box/box.h"

#define CF_MEDIAN_MAX_RADIUS 3

CF_DECLARE_OPERATION (median, CfBoxParams)
