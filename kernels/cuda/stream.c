/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"

#include <string.h>

/* A sleep lasts about 60 microseconds longer than requested. A wait therefore
 * spins from this many microseconds before its usual end until as many
 * after. */
#define SPIN_MICROSECONDS 120
#define LONGEST_SLEEP_MICROSECONDS 1000

gboolean
cf_event_ensure (CUevent *event, GError **error)
{
  CUevent created;

  if (*event)
    return TRUE;
  if (!CF_CUDA (error, cuEventCreate, &created, CU_EVENT_DISABLE_TIMING))
    return FALSE;
  *event = created;
  return TRUE;
}

void
cf_event_free (CUevent event)
{
  CF_CUDA (NULL, cuEventDestroy, event);
}

/* This polls, because the driver's blocking wait needs events that raise an
 * interrupt whenever they are recorded, even if nothing waits for them. That
 * keeps a driver thread busy. */
gboolean
cf_event_wait (CUevent event, gint64 *usual, GError **error)
{
  gint64 start = g_get_monotonic_time (), waited = 0;
  gint64 middle = MAX (*usual, SPIN_MICROSECONDS);
  CUresult result;

  while ((result = cf_driver.cuEventQuery (event)) == CUDA_ERROR_NOT_READY) {
    waited = g_get_monotonic_time () - start;
    if (ABS (waited - middle) > SPIN_MICROSECONDS)
      g_usleep (CLAMP (waited / 32, 1, LONGEST_SLEEP_MICROSECONDS));
  }
  if (waited > 0)
    *usual = waited;
  return cf_driver_check (result, "cuEventQuery", error);
}

static gpointer
stream_allocate (
    CfBackend *backend, CfMemoryKind kind, gsize size, GError **error)
{
  return cf_stream_allocate ((CfStream *) backend, kind, size, error);
}

static void
stream_release (CfBackend *backend, CfMemoryKind kind, gpointer data)
{
  cf_stream_finish ((CfStream *) backend, NULL);
  cf_driver_free (kind, data);
}

static gboolean
stream_copy_image (
    CfBackend *backend, const CfImage *from, const CfImage *to, GError **error)
{
  return cf_stream_copy_image ((CfStream *) backend, from, CF_MEMORY_DEVICE, to,
      CF_MEMORY_DEVICE, error);
}

CfStream *
cf_stream_new (CfDevice *device, CUstream handle, GError **error)
{
  static const CfBackendFuncs funcs = { TRUE, stream_allocate, stream_release,
    stream_copy_image };
  static gint serial;
  CfStream stream = {
    .backend.funcs = &funcs,
    .device = device,
    .handle = handle,
    .owns_handle = !handle,
    .serial = g_atomic_int_add (&serial, 1) + 1,
  };

  if (!cf_event_ensure (&stream.finished, error))
    return NULL;
  if (!handle &&
      !CF_CUDA (
          error, cuStreamCreate, &stream.handle, CU_STREAM_NON_BLOCKING)) {
    cf_event_free (stream.finished);
    return NULL;
  }
  return g_memdup2 (&stream, sizeof stream);
}

static void
free_staging (CfStream *stream, CfStaging *staging)
{
  if (staging->bytes)
    stream_release (&stream->backend, CF_MEMORY_PINNED, staging->bytes);
  g_clear_pointer (&staging->read, cf_event_free);
}

void
cf_stream_free (CfStream *stream)
{
  cf_backend_reset (&stream->backend);
  free_staging (stream, &stream->staging);
  free_staging (stream, &stream->last_staging);
  cf_event_free (stream->finished);
  if (stream->owns_handle)
    CF_CUDA (NULL, cuStreamDestroy, stream->handle);
  g_free (stream);
}

gboolean
cf_stream_launch (CfStream *stream, const CfLaunch *launch,
    gconstpointer arguments, GError **error)
{
  void *parameters[] = { (void *) arguments };
  const unsigned *grid = launch->grid, *block = launch->block;
  /* Reserving over half of the shared memory, without using it, limits each
   * multiprocessor to one block. */
  unsigned ballast =
      stream->reads_host ? stream->device->max_shared_bytes / 8 * 5 : 0;
  CUlaunchAttribute early_start = {
    .id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
    .value.programmaticStreamSerializationAllowed = TRUE,
  };
  CUlaunchConfig config = {
    .gridDimX = grid[0],
    .gridDimY = MAX (grid[1], 1),
    .gridDimZ = MAX (grid[2], 1),
    .blockDimX = block[0],
    .blockDimY = MAX (block[1], 1),
    .blockDimZ = MAX (block[2], 1),
    .sharedMemBytes = MAX (launch->shared_bytes, ballast),
    .hStream = stream->handle,
    .attrs = &early_start,
    .numAttrs = launch->starts_early && stream->device->starts_kernels_early,
  };
  CUfunction function = cf_device_get_function (stream->device, launch->fatbin,
      launch->kernel, config.sharedMemBytes > 0, error);

  return function &&
      CF_CUDA (error, cuLaunchKernelEx, &config, function, parameters, NULL);
}

gpointer
cf_stream_allocate (
    CfStream *stream, CfMemoryKind kind, gsize size, GError **error)
{
  CUdeviceptr address;
  gpointer data;

  if (kind == CF_MEMORY_PINNED) {
    if (!CF_CUDA (error, cuMemHostAlloc, &data, size,
            CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP))
      return NULL;
    return memset (data, 0, size);
  }

  if (!CF_CUDA (error, cuMemAlloc, &address, size))
    return NULL;
  if (!CF_CUDA (error, cuMemsetD8Async, address, 0, size, stream->handle)) {
    cf_driver_free (kind, (gpointer) address);
    return NULL;
  }
  return (gpointer) address;
}

/* Returns the frame's size in bytes if all rows of all planes are contiguous,
 * or else 0. */
static gsize
gapless_size (const CfImage *image)
{
  gsize size = 0;

  for (int i = 0; i < image->format.n_planes; i++) {
    if (image->plane[i].data != image->plane[0].data + size ||
        image->plane[i].stride != cf_image_row_bytes (image, i))
      return 0;
    size += image->plane[i].stride * cf_image_rows (image, i);
  }
  return size;
}

gboolean
cf_stream_copy_image (CfStream *stream, const CfImage *from,
    CfMemoryKind from_kind, const CfImage *to, CfMemoryKind to_kind,
    GError **error)
{
  gboolean from_device = from_kind == CF_MEMORY_DEVICE;
  gboolean to_device = to_kind == CF_MEMORY_DEVICE;
  gsize size = gapless_size (from);

  if (from_device != to_device && size && size == gapless_size (to)) {
    uint8_t *source = from->plane[0].data, *target = to->plane[0].data;

    if (to_device)
      return CF_CUDA (error, cuMemcpyHtoDAsync, (CUdeviceptr) target, source,
          size, stream->handle);
    return CF_CUDA (error, cuMemcpyDtoHAsync, target, (CUdeviceptr) source,
        size, stream->handle);
  }

  for (int i = 0; i < from->format.n_planes; i++) {
    CUDA_MEMCPY2D copy = {
      .srcMemoryType = from_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
      .srcHost = from->plane[i].data,
      .srcDevice = (CUdeviceptr) from->plane[i].data,
      .srcPitch = from->plane[i].stride,
      .dstMemoryType = to_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
      .dstHost = to->plane[i].data,
      .dstDevice = (CUdeviceptr) to->plane[i].data,
      .dstPitch = to->plane[i].stride,
      .WidthInBytes = cf_image_row_bytes (from, i),
      .Height = cf_image_rows (from, i),
    };

    if (!CF_CUDA (error, cuMemcpy2DAsync, &copy, stream->handle))
      return FALSE;
  }
  return TRUE;
}

gboolean
cf_stream_finish (CfStream *stream, GError **error)
{
  if (CF_CUDA (error, cuEventRecord, stream->finished, stream->handle) &&
      cf_event_wait (stream->finished, &stream->usual_wait, error))
    return TRUE;

  /* Callers go on to release memory that the queued work uses. */
  CF_CUDA (NULL, cuStreamSynchronize, stream->handle);
  return FALSE;
}
