/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Morphology runs as one or two stages. The general code finds only the
 * maximum. It erodes by inverting all bits before and after, and treats samples
 * beyond the frame as zeros. */
#pragma once

#include "kernels/window/plan.h"
#include "kernels/ops/morphology/morphology.h"

#define CF_MORPHOLOGY_MAX_STAGES 2

/* Along a row, each sample becomes the maximum of the @span pixels that start
 * at it. Each pass doubles @span, as long as the result fits the window.
 * Returns how many samples ahead the pass looks, or 0 if no pass is left. */
CF_INLINE int
cf_morphology_look_ahead (const CfWindowParity *parity, int span)
{
  return span <= parity->radius ? span * parity->step : 0;
}

/* After the last pass, two spans cover a window: one starts at its start, and
 * one ends at its end. These functions return where the spans begin, in samples
 * from the window's centre. */
CF_INLINE int
cf_morphology_first_span (const CfWindowParity *parity)
{
  return -parity->radius * parity->step;
}

CF_INLINE int
cf_morphology_last_span (const CfWindowParity *parity)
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
  /* This device memory holds the intermediate frame between two launches. */
  CfScratch between;
} CfMorphologyTask;
#endif
