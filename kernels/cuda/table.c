/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/table.h"

#include "kernels/cuda/stream.h"

gpointer
cf_table_upload (CfTask *task, CfTable *table, gconstpointer data, gsize size,
    unsigned serial, GError **error)
{
  CfStream *stream = CF_TASK_STREAM (task);

  if (table->serial == serial)
    return table->copy.data;

  table->serial = 0;
  if (!cf_task_reserve (task, &table->copy, CF_MEMORY_DEVICE, size, error) ||
      !CF_CUDA (error, cuMemcpyHtoDAsync, (CUdeviceptr) table->copy.data, data,
          size, stream->handle) ||
      !cf_stream_finish (stream, error))
    return NULL;
  table->serial = serial;
  return table->copy.data;
}
