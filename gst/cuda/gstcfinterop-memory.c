/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file uses GStreamer's CUDAMemory in place, and orders our stream against
 * the memory's stream. */
#include "gst/cuda/gstcfinterop.h"

#include "gst/engine/gstcfformat.h"

#include <gst/cuda/gstcudabufferpool.h>

/* From GStreamer 1.24, CUDAMemory carries the stream on which its data becomes
 * ready. In earlier versions, the data is complete whenever a buffer is
 * pushed. */
#define MEMORY_HAS_STREAM GST_CHECK_VERSION (1, 24, 0)

static GstCudaMemory *
memory_of (GstBuffer *buffer)
{
  return GST_CUDA_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0));
}

static GObject *
get_holder (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 &&
          gst_is_cuda_memory (gst_buffer_peek_memory (buffer, 0))
      ? (GObject *) memory_of (buffer)->context
      : NULL;
}

static gboolean
map (GstCfMapping *mapping, GstBuffer *buffer, const GstVideoInfo *info,
    GstMapFlags flags, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  const GstVideoInfo *own = &GST_CUDA_MEMORY_CAST (memory)->info;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  /* All planes are mapped at once, because the host spends only microseconds on
   * a frame, and further maps would add to that. */
  if (!gst_memory_map (memory, &mapping->whole, flags | GST_MAP_CUDA)) {
    mapping->whole.memory = NULL;
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "The frame's CUDAMemory cannot be mapped");
    return FALSE;
  }

  /* Without a video meta, only the memory knows its pitch. */
  gboolean own_fits = own->finfo == info->finfo && own->width >= info->width &&
      own->height >= info->height && mapping->whole.size >= own->size;
  const GstVideoInfo *layout = own_fits ? own : info;
  const gsize *offset = meta ? meta->offset : layout->offset;
  const gint *stride = meta ? meta->stride : layout->stride;

  gst_cf_image_init (&mapping->image, info, NULL);
  for (int i = 0; i < mapping->image.format.n_planes; i++)
    mapping->image.plane[i] =
        (CfPlane){ mapping->whole.data + offset[i], stride[i] };
  return TRUE;
}

static gboolean
order (CUevent *link, CUstream first, CUstream second, GError **error)
{
  return first == second ||
      (cf_event_ensure (link, error) &&
          CF_CUDA (error, cuEventRecord, *link, first) &&
          CF_CUDA (error, cuStreamWaitEvent, second, *link, 0));
}

/* Makes @stream wait for @theirs if that is busy, and sets @busy. A query is
 * cheaper than an event, and @theirs is usually idle. */
static gboolean
order_if_busy (CUevent *link, CUstream theirs, CfStream *stream, gboolean *busy,
    GError **error)
{
  /* The event is created even if it is not needed yet, so that a failure shows
   * on the first frame. */
  if (!cf_event_ensure (link, error))
    return FALSE;

  CUresult result = cf_driver.cuStreamQuery (theirs);
  *busy = result == CUDA_ERROR_NOT_READY;
  return *busy ? order (link, theirs, stream->handle, error)
               : cf_driver_check (result, "cuStreamQuery", error);
}

#if MEMORY_HAS_STREAM

/* Returns NULL if the memory has no stream. Its data must then be complete
 * whenever the buffer is pushed. */
static CUstream
stream_of (GstCudaMemory *memory)
{
  return gst_cuda_stream_get_handle (gst_cuda_memory_get_stream (memory));
}

static gboolean
acquire (CUevent *link, GstBuffer *buffer, GstMapFlags flags, CfStream *stream,
    GError **error)
{
  GstCudaMemory *memory = memory_of (buffer);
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

static gboolean
sync_memory (GstBuffer *buffer, GError **error)
{
  gst_cuda_memory_sync (memory_of (buffer));
  return TRUE;
}

static gboolean
new_stream (GstCfContext *context, GstMiniObject **stream, CUstream *handle,
    GError **error)
{
  GstCudaStream *made =
      gst_cuda_stream_new (GST_CUDA_CONTEXT (context->holder));

  if (!made)
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "cuStreamCreate failed in GStreamer's CUDA library, whose debug "
        "category \"cudastream\" logs the cause");
  *stream = (GstMiniObject *) made;
  *handle = gst_cuda_stream_get_handle (made);
  return made != NULL;
}

#else

static CUstream
stream_of (GstCudaMemory *memory)
{
  return NULL;
}

/* GStreamer's deep copy from or into the memory may still be running on the
 * NULL stream after the call that made it has returned. */
static gboolean
acquire (CUevent *link, GstBuffer *buffer, GstMapFlags flags, CfStream *stream,
    GError **error)
{
  gboolean busy;

  return order_if_busy (link, NULL, stream, &busy, error);
}

static gboolean
sync_memory (GstBuffer *buffer, GError **error)
{
  if (!CF_CUDA (error, cuCtxPushCurrent,
          gst_cuda_context_get_handle (memory_of (buffer)->context)))
    return FALSE;

  gboolean finished = CF_CUDA (error, cuStreamSynchronize, NULL);
  cf_device_leave ();
  return finished;
}

static gboolean
new_stream (GstCfContext *context, GstMiniObject **stream, CUstream *handle,
    GError **error)
{
  return TRUE;
}

#endif

static gboolean
publish (CUevent *link, GstBuffer *buffer, CfStream *stream, gboolean *waited,
    GError **error)
{
  CUstream theirs = stream_of (memory_of (buffer));

  *waited = !theirs;
  return theirs ? order (link, stream->handle, theirs, error)
                : cf_stream_finish (stream, error);
}

static gboolean
is_pool (GstBufferPool *pool)
{
  return GST_IS_CUDA_BUFFER_POOL (pool);
}

static GstBufferPool *
get_pool (GstCfContext *context, GstCaps *caps, GstMiniObject *stream,
    GstBufferPool *offered)
{
  GstCudaContext *cuda = GST_CUDA_CONTEXT (context->holder);

  /* The peer's pool carries the stream on which the peer reads. */
  if (is_pool (offered) && GST_CUDA_BUFFER_POOL (offered)->context == cuda &&
      !gst_buffer_pool_is_active (offered))
    return gst_object_ref (offered);

  GstBufferPool *pool = gst_cuda_buffer_pool_new (cuda);
#if MEMORY_HAS_STREAM
  GstStructure *config = gst_buffer_pool_get_config (pool);

  /* A failure shows again when the caller completes the configuration. */
  gst_buffer_pool_config_set_params (config, caps, 0, 0, 0);
  if (stream)
    gst_buffer_pool_config_set_cuda_stream (config, (GstCudaStream *) stream);
  gst_buffer_pool_set_config (pool, config);
#endif
  return pool;
}

const GstCfInteropMemory gst_cf_interop_memory = { get_holder, map, sync_memory,
  acquire, publish, new_stream, get_pool, is_pool };
