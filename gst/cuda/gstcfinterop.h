/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This optional part shares contexts and CUDAMemory with nvcodec. No other part
 * of the plugin uses gstreamer-cuda. */
#pragma once

#include "config.h"

#include "gst/cuda/gstcfcontext.h"

#define GST_CF_CUDA_CONTEXT_TYPE "gst.cuda.context"

typedef struct {
  /* Returns a GstCudaContext for @handle, which it does not own. */
  GObject *(*wrap_context) (CUcontext handle, int device_id, GError **error);
  /* Returns the context of the application or a neighbour, or NULL. A
   * @device_id of -1 accepts any device. */
  GstCfContext *(*find_context) (
      GstElement *element, int device_id, GError **error);
  /* Announces @context to @element's bins, which keep it until they stop. */
  void (*announce_context) (GstElement *element, GstCfContext *context);
  gboolean (*answer_context_query) (
      GstElement *element, GstQuery *query, GstCfContext *context);

  const struct GstCfInteropMemory *memory;
} GstCfInterop;

typedef struct GstCfInteropMemory {
  /* Returns the GstCudaContext if @buffer is one CUDAMemory, or else NULL. */
  GObject *(*get_holder) (GstBuffer *buffer);
  /* Maps the device side, and does not wait for the memory's stream. */
  gboolean (*map) (GstCfMapping *mapping, GstBuffer *buffer,
      const GstVideoInfo *info, GstMapFlags flags, GError **error);
  /* Waits until @buffer, of any context, has been written. */
  gboolean (*sync) (GstBuffer *buffer, GError **error);

  /* These two need the context to be current. @link is an event that they
   * create on first use. The first makes @stream wait until @buffer may be used
   * as
   * @flags say. The second makes what @stream has written visible to the next
   * user, and sets @waited if it had to wait for @stream to finish. */
  gboolean (*acquire) (CUevent *link, GstBuffer *buffer, GstMapFlags flags,
      CfStream *stream, GError **error);
  gboolean (*publish) (CUevent *link, GstBuffer *buffer, CfStream *stream,
      gboolean *waited, GError **error);

  /* Makes a GstCudaStream. Before GStreamer 1.24, it leaves both results NULL.
   */
  gboolean (*new_stream) (GstCfContext *context, GstMiniObject **stream,
      CUstream *handle, GError **error);
  /* Returns @offered if that pool is usable, or else a new pool of CUDAMemory
   * on @stream. @stream and @offered may be NULL. */
  GstBufferPool *(*get_pool) (GstCfContext *context, GstCaps *caps,
      GstMiniObject *stream, GstBufferPool *offered);
  gboolean (*is_pool) (GstBufferPool *pool);
} GstCfInteropMemory;

extern const GstCfInterop gst_cf_interop;
extern const GstCfInteropMemory gst_cf_interop_memory;

/* Returns NULL in a build without gstreamer-cuda. It also does so if
 * GStreamer's minor version differs from that of the build, because that
 * library changes its ABI without changing its soname. */
static inline const GstCfInterop *
gst_cf_get_interop (void)
{
#ifdef HAVE_GST_CUDA
  guint major, minor, micro, nano;

  gst_version (&major, &minor, &micro, &nano);
  if (minor == GST_VERSION_MINOR)
    return &gst_cf_interop;
#endif
  return NULL;
}

/* Returns the GstCudaContext if @buffer is one CUDAMemory that can be used on
 * the device, whatever the caps say. */
static inline GObject *
gst_cf_buffer_get_cuda_holder (GstBuffer *buffer)
{
  const GstCfInterop *interop = gst_cf_get_interop ();

  return interop ? interop->memory->get_holder (buffer) : NULL;
}
