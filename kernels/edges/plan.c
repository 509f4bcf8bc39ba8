/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/edges/plan.h"

static const CfEdgesTaps operators[] = {
  [CF_EDGES_SOBEL] = { { 2, 1 }, { 0, 1 } },
  [CF_EDGES_PREWITT] = { { 1, 1 }, { 0, 1 } },
  [CF_EDGES_SCHARR] = { { 10, 3 }, { 0, 1 } },
  [CF_EDGES_SIMPLE] = { { 1, 0 }, { 0, 1 } },
  [CF_EDGES_SOBEL5] = { { 6, 4, 1 }, { 0, 2, 1 } },
};

static CfEdgesBorder
find_border (int size, CfBorder mode)
{
  CfEdgesBorder border;

  for (int i = 0; i < CF_EDGES_MAX_RADIUS; i++) {
    border.before[i] = cf_border_index (-1 - i, size, mode);
    border.after[i] = cf_border_index (size + i, size, mode);
  }
  return border;
}

void
cf_edges_plan_init (CfEdgesPlan *plan, const CfImage *in, const CfImage *out,
    const CfEdgesParams *params)
{
  const CfEdgesTaps *taps = &operators[params->op];
  uint32_t max_strength = in->format.sample_size == 1 ? UINT8_MAX : UINT16_MAX;
  int color[3];

  *plan = (CfEdgesPlan){
    .radius = taps->derivative[2] ? 2 : 1,
    .along_rows = *taps,
    .along_columns = *taps,
    .border_x = find_border (in->width, params->border),
    .border_y = find_border (in->height, params->border),
    .norm = params->direction == CF_EDGES_BOTH ? params->norm : CF_EDGES_L1,
    /* More changes nothing, but an infinite gain would spoil a zero. */
    .gain = fmin (params->gain, max_strength),
    .output = params->output,
    .threshold = ceil (params->threshold * max_strength),
    .alpha = params->color >> 24,
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, true);
  cf_gray_writer_init (&plan->writer, in, out);

  for (int i = 0; i <= CF_EDGES_MAX_RADIUS; i++) {
    plan->along_rows.derivative[i] *= params->direction != CF_EDGES_Y;
    plan->along_rows.smoothing[i] *= params->direction != CF_EDGES_X;
  }

  cf_image_color_codes (out, params->color, color);
  for (int i = 0; i < 3; i++)
    plan->color[i] = color[i];
}
