/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a resized value to an output code: the arithmetic of both back ends. */
#pragma once

#include "kernels/core/image.h"

#include <math.h>
#include <string.h>

/* Adding 2^23 rounds a float to a whole number, ties to even, and leaves that
 * number in the low bits. A smaller bias leaves a fraction. */
#define CF_BIAS 0x1p23f

/* With v a value rounded by adding the bias: (v - pivot) * gain + offset, and
 * with a gain map that * factor + map_offset. */
typedef struct {
  float pivot; /* a whole code plus the bias, so that subtracting it is exact */
  float gain, offset, map_offset;
} CfLevels;

#ifndef __CUDACC__
/* (code - @origin) * @gain * factor + @offset, for values without a bias. The
 * whole part of @origin is subtracted exactly, so a large gain has no rounding
 * error to magnify. */
static inline CfLevels
cf_levels_new (double origin, double gain, double offset, bool mapped)
{
  double pivot = rint (fmin (fmax (origin, 0), UINT16_MAX));

  /* Saturates any code but the pivot, and keeps the products finite. */
  gain = fmin (gain, 1e30);
  return (CfLevels){
    .pivot = pivot,
    .gain = gain,
    .offset = (pivot - origin) * gain + (mapped ? 0 : offset),
    .map_offset = mapped ? offset : 0,
  };
}
#endif

/* Rounds resized values, so that no gain shows the float errors in a flat area:
 * to whole 16-bit codes, or to sixteenths of 8-bit ones. */
CF_INLINE float
cf_levels_bias (const CfFormat *format)
{
  return format->depth == 8 ? CF_BIAS / 16 : CF_BIAS;
}

CF_INLINE int32_t
cf_float_bits (float value)
{
  int32_t bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

/* @value + @bias, with @value kept within 0..@max_code. Floats compare as their
 * bits do, and only integer limits become single vector instructions. */
CF_INLINE float
cf_biased (float value, float bias, float max_code)
{
  int32_t lowest = cf_float_bits (bias),
          highest = cf_float_bits (bias + max_code);
  int32_t bits = cf_float_bits (value + bias);

  bits = bits > lowest ? bits : lowest;
  bits = bits < highest ? bits : highest;
  memcpy (&value, &bits, sizeof value);
  return value;
}

/* A word whose low 16 bits are the code nearest to @value. */
CF_INLINE uint32_t
cf_nearest_code (float value, float max_code)
{
  return cf_float_bits (cf_biased (value, CF_BIAS, max_code));
}

CF_INLINE float
cf_levels_apply (CfLevels levels, float biased)
{
  return fmaf (biased - levels.pivot, levels.gain, levels.offset);
}

CF_INLINE float
cf_levels_apply_map (CfLevels levels, float value, float factor)
{
  return fmaf (value, factor, levels.map_offset);
}
