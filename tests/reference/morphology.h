/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/morphology/morphology.h"
#include "tests/reference/picture.h"

RefPicture *ref_morphology (
    const RefPicture *in, const CfMorphologyParams *params);
