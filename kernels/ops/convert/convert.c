/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/plan.h"
#include "kernels/pixel/color.h"
#include "kernels/pixel/packing.h"

static const CfImage rgb8 = { { CF_FAMILY_RGB, .depth = 8 } };
static const CfImage gray8 = { { CF_FAMILY_GRAY, .depth = 8 } };

/* Whether chroma comes out as chroma, with no luma mixed in. */
static bool
keeps_chroma (
    const CfImage *in, const CfImage *out, const CfConvertParams *params)
{
  return in->format.family == CF_FAMILY_YUV &&
      out->format.family == CF_FAMILY_YUV && in->kr == out->kr &&
      in->kb == out->kb && params->palette == CF_PALETTE_NONE;
}

/* To each pixel of @to. They share samples if both sides are subsampled. */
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
  plan->mosaic = cf_mosaic_new (in, &params->crop, params->orientation);
  plan->straddles_x = out->cosited_x && !axes[1].x.repeat_shift;
  plan->straddles_y = out->cosited_y && !axes[1].y.repeat_shift;

  if (!cf_filter_set_update (
          &self->filters, &self->task, axes, method, false, error))
    return FALSE;
  memcpy (plan->filters, self->filters.filters, sizeof plan->filters);

  for (int i = 0; i <= plan->has_chroma; i++)
    plan->overshoots |=
        (method == CF_SCALE_CUBIC || method == CF_SCALE_LANCZOS) &&
        plan->filters[i].x.taps * plan->filters[i].y.taps > 1;
  return TRUE;
}

/* Levels stay in the input's codes, so that they leave the matrix alone. */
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

  plan->has_levels = params->stretch || gain != 1 || offset != 0 || mapped;
  plan->gain_map = mapped ? params->gain_map->factors : NULL;
  for (int c = 0; c < 3; c++) {
    plan->levels[c] = c > 0 && in->format.family == CF_FAMILY_YUV
        ? cf_levels_new (neutral, gain, neutral, mapped)
        : cf_levels_new (params->stretch ? params->low : black, gain,
              black + offset, mapped);
    plan->levels[c].pivot += plan->bias;
  }
}

static void
narrow_row (float narrow[4], const double row[4])
{
  for (int i = 0; i < 4; i++)
    narrow[i] = row[i];
}

static void
plan_color (CfConvertTask *self, const CfImage *in, const CfImage *out,
    CfPalette palette)
{
  CfConvertPlan *plan = &self->plan;
  CfColorMatrix matrix = cf_color_matrix (palette ? &rgb8 : in, out);
  float opaque = cf_component_max_code (&out->format, 3);

  plan->is_diagonal = true;
  for (int c = 0; c < 3; c++) {
    narrow_row (plan->matrix[c], matrix.row[c]);
    plan->is_diagonal &=
        plan->matrix[c][(c + 1) % 3] == 0 && plan->matrix[c][(c + 2) % 3] == 0;
  }
  plan->alpha_gain = plan->reads_alpha ? opaque / plan->view[3].max_code : 0;
  plan->alpha_offset = plan->reads_alpha ? 0 : opaque;
  if (!palette)
    return;

  if (self->palette != palette)
    cf_palette_fill (self->palette = palette, self->colors);
  plan->palette = self->colors;
  matrix = cf_color_matrix (in, &gray8);
  narrow_row (plan->to_gray, matrix.row[0]);
}

static void
plan_border (CfConvertPlan *plan, const CfImage *out, uint32_t color)
{
  CfColorMatrix matrix = cf_color_matrix (&rgb8, out);
  int opaque = cf_component_max_code (&out->format, 3);

  for (int c = 0; c < 3; c++) {
    const double *row = matrix.row[c];
    long code = lrint (row[0] * (color >> 16 & 0xff) +
        row[1] * (color >> 8 & 0xff) + row[2] * (color & 0xff) + row[3]);

    plan->border[c] = CLAMP (code, 0, cf_format_max_code (&out->format));
  }
  plan->border[3] =
      out->format.has_alpha ? lrint ((color >> 24) * opaque / 255.0) : opaque;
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
    .is_mosaic = in->format.family == CF_FAMILY_BAYER,
    .has_chroma = in->format.family == CF_FAMILY_YUV && !needs_luma_alone,
    .n_colors = needs_luma_alone ? 1 : cf_format_colors (&in->format),
    .reads_alpha = in->format.has_alpha && out->format.has_alpha,
    .in_max = cf_format_max_code (&in->format),
    .bias = cf_levels_bias (&in->format),
    .out = *out,
    .picture = params->scale.picture,
  };
  if (!plan_geometry (self, in, out, params, error))
    return FALSE;
  plan_levels (&self->plan, in, params->palette ? &gray8 : out, &params->scale);
  plan_color (self, in, out, params->palette);
  plan_border (&self->plan, out, params->border_color);
  return TRUE;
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

static bool
scale_takes (const CfImage *in, const CfImage *out)
{
  const CfFormat *from = &in->format, *to = &out->format;

  if (from->family != to->family || !cf_image_same_color (in, out) ||
      !cf_format_has_packing (from) || !cf_format_has_packing (to))
    return false;
  return cf_image_same_format (in, out) || from->family == CF_FAMILY_GRAY ||
      (from->family == CF_FAMILY_RGB && from->depth == 8 && to->depth == 8);
}

CfCall
cf_convert_or_scale (
    const CfImage *in, const CfImage *out, const CfConvertParams *params)
{
  if (scale_takes (in, out) && params->crop.width == in->width &&
      params->crop.height == in->height &&
      cf_orientation_is_upright (params->orientation) && !params->palette &&
      params->border_color == CF_OPAQUE_BLACK)
    return cf_scale (in, out, &params->scale);
  return cf_convert (in, out, params);
}
