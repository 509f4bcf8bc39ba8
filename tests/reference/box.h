/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/box/box.h"
#include "tests/reference/picture.h"

RefPicture *ref_box (const RefPicture *in, const CfWindowParams *params);

/* Takes @filtered, and returns a picture that is @filtered inside the regions
 * and @in elsewhere. Without regions, it returns @filtered. */
RefPicture *ref_keep_regions (
    const RefPicture *in, RefPicture *filtered, const CfWindowParams *params);
