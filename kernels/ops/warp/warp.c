/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/warp/plan.h"
#include "kernels/pixel/color.h"

static bool
keeps_axes (const CfHomography *homography)
{
  return homography->row[0][1] == 0 && homography->row[1][0] == 0;
}

static CfWarpFormula
choose_formula (const CfWarpMap *map)
{
  const double *k = map->lens.k;
  CfWarpMap without_lens = { map->to_ray, .to_input = map->to_input };
  bool is_flat = cf_warp_map_get_affine (&without_lens, &(CfHomography){ 0 });

  if (map->lens.model == CF_LENS_EQUIDISTANT)
    return CF_WARP_EQUIDISTANT;
  if (map->lens.model == CF_LENS_PINHOLE)
    return is_flat ? CF_WARP_AFFINE : CF_WARP_PERSPECTIVE;
  return is_flat && keeps_axes (&map->to_ray) && keeps_axes (&map->to_input) &&
          k[5] == 0 && k[6] == 0 && k[7] == 0
      ? CF_WARP_POLYNOMIAL
      : CF_WARP_RATIONAL;
}

/* Returns the homography from the indices of a component's samples to the
 * frame's coordinates. */
static CfHomography
place_samples (const CfImage *image, const CfComponent *component)
{
  double width = 1 << component->x_shift, height = 1 << component->y_shift;

  return cf_homography_scale (width, height, image->cosited_x ? 0.5 : width / 2,
      image->cosited_y ? 0.5 : height / 2);
}

static CfWarpLocator
make_locator (const CfCall *call, CfWarpFormula formula, int c)
{
  const CfWarpParams *params = call->params;
  const CfLens *lens = &params->map.lens;
  const CfComponent *component = &call->in->format.component[c];
  CfHomography to_plane = cf_homography_then (
      cf_homography_invert (place_samples (call->in, component)),
      cf_homography_scale (1, 1, -(params->crop.x >> component->x_shift),
          -(params->crop.y >> component->y_shift)));
  CfHomography to_input =
      cf_homography_then (cf_homography_then (params->map.to_input, to_plane),
          cf_homography_scale (CF_WARP_ONE, CF_WARP_ONE, 0, 0));
  CfHomography to_ray = cf_homography_then (
      place_samples (call->out, component), params->map.to_ray);
  CfWarpLocator locator = { .limit = formula == CF_WARP_EQUIDISTANT
        ? lens->max_angle
        : pow (tan (lens->max_angle), 2) };

  if (lens->model == CF_LENS_PINHOLE)
    to_ray = cf_homography_then (to_ray, to_input);

  bool is_flat = formula == CF_WARP_AFFINE || formula == CF_WARP_POLYNOMIAL;
  for (int i = 0; i < 9; i++)
    locator.to_ray[i / 3][i % 3] =
        to_ray.row[i / 3][i % 3] / (is_flat ? to_ray.row[2][2] : 1);
  for (int i = 0; i < 6; i++)
    locator.to_input[i / 3][i % 3] = to_input.row[i / 3][i % 3];
  for (int i = 0; i < CF_LENS_COEFFICIENTS; i++)
    locator.k[i] = lens->k[i];
  return locator;
}

/* Returns a layer for component @c, which has no samples yet. */
static CfWarpLayer
make_layer (const CfCall *call, CfWarpFormula formula, int c)
{
  const CfRect *crop = &((const CfWarpParams *) call->params)->crop;
  const CfComponent *place = &call->in->format.component[c];
  const CfPlane *in = &call->in->plane[place->plane];
  const CfPlane *out = &call->out->plane[place->plane];
  int left = crop->x >> place->x_shift, top = crop->y >> place->y_shift;

  return (CfWarpLayer){
    make_locator (call, formula, c),
    in->data + top * in->stride + left * place->step,
    out->data,
    in->stride,
    out->stride,
    cf_subsampled (crop->x + crop->width, place->x_shift) - left,
    cf_subsampled (crop->y + crop->height, place->y_shift) - top,
    cf_subsampled (call->out->width, place->x_shift),
    cf_subsampled (call->out->height, place->y_shift),
    place->step,
  };
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfWarpPlan *plan = &((CfWarpTask *) task)->plan;
  const CfWarpParams *params = task->call.params;
  const CfFormat *format = &task->call.in->format;
  int max_value = cf_format_max_value (format), border[4];

  *plan = (CfWarpPlan){
    .formula = choose_formula (&params->map),
    .method = params->method,
    .replicates = params->replicates,
    .sample_size = format->sample_size,
    .shift = format->shift,
    .max_value = max_value,
    .spare = cf_image_spare_byte (task->call.out),
  };
  cf_image_color_values (task->call.out, params->border_color, border);
  border[3] = format->has_alpha
      ? ((params->border_color >> 24) * max_value + 127) / 255
      : (unsigned) max_value;

  for (int c = 0; c < format->n_components; c++) {
    const CfComponent *place = &format->component[c];

    if (c == 0 || place->plane != place[-1].plane ||
        place->step != place[-1].step)
      plan->layers[plan->n_layers++] =
          make_layer (&task->call, plan->formula, c);

    CfWarpLayer *layer = &plan->layers[plan->n_layers - 1];
    layer->offset[layer->n_samples] = place->offset;
    layer->border[layer->n_samples++] = border[c];
  }
  return TRUE;
}

gboolean
cf_warp_can_gather (const CfTask *task)
{
  const CfWarpPlan *plan = &((const CfWarpTask *) task)->plan;

  for (int i = 0; i < plan->n_layers; i++) {
    const CfWarpLayer *layer = &plan->layers[i];

    if (layer->in_width < 2 || layer->in_height < 2 ||
        layer->in_stride * layer->in_height > UINT32_MAX)
      return FALSE;
  }
  return plan->method != CF_SCALE_CUBIC;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  return (CfFootprint){ ((const CfWarpParams *) call->params)->crop };
}

const CfOperation cf_warp_operation = { "warp", sizeof (CfWarpTask), configure,
  &cf_warp_cpu, CF_IF_CUDA (&cf_warp_cuda), find_footprint };
