/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/tone/tone.h"
#include "tests/reference/picture.h"

/* clang-format off */
#define REF_BT2020_PRIMARIES { { 0.708, 0.292 }, { 0.17, 0.797 }, { 0.131, 0.046 } }
/* clang-format on */

RefPicture *ref_tone (
    const RefPicture *in, const GstVideoInfo *out, const CfToneParams *params);

/* Returns how far a correct result may be from @out, which ref_tone()
 * returned. */
int ref_tone_tolerance (
    const RefPicture *in, const RefPicture *out, const CfToneParams *params);

/* Returns a LUT that bends and mixes the channels. The caller frees it with
 * g_free(). A size of 0 leaves that part out. */
CfLut *ref_lut_new (int curves_size, int cube_size, double strength);
/* Returns the text of a .cube file for @lut, whose domains must be 0 to 1. */
GString *ref_lut_to_text (const CfLut *lut);
