/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads LUTs from .cube files, in Adobe's form and in DaVinci Resolve's. */
#pragma once

#include "kernels/ops/tone/tone.h"

#include <glib.h>

/* This leaves 62 bytes for each line of the largest 3D table. */
#define GST_CF_CUBE_MAX_BYTES (128 << 20)

/* An error names the file, the cause and any line that is at fault. */
CfLut *gst_cf_cube_load (const char *location, GError **error);
void gst_cf_cube_free (CfLut *lut);
