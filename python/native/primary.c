/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/primary.h"

#include <gmodule.h>

#define KEY "cudafilters-primary"

/* What the plugin's own table of the driver lacks. */
static struct {
  __typeof__ (cuCtxSynchronize) *cuCtxSynchronize;
  __typeof__ (cuDevicePrimaryCtxRelease) *cuDevicePrimaryCtxRelease;
  __typeof__ (cuDevicePrimaryCtxRetain) *cuDevicePrimaryCtxRetain;
  CUresult (*cuCtxRecordEvent) (CUcontext, CUevent); /* NULL before CUDA 12.5 */
} driver;

#define CALL(error, function, ...) \
  cf_driver_check (driver.function (__VA_ARGS__), #function, error)

typedef struct {
  int device;
  CUcontext context;
  CUstream trailing;
  CUevent queued;
} Primary;

static GMutex lock;
static GWeakRef *wrappers; /* a GstCudaContext for each device */

static gboolean
load_driver (int device, GError **error)
{
#define LOAD(name) \
  g_module_symbol (module, G_STRINGIFY (name), (gpointer *) &driver.name)
  int count = cf_driver_count_devices (error);

  if (count == 0)
    return FALSE;
  if (device >= count) {
    g_set_error (error, CF_CUDA_ERROR, CUDA_ERROR_INVALID_DEVICE,
        "there is no CUDA device %d", device);
    return FALSE;
  }
  if (wrappers)
    return TRUE;

  GModule *module = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);
  LOAD (cuCtxRecordEvent);
  if (!LOAD (cuCtxSynchronize) || !LOAD (cuDevicePrimaryCtxRelease) ||
      !LOAD (cuDevicePrimaryCtxRetain) || !gst_cuda_load_library ()) {
    g_set_error_literal (error, CF_CUDA_ERROR, CUDA_ERROR_NOT_SUPPORTED,
        "the NVIDIA driver lacks functions that GStreamer needs");
    return FALSE;
  }
  wrappers = g_new0 (GWeakRef, count);
  return TRUE;
}

static void
primary_free (gpointer data)
{
  Primary *self = data;

  if (CF_CUDA (NULL, cuCtxPushCurrent, self->context)) {
    if (self->queued)
      CF_CUDA (NULL, cuEventDestroy, self->queued);
    if (self->trailing)
      CF_CUDA (NULL, cuStreamDestroy, self->trailing);
    CF_CUDA (NULL, cuCtxPopCurrent, &self->context);
  }
  CALL (NULL, cuDevicePrimaryCtxRelease, self->device);
  g_free (self);
}

static gboolean
create_stream_and_event (Primary *self, GError **error)
{
  if (!CF_CUDA (error, cuCtxPushCurrent, self->context))
    return FALSE;

  gboolean created = CF_CUDA (error, cuStreamCreate, &self->trailing,
                         CU_STREAM_NON_BLOCKING) &&
      CF_CUDA (error, cuEventCreate, &self->queued, CU_EVENT_DISABLE_TIMING);
  CF_CUDA (NULL, cuCtxPopCurrent, &self->context);
  return created;
}

static GstCudaContext *
wrap_primary (int device, GError **error)
{
  Primary primary = { device };

  if (!CALL (error, cuDevicePrimaryCtxRetain, &primary.context, device))
    return NULL;

  Primary *self = g_memdup2 (&primary, sizeof primary);
  if (!create_stream_and_event (self, error)) {
    primary_free (self);
    return NULL;
  }

  GstCudaContext *wrapper =
      gst_cuda_context_new_wrapped (self->context, device);
  if (!wrapper) {
    g_set_error_literal (error, GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_INIT,
        "GStreamer's CUDA library cannot use the primary context");
    primary_free (self);
    return NULL;
  }

  /* An object's data goes last, after the plugin has cleaned up in it. */
  g_object_set_data_full (G_OBJECT (wrapper), KEY, self, primary_free);
  g_weak_ref_set (&wrappers[device], wrapper);
  return wrapper;
}

GstCudaContext *
primary_get (int device, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  if (!load_driver (device, error))
    return NULL;

  GstCudaContext *wrapper = g_weak_ref_get (&wrappers[device]);
  return wrapper ? wrapper : wrap_primary (device, error);
}

gboolean
primary_finish (GError **error)
{
  return cf_driver_check (
      driver.cuCtxSynchronize (), "cuCtxSynchronize", error);
}

/* Threads share the event without a lock: a later record only covers more. */
gboolean
primary_get_trailing_stream (
    GstCudaContext *primary, CUstream *stream, GError **error)
{
  const Primary *self = g_object_get_data (G_OBJECT (primary), KEY);

  *stream = self->trailing;
  if (!driver.cuCtxRecordEvent ||
      !CALL (NULL, cuCtxRecordEvent, self->context, self->queued))
    return primary_finish (error);
  return CF_CUDA (error, cuStreamWaitEvent, self->trailing, self->queued, 0);
}
