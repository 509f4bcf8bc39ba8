/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random choices for the operations that filter over a window. */
#pragma once

#include "kernels/ops/box/box.h"
#include "tests/support/case.h"

/* Of CfRect, to free. Mostly there are none. */
GArray *case_regions (Case *test, const RefPicture *in);

/* Points to @regions. */
CfBoxParams case_window (Case *test, int max_radius, const GArray *regions);
