/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From any format to any other but Bayer, in this order: crop, orientation,
 * resize, values, palette, colour.
 *
 * Chroma is resampled to its true place in the output. Where the output's is
 * coarser, or its colour is of another kind, it is resampled to each pixel and
 * then averaged. */
#pragma once

#include "kernels/ops/scale/scale.h"
#include "kernels/pixel/palette.h"
#include "kernels/pixel/view.h"

#define CF_OPAQUE_BLACK 0xff000000

typedef struct {
  /* Values saturate at the input's codes. With a palette, the output's codes
   * that these speak of are those of the 8-bit gray that picks a colour. */
  CfScaleParams scale;
  CfRect crop; /* inside the input */
  CfOrientation orientation;
  CfPalette palette;
  uint32_t border_color; /* 0xAARRGGBB */
} CfConvertParams;

CF_DECLARE_OPERATION (convert, CfConvertParams)

#ifndef __CUDACC__
/* Those that leave the picture as it is. */
static inline CfConvertParams
cf_convert_params_new (const CfImage *in, const CfImage *out)
{
  return (CfConvertParams){
    .scale = { .picture = { 0, 0, out->width, out->height }, .gain = 1 },
    .crop = { 0, 0, in->width, in->height },
    .border_color = CF_OPAQUE_BLACK,
  };
}

/* The same result by the scale operation where that can give it, as it has
 * faster filters. */
CfCall cf_convert_or_scale (
    const CfImage *in, const CfImage *out, const CfConvertParams *params);
#endif
