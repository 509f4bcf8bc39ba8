/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/window/window-cpu.h"

/* Filters a plane whose windows are all 3x3. The scratch memory must have room
 * for four rows of cf_window_padded_length() samples. */
void cf_median_filter_3x3 (const CfWindowRows *work);
