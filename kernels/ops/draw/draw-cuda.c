/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/draw/plan.h"

extern const unsigned long long cf_draw_fatbin[];

/* The driver has taken its copy of memory that is not pinned when it returns,
 * so the caller need not wait for the stream. */
static gboolean
send (CfTask *task, gpointer to, gconstpointer from, gsize size, GError **error)
{
  return size == 0 ||
      CF_CUDA (error, cuMemcpyHtoDAsync, (CUdeviceptr) to, from, size,
          CF_TASK_STREAM (task)->handle);
}

static const uint8_t *
update_atlas (CfDrawTask *self, const CfAtlas *atlas, GError **error)
{
  gsize known = self->atlas_serial == atlas->serial ? self->atlas_size : 0;
  uint8_t *copy = cf_task_reserve (&self->task, &self->device_atlas,
      CF_MEMORY_DEVICE, MAX (atlas->capacity, 1), error);

  self->atlas_serial = 0;
  if (!copy ||
      (atlas->size > known &&
          !send (&self->task, copy + known, atlas->bytes + known,
              atlas->size - known, error)))
    return NULL;
  self->atlas_serial = atlas->serial;
  self->atlas_size = atlas->size;
  return copy;
}

static gboolean
copy_and_draw (CfTask *task, GError **error)
{
  CfDrawTask *self = (CfDrawTask *) task;
  const CfDrawParams *params = task->call.params;
  CfDrawPlan plan = self->plan;
  CfLaunch launch = { cf_draw_fatbin, "cf_draw",
    { cf_ceil_div (task->call.out->width, CF_DRAW_TILE_WIDTH),
        cf_ceil_div (task->call.out->height, CF_DRAW_TILE_HEIGHT) },
    { CF_DRAW_THREADS } };

  return (plan.atlas = update_atlas (self, &params->atlas, error)) &&
      (plan.shapes = cf_task_reserve (task, &self->device_shapes,
           CF_MEMORY_DEVICE, cf_draw_shape_bytes (plan.n_shapes), error)) &&
      send (task, self->device_shapes.data, self->plan.shapes,
          plan.n_shapes * sizeof (CfPlacedShape), error) &&
      cf_stream_launch (CF_TASK_STREAM (task), &launch, &plan, error);
}

const CfImplementation cf_draw_cuda = {
  .paths = { { "general", .launch = copy_and_draw } },
};
