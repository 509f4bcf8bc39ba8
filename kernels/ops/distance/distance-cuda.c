/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* There are three launches. They mark the sites, link the bands of each column,
 * and search the rows. */
#include "kernels/cuda/stream.h"
#include "kernels/ops/distance/launch.h"

/* The block that searches a row has one warp for this many pixels. */
#define PIXELS_PER_WARP 1024

/* Few rows are in device memory at once, so that they stay in the cache. */
#define ROWS_PER_MULTIPROCESSOR 2

extern const unsigned long long cf_distance_fatbin[];

#define KERNEL_NAME(PACKING) \
  [CF_PACKING_##PACKING] = "cf_distance_mark_" #PACKING,
static const char *const mark_kernels[] = { CF_FOR_EACH_PACKING (KERNEL_NAME) };

/* Returns the bytes needed to search a row: a vector for each quad, and the
 * index of the nearest quad for each stretch. */
static int
row_bytes (const CfTask *task)
{
  int width = task->call.in->width;

  return VECTOR_BYTES *
      (cf_distance_quads (width) +
          cf_ceil_div (
              cf_distance_stretches (width) * sizeof (uint16_t), VECTOR_BYTES));
}

static gboolean
describe (CfTask *task, CfDistanceArguments *args, GError **error)
{
  CfDistanceTask *self = (CfDistanceTask *) task;
  const CfImage *in = task->call.in;

  *args = (CfDistanceArguments){
    .plan = self->plan,
    .rough_gain = self->plan.gain,
    .pitch = CF_RUN * cf_ceil_div (in->width, CF_RUN),
    .n_bands = cf_ceil_div (in->height, CF_DISTANCE_BAND),
    .row_bytes = row_bytes (task),
  };

  gsize count = (gsize) args->pitch * args->n_bands;
  args->sites = cf_task_reserve (task, &self->columns, CF_MEMORY_DEVICE,
      count * (sizeof *args->sites + sizeof *args->above + sizeof *args->below),
      error);
  if (!args->sites)
    return FALSE;
  args->above = (uint16_t *) (args->sites + count);
  args->below = args->above + count;
  return TRUE;
}

/* The caller fills in the members of @search that differ between the paths. */
static gboolean
launch_all (CfTask *task, const CfDistanceArguments *args, CfLaunch search,
    GError **error)
{
  CfStream *stream = CF_TASK_STREAM (task);
  CfLaunch mark = {
    .fatbin = cf_distance_fatbin,
    .kernel = mark_kernels[args->plan.reader.packing],
    .grid = { cf_ceil_div (args->pitch, CF_DISTANCE_MARK_COLUMNS),
        args->n_bands },
    .block = { CF_DISTANCE_MARK_THREADS },
  };
  CfLaunch link = {
    .fatbin = cf_distance_fatbin,
    .kernel = "cf_distance_link",
    .grid = { cf_ceil_div (args->pitch, CF_DISTANCE_LINK_THREADS), 2 },
    .block = { CF_DISTANCE_LINK_THREADS },
    .starts_early = TRUE,
  };

  search.fatbin = cf_distance_fatbin;
  search.block[0] = WARP * cf_ceil_div (args->pitch, PIXELS_PER_WARP);
  search.starts_early = TRUE;
  return cf_stream_launch (stream, &mark, args, error) &&
      cf_stream_launch (stream, &link, args, error) &&
      cf_stream_launch (stream, &search, args, error);
}

G_STATIC_ASSERT (
    CF_MAX_SIDE / PIXELS_PER_WARP * WARP <= CF_DISTANCE_MAX_ROW_THREADS);

static gboolean
suits_shared (const CfTask *task)
{
  return row_bytes (task) <= CF_TASK_STREAM (task)->device->max_shared_bytes;
}

static gboolean
launch_shared (CfTask *task, GError **error)
{
  CfLaunch search = {
    .kernel = "cf_distance_search_shared",
    .grid = { task->call.in->height },
    .shared_bytes = row_bytes (task),
  };
  CfDistanceArguments args;

  return describe (task, &args, error) &&
      launch_all (task, &args, search, error);
}

static gboolean
launch_general (CfTask *task, GError **error)
{
  int n_rows = MIN (task->call.in->height,
      ROWS_PER_MULTIPROCESSOR * CF_TASK_STREAM (task)->device->multiprocessors);
  CfLaunch search = { .kernel = "cf_distance_search", .grid = { n_rows } };
  CfDistanceArguments args;

  if (!describe (task, &args, error))
    return FALSE;
  args.rows = cf_task_reserve (task, &((CfDistanceTask *) task)->rows,
      CF_MEMORY_DEVICE, (gsize) n_rows * args.row_bytes, error);
  return args.rows && launch_all (task, &args, search, error);
}

const CfImplementation cf_distance_cuda = {
  .paths = {
      { "shared", suits_shared, launch_shared },
      { "general", .launch = launch_general },
  },
};
