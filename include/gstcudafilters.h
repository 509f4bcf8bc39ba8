/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reading the frames and tensors of the cudafilters plugin where they are: on
 * the card. There is nothing to link, as the functions come with the memory.
 *
 * All of them may be called on any thread, whichever context is current, and
 * after the pipeline is gone. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* What CUcontext, and both CUstream and cudaStream_t, point to. */
struct CUctx_st;
struct CUstream_st;

/* A tensor is one row of GRAY8, as wide as it has bytes. */
typedef struct {
  struct CUctx_st *context;
  int device;
  GstVideoFormat format;
  int width, height;
  gsize pitch[GST_VIDEO_MAX_PLANES]; /* in bytes, and not always the host's */
  gconstpointer data[GST_VIDEO_MAX_PLANES]; /* set by begin_read alone */
} GstCudaFiltersFrame;

/* For the functions below. The key changes whenever one of these types does. */
#define GST_CUDAFILTERS_ACCESS_KEY "cudafilters-access-1"
typedef struct {
  gboolean (*describe) (GstBuffer *, GstCudaFiltersFrame *);
  gboolean (*begin_read) (
      GstBuffer *, struct CUstream_st *, GstCudaFiltersFrame *, GError **);
  gboolean (*end_read) (GstBuffer *, struct CUstream_st *, GError **);
} GstCudaFiltersAccess;

static inline const GstCudaFiltersAccess *
gst_cudafilters_find_access (GstBuffer *buffer, GError **error)
{
  GstAllocator *allocator = gst_buffer_n_memory (buffer) == 1
      ? gst_buffer_peek_memory (buffer, 0)->allocator
      : NULL;
  gpointer access = allocator
      ? g_object_get_data (G_OBJECT (allocator), GST_CUDAFILTERS_ACCESS_KEY)
      : NULL;

  if (!access)
    g_set_error_literal (error, GST_RESOURCE_ERROR,
        GST_RESOURCE_ERROR_NOT_FOUND,
        "The buffer's memory is not from the CUDA back end of cudafilters");
  return (const GstCudaFiltersAccess *) access;
}

/* Whether @buffer can be read on the card. If so, fills all of @frame but its
 * data. It calls no driver function. */
static inline gboolean
gst_cudafilters_describe (GstBuffer *buffer, GstCudaFiltersFrame *frame)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, NULL);

  return access && access->describe (buffer, frame);
}

/* Fills @frame. Work that is queued on @stream from now on runs after the frame
 * is complete. @stream is one of the frame's context. */
static inline gboolean
gst_cudafilters_begin_read (GstBuffer *buffer, struct CUstream_st *stream,
    GstCudaFiltersFrame *frame, GError **error)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, error);

  return access && access->begin_read (buffer, stream, frame, error);
}

/* The memory is neither reused nor freed before the work that is now queued on
 * @stream has run, so @buffer may be dropped at once. */
static inline gboolean
gst_cudafilters_end_read (
    GstBuffer *buffer, struct CUstream_st *stream, GError **error)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, error);

  return access && access->end_read (buffer, stream, error);
}

G_END_DECLS
