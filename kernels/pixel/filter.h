/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Resampling filters as tables of weights.
 *
 * Both back ends apply one as `sum = fmaf (weight, sample, sum)`, from the
 * first tap to the last, and so agree to the bit. */
#pragma once

#include "kernels/core/image.h"

typedef enum {
  CF_SCALE_LINEAR,
  CF_SCALE_NEAREST,
  CF_SCALE_AREA,
  CF_SCALE_CUBIC,
  CF_SCALE_LANCZOS,
} CfScaleMethod;

/* A float sum of more taps could drift by a 16-bit code. Longer filters add
 * up runs of this many in a double. */
#define CF_FILTER_RUN 128

/* Weights that are multiples of 1 / this give sums of bytes that are exact, in
 * floats and in a card's integer dot products alike. */
#define CF_FILTER_ONE 16384
/* Up to this many such weights are off by less than half a code together. */
#define CF_FILTER_MAX_QUANTIZED 64

/* Halving, and moving cosited chroma, have weights that are multiples of
 * 1 / this. Their fast paths work in integers. */
#define CF_QUARTERS 4

/* Resamples one axis. All taps lie inside the source. */
typedef struct {
  int source_size, size;
  int taps;
  const int *first; /* the source index of each output's first tap; ascending */
  const float *weights; /* at [tap * size + output] */
} CfFilter;

typedef struct {
  CfFilter x, y;
} CfFilterPair;

/* A component's samples along one side of a picture. */
typedef struct {
  int start, length; /* of the picture, in the frame's pixels */
  int shift; /* log2 of the subsampling */
  bool cosited;
} CfSampling;

/* What a filter is made from. Source sample k covers k to k + 1, and output i
 * lies at start + (i >> repeat_shift) * ratio. */
typedef struct {
  double start, ratio;
  int source_size, size, repeat_shift;
} CfAxis;

#ifndef __CUDACC__
/* From the samples that cover the picture @from, counted backwards if it is
 * @mirrored, to those of @to. */
CfAxis cf_axis_new (CfSampling from, bool mirrored, CfSampling to);

/* Whether each output lies on the source sample of its own index. */
bool cf_axis_is_identity (const CfAxis *axis);

/* Sets the sizes and the number of taps, and returns the tables' bytes. */
size_t cf_filter_measure (
    CfFilter *filter, const CfAxis *axis, CfScaleMethod method);

/* Fills the tables of a measured filter, in @memory. With @for_bytes, weights
 * are multiples of 1 / CF_FILTER_ONE, unless there are too many. */
void cf_filter_build (CfFilter *filter, const CfAxis *axis,
    CfScaleMethod method, bool for_bytes, void *memory);
#endif
