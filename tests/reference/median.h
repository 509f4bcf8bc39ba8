/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/median/median.h"
#include "tests/reference/picture.h"

RefPicture *ref_median (const RefPicture *in, const CfWindowParams *params);
