/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Morphology as one or two stages. The general code only finds the largest: it
 * erodes by inverting all bits before and after, and takes whatever lies beyond
 * the frame as zeros. */
#pragma once

#include "kernels/ops/box/plan.h"
#include "kernels/ops/morphology/morphology.h"

#define CF_MORPHOLOGY_MAX_STAGES 2

/* Along a row, each sample becomes the largest of the @span from it on, and
 * each pass doubles @span while that fits the window. This is how far ahead, in
 * samples, the pass looks; or 0 once it no longer fits. */
CF_INLINE int
cf_morphology_look_ahead (const CfBoxParity *parity, int span)
{
  return span <= parity->radius ? span * parity->step : 0;
}

/* Two spans then cover a window: one from its start, and one up to its end.
 * These are where they begin, in samples from its centre. */
CF_INLINE int
cf_morphology_first_span (const CfBoxParity *parity)
{
  return -parity->radius * parity->step;
}

CF_INLINE int
cf_morphology_last_span (const CfBoxParity *parity)
{
  int span = 1;

  while (span <= parity->radius)
    span *= 2;
  return (parity->radius + 1 - span) * parity->step;
}

#ifndef __CUDACC__
typedef struct {
  CfWindowTask base;
  int n_stages;
  bool erodes[CF_MORPHOLOGY_MAX_STAGES];
  CfScratch between; /* a frame on the device, from one launch to the next */
} CfMorphologyTask;

extern const CfImplementation cf_morphology_cpu, cf_morphology_cuda;
#endif
