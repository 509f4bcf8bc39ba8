/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfcontext.h"

#include "gst/cuda/gstcfinterop.h"

#define KEY "cudafilters-context"

static GRecMutex lock;

/* A weak reference is notified before the CUDA context is destroyed. */
static void
context_free (gpointer data, GObject *holder)
{
  GstCfContext *context = data;

  if (cf_device_enter (context->device, NULL)) {
    g_clear_pointer (&context->downloads, cf_stream_free);
    cf_device_free (context->device);
    cf_device_leave ();
  }
  g_free (context);
}

static GstCfContext *
context_new (GObject *holder, CUcontext handle, int device_id, GError **error)
{
  GstCfContext made = { holder, device_id };

  if (!CF_CUDA (error, cuCtxPushCurrent, handle))
    return NULL;
  if ((made.device = cf_device_new (handle, error)) &&
      !(made.downloads = cf_stream_new (made.device, NULL, error)))
    cf_device_free (made.device);
  cf_device_leave ();
  if (!made.downloads)
    return NULL;

  GstCfContext *context = g_memdup2 (&made, sizeof made);
  g_object_set_data (holder, KEY, context);
  g_object_weak_ref (holder, context_free, context);
  return context;
}

GstCfContext *
gst_cf_context_get (
    GObject *holder, CUcontext handle, int device_id, GError **error)
{
  g_rec_mutex_lock (&lock);
  GstCfContext *context = g_object_get_data (holder, KEY);
  if (!context)
    context = context_new (holder, handle, device_id, error);
  g_rec_mutex_unlock (&lock);

  return context ? gst_cf_context_ref (context) : NULL;
}

static void
release_primary (gpointer device_id)
{
  CF_CUDA (NULL, cuDevicePrimaryCtxRelease, *(int *) device_id);
  g_free (device_id);
}

static GstCfContext *
retain_primary (int device_id, GError **error)
{
  const GstCfInterop *interop = gst_cf_get_interop ();
  CUcontext handle;

  if (!CF_CUDA (error, cuDevicePrimaryCtxRetain, &handle, device_id))
    return NULL;

  g_autoptr (GObject) holder = interop
      ? interop->wrap_context (handle, device_id, error)
      : g_object_new (G_TYPE_OBJECT, NULL);
  if (!holder) {
    CF_CUDA (NULL, cuDevicePrimaryCtxRelease, device_id);
    return NULL;
  }

  /* An object's data is destroyed after its weak references are notified. */
  g_object_set_data_full (holder, "cudafilters-primary",
      g_memdup2 (&device_id, sizeof device_id), release_primary);
  return gst_cf_context_get (holder, handle, device_id, error);
}

GstCfContext *
gst_cf_context_get_primary (int device_id, int n_devices, GError **error)
{
  static GWeakRef *holders;

  g_rec_mutex_lock (&lock);
  if (!holders)
    holders = g_new0 (GWeakRef, n_devices);

  GObject *holder = g_weak_ref_get (&holders[device_id]);
  GstCfContext *context = holder ? g_object_get_data (holder, KEY)
                                 : retain_primary (device_id, error);
  if (context)
    g_weak_ref_set (&holders[device_id], context->holder);
  g_rec_mutex_unlock (&lock);
  return context;
}

GstCfContext *
gst_cf_context_ref (GstCfContext *context)
{
  g_object_ref (context->holder);
  return context;
}

void
gst_cf_context_unref (GstCfContext *context)
{
  g_object_unref (context->holder);
}
