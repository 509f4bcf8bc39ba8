/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfinterop.h"

static gboolean
order (CUevent *link, CUstream first, CUstream second, GError **error)
{
  return first == second ||
      (cf_event_ensure (link, error) &&
          CF_CUDA (error, cuEventRecord, *link, first) &&
          CF_CUDA (error, cuStreamWaitEvent, second, *link, 0));
}

/* Asking first is cheaper, as @theirs is mostly idle. Sets @busy if not. */
static gboolean
order_if_busy (CUevent *link, CUstream theirs, CfStream *stream, gboolean *busy,
    GError **error)
{
  /* Created even if unused, so that a failure shows on the first frame. */
  if (!cf_event_ensure (link, error))
    return FALSE;

  CUresult result = cf_driver.cuStreamQuery (theirs);
  *busy = result == CUDA_ERROR_NOT_READY;
  return *busy ? order (link, theirs, stream->handle, error)
               : cf_driver_check (result, "cuStreamQuery", error);
}

#if GST_CF_MEMORY_HAS_STREAM

/* NULL if the memory's data must be complete whenever it changes hands. */
static CUstream
stream_of (GstCudaMemory *memory)
{
  return gst_cuda_stream_get_handle (gst_cuda_memory_get_stream (memory));
}

gboolean
gst_cf_interop_acquire (CUevent *link, GstCudaMemory *memory, GstMapFlags flags,
    CfStream *stream, GError **error)
{
  CUstream theirs = stream_of (memory);
  gboolean write = (flags & GST_MAP_WRITE) != 0, busy = FALSE;

  if (!theirs || theirs == stream->handle)
    return TRUE;

  /* Pending writes to the memory are flagged; reads of it are not. */
  if ((write ||
          GST_MEMORY_FLAG_IS_SET (
              memory, GST_CUDA_MEMORY_TRANSFER_NEED_SYNC)) &&
      !order_if_busy (link, theirs, stream, &busy, error))
    return FALSE;

  /* This clears the flag for later readers, and waits only for another reader
   * that has cleared it and is still waiting. */
  if (!write && !busy)
    gst_cuda_memory_sync (memory);
  return TRUE;
}

gboolean
gst_cf_interop_sync (GstCudaMemory *memory, GError **error)
{
  gst_cuda_memory_sync (memory);
  return TRUE;
}

#else

static CUstream
stream_of (GstCudaMemory *memory)
{
  return NULL;
}

/* A deep copy, from the memory or into it, is still running on the NULL stream
 * when it returns. */
gboolean
gst_cf_interop_acquire (CUevent *link, GstCudaMemory *memory, GstMapFlags flags,
    CfStream *stream, GError **error)
{
  gboolean busy;

  return order_if_busy (link, NULL, stream, &busy, error);
}

gboolean
gst_cf_interop_sync (GstCudaMemory *memory, GError **error)
{
  if (!CF_CUDA (error, cuCtxPushCurrent,
          gst_cuda_context_get_handle (memory->context)))
    return FALSE;

  gboolean finished = CF_CUDA (error, cuStreamSynchronize, NULL);
  cf_device_leave ();
  return finished;
}

#endif

gboolean
gst_cf_interop_publish (CUevent *link, GstCudaMemory *memory, CfStream *stream,
    gboolean *waited, GError **error)
{
  CUstream theirs = stream_of (memory);

  *waited = !theirs;
  return theirs ? order (link, stream->handle, theirs, error)
                : cf_stream_finish (stream, error);
}
