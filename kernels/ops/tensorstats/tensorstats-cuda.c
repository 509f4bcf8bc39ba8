/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/tensorstats/launch.h"

extern const unsigned long long cf_tensorstats_fatbin[];

#define KERNEL_NAME(TYPE) [TYPE] = "cf_tensorstats_" #TYPE,
static const char *const kernels[] = { CF_FOR_EACH_TENSOR_TYPE (KERNEL_NAME) };

static gboolean
measure (CfTask *task, GError **error)
{
  CfTensorStatsTask *self = (CfTensorStatsTask *) task;
  CfStream *stream = CF_TASK_STREAM (task);
  int n_areas = self->params.n_areas, n_pieces = self->first_piece[n_areas];
  gint64 fitting = stream->device->multiprocessors *
      CF_TENSORSTATS_BLOCKS_PER_MULTIPROCESSOR;
  CfTensorStatsLaunch args = { task->call.in->plane[0].data,
    .totals = self->totals.data };

  memcpy (args.first_piece, self->first_piece, sizeof args.first_piece);
  for (int i = 0; i < n_areas; i++) {
    int pieces = self->first_piece[i + 1] - self->first_piece[i];
    int share = MIN (fitting * pieces / MAX (n_pieces, 1),
        cf_ceil_div (pieces, CF_TENSORSTATS_THREADS / WARP));

    args.first_block[i + 1] = args.first_block[i] + MAX (share, 1);
  }

  CfLaunch launch = { cf_tensorstats_fatbin, kernels[self->params.type],
    { args.first_block[n_areas] }, { CF_TENSORSTATS_THREADS } };
  return (args.pieces = cf_table_upload (task, &self->device_pieces,
              self->pieces.data, (n_pieces + 1) * sizeof (CfTensorPiece),
              self->params.serial, error)) &&
      (args.block_totals =
              cf_task_reserve (task, &self->block_totals, CF_MEMORY_DEVICE,
                  launch.grid[0] * sizeof (CfTensorTotals), error)) &&
      (args.blocks_done = cf_task_reserve (task, &self->blocks_done,
           CF_MEMORY_DEVICE, n_areas * sizeof (uint32_t), error)) &&
      cf_stream_launch (stream, &launch, &args, error);
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  return cf_stream_finish (CF_TASK_STREAM (task), error)
      ? cf_tensorstats_finish (task, error)
      : NULL;
}

const CfImplementation cf_tensorstats_cuda = {
  .paths = { { "general", .launch = measure } },
  .collect = collect,
};
