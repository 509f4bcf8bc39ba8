/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/draw/draw.h"
#include "tests/reference/picture.h"

RefPicture *ref_draw (const RefPicture *in, const CfDrawParams *params);
