/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/plan.h"
#include "kernels/pixel/color.h"

static const CfImage rgb8 = { { CF_FAMILY_RGB, .depth = 8 } };
static const CfImage gray8 = { { CF_FAMILY_GRAY, .depth = 8 } };

/* Returns whether the output's chroma is made from the input's chroma alone. */
static bool
keeps_chroma (
    const CfImage *in, const CfImage *out, const CfConvertParams *params)
{
  return in->format.family == CF_FAMILY_YUV &&
      out->format.family == CF_FAMILY_YUV && in->kr == out->kr &&
      in->kb == out->kb && params->palette == CF_PALETTE_NONE;
}

/* Returns an axis with an output for each pixel of @to. With @may_share,
 * neighbouring pixels share a sample if both @from and @to are subsampled. */
static CfAxis
plan_axis (CfSampling from, bool mirrored, CfSampling to, bool may_share)
{
  to.shift = may_share ? MIN (to.shift, from.shift) : 0;

  CfAxis axis = cf_axis_new (from, mirrored, to);
  axis.size = to.length;
  axis.repeat_shift = to.shift;
  return axis;
}

static CfAxisPair
plan_axes (
    const CfImage *in, const CfImage *out, const CfConvertParams *params, int c)
{
  const CfComponent *from = &in->format.component[c],
                    *to = &out->format.component[c];
  const CfRect *crop = &params->crop, *picture = &params->scale.picture;
  const CfOrientation *orientation = &params->orientation;
  const CfSampling source[] = { { crop->x, crop->width, from->x_shift,
                                    in->cosited_x },
    { crop->y, crop->height, from->y_shift, in->cosited_y } };
  const bool mirrored[] = { orientation->mirrors_x, orientation->mirrors_y };
  bool may_share = keeps_chroma (in, out, params);
  int x = orientation->transposes, y = !x;

  return (CfAxisPair){
    plan_axis (source[x], mirrored[x],
        (CfSampling){ 0, picture->width, to->x_shift, out->cosited_x },
        may_share),
    plan_axis (source[y], mirrored[y],
        (CfSampling){ 0, picture->height, to->y_shift, out->cosited_y },
        may_share),
  };
}

static gboolean
plan_geometry (CfConvertTask *self, const CfImage *in, const CfImage *out,
    const CfConvertParams *params, GError **error)
{
  CfConvertPlan *plan = &self->plan;
  CfScaleMethod method = params->scale.method;
  CfAxisPair axes[2] = { plan_axes (in, out, params, 0) };

  if (plan->has_chroma)
    axes[1] = plan_axes (in, out, params, 1);
  for (int c = 0; c < in->format.n_components; c++)
    plan->view[c] = cf_view_new (in, c, &params->crop, params->orientation);
  plan->bayer = cf_bayer_new (in, &params->crop, params->orientation);

  if (!cf_filter_set_update (&self->filters, &self->task, axes, method,
          in->format.depth == 8 && out->format.depth == 8, error))
    return FALSE;
  memcpy (plan->filters, self->filters.filters, sizeof plan->filters);

  for (int i = 0; i <= plan->has_chroma; i++)
    plan->overshoots |=
        (method == CF_SCALE_CUBIC || method == CF_SCALE_LANCZOS) &&
        plan->filters[i].x.taps * plan->filters[i].y.taps > 1;
  return TRUE;
}

/* Levels map the input's sample values to the same scale, so the colour matrix
 * does not depend on them. */
static void
plan_levels (CfConvertPlan *plan, const CfImage *in, const CfImage *out,
    const CfScaleParams *params)
{
  int black = cf_image_black (in),
      neutral = cf_format_neutral_chroma (&in->format);
  double span = cf_image_white (in) - black;
  double gain =
      params->stretch ? span / (params->high - params->low) : params->gain;
  double offset = params->stretch
      ? 0
      : params->offset * span / (cf_image_white (out) - cf_image_black (out));
  bool mapped = params->gain_map != NULL;

  plan->has_levels = params->stretch || gain != 1 || offset != 0 || mapped ||
      params->offset_map;
  plan->offset_map = params->offset_map ? params->offset_map->values : NULL;
  for (int c = 0; c < 3; c++) {
    plan->levels[c] = c > 0 && in->format.family == CF_FAMILY_YUV
        ? cf_levels_new (neutral, gain, neutral, mapped)
        : cf_levels_new (params->stretch ? params->low : black, gain,
              black + offset, mapped);
    plan->levels[c].pivot += plan->bias;
  }
}

/* A chroma sample that pixels share takes the mean of their factors. */
static void
subsample_map (float *factors, const CfPixelMap *map, int x_shift, int y_shift)
{
  for (int y = 0; y < map->height; y += 1 << y_shift) {
    const float *upper = map->values + (size_t) y * map->width;
    const float *lower =
        y_shift && y + 1 < map->height ? upper + map->width : upper;

    for (int x = 0; x < map->width; x += 1 << x_shift) {
      int next = MIN (x + x_shift, map->width - 1);

      *factors++ =
          ((double) upper[x] + upper[next] + lower[x] + lower[next]) / 4;
    }
  }
}

static gboolean
plan_gain_maps (CfConvertTask *self, const CfPixelMap *map, GError **error)
{
  int x_shift = self->filters.axes[1].x.repeat_shift;
  int y_shift = self->filters.axes[1].y.repeat_shift;
  int width = cf_subsampled (map->width, x_shift);
  unsigned serial = 4 * map->serial + 2 * x_shift + y_shift;
  CfGainPlane *planes = self->plan.gain_map;

  planes[0] = planes[1] = (CfGainPlane){ map->values, map->width };
  self->map_bytes[0] = sizeof (float) * map->width * map->height;
  self->map_bytes[1] = 0;
  self->map_serials[0] = map->serial;
  if (!x_shift && !y_shift)
    return TRUE;

  self->map_bytes[1] =
      sizeof (float) * width * cf_subsampled (map->height, y_shift);
  float *factors = cf_task_reserve (&self->task, &self->chroma_map,
      CF_MEMORY_HOST, self->map_bytes[1], error);
  if (!factors)
    return FALSE;
  if (self->map_serials[1] != serial)
    subsample_map (factors, map, x_shift, y_shift);
  self->map_serials[1] = serial;
  planes[1] = (CfGainPlane){ factors, width, x_shift, y_shift };
  return TRUE;
}

static void
plan_color (CfConvertTask *self, const CfImage *in, const CfImage *out,
    const CfConvertParams *params)
{
  CfConvertPlan *plan = &self->plan;

  cf_color_writer_init (&plan->writer, params->palette ? &rgb8 : in,
      plan->reads_alpha ? plan->view[3].max_value : 0, out,
      params->scale.picture, params->border_color);
  /* Chroma that pixels share in both the input and the output has already been
   * resampled to its sited position. */
  plan->writer.straddles_x &= !self->filters.axes[1].x.repeat_shift;
  plan->writer.straddles_y &= !self->filters.axes[1].y.repeat_shift;
  if (!params->palette)
    return;

  if (self->palette != params->palette)
    cf_palette_fill (self->palette = params->palette, self->colors);
  plan->palette = self->colors;

  CfColorMatrix to_gray = cf_color_matrix (in, &gray8);
  for (int i = 0; i < 4; i++)
    plan->to_gray[i] = to_gray.row[0][i];
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfConvertTask *self = (CfConvertTask *) task;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfConvertParams *params = task->call.params;
  bool needs_luma_alone = in->format.family == CF_FAMILY_YUV &&
      (params->palette || out->format.family == CF_FAMILY_GRAY);

  self->plan = (CfConvertPlan){
    .is_bayer = in->format.family == CF_FAMILY_BAYER,
    .has_chroma = in->format.family == CF_FAMILY_YUV && !needs_luma_alone,
    .n_colors = needs_luma_alone ? 1 : cf_format_colors (&in->format),
    /* If the format does not change, the padding of RGBx is resized like
     * alpha. */
    .reads_alpha = cf_image_same_format (in, out)
        ? in->format.n_components == 4
        : in->format.has_alpha && out->format.has_alpha,
    .in_max = cf_format_max_value (&in->format),
    .bias = cf_levels_bias (&in->format),
  };
  if (!plan_geometry (self, in, out, params, error))
    return FALSE;
  plan_levels (&self->plan, in, params->palette ? &gray8 : out, &params->scale);
  plan_color (self, in, out, params);
  return (!params->scale.gain_map ||
             plan_gain_maps (self, params->scale.gain_map, error)) &&
      cf_scale_configure (self, error);
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfConvertParams *params = call->params;
  CfFootprint footprint = { .luma_only = params->palette ||
        call->out->format.family == CF_FAMILY_GRAY };

  cf_footprint_add (&footprint, call->in, params->crop, 0);
  return footprint;
}

const CfOperation cf_convert_operation = { "convert", sizeof (CfConvertTask),
  configure, &cf_convert_cpu, CF_IF_CUDA (&cf_convert_cuda), find_footprint };
