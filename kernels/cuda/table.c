/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/table.h"

#include "kernels/cuda/stream.h"

#include <string.h>

#define MIN_STAGING_BYTES (64 << 10)
/* A larger table is uploaded in pieces, because pinned memory is scarce. */
#define MAX_STAGING_BYTES (4 << 20)

/* Turns to the other staging buffer, and sizes it for @size bytes. This waits
 * only if the GPU is a whole buffer behind. */
static gboolean
swap_staging (CfStream *stream, gsize size, GError **error)
{
  CfStaging *staging = &stream->staging, full = *staging;
  gsize capacity = CLAMP (2 * size, MIN_STAGING_BYTES, MAX_STAGING_BYTES);

  *staging = stream->last_staging;
  stream->last_staging = full;
  if (!cf_event_ensure (&staging->read, error) ||
      (staging->used > 0 &&
          !cf_event_wait (staging->read, &(gint64){ 0 }, error)))
    return FALSE;
  staging->used = 0;
  if (capacity <= staging->capacity)
    return TRUE;

  if (staging->bytes)
    cf_driver_free (CF_MEMORY_PINNED, staging->bytes);
  staging->bytes =
      cf_stream_allocate (stream, CF_MEMORY_PINNED, capacity, error);
  staging->capacity = staging->bytes ? capacity : 0;
  return staging->bytes != NULL;
}

static gboolean
upload (CfStream *stream, guint8 *to, const guint8 *from, gsize size,
    GError **error)
{
  CfStaging *staging = &stream->staging;

  for (gsize done = 0, piece; done < size; done += piece) {
    piece = MIN (size - done, MAX_STAGING_BYTES);
    if (staging->used + piece > staging->capacity &&
        !swap_staging (stream, piece, error))
      return FALSE;

    gpointer staged =
        memcpy (staging->bytes + staging->used, from + done, piece);
    staging->used += piece;
    if (!CF_CUDA (error, cuMemcpyHtoDAsync, (CUdeviceptr) (to + done), staged,
            piece, stream->handle) ||
        !CF_CUDA (error, cuEventRecord, staging->read, stream->handle))
      return FALSE;
  }
  return TRUE;
}

gpointer
cf_table_upload (CfTask *task, CfTable *table, gconstpointer data, gsize size,
    unsigned serial, GError **error)
{
  if (table->serial == serial)
    return table->copy.data;

  table->serial = 0;
  if (!cf_task_reserve (task, &table->copy, CF_MEMORY_DEVICE, size, error) ||
      !upload (CF_TASK_STREAM (task), table->copy.data, data, size, error))
    return NULL;
  table->serial = serial;
  return table->copy.data;
}
