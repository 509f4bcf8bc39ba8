/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/draw/launch.h"
#include "kernels/pixel/copy-cuda.h"

/* Lines follow the rims of their rectangle, and text follows its panel. */
#define LOOKBACK 4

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

static int
count_patches (CfDrawBounds bounds)
{
  CfRect patches = cf_draw_patches (bounds);

  return patches.width * patches.height;
}

/* Whether one of the @earlier shapes holds all of @bounds. */
static bool
is_covered (CfDrawBounds bounds, const CfDrawBounds earlier[LOOKBACK])
{
  for (int i = 0; i < LOOKBACK; i++) {
    if (earlier[i].left <= bounds.left && earlier[i].top <= bounds.top &&
        earlier[i].right >= bounds.right && earlier[i].bottom >= bounds.bottom)
      return true;
  }
  return false;
}

/* The shapes, their bounds and their first warps go up in one list. */
static gboolean
send_shapes (CfDrawTask *self, CfDrawLaunch *args, GError **error)
{
  enum {
    SHAPE_BYTES = sizeof (CfPlacedShape) + sizeof (CfDrawBounds) + sizeof (int)
  };
  CfTask *task = &self->task;
  gsize count = self->plan.n_shapes,
        room = cf_draw_capacity (count) * SHAPE_BYTES;
  CfPlacedShape *list =
      cf_task_reserve (task, &self->list, CF_MEMORY_HOST, room, error);

  if (!list ||
      !(args->plan.shapes = cf_task_reserve (
            task, &self->device_list, CF_MEMORY_DEVICE, room, error)))
    return FALSE;

  CfDrawBounds *bounds = (CfDrawBounds *) (list + count);
  int *first_warps = (int *) (bounds + count);
  int most = count_patches (cf_draw_whole_frame (&self->plan)), n_warps = 0;
  CfDrawBounds earlier[LOOKBACK] = { 0 };
  for (gsize i = 0, n_started = 0; i < count; i++) {
    list[i] = self->plan.shapes[i];
    bounds[i] = list[i].bounds;
    first_warps[i] = n_warps;
    if (is_covered (bounds[i], earlier))
      continue;
    earlier[n_started++ % LOOKBACK] = bounds[i];
    n_warps = MIN (n_warps + count_patches (bounds[i]), most);
  }

  args->bounds = (const CfDrawBounds *) (args->plan.shapes + count);
  args->first_warps =
      n_warps < most ? (const int *) (args->bounds + count) : NULL;
  args->n_warps = n_warps;
  return send (task, self->device_list.data, list, count * SHAPE_BYTES, error);
}

static gboolean
copy_and_draw (CfTask *task, GError **error)
{
  CfDrawTask *self = (CfDrawTask *) task;
  const CfDrawParams *params = task->call.params;
  CfStream *stream = CF_TASK_STREAM (task);
  CfDrawLaunch args = { self->plan };

  if (!(args.plan.atlas = update_atlas (self, &params->atlas, error)) ||
      !send_shapes (self, &args, error) ||
      !cf_gray_copy_on_stream (stream, &self->plan.writer, error))
    return FALSE;

  CfLaunch launch = { cf_draw_fatbin, "cf_draw",
    { cf_ceil_div (args.n_warps, CF_DRAW_BLOCK_WARPS) },
    { WARP, CF_DRAW_BLOCK_WARPS }, .starts_early = TRUE };
  return args.n_warps == 0 || cf_stream_launch (stream, &launch, &args, error);
}

const CfImplementation cf_draw_cuda = {
  .paths = { { "general", .launch = copy_and_draw } },
};
