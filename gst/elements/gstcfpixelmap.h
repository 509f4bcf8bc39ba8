/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads gain maps and offset maps from one-channel PFM files. */
#pragma once

#include "kernels/ops/convert/convert.h"

#include <glib.h>

/* The file must have this size. An error names the @kind of map, the file and
 * the cause. */
CfPixelMap *gst_cf_pixel_map_load (const char *kind, const char *location,
    int width, int height, GError **error);
gboolean gst_cf_pixel_map_exists (
    const char *kind, const char *location, GError **error);
void gst_cf_pixel_map_free (CfPixelMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (CfPixelMap, gst_cf_pixel_map_free)
