/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/fill/fill.h"
#include "tests/reference/picture.h"

RefPicture *ref_fill (const RefPicture *in, const CfFillParams *params);
