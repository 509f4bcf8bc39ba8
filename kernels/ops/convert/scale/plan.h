/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The paths in this folder are for a call that keeps the colour, so that each
 * output component is made from one input component alone. Their arithmetic is
 * that of the general path, without the steps that would change nothing. */
#pragma once

#include "kernels/pixel/filter.h"
#include "kernels/pixel/levels.h"
#include "kernels/pixel/row.h"

/* This is one component of the output. */
typedef struct {
  CfLevels levels;
  float
      bias; /* See cf_levels_bias(). It is 0 for alpha, which has no levels. */
  CfSamples from, to;
  int left,
      top; /* These locate the picture, which has the size of the filters. */
  int filters; /* It is an index into the plan's filters and gain maps. */
  int fill; /* It is the sample value of the borders. */
  bool blank; /* The input lacks this alpha, so all of it is the fill. */
  bool mapped; /* It takes the gain map's factors. */
} CfScaleChannel;

typedef struct {
  CfScaleChannel channel[4];
  /* The first of each pair is for luma or RGB, and the second for subsampled
   * chroma. A gain map is NULL if there is none. */
  CfFilterPair filters[2];
  const float *gain_map[2];
  int n_channels;
  float in_max, out_max; /* These are the largest sample values. */
  float depth_gain, depth_offset; /* They convert between 8 and 16 bits. */
  /* This many bits lie below a sample value, in both input and output. */
  int shift;
  bool has_levels;
  bool plain_gain; /* Each sample stays in its place, and there is no map. */
} CfScalePlan;
