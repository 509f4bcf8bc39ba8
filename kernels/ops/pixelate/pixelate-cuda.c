/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cpu.h"
#include "kernels/window/window-cuda.h"
#include "kernels/ops/pixelate/plan.h"

extern const unsigned long long cf_pixelate_fatbin[];

static gboolean
reserve_means (
    CfPixelateTask *self, CfPixelateArguments *args, int n_rows, GError **error)
{
  CfTask *task = &self->base.task;
  int n_planes = task->call.in->format.n_planes;
  ptrdiff_t stride = cf_window_padded_length (task) * args->frame.sample_size;
  uint8_t *means = cf_task_reserve (
      task, &self->means, CF_MEMORY_DEVICE, stride * n_rows * n_planes, error);

  for (int i = 0; means && i < n_planes; i++)
    args->means[i] = (CfPlane){ means + stride * n_rows * i, stride };
  return means != NULL;
}

/* A tile leaves one spare vector at each end, because its first block need not
 * start at a vector boundary. */
static int
count_blocks_per_tile (const CfPixelateTask *self, const CfImage *in)
{
  int pixel_bytes = 0;

  for (int i = 0; i < in->format.n_components; i++) {
    const CfComponent *component = &in->format.component[i];

    pixel_bytes = MAX (pixel_bytes, component->step >> component->x_shift);
  }
  return MAX ((CF_PIXELATE_THREADS - 2) * VECTOR_BYTES /
          (self->block_width * MAX (pixel_bytes, in->format.sample_size)),
      1);
}

static gboolean
launch (CfTask *task, GError **error)
{
  CfPixelateTask *self = (CfPixelateTask *) task;
  const CfImage *in = task->call.in;
  gboolean is_deep = in->format.sample_size == 2;
  int n_rows = cf_ceil_div (in->height, self->block_height);
  CfPixelateArguments args = { cf_window_frame (task),
    .block_width = self->block_width, .block_height = self->block_height,
    .blocks_per_tile = count_blocks_per_tile (self, in) };
  CfLaunch average = { cf_pixelate_fatbin,
    is_deep ? "cf_pixelate_average_16" : "cf_pixelate_average_8",
    { cf_ceil_div (in->width, self->block_width * args.blocks_per_tile), n_rows,
        in->format.n_planes },
    { CF_PIXELATE_THREADS,
        MIN (cf_ceil_div (self->block_height, 8), CF_PIXELATE_MAX_SHARES) } };

  return reserve_means (self, &args, n_rows, error) &&
      cf_window_send_regions (task, &args.list, error) &&
      cf_stream_launch (CF_TASK_STREAM (task), &average, &args, error) &&
      cf_window_launch_on_cover (
          task, cf_pixelate_fatbin, "cf_pixelate_spread", &args.frame, error);
}

const CfImplementation cf_pixelate_cuda = {
  .paths = { { "general", .launch = launch } },
};
