/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/box/box.h"
#include "tests/reference/picture.h"

RefPicture *ref_box (const RefPicture *in, const CfBoxParams *params);

/* Takes @filtered, and returns it with @in wherever no region is, if there are
 * any. */
RefPicture *ref_keep_regions (
    const RefPicture *in, RefPicture *filtered, const CfBoxParams *params);
