/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "include/gstcudafilters.h"
#include "python/native/loan.h"
#include "python/native/primary.h"

#include <gst/cuda/gstcudamemory.h>

typedef struct {
  Loan loan;
  GstCudaContext *primary;
  GstBuffer *buffer; /* unless it is a copy */
} CardLoan;

static gboolean
enter (CUcontext context, GError **error)
{
  return CF_CUDA (error, cuCtxPushCurrent, context);
}

static void
leave (void)
{
  CUcontext popped;

  CF_CUDA (NULL, cuCtxPopCurrent, &popped);
}

static GstCudaMemory *
peek_cuda_memory (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1
      ? gst_buffer_peek_memory (buffer, 0)
      : NULL;

  return memory && gst_is_cuda_memory (memory) ? GST_CUDA_MEMORY_CAST (memory)
                                               : NULL;
}

int
loan_find_device (GstBuffer *buffer)
{
  const GstCudaMemory *memory = peek_cuda_memory (buffer);
  GstCudaFiltersFrame frame;
  int device = LOAN_HOST;

  if (gst_cudafilters_describe (buffer, &frame))
    return frame.device;
  if (memory)
    g_object_get (memory->context, "cuda-device-id", &device, NULL);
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
    return frame->height == 1 && (gsize) frame->width >= array->row_bytes;
  return frame->format == array->video.finfo->format &&
      frame->width == array->video.width &&
      frame->height == array->video.height;
}

/* DLPack does not say which streams have read the array, and the one that it
 * began with may be destroyed by now. So this follows all of them. */
static gboolean
order_after_readers (CardLoan *self, GError **error)
{
  CUstream trailing;

  if (self->loan.is_copy)
    return primary_finish (error) &&
        CF_CUDA (error, cuMemFree, (CUdeviceptr) self->loan.data);
  return primary_get_trailing_stream (self->primary, &trailing, error) &&
      gst_cudafilters_end_read (self->buffer, trailing, error);
}

static void
free_loan (CardLoan *self)
{
  gst_clear_buffer (&self->buffer);
  gst_clear_object (&self->primary);
  g_free (self);
}

static void
end_loan (Loan *loan)
{
  CardLoan *self = (CardLoan *) loan;
  g_autoptr (GError) error = NULL;

  if (enter (gst_cuda_context_get_handle (self->primary), &error)) {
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
    CardLoan *self, GstBuffer *buffer, gintptr stream, GError **error)
{
  GstCudaFiltersFrame frame;
  gboolean waits = stream == LOAN_NO_STREAM;

  if (!gst_cudafilters_begin_read (
          buffer, waits ? NULL : (CUstream) stream, &frame, error) ||
      (waits && !CF_CUDA (error, cuStreamSynchronize, NULL)))
    return FALSE;

  self->loan =
      (Loan){ (gpointer) frame.data[0], frame.pitch[0], FALSE, end_loan };
  self->buffer = gst_buffer_ref (buffer);
  return TRUE;
}

/* It waits, so that neither side needs any further ordering. */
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

  gboolean copied = CF_CUDA (error, cuMemcpy2DAsync, &copy, NULL) &&
      CF_CUDA (error, cuStreamSynchronize, NULL);
  leave ();
  return copied;
}

static gboolean
copy_array (CardLoan *self, GstBuffer *buffer, const Array *array,
    CUdeviceptr to, GError **error)
{
  GstCudaMemory *cuda = peek_cuda_memory (buffer);
  g_auto (ArrayMapping) mapping = { 0 };
  GstCudaFiltersFrame frame;

  if (describe_own_frame (buffer, array, &frame))
    return gst_cudafilters_begin_read (buffer, NULL, &frame, error) &&
        copy_rows (frame.context, CU_MEMORYTYPE_DEVICE, frame.data[0],
            frame.pitch[0], array, to, error);

  if (!array_map (array, buffer, GST_MAP_READ | (cuda ? GST_MAP_CUDA : 0),
          &mapping, error))
    return FALSE;
#if GST_CHECK_VERSION(1, 24, 0)
  if (cuda)
    gst_cuda_memory_sync (cuda);
#endif
  return copy_rows (
      gst_cuda_context_get_handle (cuda ? cuda->context : self->primary),
      cuda ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST, mapping.data,
      mapping.pitch, array, to, error);
}

static gboolean
lend_copy (
    CardLoan *self, GstBuffer *buffer, const Array *array, GError **error)
{
  CUdeviceptr copy;

  if (!CF_CUDA (error, cuMemAlloc, &copy, array->rows * array->row_bytes))
    return FALSE;
  if (!copy_array (self, buffer, array, copy, error)) {
    CF_CUDA (NULL, cuMemFree, copy);
    return FALSE;
  }
  self->loan = (Loan){ (gpointer) copy, array->row_bytes, TRUE, end_loan };
  return TRUE;
}

static gboolean
lend (CardLoan *self, GstBuffer *buffer, const Array *array,
    const LoanTerms *terms, GError **error)
{
  GstCudaFiltersFrame frame;

  if (!terms->must_copy && describe_own_frame (buffer, array, &frame) &&
      frame.context == gst_cuda_context_get_handle (self->primary))
    return lend_in_place (self, buffer, terms->stream, error);
  if (terms->may_copy)
    return lend_copy (self, buffer, array, error);

  g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "The frame needs a copy, as it is not the plugin's own memory in the "
      "device's primary CUDA context");
  return FALSE;
}

Loan *
loan_on_card (GstBuffer *buffer, const Array *array, const LoanTerms *terms,
    GError **error)
{
  CardLoan *self = g_new0 (CardLoan, 1);
  gboolean lent = FALSE;

  self->primary = primary_get (terms->device, error);
  if (self->primary &&
      enter (gst_cuda_context_get_handle (self->primary), error)) {
    lent = lend (self, buffer, array, terms, error);
    leave ();
  }
  if (lent)
    return &self->loan;
  free_loan (self);
  return NULL;
}
