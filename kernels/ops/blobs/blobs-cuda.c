/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/ops/blobs/steps-cuda.h"

/* The kernel that adds up the pieces uses a grid-stride loop. */
#define GATHER_BLOCKS_PER_MULTIPROCESSOR 2

extern const unsigned long long cf_blobs_fatbin[];

#define KERNEL_NAME(PACKING) [CF_PACKING_##PACKING] = "cf_blobs_scan_" #PACKING,
static const char *const scans[] = { CF_FOR_EACH_PACKING (KERNEL_NAME) };

static gsize
count_edge_pixels (const CfBlobsSeams *seams)
{
  return (gsize) 2 * seams->n_tiles * seams->length;
}

/* Reserves enough for the worst possible frame, so that no array can
 * overflow. */
static gboolean
reserve_work (CfBlobsTask *self, CfBlobsArguments *args, GError **error)
{
  gsize max_listed = self->plan.max_listed;
  gsize n_tiles = (gsize) args->rows.n_tiles * args->columns.n_tiles;
  gsize n_records = 1 +
      n_tiles * MIN (CF_BLOBS_TILE_PIECES + max_listed, CF_BLOBS_TILE_PARTS);
  gsize n_finalists = MIN (CF_BLOBS_LIST_BLOCKS * max_listed, n_records);
  gsize n_edge_pixels =
      count_edge_pixels (&args->rows) + count_edge_pixels (&args->columns);

  args->records = cf_task_reserve (&self->task, &self->work, CF_MEMORY_DEVICE,
      n_records * sizeof (CfBlobsRecord) +
          (n_records + n_finalists) * (sizeof (uint64_t) + sizeof (uint32_t)) +
          n_edge_pixels * sizeof (uint32_t),
      error);
  if (!args->records)
    return FALSE;

  args->keys = (uint64_t *) (args->records + n_records);
  args->finalist_keys = args->keys + n_records;
  args->finalists = (uint32_t *) (args->finalist_keys + n_finalists);
  args->parents = args->finalists + n_finalists;
  args->rows.lines = args->parents + n_records;
  args->columns.lines = args->rows.lines + count_edge_pixels (&args->rows);
  return TRUE;
}

/* Returns whether the method's own kernels compare the pixels. */
static gboolean
comes_as_bits (const CfBlobsTask *self)
{
  return self->method == CF_BLOBS_LOCAL || self->method == CF_BLOBS_COLOR;
}

static gboolean
reserve_memory (CfBlobsTask *self, CfBlobsArguments *args, GError **error)
{
  CfTask *task = &self->task;

  if (self->mask &&
      !(args->mask = cf_table_upload (task, &self->device_mask, self->mask,
            self->mask_size, self->serial, error)))
    return FALSE;
  if (self->zones &&
      !(args->zones = cf_table_upload (task, &self->device_zones, self->zones,
            self->zones_size, self->serial, error)))
    return FALSE;
  if ((comes_as_bits (self) || self->measures_shapes || task->call.out) &&
      !(args->bits = cf_task_reserve (task, &self->bits_memory,
            CF_MEMORY_DEVICE, cf_blobs_bits_size (&self->plan), error)))
    return FALSE;
  return reserve_work (self, args, error) &&
      (!self->measures_shapes || cf_blobs_reserve_shapes (self, args, error)) &&
      (args->state = cf_task_reserve (task, &self->state, CF_MEMORY_DEVICE,
           sizeof (CfBlobsState), error)) &&
      (args->results = cf_task_reserve (task, &self->results, CF_MEMORY_PINNED,
           sizeof (CfBlobs) + self->plan.max_listed * sizeof (CfBlob) +
               cf_blobs_shapes_size (self),
           error));
}

static gboolean
launch_next (CfStream *stream, const char *kernel, unsigned blocks,
    unsigned threads, const CfBlobsArguments *args, GError **error)
{
  CfLaunch launch = { cf_blobs_fatbin, kernel, { blocks }, { threads },
    .starts_early = TRUE };

  return cf_stream_launch (stream, &launch, args, error);
}

static gboolean
join_tiles (CfStream *stream, const CfBlobsArguments *args, GError **error)
{
  int n_pixels = cf_blobs_seam_pixels (&args->rows) +
      cf_blobs_seam_pixels (&args->columns);
  int blocks = cf_ceil_div (n_pixels, CF_BLOBS_THREADS);
  int fitting =
      stream->device->multiprocessors * GATHER_BLOCKS_PER_MULTIPROCESSOR;

  return blocks == 0 ||
      (launch_next (
           stream, "cf_blobs_join", blocks, CF_BLOBS_THREADS, args, error) &&
          launch_next (stream, "cf_blobs_gather", MIN (blocks, fitting),
              CF_BLOBS_THREADS, args, error));
}

static gboolean
measure (CfTask *task, GError **error)
{
  CfBlobsTask *self = (CfBlobsTask *) task;
  CfStream *stream = CF_TASK_STREAM (task);
  const CfGrayReader *reader = &self->plan.reader;
  unsigned across = cf_ceil_div (reader->width, CF_BLOBS_TILE_WIDTH);
  unsigned down = cf_ceil_div (reader->height, CF_BLOBS_TILE_HEIGHT);
  CfBlobsArguments args = { self->plan,
    .rows = { NULL, across * CF_BLOBS_TILE_WIDTH, down },
    .columns = { NULL, down * CF_BLOBS_TILE_HEIGHT, across } };
  CfLaunch scan = { cf_blobs_fatbin,
    comes_as_bits (self) ? "cf_blobs_scan_bits" : scans[reader->packing],
    { across, down }, { CF_BLOBS_THREADS },
    .starts_early = comes_as_bits (self) };

  if (!reserve_memory (self, &args, error) ||
      !cf_blobs_make_gray (self, error) ||
      !cf_blobs_launch_method (self, &args, error))
    return FALSE;
  if (cf_stream_launch (stream, &scan, &args, error) &&
      join_tiles (stream, &args, error) &&
      launch_next (stream, "cf_blobs_list",
          MIN (across * down, CF_BLOBS_LIST_BLOCKS), CF_BLOBS_LIST_THREADS,
          &args, error))
    return (!self->measures_shapes ||
               cf_blobs_launch_shapes (self, &args, error)) &&
        (!task->call.out || cf_blobs_launch_mask (self, &args, error));

  /* The listing kernel will not run to reset the counters, so they are freed.
   */
  cf_task_release (task, &self->state);
  return FALSE;
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  CfBlobsTask *self = (CfBlobsTask *) task;

  if (!cf_stream_finish (CF_TASK_STREAM (task), error))
    return NULL;
  if (self->measures_shapes)
    cf_blobs_collect_shapes (self, self->results.data);
  else
    cf_blobs_sort (&self->plan, self->results.data);
  return self->results.data;
}

const CfImplementation cf_blobs_cuda = {
  .paths = { { "general", .launch = measure } },
  .collect = collect,
};
