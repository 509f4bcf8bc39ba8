/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/tensorstats/tensorstats.h"

#include <glib.h>

/* Measures those of the @n_samples whose byte in @inside is not zero. */
CfTensorStats ref_tensorstats (CfTensorType type, const guint8 *bytes,
    int width, int n_samples, const guint8 *inside);

/* Returns NULL, or a message to free. */
char *ref_tensorstats_compare (
    const CfTensorStats *expected, const CfTensorStats *actual);
