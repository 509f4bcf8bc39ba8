/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/clahe/clahe.h"
#include "tests/reference/picture.h"

/* A correct result is within 1 of this. */
RefPicture *ref_clahe (const RefPicture *in, const CfClaheParams *params);
