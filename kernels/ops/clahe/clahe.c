/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/clahe/plan.h"

/* If either side is no multiple of the grid, OpenCV extends both. */
static CfClaheAxis
plan_axis (int length, int tiles, bool extends)
{
  int size = length / tiles + extends;

  return (CfClaheAxis){ size, 1.0F / size };
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfClaheTask *self = (CfClaheTask *) task;
  CfClahePlan *plan = &self->plan;
  const CfClaheParams *params = task->call.params;
  const CfImage *in = task->call.in;
  int tiles = params->tiles, max_value = cf_format_max_value (&in->format);
  float span = cf_image_white (in) - cf_image_black (in);
  bool extends = in->width % tiles || in->height % tiles;

  *plan = (CfClahePlan){ .in = *in,
    .out = *task->call.out,
    .tiles = tiles,
    .n_bins = max_value + 1,
    .across = plan_axis (in->width, tiles, extends),
    .down = plan_axis (in->height, tiles, extends),
    .black = cf_image_black (in),
    .to_level = max_value / span,
    .from_level = span / max_value,
    .spare_byte = cf_image_spare_byte (in) };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, false);

  int area = plan->across.size * plan->down.size;
  plan->limit = CLAMP (params->clip_limit * area / plan->n_bins, 1, area);
  plan->per_pixel = (float) max_value / area;

  gsize n_entries = (gsize) tiles * tiles * plan->n_bins;
  if (self->has_counts)
    cf_task_release (task, &self->counts);
  self->has_counts = false;
  return (plan->counts = cf_task_reserve (task, &self->counts, CF_MEMORY_DEVICE,
              n_entries * sizeof *plan->counts, error)) &&
      (plan->curves = cf_task_reserve (task, &self->curves, CF_MEMORY_DEVICE,
           n_entries * sizeof *plan->curves, error));
}

const CfOperation cf_clahe_operation = { "clahe", sizeof (CfClaheTask),
  configure, &cf_clahe_cpu, CF_IF_CUDA (&cf_clahe_cuda) };
