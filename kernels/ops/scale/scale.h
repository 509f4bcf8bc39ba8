/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resizes each component, then scales its values. The output has the input's
 * colour, and its format, the other of GRAY8 and GRAY16_LE, or another 8-bit
 * RGB layout. For anything more there is the convert operation. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/pixel/filter.h"

/* One finite factor for each pixel of the output frame, in host memory. */
typedef struct {
  int width, height;
  float *factors; /* rows from the top, without padding */
  unsigned serial; /* above 0, and differs between maps */
} CfGainMap;

/* With v a resized sample, clamped to the input's codes, and f the mean factor
 * of its pixels in the gain map:
 *
 *   luma, gray, R, G, B   (v - low) * g * f + black + offset
 *   chroma                (v - neutral) * g * f + neutral
 *   alpha                 v
 *
 * Black is the output's, and g takes low..high to its black..white, times the
 * gain. With @stretch, gain and offset do not count; without, low and high are
 * the input's black and white. */
typedef struct {
  CfScaleMethod method;
  /* The part of the output that shows the input; the rest is opaque black. Its
   * sides lie between chroma samples or on the frame's edge. */
  CfRect picture;
  double gain, offset;
  bool stretch;
  double low, high; /* in the input's codes; low < high */
  const CfGainMap *gain_map; /* or NULL */
} CfScaleParams;

CF_DECLARE_OPERATION (scale, CfScaleParams)
