/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/clahe/launch.h"

extern const unsigned long long cf_clahe_fatbin[];

#define COUNT_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_clahe_count_" #PACKING,
#define APPLY_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_clahe_apply_" #PACKING,
static const char *const count_kernels[] = { CF_FOR_EACH_PACKING (COUNT_NAME) };
static const char *const apply_kernels[] = { CF_FOR_EACH_PACKING (APPLY_NAME) };

/* Each block first clears or fills a table, so there are only as many blocks as
 * keep the GPU busy. */
#define BLOCKS_PER_MULTIPROCESSOR 4

/* Returns the height of the strips into which each of @n_areas is cut. */
static int
choose_rows (const CfStream *stream, int n_areas, int area_rows)
{
  int n_strips = MAX (
      BLOCKS_PER_MULTIPROCESSOR * stream->device->multiprocessors / n_areas, 1);

  return MAX (cf_ceil_div (area_rows, n_strips), CF_CLAHE_WARPS);
}

static gboolean
count (CfStream *stream, CfClaheArguments *args, GError **error)
{
  const CfClahePlan *plan = &args->plan;

  args->block_rows =
      choose_rows (stream, plan->tiles * plan->tiles, plan->down.size);

  CfLaunch launch = { cf_clahe_fatbin, count_kernels[plan->reader.packing],
    { plan->tiles, plan->tiles,
        cf_ceil_div (plan->down.size, args->block_rows) },
    { CF_CLAHE_THREADS },
    plan->n_bins <= CF_CLAHE_SHARED_BINS ? plan->n_bins * sizeof (int) : 0 };
  return cf_stream_launch (stream, &launch, args, error);
}

static gboolean
make_curves (CfStream *stream, const CfClahePlan *plan, GError **error)
{
  CfLaunch launch = { cf_clahe_fatbin, "cf_clahe_curves",
    { plan->tiles * plan->tiles },
    { MIN (plan->n_bins / CF_CLAHE_BINS_AT_ONCE, CF_CLAHE_MAX_CURVE_THREADS) },
    .starts_early = TRUE };

  return cf_stream_launch (stream, &launch, plan, error);
}

/* A patch of 8-bit samples keeps a word for each value in each of its cells. */
static gboolean
apply (CfStream *stream, CfClaheArguments *args, GError **error)
{
  const CfClahePlan *plan = &args->plan;
  int columns = cf_ceil_div (plan->in.width, CF_CLAHE_PATCH_WIDTH);
  int n_cells =
      MIN (CF_CLAHE_PATCH_WIDTH / plan->across.size + 3, plan->tiles + 1);
  /* Rounding can give a cell one row more than a tile. */
  int cell_rows = plan->down.size + 1;

  args->block_rows = choose_rows (stream, columns * plan->tiles, cell_rows);

  CfLaunch launch = { cf_clahe_fatbin, apply_kernels[plan->reader.packing],
    { columns, cf_ceil_div (cell_rows, args->block_rows), plan->tiles + 1 },
    { WARP, CF_CLAHE_WARPS },
    plan->in.format.depth == 8 ? n_cells * plan->n_bins * sizeof (int) : 0,
    .starts_early = TRUE };
  return cf_stream_launch (stream, &launch, args, error);
}

static gboolean
launch_passes (CfTask *task, GError **error)
{
  CfClaheTask *self = (CfClaheTask *) task;
  CfStream *stream = CF_TASK_STREAM (task);
  const CfFormat *format = &task->call.in->format;
  bool is_rgb = format->family == CF_FAMILY_RGB;
  CfClaheArguments args = { self->plan, cf_image_plane_sizes (task->call.in),
    .n_gray_planes = is_rgb ? MIN (format->n_planes, 3) : 1 };

  for (int c = 0; c < (is_rgb ? 3 : 1); c++)
    args.changed_samples |= 1
        << format->component[c].offset / format->sample_size;

  self->has_counts = true;
  if (!count (stream, &args, error) || !make_curves (stream, &args.plan, error))
    return FALSE;
  self->has_counts = false;
  return apply (stream, &args, error);
}

const CfImplementation cf_clahe_cuda = {
  .paths = { { "general", .launch = launch_passes } },
};
