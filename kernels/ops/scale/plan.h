/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A scale operation resolved into what each output sample is made from. A
 * sample is filtered along both axes, clamped, rounded a little, and then goes
 * through its levels. */
#pragma once

#include "kernels/ops/scale/scale.h"
#include "kernels/pixel/levels.h"
#include "kernels/pixel/row.h"

/* One component of the output. */
typedef struct {
  CfLevels levels;
  CfSamples from, to;
  int left, top; /* of the picture, whose size is that of the filters */
  int filters; /* an index into the plan's filters and gain maps */
  int fill; /* the code of the borders */
  bool blank; /* alpha that the input lacks: all of it is the fill */
  bool mapped; /* takes the gain map's factors */
} CfScaleChannel;

typedef struct {
  CfScaleChannel channel[4];
  CfFilterPair filters[2]; /* for luma or RGB, and for subsampled chroma */
  CfGainMap gain_map[2]; /* likewise; without factors if there is none */
  int n_channels;
  float in_max, out_max; /* the largest codes */
  float bias; /* see cf_levels_bias() */
  int shift; /* bits below a code, in input and output */
  bool has_levels; /* any code changes after resizing */
  bool plain_gain; /* each sample stays in its place, and there is no map */
  /* The vertical filter comes first, unless that would make a frame larger
   * than input and output together. */
  bool horizontal_first;
} CfScalePlan;
