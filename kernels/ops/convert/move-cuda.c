/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/paths-cuda.h"

#include "kernels/cuda/stream.h"
#include "kernels/device/units.h"
#include "kernels/pixel/packing.h"

extern const unsigned long long cf_convert_fatbin[];

gboolean
cf_convert_suits_quads (const CfTask *task)
{
  const CfConvertPlan *plan = plan_of (task);
  const CfImage *in = task->call.in, *out = task->call.out;

  return cf_convert_keeps_size (plan) && !plan->has_levels && !plan->palette &&
      has_byte_quads (in) && has_byte_quads (out) &&
      in->format.family == out->format.family && cf_image_same_color (in, out);
}

gboolean
cf_convert_moves_rows (const CfTask *task)
{
  return !params_of (task)->orientation.transposes;
}

gboolean
cf_convert_move_quads (CfTask *task, GError **error)
{
  const CfConvertPlan *plan = plan_of (task);
  const CfComponent *from = task->call.in->format.component,
                    *to = plan->writer.out.format.component;
  CfQuadArguments args = { plan->view[0], plan->writer.out.plane[0],
    plan->writer.out.width, plan->writer.out.height,
    params_of (task)->orientation.transposes };
  CfLaunch launch = { cf_convert_fatbin, "cf_convert_quads",
    { cf_ceil_div (args.width, CF_CONVERT_QUAD_COLUMNS),
        cf_ceil_div (args.height, CF_CONVERT_MOVE_ROWS) },
    { WARP, CF_CONVERT_MOVE_WARPS } };

  args.from.origin -= from[0].offset;
  for (int c = 0; c < 4; c++)
    args.selector |= (cf_convert_reads (plan, c) ? from[c].offset : 4)
        << 4 * to[c].offset;
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

/* This path moves units of up to three bytes, in rows of whole words. */
gboolean
cf_convert_suits_planes (const CfTask *task)
{
  const CfImage *in = task->call.in, *out = task->call.out;
  bool suits = cf_convert_only_moves (task) &&
      out->format.component[0].step < 4 && has_int_offsets (in) &&
      cf_image_is_aligned (in, 2) && cf_image_is_aligned (out, 4);

  for (int i = 0; i < out->format.n_planes; i++)
    suits &= cf_image_row_bytes (out, i) % 4 == 0;
  return suits;
}

gboolean
cf_convert_move_planes (CfTask *task, GError **error)
{
  const CfImage *out = task->call.out;
  CfPlaneArguments args = { .transposes =
                                params_of (task)->orientation.transposes };
  int row_bytes = 0;

  for (int i = 0; i < out->format.n_planes; i++) {
    args.moves[i] = cf_convert_plan_move (task, i);
    row_bytes = MAX (row_bytes, cf_image_row_bytes (out, i));
  }

  CfLaunch launch = { cf_convert_fatbin, "cf_convert_planes",
    { cf_ceil_div (row_bytes, 4 * CF_CONVERT_PLANE_COLUMNS),
        cf_ceil_div (out->height, CF_CONVERT_MOVE_ROWS), out->format.n_planes },
    { WARP, CF_CONVERT_MOVE_WARPS } };
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

gboolean
cf_convert_suits_pairs (const CfTask *task)
{
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfConvertParams *params = params_of (task);

  return cf_convert_only_rearranges (task) &&
      cf_format_has_packing (&in->format) &&
      cf_format_packing (&in->format) == CF_PACKING_PACKED_YUV &&
      params->scale.method == CF_SCALE_LINEAR &&
      (params->crop.x | params->crop.width | out->width) % 2 == 0 &&
      has_int_offsets (in) && cf_image_is_aligned (in, 4) &&
      cf_image_is_aligned (out, 4);
}

gboolean
cf_convert_move_pairs (CfTask *task, GError **error)
{
  const CfConvertPlan *plan = plan_of (task);
  const CfAxisPair *axes = &((CfConvertTask *) task)->filters.axes[1];
  const CfImage *out = task->call.out;
  const CfView *luma = &plan->view[0], *chroma = &plan->view[1];
  bool transposes = params_of (task)->orientation.transposes;
  /* After a rotation, the two pixels no longer share their chroma, and it is
   * averaged. */
  int right = transposes ? 2 : cf_axis_quarters_off (&axes->x);
  CfPairArguments args = {
    .luma = { luma->origin, luma->x_step, luma->y_step },
    .chroma = { chroma->origin - out->format.component[1].offset,
        chroma->x_step, chroma->y_step },
    .to = out->plane[0],
    .width = out->width / 2,
    .height = out->height,
    .transposes = transposes,
    .is_chroma_first = out->format.component[0].offset,
    .across = { MAX (-right, 0), CF_QUARTERS - abs (right), MAX (right, 0) },
    .last_column = axes->x.source_size - 1,
    .start = cf_axis_quarters_off (&axes->y),
    .step = CF_QUARTERS * axes->y.ratio,
    .last_row = axes->y.source_size - 1,
  };
  CfLaunch launch = { cf_convert_fatbin, "cf_convert_pairs",
    { cf_ceil_div (args.width, CF_CONVERT_PLANE_COLUMNS),
        cf_ceil_div (args.height, CF_CONVERT_MOVE_ROWS) },
    { WARP, CF_CONVERT_MOVE_WARPS } };

  if (plan->writer.straddles_x)
    args.across[0] = args.across[2] = 1;
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}
