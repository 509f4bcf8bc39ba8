/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/convert/launch.h"
#include "kernels/ops/convert/paths-cuda.h"
#include "kernels/ops/convert/scale/paths-cuda.h"

/* The general path keeps about this many bytes of floats between its passes at
 * most, whatever the frame sizes are. */
#define MAX_BETWEEN_BYTES ((size_t) 128 << 20)

extern const unsigned long long cf_convert_fatbin[], cf_convert_runs_fatbin[];

/* Points the plan at the GPU's copies of its tables. */
static gboolean
configure (CfTask *task, GError **error)
{
  CfConvertTask *self = (CfConvertTask *) task;
  CfConvertPlan *plan = &self->plan;
  const CfPixelMap *offsets = params_of (task)->scale.offset_map;

  if (offsets &&
      !(plan->offset_map = cf_table_upload (task, &self->device_offsets,
            offsets->values, sizeof (float) * offsets->width * offsets->height,
            offsets->serial, error)))
    return FALSE;
  if (plan->palette &&
      !(plan->palette = cf_table_upload (task, &self->device_colors,
            self->colors, sizeof self->colors, self->palette, error)))
    return FALSE;
  for (int i = 0; i < 2 && plan->gain_map[0].factors; i++) {
    CfGainPlane *map = &plan->gain_map[i];

    map->factors = self->map_bytes[i] == 0
        ? plan->gain_map[0].factors
        : cf_table_upload (task, &self->device_maps[i], map->factors,
              self->map_bytes[i], self->map_serials[i], error);
    if (!map->factors)
      return FALSE;
  }
  return cf_filter_set_upload (&self->filters, task, plan->filters, error) &&
      (!self->only_scales || cf_scale_configure_cuda (self, error));
}

/* Returns the kernel's name, or NULL if the input cannot be read in runs. */
static const char *
find_run_kernel (const CfTask *task)
{
  const CfConvertPlan *plan = plan_of (task);
  const CfFormat *format = &task->call.in->format;
  const CfComponent *first = &format->component[0];
  CfComponent other =
      plan->n_colors > 1 ? format->component[1] : (CfComponent){ 0 };

  if (format->big_endian || (plan->reads_alpha && first->step != 4))
    return NULL;
  if (plan->is_bayer)
    return format->sample_size == 1 ? "cf_convert_runs_bayer_8"
                                    : "cf_convert_runs_bayer_16";

#define TRY_LAYOUT(a, b, c, d) \
  if (format->sample_size == (a) && first->step == (b) && other.step == (c) && \
      other.x_shift == (d)) \
    return "cf_convert_runs_" #a #b #c #d;
  CF_FOR_EACH_RUN_LAYOUT (TRY_LAYOUT)
  return NULL;
}

/* Sets @blend for chroma along @axis. Returns whether that chroma is either
 * unchanged or doubled by linear interpolation. */
static bool
find_chroma_blend (
    const CfAxis *axis, CfScaleMethod method, CfChromaBlend *blend)
{
  *blend = (CfChromaBlend){ 0, 0 };
  if (axis->ratio == 1)
    return axis->start == 0.5;

  *blend = (CfChromaBlend){ 0.5 - axis->start, axis->start };
  return method == CF_SCALE_LINEAR && blend->before >= 0 && blend->after > 0;
}

static bool
find_chroma_blends (const CfTask *task, CfRunArguments *args)
{
  const CfFilterSet *set = &((const CfConvertTask *) task)->filters;

  return !plan_of (task)->has_chroma ||
      (find_chroma_blend (&set->axes[1].x, set->method, &args->across) &&
          find_chroma_blend (&set->axes[1].y, set->method, &args->down));
}

static gboolean
suits_runs (const CfTask *task)
{
  const CfConvertPlan *plan = plan_of (task);
  const CfConvertParams *params = params_of (task);
  const CfRect *crop = &params->crop;
  bool has_whole_runs = (crop->x | crop->width) % CF_WRITER_RUN == 0 &&
      (crop->y | crop->height) % 2 == 0;
  CfRunArguments args;

  return cf_orientation_is_upright (params->orientation) && has_whole_runs &&
      cf_convert_keeps_size (plan) && can_write_runs (plan) &&
      !plan->writer.straddles_x &&
      cf_image_is_aligned (task->call.in, VECTOR_BYTES) &&
      find_run_kernel (task) &&
      cf_format_is_usual_output (&plan->writer.out.format) &&
      find_chroma_blends (task, &args);
}

/* A Bayer row is read more than once, because the rows next to it need it
 * too. */
static gboolean
reads_own_rows (const CfTask *task)
{
  return !plan_of (task)->is_bayer;
}

static gboolean
convert_runs (CfTask *task, GError **error)
{
  const CfImage *in = task->call.in, *out = task->call.out;
  CfRunArguments args = { *plan_of (task), cf_image_plane_sizes (out),
    .chroma_y_shift = in->format.component[1].y_shift };
  CfLaunch launch = { cf_convert_runs_fatbin, find_run_kernel (task),
    { cf_ceil_div (out->width, WARP * CF_WRITER_RUN),
        cf_ceil_div (out->height, 2 * CF_CONVERT_WARPS) },
    { WARP, CF_CONVERT_WARPS } };

  for (int c = 0; c < in->format.n_components; c++) {
    const CfView *view = &args.plan.view[c];

    args.offset[c] = in->format.component[c].offset;
    args.in[c] =
        (CfPlane){ (uint8_t *) view->origin - args.offset[c], view->y_step };
  }
  find_chroma_blends (task, &args);
  if (!args.chroma_y_shift)
    args.down = (CfChromaBlend){ 1, 1 };
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

static gboolean
suits_tiles (const CfTask *task)
{
  const CfConvertPlan *plan = plan_of (task);
  bool suits = can_write_runs (plan) && has_int_offsets (task->call.in);

  for (int i = 0; i <= plan->has_chroma; i++)
    suits &= plan->filters[i].x.taps <= 2 && plan->filters[i].y.taps <= 2;
  return suits;
}

static gboolean
convert_tiles (CfTask *task, GError **error)
{
  const CfConvertPlan *plan = plan_of (task);
  const CfAxisPair *chroma = &((CfConvertTask *) task)->filters.axes[1];
  bool transposes = params_of (task)->orientation.transposes;
  CfTileArguments args = { *plan, cf_image_plane_sizes (&plan->writer.out),
    find_sample_kind (task->call.in), transposes,
    (transposes ? chroma->x : chroma->y).repeat_shift };
  CfLaunch launch = { cf_convert_fatbin,
    plan->is_bayer ? "cf_convert_bayer_tiles" : "cf_convert_tiles",
    { cf_ceil_div (plan->writer.out.width, CF_CONVERT_TILE_WIDTH),
        cf_ceil_div (plan->writer.out.height, CF_CONVERT_TILE_HEIGHT) },
    { WARP, CF_CONVERT_WARPS },
    (plan->n_colors + plan->reads_alpha) * sizeof (float) *
        CF_CONVERT_TILE_PITCH * CF_CONVERT_TILE_HEIGHT };

  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

static gboolean
convert_in_passes (CfTask *task, GError **error)
{
  CfPassArguments args = { *plan_of (task) };
  const CfImage *out = task->call.out;
  int width = args.plan.filters[0].x.source_size;
  int n_components = args.plan.reads_alpha ? 4 : args.plan.n_colors;
  size_t row_bytes = sizeof (float) * width * n_components;
  int band_rows =
      MIN (MAX_BETWEEN_BYTES / row_bytes, (size_t) out->height + 1) & ~1;
  float *floats =
      cf_task_reserve (task, &((CfConvertTask *) task)->between_passes,
          CF_MEMORY_DEVICE, row_bytes * (band_rows + 1), error);

  if (!floats)
    return FALSE;
  for (int c = 0; c < n_components; c++)
    args.between[c] = floats + (size_t) c * width * (band_rows + 1);

  for (; args.top < out->height; args.top += band_rows) {
    int pairs = cf_ceil_div (MIN (band_rows, out->height - args.top), 2);
    CfLaunch first = { cf_convert_fatbin, "cf_convert_first_pass",
      { cf_ceil_div (width, CF_CONVERT_PASS_THREADS), 2 * pairs + 1,
          n_components },
      { CF_CONVERT_PASS_THREADS } };
    CfLaunch second = { cf_convert_fatbin, "cf_convert_second_pass",
      { cf_ceil_div (out->width, 2 * CF_CONVERT_PASS_THREADS), pairs },
      { CF_CONVERT_PASS_THREADS } };

    if (!cf_stream_launch (CF_TASK_STREAM (task), &first, &args, error) ||
        !cf_stream_launch (CF_TASK_STREAM (task), &second, &args, error))
      return FALSE;
  }
  return TRUE;
}

const CfImplementation cf_convert_cuda = {
  .configure = configure,
  .paths = {
      { "gain", cf_scale_suits_gain, cf_scale_apply_gain, .passes_once = cf_path_always },
      { "maps", cf_convert_suits_maps, cf_convert_apply_maps },
      { "quads", cf_convert_suits_quads, cf_convert_move_quads, .passes_once = cf_convert_moves_rows },
      { "runs", suits_runs, convert_runs, .passes_once = reads_own_rows },
      { "planes", cf_convert_suits_planes, cf_convert_move_planes },
      { "pairs", cf_convert_suits_pairs, cf_convert_move_pairs },
      { "nearest", cf_scale_suits_nearest, cf_scale_nearest, .passes_once = cf_scale_reads_host_well },
      { "bilinear", cf_scale_suits_bilinear, cf_scale_bilinear, .passes_once = cf_scale_reads_host_well },
      { "scale-tiles", cf_scale_suits_tiles, cf_scale_in_tiles },
      { "squares", cf_convert_suits_squares, cf_convert_in_squares },
      { "tiles", suits_tiles, convert_tiles },
      { "general", .launch = convert_in_passes },
  },
};
