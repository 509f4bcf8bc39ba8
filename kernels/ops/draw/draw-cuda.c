/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/draw/launch.h"

#include <string.h>

extern const unsigned long long cf_draw_fatbin[];

/* The driver copies pageable memory before the call returns, so the caller may
 * reuse @from without waiting for the stream. */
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

static gsize
count_list_bytes (gsize n_shapes, const unsigned grid[2])
{
  return n_shapes * sizeof (CfPlacedShape) +
      (gsize) cf_ceil_div (n_shapes, CF_DRAW_GROUP) * (grid[0] + grid[1]) *
      sizeof (uint32_t);
}

/* Fills in CfDrawLaunch.reaches, which starts filled with zeros. */
static void
find_reaches (const CfDrawLaunch *args, const CfPlacedShape *shapes,
    gsize n_columns, uint32_t *reaches)
{
  for (int i = 0; i < args->plan.n_shapes; i++) {
    CfDrawBounds bounds = shapes[i].bounds;
    uint32_t *words = reaches + i / CF_DRAW_GROUP,
             bit = 1U << i % CF_DRAW_GROUP;

    for (gsize x = bounds.left / CF_DRAW_TILE_WIDTH;
         x * CF_DRAW_TILE_WIDTH < bounds.right; x++)
      words[x * args->n_groups] |= bit;
    for (gsize y = bounds.top / CF_DRAW_TILE_HEIGHT;
         y * CF_DRAW_TILE_HEIGHT < bounds.bottom; y++)
      words[(n_columns + y) * args->n_groups] |= bit;
  }
}

/* Uploads the shapes and the tiles that they reach in one transfer. */
static gboolean
send_shapes (CfDrawTask *self, CfDrawLaunch *args, const unsigned grid[2],
    GError **error)
{
  CfTask *task = &self->task;
  gsize count = self->plan.n_shapes, size = count_list_bytes (count, grid),
        room = count_list_bytes (cf_draw_capacity (count), grid);
  CfPlacedShape *list =
      cf_task_reserve (task, &self->list, CF_MEMORY_HOST, room, error);

  if (!list ||
      !(args->plan.shapes = cf_task_reserve (
            task, &self->device_list, CF_MEMORY_DEVICE, room, error)))
    return FALSE;

  args->reaches = (const uint32_t *) (args->plan.shapes + count);
  if (self->serial && self->serial == self->list_serial)
    return TRUE;

  memcpy (list, self->plan.shapes, count * sizeof *list);
  memset (list + count, 0, size - count * sizeof *list);
  find_reaches (args, list, grid[0], (uint32_t *) (list + count));
  if (!send (task, self->device_list.data, list, size, error))
    return FALSE;
  self->list_serial = self->serial;
  return TRUE;
}

static gboolean
copy_and_draw (CfTask *task, const char *kernel, GError **error)
{
  CfDrawTask *self = (CfDrawTask *) task;
  const CfDrawParams *params = task->call.params;
  const CfImage *out = task->call.out;
  CfStream *stream = CF_TASK_STREAM (task);
  CfDrawLaunch args = { self->plan,
    cf_ceil_div (self->plan.n_shapes, CF_DRAW_GROUP) };
  CfLaunch launch = {
    .fatbin = cf_draw_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (out->width, CF_DRAW_TILE_WIDTH),
        cf_ceil_div (out->height, CF_DRAW_TILE_HEIGHT) },
    .block = { WARP, CF_DRAW_TILE_PATCHES },
  };

  return (args.plan.atlas = update_atlas (self, &params->atlas, error)) &&
      send_shapes (self, &args, launch.grid, error) &&
      cf_stream_launch (stream, &launch, &args, error);
}

static gboolean
suits_bytes (const CfTask *task)
{
  const CfFormat *format = &task->call.out->format;

  return !task->call.side && format->sample_size == 1 &&
      (format->family != CF_FAMILY_YUV ||
          (format->component[1].x_shift && !format->has_alpha));
}

static gboolean
launch_bytes (CfTask *task, GError **error)
{
  const CfFormat *format = &task->call.out->format;
  const CfComponent *chroma = &format->component[1];

  return copy_and_draw (task,
      format->family == CF_FAMILY_GRAY ? "cf_draw_gray"
          : chroma->y_shift            ? "cf_draw_420"
          : chroma->x_shift            ? "cf_draw_422"
                                       : "cf_draw_rgb",
      error);
}

static gboolean
launch_general (CfTask *task, GError **error)
{
  return copy_and_draw (task, "cf_draw", error);
}

const CfImplementation cf_draw_cuda = {
  .paths = {
      { "bytes", suits_bytes, launch_bytes },
      { "general", .launch = launch_general },
  },
};
