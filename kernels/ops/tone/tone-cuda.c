/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/tone/launch.h"

extern const unsigned long long cf_tone_fatbin[];

/* Returns how much of the curves the steps read. */
static int
count_curve_bytes (unsigned steps)
{
  gsize bytes = steps & 1 << CF_TONE_FROM_HLG ? sizeof (CfToneCurves)
      : steps & 1 << CF_TONE_FROM_PQ          ? offsetof (CfToneCurves, ootf)
      : steps & 1 << CF_TONE_ENCODE           ? offsetof (CfToneCurves, decode)
                                              : 0;

  return cf_ceil_div (bytes, VECTOR_BYTES) * VECTOR_BYTES;
}

static int
count_table_bytes (const CfToneTask *self)
{
  return self->plan.steps.steps >> CF_TONE_LUT_1D ? self->table_bytes : 0;
}

static gboolean
upload_tables (CfToneTask *self, CfToneArguments *args, GError **error)
{
  *args = (CfToneArguments){ self->plan,
    .curve_bytes = count_curve_bytes (self->plan.steps.steps),
    .table_bytes = count_table_bytes (self) };

  if (args->curve_bytes &&
      !(args->curves = cf_table_upload (&self->task, &self->device_curves,
            &self->curves, sizeof self->curves, self->curves_serial, error)))
    return FALSE;
  return !args->table_bytes ||
      (args->table = cf_table_upload (&self->task, &self->device_table,
           self->table.data, self->table_bytes, self->table_serial, error));
}

/* Returns 0 if @format cannot be read in runs. */
static int
find_layout (const CfFormat *format)
{
  const CfComponent *place = format->component;
  bool is_gray = format->family == CF_FAMILY_GRAY;
  int layout = CF_TONE_LAYOUT (format->sample_size, place[0].step,
      is_gray ? 0 : place[1].step, place[1].x_shift);

  if (format->big_endian || format->is_bit_packed ||
      (place[0].step > 2 && format->family != CF_FAMILY_RGB) ||
      (format->has_alpha && format->n_planes > 1))
    return 0;

#define IS_LAYOUT(...) layout == CF_TONE_LAYOUT (__VA_ARGS__) ||
  return CF_FOR_EACH_TONE_LAYOUT (IS_LAYOUT) false ? layout : 0;
}

static gboolean
suits_runs (const CfTask *task)
{
  const CfImage *in = task->call.in, *out = task->call.out;

  return in->width % CF_WRITER_RUN == 0 && in->height % 2 == 0 &&
      cf_image_is_aligned (in, VECTOR_BYTES) &&
      cf_image_is_aligned (out, VECTOR_BYTES) && find_layout (&in->format) &&
      cf_format_is_usual_output (&out->format);
}

/* The curves alone fit into the shared memory of every GPU. */
G_STATIC_ASSERT (CF_TONE_EXCHANGE_BYTES + sizeof (CfToneCurves) <= 64 << 10);

static gboolean
suits_shared_table (const CfTask *task)
{
  const CfToneTask *self = (const CfToneTask *) task;

  return suits_runs (task) &&
      CF_TONE_EXCHANGE_BYTES + count_curve_bytes (self->plan.steps.steps) +
          count_table_bytes (self) <=
      CF_TASK_STREAM (task)->device->max_shared_bytes;
}

static const char shared_kernel[] = "cf_tone_runs_shared";

/* Each multiprocessor runs one block, which copies the tables only once. */
static gboolean
launch_runs (CfTask *task, GError **error)
{
  const CfImage *in = task->call.in;
  CfStream *stream = CF_TASK_STREAM (task);
  int n_units = cf_ceil_div (in->width, WARP * CF_WRITER_RUN) * in->height / 2;
  CfToneArguments args;

  if (!upload_tables ((CfToneTask *) task, &args, error))
    return FALSE;
  if (task->path->data != shared_kernel)
    args.table_bytes = 0;
  args.layout = find_layout (&in->format);
  args.sizes = cf_image_plane_sizes (task->call.out);
  for (int c = 0; c < args.plan.n_colors; c++)
    args.in[c] = in->plane[in->format.component[c].plane];

  CfLaunch launch = { cf_tone_fatbin, task->path->data,
    { MIN (cf_ceil_div (n_units, CF_TONE_WARPS),
        stream->device->multiprocessors) },
    { WARP, CF_TONE_WARPS }, args.curve_bytes + args.table_bytes };
  return cf_stream_launch (stream, &launch, &args, error);
}

static gboolean
launch_squares (CfTask *task, GError **error)
{
  CfLaunch launch = { cf_tone_fatbin, "cf_tone_squares",
    { cf_ceil_div (task->call.in->width, 2 * WARP),
        cf_ceil_div (task->call.in->height, 2 * CF_TONE_SQUARE_ROWS) },
    { WARP, CF_TONE_SQUARE_ROWS } };
  CfToneArguments args;

  return upload_tables ((CfToneTask *) task, &args, error) &&
      cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

const CfImplementation cf_tone_cuda = {
  .paths = {
      { "shared-table", suits_shared_table, launch_runs,
          .data = shared_kernel },
      { "runs", suits_runs, launch_runs, .data = "cf_tone_runs" },
      { "general", .launch = launch_squares },
  },
};
