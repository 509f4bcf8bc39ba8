/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends use this arithmetic to map a resized value to an output sample
 * value. */
#pragma once

#include "kernels/core/image.h"

#include <math.h>
#include <string.h>

/* Adding 2^23 rounds a float to a whole number, ties to even, and leaves that
 * number in the low bits. A smaller bias leaves a fraction. */
#define CF_BIAS 0x1p23f

/* Levels map a value v, which has been rounded by adding the bias, to (v -
 * pivot) * gain + offset. With a gain map, that result is multiplied by the
 * map's factor, and map_offset is added. */
typedef struct {
  /* The pivot is a whole sample value plus the bias, so subtracting it is
   * exact. */
  float pivot;
  float gain, offset, map_offset;
} CfLevels;

#ifndef __CUDACC__
/* Returns levels that compute (value - @origin) * @gain * factor + @offset.
 * Their pivot has no bias yet. The whole part of @origin is subtracted exactly,
 * so a large gain has no rounding error to magnify. */
static inline CfLevels
cf_levels_new (double origin, double gain, double offset, bool mapped)
{
  double pivot = rint (fmin (fmax (origin, 0), UINT16_MAX));

  /* This limit still saturates every value except the pivot, and keeps the
   * products finite. */
  gain = fmin (gain, 1e30);
  return (CfLevels){
    .pivot = pivot,
    .gain = gain,
    .offset = (pivot - origin) * gain + (mapped ? 0 : offset),
    .map_offset = mapped ? offset : 0,
  };
}
#endif

/* Returns the bias that rounds resized values: to sixteenths at 8 bits, and to
 * whole numbers at greater depths. Without the rounding, a high gain would show
 * floating-point errors in flat areas. */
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

/* Returns @value + @bias, with @value clamped to 0..@max_value. It clamps the
 * float's bits as an integer, which gives the same result, because only integer
 * minima and maxima compile to single vector instructions. */
CF_INLINE float
cf_biased (float value, float bias, float max_value)
{
  int32_t lowest = cf_float_bits (bias),
          highest = cf_float_bits (bias + max_value);
  int32_t bits = cf_float_bits (value + bias);

  bits = bits > lowest ? bits : lowest;
  bits = bits < highest ? bits : highest;
  memcpy (&value, &bits, sizeof value);
  return value;
}

/* Returns a word whose low 16 bits are the sample value nearest to @value. */
CF_INLINE uint32_t
cf_round_sample (float value, float max_value)
{
  return cf_float_bits (cf_biased (value, CF_BIAS, max_value));
}

CF_INLINE float
cf_levels_apply (CfLevels levels, float biased)
{
  return fmaf (biased - levels.pivot, levels.gain, levels.offset);
}

/* This is cf_levels_apply() for a value from which @dark is subtracted. */
CF_INLINE float
cf_levels_apply_offset (CfLevels levels, float biased, float dark)
{
  return fmaf (biased - levels.pivot - dark, levels.gain, levels.offset);
}

CF_INLINE float
cf_levels_apply_map (CfLevels levels, float value, float factor)
{
  return fmaf (value, factor, levels.map_offset);
}
