/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads gain maps from one-channel PFM files. */
#pragma once

#include "kernels/ops/convert/convert.h"

#include <glib.h>

/* The file must have this size. An error names the file and the cause. */
CfGainMap *gst_cf_gain_map_load (
    const char *location, int width, int height, GError **error);
void gst_cf_gain_map_free (CfGainMap *map);
