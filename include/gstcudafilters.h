/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads and writes the cudafilters plugin's frames and tensors on the GPU.
 * There is no library to link, because the functions come with the buffer.
 *
 * All of them may be called on any thread, whichever context is current, and
 * after the pipeline is gone. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Add this custom meta to a frame, to learn later where the picture has moved.
 */
#define GST_CUDAFILTERS_ORIGIN_META "GstCudaOriginMeta"

#define GST_CUDAFILTERS_MAX_DIMENSIONS 16

/* CUcontext is a pointer to CUctx_st. CUstream and cudaStream_t are pointers to
 * CUstream_st. */
struct CUctx_st;
struct CUstream_st;

/* Later versions only add members at the end. */
typedef struct {
  /* The functions set this to the number of bytes that they have filled. That
   * is less than the size of the structure if the plugin is older than this
   * header.
   */
  gsize size;

  struct CUctx_st *context;
  int device;
  /* Only the functions that begin a read or a write set these. A tensor is
   * dense, and is at data[0]. */
  gconstpointer data[GST_VIDEO_MAX_PLANES];

  /* For a tensor, the format is GST_VIDEO_FORMAT_UNKNOWN, and the size and the
   * pitches are 0. */
  GstVideoFormat format;
  int width, height;
  /* The pitches are in bytes, and may differ from the strides on the host. */
  gsize pitch[GST_VIDEO_MAX_PLANES];

  /* These describe a tensor, and are NULL and 0 for video. The type is named as
   * in the caps, such as "float32". */
  const char *tensor_type;
  int n_dimensions;
  /* The innermost dimension comes first. */
  int dimensions[GST_CUDAFILTERS_MAX_DIMENSIONS];
  gsize tensor_bytes;
} GstCudaFiltersFrame;

/* The functions below find this table on the buffer's allocator. */
#define GST_CUDAFILTERS_ACCESS_KEY "cudafilters-access"
typedef struct {
  gsize size;
  gboolean (*describe) (GstBuffer *, GstCudaFiltersFrame *);
  gboolean (*begin_read) (
      GstBuffer *, struct CUstream_st *, GstCudaFiltersFrame *, GError **);
  gboolean (*end_read) (GstBuffer *, struct CUstream_st *, GError **);
  gboolean (*begin_write) (
      GstBuffer *, struct CUstream_st *, GstCudaFiltersFrame *, GError **);
  gboolean (*end_write) (GstBuffer *, struct CUstream_st *, GError **);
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

/* Returns whether @buffer can be read on the GPU. If so, this fills every
 * member of @frame except data. It calls no CUDA driver function. */
static inline gboolean
gst_cudafilters_describe (GstBuffer *buffer, GstCudaFiltersFrame *frame)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, NULL);

  frame->size = sizeof *frame;
  return access && access->describe (buffer, frame);
}

/* Fills @frame. Work that is queued on @stream from now on runs after the frame
 * is complete. @stream must belong to the frame's CUDA context. */
static inline gboolean
gst_cudafilters_begin_read (GstBuffer *buffer, struct CUstream_st *stream,
    GstCudaFiltersFrame *frame, GError **error)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, error);

  frame->size = sizeof *frame;
  return access && access->begin_read (buffer, stream, frame, error);
}

/* Ends the read. The memory is neither reused nor freed before the work that is
 * now queued on @stream has run, so @buffer may be unreferenced at once. */
static inline gboolean
gst_cudafilters_end_read (
    GstBuffer *buffer, struct CUstream_st *stream, GError **error)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, error);

  return access && access->end_read (buffer, stream, error);
}

/* Fills @frame, whose planes work on @stream may then overwrite. @buffer must
 * be fresh from a pool that an element has offered. Its old pixels are lost. */
static inline gboolean
gst_cudafilters_begin_write (GstBuffer *buffer, struct CUstream_st *stream,
    GstCudaFiltersFrame *frame, GError **error)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, error);

  frame->size = sizeof *frame;
  if (access && access->size <= offsetof (GstCudaFiltersAccess, end_write)) {
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_WRITE,
        "This version of cudafilters cannot lend a frame for writing");
    return FALSE;
  }
  return access && access->begin_write (buffer, stream, frame, error);
}

/* Ends a write that has begun. Every reader waits for the work that is now
 * queued on @stream, so @buffer may be pushed at once. */
static inline gboolean
gst_cudafilters_end_write (
    GstBuffer *buffer, struct CUstream_st *stream, GError **error)
{
  const GstCudaFiltersAccess *access =
      gst_cudafilters_find_access (buffer, error);

  return access && access->end_write (buffer, stream, error);
}

G_END_DECLS
