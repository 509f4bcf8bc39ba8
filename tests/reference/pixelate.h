/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/pixelate/pixelate.h"
#include "tests/reference/picture.h"

RefPicture *ref_pixelate (const RefPicture *in, const CfWindowParams *params);
