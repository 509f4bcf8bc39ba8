/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "include/gstcudafilters.h"
#include "python/native/driver.h"
#include "python/native/loan.h"

#ifdef HAVE_GST_CUDA
#include <gst/cuda/gstcudamemory.h>
#else
#define GST_MAP_CUDA 0
#endif

typedef struct {
  Loan loan;
  Primary *primary;
  /* The loan is one of these. */
  GstBuffer *buffer;
  Block *block;
} GpuLoan;

static gboolean
enter (CUcontext context, GError **error)
{
  return CALL (error, cuCtxPushCurrent, context);
}

static void
leave (void)
{
  CUcontext popped;

  CALL (NULL, cuCtxPopCurrent, &popped);
}

/* Returns the context, and sets @device, if @buffer is one CUDAMemory. */
static CUcontext
find_cuda_memory (GstBuffer *buffer, int *device)
{
#ifdef HAVE_GST_CUDA
  guint major, minor, micro, nano;

  /* CUDAMemory differs between minor versions, so another's is only mapped. */
  gst_version (&major, &minor, &micro, &nano);
  GstMemory *memory =
      minor == GST_VERSION_MINOR && gst_buffer_n_memory (buffer) == 1
      ? gst_buffer_peek_memory (buffer, 0)
      : NULL;

  if (memory && gst_is_cuda_memory (memory)) {
    GstCudaContext *context = GST_CUDA_MEMORY_CAST (memory)->context;

    g_object_get (context, "cuda-device-id", device, NULL);
    return gst_cuda_context_get_handle (context);
  }
#endif
  return NULL;
}

static void
sync_cuda_memory (GstBuffer *buffer)
{
#if defined(HAVE_GST_CUDA) && GST_CHECK_VERSION(1, 24, 0)
  gst_cuda_memory_sync (
      GST_CUDA_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0)));
#endif
}

int
loan_find_device (GstBuffer *buffer)
{
  GstCudaFiltersFrame frame;
  int device = LOAN_HOST;

  if (gst_cudafilters_describe (buffer, &frame))
    return frame.device;
  find_cuda_memory (buffer, &device);
  return device;
}

/* Elements that only relabel a buffer can make its caps disagree with it. */
static gboolean
describe_own_frame (
    GstBuffer *buffer, const Array *array, GstCudaFiltersFrame *frame)
{
  if (!gst_cudafilters_describe (buffer, frame))
    return FALSE;
  if (!array->is_video)
    return frame->tensor_bytes >= array->row_bytes;
  return frame->format == array->video.finfo->format &&
      frame->width == array->video.width &&
      frame->height == array->video.height;
}

/* DLPack does not say which streams have read the array, and the stream that
 * the consumer named may have been destroyed by now. So the memory is released
 * only after the work on all streams of the context. */
static gboolean
order_after_readers (GpuLoan *self, GError **error)
{
  if (!primary_trail (self->primary, error))
    return FALSE;
  return self->block
      ? primary_give_block (self->primary, self->block, error)
      : gst_cudafilters_end_read (self->buffer, self->primary->trailing, error);
}

static void
free_loan (GpuLoan *self)
{
  gst_clear_buffer (&self->buffer);
  g_clear_pointer (&self->primary, primary_release);
  g_free (self);
}

static void
end_loan (Loan *loan)
{
  GpuLoan *self = (GpuLoan *) loan;
  g_autoptr (GError) error = NULL;

  if (enter (self->primary->context, &error)) {
    order_after_readers (self, &error);
    leave ();
  }
  if (error)
    g_log ("cudafilters", G_LOG_LEVEL_WARNING,
        "A frame may still be in use, and so is never reused: %s",
        error->message);
  else
    free_loan (self);
}

static gboolean
lend_in_place (
    GpuLoan *self, GstBuffer *buffer, CUstream stream, GError **error)
{
  GstCudaFiltersFrame frame;

  if (!gst_cudafilters_begin_read (buffer, stream, &frame, error))
    return FALSE;
  self->loan = (Loan){ (gpointer) frame.data[0], FALSE, end_loan };
  self->buffer = gst_buffer_ref (buffer);
  return TRUE;
}

typedef struct {
  CUmemorytype type;
  gconstpointer data;
  gsize pitch;
} Rows;

static gboolean
queue_copy (
    const Array *array, Rows from, Rows to, CUstream stream, GError **error)
{
  CUDA_MEMCPY2D copy = {
    .srcMemoryType = from.type,
    .srcHost = from.data,
    .srcDevice = (CUdeviceptr) from.data,
    .srcPitch = MAX (from.pitch, array->row_bytes),
    .dstMemoryType = to.type,
    .dstHost = (gpointer) to.data,
    .dstDevice = (CUdeviceptr) to.data,
    .dstPitch = MAX (to.pitch, array->row_bytes),
    .WidthInBytes = array->row_bytes,
    .Height = array->rows,
  };

  return CALL (error, cuMemcpy2DAsync, &copy, stream);
}

/* This waits for the copy, so that no stream has to be ordered after it. */
static gboolean
copy_and_wait (
    CUcontext context, const Array *array, Rows from, Rows to, GError **error)
{
  if (!enter (context, error))
    return FALSE;

  gboolean copied = queue_copy (array, from, to, NULL, error) &&
      CALL (error, cuStreamSynchronize, NULL);
  leave ();
  return copied;
}

static Rows
rows_of (const GstCudaFiltersFrame *frame)
{
  return (Rows){ CU_MEMORYTYPE_DEVICE, frame->data[0], frame->pitch[0] };
}

static gboolean
copy_array (GpuLoan *self, GstBuffer *buffer, const Array *array, Rows to,
    CUstream stream, GError **error)
{
  CUcontext cuda = find_cuda_memory (buffer, &(int){ 0 });
  g_auto (ArrayMapping) mapping = { 0 };
  GstCudaFiltersFrame frame;
  gboolean is_own = describe_own_frame (buffer, array, &frame);

  if (is_own && frame.context == self->primary->context)
    return gst_cudafilters_begin_read (buffer, stream, &frame, error) &&
        queue_copy (array, rows_of (&frame), to, stream, error) &&
        gst_cudafilters_end_read (buffer, stream, error);

  if (!CALL (error, cuEventSynchronize, self->block->was_read))
    return FALSE;
  if (is_own)
    return gst_cudafilters_begin_read (buffer, NULL, &frame, error) &&
        copy_and_wait (frame.context, array, rows_of (&frame), to, error);

  if (!array_map (array, buffer, GST_MAP_READ | (cuda ? GST_MAP_CUDA : 0),
          &mapping, error))
    return FALSE;
  if (cuda)
    sync_cuda_memory (buffer);
  return copy_and_wait (cuda ? cuda : self->primary->context, array,
      (Rows){ cuda ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST, mapping.data,
          mapping.pitch },
      to, error);
}

static gboolean
lend_copy (GpuLoan *self, GstBuffer *const *buffers, int count,
    const Array *array, CUstream stream, GError **error)
{
  gsize bytes = array->rows * array->row_bytes;

  self->block = primary_take_block (self->primary, count * bytes, error);
  if (!self->block)
    return FALSE;

  guint8 *data = (guint8 *) self->block->data;
  self->loan = (Loan){ data, TRUE, end_loan };
  gboolean copied =
      CALL (error, cuStreamWaitEvent, stream, self->block->was_read, 0);
  for (int i = 0; copied && i < count; i++)
    copied = copy_array (self, buffers[i], array,
        (Rows){ CU_MEMORYTYPE_DEVICE, data + i * bytes }, stream, error);
  return copied;
}

static gboolean
lend (GpuLoan *self, GstBuffer *const *buffers, int count, const Array *array,
    const LoanTerms *terms, GError **error)
{
  gboolean waits = terms->stream == LOAN_NO_STREAM;
  CUstream stream = waits ? NULL : (CUstream) terms->stream;
  GstCudaFiltersFrame frame;
  gboolean is_shared = count == 1 && !terms->must_copy &&
      describe_own_frame (buffers[0], array, &frame) &&
      frame.context == self->primary->context &&
      array_is_dense (array, frame.pitch[0]);
  gboolean lent = is_shared ? lend_in_place (self, buffers[0], stream, error)
                            : loan_may_copy (terms, error) &&
          lend_copy (self, buffers, count, array, stream, error);

  return lent && (!waits || CALL (error, cuStreamSynchronize, NULL));
}

Loan *
loan_on_gpu (GstBuffer *const *buffers, int count, const Array *array,
    const LoanTerms *terms, GError **error)
{
  GpuLoan *self = g_new0 (GpuLoan, 1);
  gboolean lent = FALSE;

  self->primary = primary_get (terms->device, error);
  if (self->primary && enter (self->primary->context, error)) {
    lent = lend (self, buffers, count, array, terms, error);
    leave ();
  }
  if (lent)
    return &self->loan;
  if (self->loan.end)
    end_loan (&self->loan);
  else
    free_loan (self);
  /* Memory that may be in use is kept. NOLINTNEXTLINE(*.Malloc) */
  return NULL;
}

/* Filters on the CPU, or in another context, get the rows through the host. */
static gboolean
fill (GstBuffer *buffer, const Array *array, Rows from, CUcontext context,
    GError **error)
{
  g_auto (ArrayMapping) mapping = { 0 };
  GstCudaFiltersFrame frame;

  if (describe_own_frame (buffer, array, &frame) && frame.context == context)
    return gst_cudafilters_begin_write (buffer, NULL, &frame, error) &&
        copy_and_wait (context, array, from, rows_of (&frame), error) &&
        gst_cudafilters_end_write (buffer, NULL, error);
  return array_map (array, buffer, GST_MAP_WRITE, &mapping, error) &&
      copy_and_wait (context, array, from,
          (Rows){ CU_MEMORYTYPE_HOST, mapping.data, mapping.pitch }, error);
}

gboolean
loan_fill_from_gpu (GstBuffer *buffer, const Array *array, gconstpointer data,
    gsize pitch, int device, GError **error)
{
  Primary *primary = primary_get (device, error);
  gboolean is_filled = primary &&
      fill (buffer, array, (Rows){ CU_MEMORYTYPE_DEVICE, data, pitch },
          primary->context, error);

  g_clear_pointer (&primary, primary_release);
  return is_filled;
}

gpointer
loan_keep_memory (int device)
{
  return device == LOAN_HOST ? NULL : primary_get (device, NULL);
}

void
loan_release_memory (gpointer kept)
{
  primary_release (kept);
}
