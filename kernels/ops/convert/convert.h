/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation converts from any format to any format except Bayer. Its steps
 * are, in order: crop, orientation, resize, levels, palette and colour
 * conversion.
 *
 * Chroma is resampled to its sited position in the output. If the output's
 * chroma is coarser, or its colour family or matrix differs, chroma is
 * resampled to each pixel and then averaged. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/pixel/filter.h"
#include "kernels/pixel/palette.h"
#include "kernels/pixel/view.h"

#define CF_OPAQUE_BLACK 0xff000000

/* A map has one finite value for each pixel of the output frame. It is in host
 * memory. */
typedef struct {
  int width, height;
  float *values; /* The rows run from the top, and have no padding. */
  unsigned serial; /* The serial is above 0, and differs between maps. */
  double mean; /* This is the mean of the values. Operations do not read it. */
} CfPixelMap;

/* These parameters control the resize and the levels. Let v be a resized
 * sample, clamped to the input's sample values, f the mean factor of its
 * pixels in the gain map, and d its pixel's value in the offset map. The output
 * is then:
 *
 *   luma, gray, R, G, B   (v - d - low) * g * f + black + offset
 *   chroma                (v - neutral) * g * f + neutral
 *   alpha                 v
 *
 * Here black is the output's black, and g is @gain times the factor that maps
 * low..high to the output's black..white. With @stretch, @gain and @offset are
 * ignored. Without it, low and high are the input's black and white. */
typedef struct {
  CfScaleMethod method;
  /* This part of the output shows the input, and the rest is the border. Its
   * sides lie between chroma samples or on the frame's edge. */
  CfRect picture;
  double gain, offset;
  bool stretch;
  double low, high; /* These are input sample values, and low < high. */
  const CfPixelMap *gain_map, *offset_map; /* Either may be NULL. */
} CfScaleParams;

typedef struct {
  /* The results of the levels saturate at the limits of the input's sample
   * values. With a palette, "the output" in CfScaleParams means the 8-bit gray
   * that selects a colour. */
  CfScaleParams scale;
  CfRect crop; /* The crop lies inside the input. */
  CfOrientation orientation;
  CfPalette palette;
  uint32_t border_color; /* 0xAARRGGBB */
} CfConvertParams;

CF_DECLARE_OPERATION (convert, CfConvertParams)

#ifndef __CUDACC__
/* Returns parameters that map the whole input to the whole output, with no
 * change of orientation or levels. */
static inline CfConvertParams
cf_convert_params_new (const CfImage *in, const CfImage *out)
{
  return (CfConvertParams){
    .scale = { .picture = { 0, 0, out->width, out->height }, .gain = 1 },
    .crop = { 0, 0, in->width, in->height },
    .border_color = CF_OPAQUE_BLACK,
  };
}
#endif
