/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Replaces each sample of every component by the median of its window. The
 * input and the output have the same format and size, and neither radius may
 * exceed CF_MEDIAN_MAX_RADIUS. */
#pragma once

#include "kernels/window/params.h"

#define CF_MEDIAN_MAX_RADIUS 3

CF_DECLARE_OPERATION (median, CfWindowParams)
