/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/scopes/scopes.h"
#include "tests/reference/picture.h"

/* Returns an empty picture of the size that the counts of @in have. */
RefPicture *ref_scopes_new_counts (const RefPicture *in);

/* Returns NULL if @counts are right for @in, or else a message to free. A pixel
 * whose exact colour lies on the border of two levels or bins may be in
 * either. */
char *ref_scopes_check (const RefPicture *in, const CfScopesParams *params,
    const RefPicture *counts);
