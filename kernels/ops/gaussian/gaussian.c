/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/gaussian/plan.h"
#include "kernels/pixel/gaussian.h"

static void
update_weights (CfGaussianTask *self, const CfGaussianParams *params, int bits)
{
  if (self->radius_x == params->window.radius_x &&
      self->radius_y == params->window.radius_y &&
      self->sigma == params->sigma && self->bits == bits)
    return;

  self->radius_x = params->window.radius_x;
  self->radius_y = params->window.radius_y;
  self->sigma = params->sigma;
  self->bits = bits;
  self->weights = (CfGaussianWeights){ 0 };
  for (int shift = 0; shift < CF_GAUSSIAN_SHIFTS; shift++) {
    double sigma = self->sigma / (1 << shift);

    cf_gaussian_taps (cf_subsampled (self->radius_x, shift), sigma, bits,
        self->weights.across[shift]);
    cf_gaussian_taps (cf_subsampled (self->radius_y, shift), sigma, bits,
        self->weights.down[shift]);
  }
}

static void
trim_radius (int *radius, const uint32_t *weights)
{
  while (*radius > 0 && weights[*radius] == 0)
    --*radius;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfGaussianTask *self = (CfGaussianTask *) task;
  const CfGaussianParams *params = task->call.params;
  const CfFormat *format = &task->call.in->format;

  cf_window_configure (task, &params->window);
  update_weights (self, params, 8 * format->sample_size);

  for (int i = 0; i < format->n_planes; i++) {
    CfWindowPlane *plane = &self->base.plane[i];

    trim_radius (&plane->radius_y, self->weights.down[plane->y_shift]);
    for (CfWindowParity *each = plane->parity; each < plane->parity + 2; each++)
      trim_radius (&each->radius, self->weights.across[each->x_shift]);
  }
  return TRUE;
}

const CfOperation cf_gaussian_operation = { "gaussian", sizeof (CfGaussianTask),
  configure, &cf_gaussian_cpu, CF_IF_CUDA (&cf_gaussian_cuda),
  cf_window_footprint };
