/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This CUDA path subtracts an offset map from frames that keep their format and
 * size. It has a kernel of its own, so that the others need not test for such a
 * map. */
#pragma once

#include "kernels/core/operation.h"

gboolean cf_convert_suits_maps (const CfTask *task);
gboolean cf_convert_apply_maps (CfTask *task, GError **error);
