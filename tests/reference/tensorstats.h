/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/tensorstats/tensorstats.h"

#include <glib.h>

/* Of the @n_samples whose bytes in @inside are not zero. */
CfTensorStats ref_tensorstats (CfTensorType type, const guint8 *bytes,
    int width, int n_samples, const guint8 *inside);

/* NULL, or a message to free. */
char *ref_tensorstats_compare (
    const CfTensorStats *expected, const CfTensorStats *actual);
