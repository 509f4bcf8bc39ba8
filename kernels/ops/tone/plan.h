/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plan tells both back ends what the tone operation reads, computes and
 * writes. */
#pragma once

#include "kernels/ops/tone/steps.h"
#include "kernels/ops/tone/tone.h"
#include "kernels/pixel/view.h"

typedef struct {
  CfImage in;
  CfView view[4];
  int n_colors;
  CfToneSteps steps;
  CfColorWriter writer;
} CfTonePlan;

#ifndef __CUDACC__
#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  CfTonePlan plan;

  /* The tables outlast calls that do not use them, so that an element can
   * alternate between a call with curves and a call with a LUT. */
  CfToneCurves curves;
  CfToneParams curves_params; /* The curves were computed for these. */
  unsigned curves_serial;

  CfScratch table;
  gsize table_bytes; /* This is a multiple of 16. */
  unsigned lut_serial, table_serial;
  bool is_for_bytes;
  unsigned lut_steps;

  /* Only the CUDA back end uses these. */
  CfTable device_curves, device_table;
} CfToneTask;

/* Each brings its tables and its part of the plan up to date. */
void cf_tone_plan_curves (CfToneTask *self, const CfToneParams *params);
gboolean cf_tone_plan_lut (CfToneTask *self, const CfLut *lut, GError **error);
#endif
