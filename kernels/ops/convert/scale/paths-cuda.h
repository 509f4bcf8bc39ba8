/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the CUDA paths for a call that only scales. */
#pragma once

#include "kernels/ops/convert/plan.h"

/* Call this after the general plan's gain maps have been uploaded. */
gboolean cf_scale_configure_cuda (CfConvertTask *self, GError **error);

gboolean cf_scale_suits_gain (const CfTask *task);
gboolean cf_scale_apply_gain (CfTask *task, GError **error);

gboolean cf_scale_suits_nearest (const CfTask *task);
gboolean cf_scale_nearest (CfTask *task, GError **error);

gboolean cf_scale_suits_bilinear (const CfTask *task);
gboolean cf_scale_bilinear (CfTask *task, GError **error);
gboolean cf_scale_reads_host_well (const CfTask *task);

gboolean cf_scale_suits_tiles (const CfTask *task);
gboolean cf_scale_in_tiles (CfTask *task, GError **error);
