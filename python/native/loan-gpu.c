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
  GstBuffer *buffer; /* It is NULL if the loan is a copy. */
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
  if (self->loan.is_copy)
    return driver_check (
               driver.cuCtxSynchronize (), "cuCtxSynchronize", error) &&
        CALL (error, cuMemFree, (CUdeviceptr) self->loan.data);
  return primary_trail (self->primary, error) &&
      gst_cudafilters_end_read (self->buffer, self->primary->trailing, error);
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
lend_in_place (GpuLoan *self, GstBuffer *buffer, gintptr stream, GError **error)
{
  GstCudaFiltersFrame frame;
  gboolean waits = stream == LOAN_NO_STREAM;

  if (!gst_cudafilters_begin_read (
          buffer, waits ? NULL : (CUstream) stream, &frame, error) ||
      (waits && !CALL (error, cuStreamSynchronize, NULL)))
    return FALSE;

  self->loan =
      (Loan){ (gpointer) frame.data[0], frame.pitch[0], FALSE, end_loan };
  self->buffer = gst_buffer_ref (buffer);
  return TRUE;
}

/* This waits for the copy, so that no stream has to be ordered after it. */
static gboolean
copy_rows (CUcontext context, CUmemorytype type, gconstpointer from,
    gsize pitch, const Array *array, CUdeviceptr to, GError **error)
{
  CUDA_MEMCPY2D copy = {
    .srcMemoryType = type,
    .srcHost = from,
    .srcDevice = (CUdeviceptr) from,
    .srcPitch = pitch,
    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
    .dstDevice = to,
    .dstPitch = array->row_bytes,
    .WidthInBytes = array->row_bytes,
    .Height = array->rows,
  };

  if (!enter (context, error))
    return FALSE;

  gboolean copied = CALL (error, cuMemcpy2DAsync, &copy, NULL) &&
      CALL (error, cuStreamSynchronize, NULL);
  leave ();
  return copied;
}

static gboolean
copy_array (GpuLoan *self, GstBuffer *buffer, const Array *array,
    CUdeviceptr to, GError **error)
{
  CUcontext cuda = find_cuda_memory (buffer, &(int){ 0 });
  g_auto (ArrayMapping) mapping = { 0 };
  GstCudaFiltersFrame frame;

  if (describe_own_frame (buffer, array, &frame))
    return gst_cudafilters_begin_read (buffer, NULL, &frame, error) &&
        copy_rows (frame.context, CU_MEMORYTYPE_DEVICE, frame.data[0],
            MAX (frame.pitch[0], array->row_bytes), array, to, error);

  if (!array_map (array, buffer, GST_MAP_READ | (cuda ? GST_MAP_CUDA : 0),
          &mapping, error))
    return FALSE;
  if (cuda)
    sync_cuda_memory (buffer);
  return copy_rows (cuda ? cuda : self->primary->context,
      cuda ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST, mapping.data,
      mapping.pitch, array, to, error);
}

static gboolean
lend_copy (GpuLoan *self, GstBuffer *buffer, const Array *array, GError **error)
{
  CUdeviceptr copy;

  if (!CALL (error, cuMemAlloc, &copy, array->rows * array->row_bytes))
    return FALSE;
  if (!copy_array (self, buffer, array, copy, error)) {
    CALL (NULL, cuMemFree, copy);
    return FALSE;
  }
  self->loan = (Loan){ (gpointer) copy, array->row_bytes, TRUE, end_loan };
  return TRUE;
}

static gboolean
lend (GpuLoan *self, GstBuffer *buffer, const Array *array,
    const LoanTerms *terms, GError **error)
{
  GstCudaFiltersFrame frame;

  if (!terms->must_copy && describe_own_frame (buffer, array, &frame) &&
      frame.context == self->primary->context)
    return lend_in_place (self, buffer, terms->stream, error);
  if (terms->may_copy)
    return lend_copy (self, buffer, array, error);

  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "The frame needs a copy, as it is not the plugin's own memory in the "
      "device's primary CUDA context");
  return FALSE;
}

Loan *
loan_on_gpu (GstBuffer *buffer, const Array *array, const LoanTerms *terms,
    GError **error)
{
  GpuLoan *self = g_new0 (GpuLoan, 1);
  gboolean lent = FALSE;

  self->primary = primary_get (terms->device, error);
  if (self->primary && enter (self->primary->context, error)) {
    lent = lend (self, buffer, array, terms, error);
    leave ();
  }
  if (lent)
    return &self->loan;
  free_loan (self);
  return NULL;
}
