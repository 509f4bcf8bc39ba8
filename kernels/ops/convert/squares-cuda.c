/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/ops/convert/paths-cuda.h"

extern const unsigned long long cf_convert_squares_fatbin[];

static bool
reads_rgb (const CfTask *task)
{
  CfFamily family = task->call.in->format.family;

  return family == CF_FAMILY_RGB || family == CF_FAMILY_BAYER;
}

static bool
can_write_squares (const CfConvertTask *self)
{
  const CfColorWriter *writer = &self->plan.writer;
  const CfImage *out = &writer->out;
  bool has_pairs = reads_rgb (&self->task)
      ? out->format.component[1].x_shift == 1
      : self->plan.has_chroma && self->filters.axes[1].x.repeat_shift;
  bool suits_format = out->format.family == CF_FAMILY_RGB
      ? has_byte_quads (out)
      : has_pairs && out->format.depth == 8 && !out->format.has_alpha;

  return suits_format && (out->width | out->height) % 2 == 0 &&
      cf_rect_equal (
          writer->picture, (CfRect){ 0, 0, out->width, out->height });
}

static const char *
find_rgb_kernel (const CfImage *in, bool to_rgb)
{
  int step = in->format.component[0].step;

  if (in->format.depth != 8 || !cf_image_is_aligned (in, 4))
    return NULL;
  if (in->format.family == CF_FAMILY_BAYER)
    return to_rgb ? "cf_convert_squares_bayer_to_rgb"
                  : "cf_convert_squares_bayer_to_yuv";
  return to_rgb || step < 3 ? NULL
      : step == 3           ? "cf_convert_squares_rgb_to_yuv"
                            : "cf_convert_squares_rgbx_to_yuv";
}

/* Returns the kernel's name, or NULL if there is none for these formats. */
static const char *
find_square_kernel (const CfTask *task)
{
  const CfFormat *format = &task->call.in->format;
  int chroma_step = plan_of (task)->has_chroma ? format->component[1].step : 0;
  bool to_rgb = task->call.out->format.family == CF_FAMILY_RGB;

  if (reads_rgb (task))
    return find_rgb_kernel (task->call.in, to_rgb);
  if ((!chroma_step && format->family != CF_FAMILY_GRAY) ||
      find_sample_kind (task->call.in) == CF_SAMPLES_ANY)
    return NULL;

#define TRY_SQUARES(a, b, c, d) \
  if (format->sample_size == (a) && format->component[0].step == (b) && \
      chroma_step == (c) && to_rgb == (d)) \
    return "cf_convert_squares_" #a #b #c #d;
  CF_FOR_EACH_SQUARE_LAYOUT (TRY_SQUARES)
  return NULL;
}

gboolean
cf_convert_suits_squares (const CfTask *task)
{
  const CfConvertPlan *plan = plan_of (task);
  bool suits = can_write_runs (plan) && has_int_offsets (task->call.in) &&
      cf_orientation_is_upright (params_of (task)->orientation) &&
      !plan->reads_alpha && !plan->has_levels && !plan->palette &&
      has_int_offsets (task->call.out) && find_square_kernel (task) &&
      can_write_squares ((const CfConvertTask *) task);

  for (int i = 0; i <= plan->has_chroma; i++)
    suits &= plan->filters[i].x.taps == 2 && plan->filters[i].y.taps == 2;
  return suits;
}

gboolean
cf_convert_in_squares (CfTask *task, GError **error)
{
  const CfImage *out = task->call.out;
  int lanes = WARP -
      CF_SQUARE_IDLE_LANES (
          reads_rgb (task), out->format.family == CF_FAMILY_RGB);
  CfSquareArguments args = { *plan_of (task) };
  CfLaunch launch = { cf_convert_squares_fatbin, find_square_kernel (task),
    { cf_ceil_div (out->width, 2 * lanes),
        cf_ceil_div (out->height, 2 * CF_CONVERT_SQUARES * CF_CONVERT_WARPS) },
    { WARP, CF_CONVERT_WARPS } };

  for (int c = 0; c < 3; c++) {
    args.out[c] = cf_component_plane (out, c);
    args.in_offset[c] = task->call.in->format.component[c].offset;
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}
