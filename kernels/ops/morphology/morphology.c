/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/morphology/plan.h"

static gboolean
configure (CfTask *task, GError **error)
{
  CfMorphologyTask *self = (CfMorphologyTask *) task;
  const CfMorphologyParams *params = task->call.params;
  CfMorphologyMethod method = params->method;

  cf_window_configure (task, &params->window);
  self->n_stages =
      method == CF_MORPHOLOGY_OPEN || method == CF_MORPHOLOGY_CLOSE ? 2 : 1;
  self->erodes[0] =
      method == CF_MORPHOLOGY_ERODE || method == CF_MORPHOLOGY_OPEN;
  self->erodes[1] = !self->erodes[0];
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  CfFootprint footprint = cf_window_footprint (call);

  /* Opening and closing filter twice. */
  footprint.reach *= 2;
  return footprint;
}

const CfOperation cf_morphology_operation = { "morphology",
  sizeof (CfMorphologyTask), configure, &cf_morphology_cpu,
  CF_IF_CUDA (&cf_morphology_cuda), find_footprint };
