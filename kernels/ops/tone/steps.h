/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends apply these steps to a pixel. The maths libraries would differ
 * in their last bits, so every curve is a table of straight segments that the
 * host has computed. */
#pragma once

#include "kernels/pixel/color-writer.h"
#include "kernels/pixel/sample.h"

typedef enum {
  CF_TONE_FROM_PQ,
  CF_TONE_FROM_HLG,
  CF_TONE_ENCODE,
  CF_TONE_LUT_1D,
  CF_TONE_PACKED_CUBE,
  CF_TONE_FLOAT_CUBE,
  CF_TONE_N_STEPS,
} CfToneStep;

typedef struct __attribute__ ((aligned (8))) {
  float intercept, slope;
} CfSegment;

/* A curve of a signal has at most this many equal segments. */
#define CF_SIGNAL_SEGMENTS 1024

/* A curve of light is steepest near 0. So each of its octaves below 1 is cut
 * into 2^bits segments, and one more segment reaches from there to 0. Each grid
 * is the number of octaves, and then the bits. */
#define CF_ENCODE_GRID 20, 7
#define CF_OOTF_GRID 20, 5
#define CF_EETF_GRID 26, 6
#define CF_OCTAVE_SEGMENTS(octaves, bits) (((octaves) << (bits)) + 1)
#define CF_LIGHT_SEGMENTS(grid) CF_OCTAVE_SEGMENTS (grid)

/* Each curve has one further segment, for an input of exactly 1. */
typedef struct __attribute__ ((aligned (16))) {
  /* This gives the output signal, with gamma. Its input is SDR light after tone
   * mapping, and otherwise the input signal. */
  CfSegment encode[CF_LIGHT_SEGMENTS (CF_ENCODE_GRID) + 1];
  /* This turns PQ into SDR light, or HLG into scene light. */
  CfSegment decode[CF_SIGNAL_SEGMENTS + 1];
  /* For HLG, these give the OOTF's gain for a luminance, and SDR light for
   * display light. */
  CfSegment ootf[CF_LIGHT_SEGMENTS (CF_OOTF_GRID) + 1];
  CfSegment eetf[CF_LIGHT_SEGMENTS (CF_EETF_GRID) + 1];
} CfToneCurves;

/* A packed cube has a word for each point, with three fields of this size. */
#define CF_PACKED_BITS 10

typedef struct __attribute__ ((aligned (16))) {
  float value[4];
} CfCubePoint;

/* This locates one part of a LUT, and maps its domain to 0..1. */
typedef struct {
  int size, offset; /* The part starts @offset bytes into the LUT's table. */
  float gain[3], bias[3];
} CfLutAxes;

typedef struct {
  CfLutAxes curves, cube;
  /* A field of a packed cube stands for field * unit + lowest. */
  float unit, lowest;
} CfLutPlan;

typedef struct {
  unsigned steps; /* This has a bit for each CfToneStep that is taken. */
  /* R'G'B' is the matrix times the sample values less their zeros. Black is
   * then exactly 0, which matters because gamma is steep there. */
  float zero[3], to_rgb[3][3];
  float luminance[3], to_bt709[3][3];
  /* This need not be whole, so that a segment can end at the peak. */
  float decode_segments;
  CfLutPlan lut;
} CfToneSteps;

/* The first value is added last, so pixels that share chroma share the rest. */
CF_INLINE float
cf_tone_mix (const float weights[3], const float values[3])
{
  return cf_saturate (fmaf (weights[0], values[0],
      fmaf (weights[1], values[1], weights[2] * values[2])));
}

/* Replaces the sample values of @pixel with its R'G'B', from 0 to 1. */
CF_INLINE void
cf_tone_normalize (const CfToneSteps *steps, float pixel[3])
{
  const float values[3] = { pixel[0] - steps->zero[0],
    pixel[1] - steps->zero[1], pixel[2] - steps->zero[2] };

  for (int c = 0; c < 3; c++)
    pixel[c] = cf_tone_mix (steps->to_rgb[c], values);
}

CF_INLINE float
cf_signal_curve (const CfSegment *curve, float n_segments, float x)
{
#ifdef __CUDA_ARCH__
  /* The bits of this denormal are the truncated product. That is faster than a
   * conversion. */
  int index = cf_float_bits (__fmul_rd (x * n_segments, 0x1p-149F));
#else
  int index = (int) (x * n_segments);
#endif

  return fmaf (curve[index].slope, x, curve[index].intercept);
}

/* The exponent of @x and its first @bits of mantissa number the segment. */
CF_INLINE float
cf_light_curve (const CfSegment *curve, int octaves, int bits, float x)
{
  const int mantissa_bits = 23, exponent_of_1 = 127;
  int lowest = ((exponent_of_1 - octaves) << bits) - 1;
  int index = cf_float_bits (x) >> (mantissa_bits - bits);

  index = (index > lowest ? index : lowest) - lowest;
  return fmaf (curve[index].slope, x, curve[index].intercept);
}

/* Turns an HDR signal into SDR light with BT.709's primaries. */
CF_INLINE void
cf_tone_map (const CfToneSteps *steps, const CfToneCurves *curves, bool is_hlg,
    float pixel[3])
{
  float light[3];

  for (int c = 0; c < 3; c++)
    light[c] =
        cf_signal_curve (curves->decode, steps->decode_segments, pixel[c]);
  if (is_hlg) {
    float gain = cf_light_curve (
        curves->ootf, CF_OOTF_GRID, cf_tone_mix (steps->luminance, light));

    for (int c = 0; c < 3; c++)
      light[c] = cf_light_curve (
          curves->eetf, CF_EETF_GRID, cf_saturate (light[c] * gain));
  }
  for (int c = 0; c < 3; c++)
    pixel[c] = cf_tone_mix (steps->to_bt709[c], light);
}

CF_INLINE float
cf_lut_position (const CfLutAxes *axes, int c, float value)
{
  return cf_saturate (fmaf (value, axes->gain[c], axes->bias[c]));
}

/* These are the four points around a colour. Their weights add up to 2^bits. */
typedef struct {
  uint32_t offset[4], weight[4];
} CfTetrahedron;

/* The tetrahedron leads from a cell's first corner to its last, along the axes
 * in the order of their fractions. A key holds an axis's fraction above its
 * stride, so sorting the keys gives both. Neighbours along the red axis have
 * offsets that differ by @unit. */
CF_INLINE CfTetrahedron
cf_lut_find_tetrahedron (
    const CfLutAxes *axes, int bits, uint32_t unit, const float pixel[3])
{
  const uint32_t stride[3] = { unit, unit * axes->size,
    unit * axes->size * axes->size };
  const uint32_t diagonal = stride[0] + stride[1] + stride[2];
  const uint32_t shift = 32 - bits, stride_mask = (1U << shift) - 1;
  /* The bias stays in each position, and is taken out of their sum. */
  uint32_t first = -diagonal * (cf_float_bits (CF_BIAS) >> bits), key[3];

  for (int c = 0; c < 3; c++) {
    uint32_t fixed = cf_float_bits (fmaf (cf_lut_position (axes, c, pixel[c]),
        (float) ((axes->size - 1) << bits), CF_BIAS));

    first += (fixed >> bits) * stride[c];
    key[c] = (fixed << shift) + stride[c];
  }

  uint32_t most = key[0] > key[1] ? key[0] : key[1];
  uint32_t least = key[0] > key[1] ? key[1] : key[0];
  most = most > key[2] ? most : key[2];
  least = least < key[2] ? least : key[2];

  uint32_t high = most >> shift, low = least >> shift, last = first + diagonal;
  uint32_t middle = (key[0] ^ key[1] ^ key[2] ^ most ^ least) >> shift;
  CfTetrahedron found = {
    { first, first + (most & stride_mask), last - (least & stride_mask), last },
    { (1 << bits) - high, high - middle, middle - low, low },
  };
  return found;
}

/* Each field is weighted together with the fields above it, whose sum is then
 * subtracted. That takes fewer instructions than masking them off. */
CF_INLINE void
cf_lut_apply_packed (const CfLutPlan *lut, const uint8_t *cube, float pixel[3])
{
  const int bits = 11;
  CfTetrahedron around =
      cf_lut_find_tetrahedron (&lut->cube, bits, sizeof (uint32_t), pixel);
  uint32_t sums[4] = { 0, 0, 0, 0 };

  for (int i = 0; i < 4; i++) {
    uint32_t point = *(const uint32_t *) (cube + (int) around.offset[i]);

    for (int c = 0; c < 3; c++)
      sums[c] += around.weight[i] * (point >> c * CF_PACKED_BITS);
  }
  for (int c = 0; c < 3; c++) {
    int sum = sums[c] - (sums[c + 1] << CF_PACKED_BITS);

    pixel[c] =
        cf_saturate (fmaf ((float) sum, lut->unit / (1 << bits), lut->lowest));
  }
}

/* nvcc would otherwise load each of the three values by itself. */
CF_INLINE CfCubePoint
cf_lut_read_point (const CfCubePoint *point)
{
#ifdef __CUDA_ARCH__
  float4 vector = *(const float4 *) point;

  return { { vector.x, vector.y, vector.z } };
#else
  return *point;
#endif
}

CF_INLINE void
cf_lut_apply_floats (
    const CfLutPlan *lut, const CfCubePoint *cube, float pixel[3])
{
  const int bits = 16;
  CfTetrahedron around = cf_lut_find_tetrahedron (&lut->cube, bits, 1, pixel);
  float sums[3] = { 0, 0, 0 };

  for (int i = 0; i < 4; i++) {
    CfCubePoint point = cf_lut_read_point (cube + (int) around.offset[i]);

    for (int c = 0; c < 3; c++)
      sums[c] = fmaf ((float) (int) around.weight[i], point.value[c], sums[c]);
  }
  for (int c = 0; c < 3; c++)
    pixel[c] = cf_saturate (sums[c] * (1.0F / (1 << bits)));
}

/* A cube's domain may reach beyond 0..1, so the curves before it do not
 * clip. */
CF_INLINE void
cf_lut_apply_curves (
    const CfLutPlan *lut, const CfSegment *curves, float pixel[3])
{
  int size = lut->curves.size;

  for (int c = 0; c < 3; c++) {
    float value = cf_signal_curve (curves + c * size, (float) (size - 1),
        cf_lut_position (&lut->curves, c, pixel[c]));

    pixel[c] = lut->cube.size ? value : cf_saturate (value);
  }
}

/* Callers pass a constant @step, and loop over their pixels for each. */
CF_INLINE void
cf_tone_apply (CfToneStep step, const CfToneSteps *steps,
    const CfToneCurves *curves, const uint8_t *table, float pixel[3])
{
  const CfLutPlan *lut = &steps->lut;

  if (step == CF_TONE_FROM_PQ || step == CF_TONE_FROM_HLG) {
    cf_tone_map (steps, curves, step == CF_TONE_FROM_HLG, pixel);
  } else if (step == CF_TONE_ENCODE) {
    for (int c = 0; c < 3; c++)
      pixel[c] = cf_light_curve (curves->encode, CF_ENCODE_GRID, pixel[c]);
  } else if (step == CF_TONE_LUT_1D) {
    cf_lut_apply_curves (lut, (const CfSegment *) table, pixel);
  } else if (step == CF_TONE_PACKED_CUBE) {
    cf_lut_apply_packed (lut, table + lut->cube.offset, pixel);
  } else {
    cf_lut_apply_floats (
        lut, (const CfCubePoint *) (table + lut->cube.offset), pixel);
  }
}
