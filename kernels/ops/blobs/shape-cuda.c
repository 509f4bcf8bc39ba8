/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/blobs/steps-cuda.h"

/* More blocks than this would not get the totals over PCIe any sooner. */
#define MAX_PUBLISHING_BLOCKS 32

extern const unsigned long long cf_shape_fatbin[];

#define KERNEL_NAME(PACKING) \
  [CF_PACKING_##PACKING] = "cf_blobs_add_moments_" #PACKING,
static const char *const moment_kernels[] = { CF_FOR_EACH_PACKING (
    KERNEL_NAME) };

gboolean
cf_blobs_reserve_shapes (
    CfBlobsTask *self, CfBlobsArguments *args, GError **error)
{
  CfTask *task = &self->task;
  CfBlobsLabels *labels = &args->labels;
  gsize n_tiles = (gsize) args->rows.n_tiles * args->columns.n_tiles;
  gsize n_entries = n_tiles * CF_BLOBS_TILE_PARTS;
  gsize totals_size = self->plan.max_listed * sizeof (CfBlobTotals);

  labels->records = cf_task_reserve (task, &self->labels, CF_MEMORY_DEVICE,
      n_entries * (sizeof *labels->records + sizeof *labels->parts) +
          n_tiles * sizeof *labels->n_parts,
      error);
  if (!labels->records)
    return FALSE;

  labels->parts = (uint16_t *) (labels->records + n_entries);
  labels->n_parts = (uint32_t *) (labels->parts + n_entries);
  return (args->totals = cf_task_reserve (
              task, &self->totals, CF_MEMORY_DEVICE, totals_size, error)) &&
      cf_task_reserve (
          task, &self->host_totals, CF_MEMORY_PINNED, totals_size, error);
}

gboolean
cf_blobs_launch_shapes (
    CfBlobsTask *self, const CfBlobsArguments *args, GError **error)
{
  CfBlobsShapeArguments shape = { *args,
    cf_blobs_color_reader_new (self->task.call.in), self->host_totals.data };
  int n_vectors = self->plan.max_listed * sizeof (CfBlobTotals) / VECTOR_BYTES;
  CfLaunch steps[] = {
    { .kernel = moment_kernels[shape.reader.gray.packing],
        .grid = { args->columns.n_tiles, args->rows.n_tiles } },
    { .kernel = "cf_blobs_extend_reach",
        .grid = { args->columns.n_tiles, args->rows.n_tiles } },
    { .kernel = "cf_blobs_publish_totals",
        .grid = { MIN (cf_ceil_div (n_vectors, CF_BLOBS_THREADS),
            MAX_PUBLISHING_BLOCKS) } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    steps[i].fatbin = cf_shape_fatbin;
    steps[i].block[0] = CF_BLOBS_THREADS;
    steps[i].starts_early = TRUE;
    if (!cf_stream_launch (
            CF_TASK_STREAM (&self->task), &steps[i], &shape, error))
      return FALSE;
  }
  return TRUE;
}

void
cf_blobs_collect_shapes (CfBlobsTask *self, CfBlobs *blobs)
{
  CfBlobTotals *totals = self->host_totals.data;
  CfBlobShape *shapes = (CfBlobShape *) cf_blobs_get_shapes (blobs);

  cf_blobs_sort_items (&self->plan, totals, blobs->n_listed, sizeof *totals);
  for (uint32_t i = 0; i < blobs->n_listed; i++) {
    blobs->listed[i] = totals[i].blob;
    shapes[i] = cf_blob_shape_new (&totals[i], &self->to_rgb);
  }
}
