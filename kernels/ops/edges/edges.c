/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/edges/plan.h"

static const CfEdgesTaps operators[] = {
  [CF_EDGES_SOBEL] = { { 2, 1 }, { 0, 1 } },
  [CF_EDGES_PREWITT] = { { 1, 1 }, { 0, 1 } },
  [CF_EDGES_SCHARR] = { { 10, 3 }, { 0, 1 } },
  [CF_EDGES_SIMPLE] = { { 1, 0 }, { 0, 1 } },
  [CF_EDGES_SOBEL5] = { { 6, 4, 1 }, { 0, 2, 1 } },
};

/* Returns the largest derivative next to a step of one sample value. */
static int
step_response (const CfEdgesTaps *taps)
{
  return (taps->derivative[1] + taps->derivative[2]) *
      (taps->smoothing[0] + 2 * (taps->smoothing[1] + taps->smoothing[2]));
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfEdgesPlan *plan = &((CfEdgesTask *) task)->plan;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfEdgesParams *params = task->call.params;
  const CfEdgesTaps *taps = &operators[params->op];
  uint32_t max_strength = in->format.sample_size == 1 ? UINT8_MAX : UINT16_MAX;
  double gain = params->normalize ? params->gain *
          step_response (&operators[CF_EDGES_SOBEL]) / step_response (taps)
                                  : params->gain;

  *plan = (CfEdgesPlan){
    .radius = taps->derivative[2] ? 2 : 1,
    .along_rows = *taps,
    .along_columns = *taps,
    .halo_x = cf_halo_new (in->width, params->border),
    .halo_y = cf_halo_new (in->height, params->border),
    .norm = params->direction == CF_EDGES_BOTH ? params->norm : CF_EDGES_L1,
    /* A higher gain gives the same output, but an infinite one would make NaN
     * of a zero gradient. */
    .gain = fmin (gain, max_strength),
    .output = params->output,
    .threshold = ceil (params->threshold * max_strength),
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, true);
  cf_gray_writer_init (&plan->writer, in, out);

  for (int i = 0; i <= CF_HALO_MAX_RADIUS; i++) {
    plan->along_rows.derivative[i] *= params->direction != CF_EDGES_Y;
    plan->along_rows.smoothing[i] *= params->direction != CF_EDGES_X;
  }

  cf_paint_init (&plan->paint, out, params->color);
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfEdgesParams *params = call->params;

  return (CfFootprint){ cf_footprint_whole (call->in).rect,
    .luma_only = params->output != CF_EDGES_OVERLAY, .works_in_bands = true,
    .reach = CF_HALO_MAX_RADIUS };
}

const CfOperation cf_edges_operation = { "edges", sizeof (CfEdgesTask),
  configure, &cf_edges_cpu, CF_IF_CUDA (&cf_edges_cuda), find_footprint };
