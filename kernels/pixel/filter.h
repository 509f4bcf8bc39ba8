/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A resampling filter is stored as a table of weights.
 *
 * Both back ends apply it as `sum = fmaf (weight, sample, sum)`, from the first
 * tap to the last, so their results are bit-identical. */
#pragma once

#include "kernels/core/image.h"

typedef enum {
  CF_SCALE_LINEAR,
  CF_SCALE_NEAREST,
  CF_SCALE_AREA,
  CF_SCALE_CUBIC,
  CF_SCALE_LANCZOS,
} CfScaleMethod;

/* A float sum of more taps than this could be off by one 16-bit sample value.
 * Longer filters sum runs of this many taps, and add the runs in a double. */
#define CF_FILTER_RUN 128

/* If weights are multiples of 1 / CF_FILTER_ONE, weighted sums of bytes are
 * exact, both in floats and in the GPU's integer dot products. */
#define CF_FILTER_ONE 16384
/* With up to this many taps, rounding the weights to such multiples changes a
 * result by less than half an 8-bit sample value. */
#define CF_FILTER_MAX_QUANTIZED 64

/* The weights for halving a size, and for moving cosited chroma, are multiples
 * of 1 / CF_QUARTERS. The fast paths for those work in integers. */
#define CF_QUARTERS 4

/* A filter resamples one axis. All of its taps lie inside the source. */
typedef struct {
  int source_size, size;
  int taps;
  /* This holds the source index of each output's first tap, in ascending
   * order. */
  const int *first;
  const float *weights; /* The index is tap * size + output. */
} CfFilter;

typedef struct {
  CfFilter x, y;
} CfFilterPair;

/* This describes a component's samples along one axis of a picture. */
typedef struct {
  int start, length; /* These locate the picture, in the frame's pixels. */
  int shift; /* This is the log2 of the subsampling. */
  bool cosited;
} CfSampling;

/* An axis is the geometry that a filter is built from. Source sample k covers
 * the positions k to k + 1, and output i lies at start + (i >> repeat_shift) *
 * ratio. */
typedef struct {
  double start, ratio;
  int source_size, size, repeat_shift;
} CfAxis;

#ifndef __CUDACC__
/* Returns the axis that maps the samples of @from to those of @to. If @mirrored
 * is set, the source's samples are counted backwards. */
CfAxis cf_axis_new (CfSampling from, bool mirrored, CfSampling to);

/* Returns whether each output lies on the source sample of the same index. */
bool cf_axis_is_identity (const CfAxis *axis);

/* Sets the filter's sizes and number of taps, and returns the size of its
 * tables in bytes. */
size_t cf_filter_measure (
    CfFilter *filter, const CfAxis *axis, CfScaleMethod method);

/* Builds the tables of a measured filter in @memory. With @for_bytes, the
 * weights are rounded to multiples of 1 / CF_FILTER_ONE, unless there are more
 * than CF_FILTER_MAX_QUANTIZED taps. */
void cf_filter_build (CfFilter *filter, const CfAxis *axis,
    CfScaleMethod method, bool for_bytes, void *memory);
#endif
