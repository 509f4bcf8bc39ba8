/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcfinterop.h"

/* Frames that come slower than this lose little by waiting for each kernel. */
#define RACING_MICROSECONDS 250

/* NULL if the memory's data must be complete whenever it changes hands. */
static CUstream
stream_of (GstCudaMemory *memory)
{
#if GST_CF_MEMORY_HAS_STREAM
  return gst_cuda_stream_get_handle (gst_cuda_memory_get_stream (memory));
#else
  return NULL;
#endif
}

static gboolean
order (GstCfInterop *interop, CUstream first, CUstream second, GError **error)
{
  return first == second ||
      (cf_event_ensure (&interop->link, error) &&
          CF_CUDA (error, cuEventRecord, interop->link, first) &&
          CF_CUDA (error, cuStreamWaitEvent, second, interop->link, 0));
}

gboolean
gst_cf_interop_acquire (GstCfInterop *interop, GstCudaMemory *memory,
    GstMapFlags flags, CfStream *stream, GError **error)
{
#if GST_CF_MEMORY_HAS_STREAM
  CUstream theirs = stream_of (memory);
  gboolean write = (flags & GST_MAP_WRITE) != 0;

  if (!theirs || theirs == stream->handle)
    return TRUE;
  if (!cf_event_ensure (&interop->link, error))
    return FALSE;

  /* Pending writes to the memory are flagged; reads of it are not. */
  if (write ||
      GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_SYNC)) {
    CUresult busy = cf_driver.cuStreamQuery (theirs);

    if (busy == CUDA_ERROR_NOT_READY)
      return order (interop, theirs, stream->handle, error);
    if (!cf_driver_check (busy, "cuStreamQuery", error))
      return FALSE;
  }

  /* This clears the flag for later readers, and waits only for another reader
   * that has cleared it and is still waiting. */
  if (!write)
    gst_cuda_memory_sync (memory);
#endif
  return TRUE;
}

gboolean
gst_cf_interop_publish (GstCfInterop *interop, GstCudaMemory *memory,
    CfStream *stream, GError **error)
{
  CUstream theirs = stream_of (memory);

  return theirs ? order (interop, stream->handle, theirs, error)
                : gst_cf_interop_release (interop, stream, error);
}

/* Holding an input until a later frame keeps the card busy. That is safe only
 * where nobody can be waiting for this very buffer: it or its parent is from a
 * pool that grows, or a throwaway copy of a frame that lives on. */
static gboolean
may_stay (GstCfInterop *interop, GstBuffer *buffer)
{
  GstParentBufferMeta *parent = gst_buffer_get_parent_buffer_meta (buffer);
  GstBufferPool *pool = parent ? parent->buffer->pool : buffer->pool;

  if (!gst_buffer_is_writable (buffer))
    return FALSE;
  if (!pool)
    return !parent && !gst_buffer_is_all_memory_writable (buffer);

  if (pool != interop->known_pool) {
    GstStructure *config = gst_buffer_pool_get_config (pool);
    guint max = 1;

    gst_buffer_pool_config_get_params (config, NULL, NULL, NULL, &max);
    gst_structure_free (config);
    interop->known_pool = pool;
    interop->known_pool_grows = max == 0 && GST_IS_CUDA_BUFFER_POOL (pool);
  }
  return interop->known_pool_grows;
}

static void
let_go (GstCfInterop *interop, guint count)
{
  for (guint i = 0; i < count; i++)
    gst_buffer_unref (interop->held[i]);
  interop->n_held -= count;
  memmove (interop->held, interop->held + count,
      interop->n_held * sizeof *interop->held);
}

gboolean
gst_cf_interop_hold (
    GstCfInterop *interop, GstBuffer *buffer, CfStream *stream, GError **error)
{
  gint64 now = g_get_monotonic_time ();

  interop->must_release = now - interop->held_at > RACING_MICROSECONDS ||
      !may_stay (interop, buffer);
  interop->held_at = now;

  if (!cf_event_ensure (&interop->first_batch_read, error))
    return FALSE;
  if (interop->n_held + 1 == G_N_ELEMENTS (interop->held)) {
    if (!cf_event_wait (interop->first_batch_read, error))
      return FALSE;
    let_go (interop, GST_CF_HELD_BATCH);
  }
  if (interop->n_held + 1 == GST_CF_HELD_BATCH &&
      !CF_CUDA (
          error, cuEventRecord, interop->first_batch_read, stream->handle))
    return FALSE;

  interop->held[interop->n_held++] = gst_buffer_ref (buffer);
  return TRUE;
}

gboolean
gst_cf_interop_release (GstCfInterop *interop, CfStream *stream, GError **error)
{
  gboolean finished = cf_stream_finish (stream, error);

  let_go (interop, interop->n_held);
  interop->must_release = FALSE;
  return finished;
}

void
gst_cf_interop_clear (GstCfInterop *interop)
{
  let_go (interop, interop->n_held);
  g_clear_pointer (&interop->first_batch_read, cf_event_free);
  g_clear_pointer (&interop->link, cf_event_free);
  *interop = (GstCfInterop){ 0 };
}
