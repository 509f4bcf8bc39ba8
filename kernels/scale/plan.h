/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A scale operation resolved into what each output sample is made from. A
 * sample is filtered along both axes, clamped, rounded a little, and then goes
 * through its levels. */
#pragma once

#include "kernels/scale/filter.h"
#include "kernels/scale/levels.h"

/* One component of the output. Offsets and steps count samples, not bytes. */
typedef struct {
  CfLevels levels;
  int source_plane, source_offset, source_step;
  int plane, offset, step;
  int width; /* of the frame */
  int left, top; /* of the picture, whose size is that of the filters */
  int filters; /* an index into the plan's filters and gain maps */
  int fill; /* the code of the borders */
  bool blank; /* alpha that the input lacks: all of it is the fill */
  bool mapped; /* takes the gain map's factors */
} CfScaleChannel;

typedef struct {
  CfFilter x, y;
} CfFilterPair;

typedef struct {
  CfScaleChannel channel[4];
  CfFilterPair filters[2]; /* for luma or RGB, and for subsampled chroma */
  CfGainMap gain_map[2]; /* likewise; without factors if there is none */
  int n_channels;
  float in_max, out_max; /* the largest codes */
  /* Rounds resized values, so that no gain shows the float errors in a flat
   * area: to whole 16-bit codes, or to sixteenths of 8-bit ones. */
  float bias;
  int shift; /* bits below a code, in input and output */
  int spare; /* the byte of an output row that belongs to no pixel, or -1 */
  bool has_levels; /* any code changes after resizing */
  bool plain_gain; /* each sample stays in its place, and there is no map */
  /* The vertical filter comes first, unless that would make a frame larger
   * than input and output together. */
  bool horizontal_first;
} CfScalePlan;

#ifndef __CUDACC__
#include "kernels/worker.h"

/* The memory that all filters of a plan point into. */
typedef struct {
  uint8_t *data;
  size_t size;
  unsigned serial; /* above 0, and changes with the contents */
} CfFilterTables;

/* Fills @plan. Its tables belong to @worker, which builds them anew only when
 * the sizes or the method change. */
const CfFilterTables *cf_scale_plan (CfScalePlan *plan, CfWorker *worker,
    const CfImage *in, const CfImage *out, const CfScaleParams *params,
    GError **error);
#endif
