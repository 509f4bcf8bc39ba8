/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/distance/plan.h"

/* The longest diagonal is that of the widest frame with the most pixels. */
#define SQUARE(length) ((gint64) (length) * (length))
G_STATIC_ASSERT (SQUARE (CF_MAX_SIDE) + SQUARE (CF_MAX_PIXELS / CF_MAX_SIDE) <
    SQUARE (CF_DISTANCE_NO_SITE));

static gboolean
configure (CfTask *task, GError **error)
{
  CfDistancePlan *plan = &((CfDistanceTask *) task)->plan;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfDistanceParams *params = task->call.params;
  int brightest = in->format.sample_size == 1 ? UINT8_MAX : UINT16_MAX;

  *plan = (CfDistancePlan){
    .threshold = ceil (params->threshold * brightest),
    .invert = params->invert,
    .out = out->plane[0],
    .sample_size = out->format.sample_size,
    .white = cf_format_max_value (&out->format),
    .gain = params->gain,
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, true);
  return TRUE;
}

const CfOperation cf_distance_operation = { "distance", sizeof (CfDistanceTask),
  configure, &cf_distance_cpu, CF_IF_CUDA (&cf_distance_cuda),
  cf_footprint_gray };
