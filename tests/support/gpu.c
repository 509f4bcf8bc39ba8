/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/gpu.h"

#include <gmodule.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_CUDA
#include "kernels/cuda/stream.h"

static CUcontext handle;
#endif

#ifdef HAVE_GST_CUDA
#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>
#endif

static gboolean is_open;
static GstObject *shared;

void
exit_on_error (const GError *error)
{
  if (error) {
    g_printerr ("%s\n", error->message);
    exit (EXIT_FAILURE);
  }
}

void
gpu_open (void)
{
  GError *error = NULL;

#ifdef HAVE_CUDA
  if (cf_driver_count_devices (&error) > 0) {
    GPU_CALL (cuDevicePrimaryCtxRetain, &handle, 0);
    is_open = TRUE;
    gpu_renew ();
    return;
  }
#endif
  g_print ("No GPU: %s\n", error ? error->message : "built without CUDA");
  g_clear_error (&error);
  exit (g_strcmp0 (g_getenv ("GST_CUDAFILTERS_BACKEND"), "cuda") == 0
          ? EXIT_FAILURE
          : EXIT_SKIPPED);
}

void
gpu_close (void)
{
  gst_clear_object (&shared);
#ifdef HAVE_CUDA
  if (is_open)
    GPU_CALL (cuDevicePrimaryCtxRelease, 0);
#endif
  is_open = FALSE;
}

gpointer
gpu_driver_function (const char *name)
{
  static GModule *driver;
  gpointer function = NULL;

  if (!driver)
    driver = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);
  g_module_symbol (driver, name, &function);
  return function;
}

gboolean
gpu_is_fake (void)
{
  return is_open && gpu_driver_function ("fake_borrow");
}

GstObject *
gpu_context (void)
{
  return shared;
}

GstObject *
gpu_context_of (GstElement *element)
{
  g_autoptr (GstQuery) query = gst_query_new_context ("gst.cuda.context");
  GstContext *context = NULL;

  if (!gst_pad_query (element->sinkpads->data, query))
    return NULL;
  gst_query_parse_context (query, &context);
  return g_value_get_object (gst_structure_get_value (
      gst_context_get_structure (context), "gst.cuda.context"));
}

CfBackend *
backend_open (const char *name)
{
  if (g_str_equal (name, "cpu"))
    return cf_cpu_backend_new ();
  if (!g_str_equal (name, "cuda")) {
    g_printerr ("The back end is cpu or cuda, not %s\n", name);
    exit (EXIT_FAILURE);
  }
  gst_init (NULL, NULL);
  gpu_open ();
  return gpu_open_stream ();
}

void
backend_close (CfBackend *backend)
{
  if (backend->funcs->on_device) {
    gpu_close_stream (backend);
    gpu_close ();
  } else {
    cf_cpu_backend_free (backend);
  }
}

const char *
backend_name (const CfBackend *backend)
{
  return backend->funcs->on_device ? "cuda" : "cpu";
}

gpointer
backend_allocate (CfBackend *backend, gsize size)
{
  GError *error = NULL;
  gpointer data = cf_backend_allocate (backend, CF_MEMORY_DEVICE, size, &error);

  exit_on_error (error);
  return data;
}

static void
transfer (CfBackend *backend, gpointer to, gconstpointer from, gsize size,
    gboolean up)
{
  if (!backend->funcs->on_device) {
    memcpy (to, from, size);
    return;
  }
#ifdef HAVE_CUDA
  CfStream *stream = (CfStream *) backend;
  GError *error = NULL;

  if (up ? CF_CUDA (&error, cuMemcpyHtoDAsync, (CUdeviceptr) to, from, size,
               stream->handle)
         : CF_CUDA (&error, cuMemcpyDtoHAsync, to, (CUdeviceptr) from, size,
               stream->handle))
    cf_stream_finish (stream, &error);
  exit_on_error (error);
#endif
}

void
backend_upload (CfBackend *backend, gpointer to, gconstpointer from, gsize size)
{
  transfer (backend, to, from, size, TRUE);
}

void
backend_download (
    CfBackend *backend, gpointer to, gconstpointer from, gsize size)
{
  transfer (backend, to, from, size, FALSE);
}

#define NEEDS_GPU(declaration) \
  declaration \
  { \
    g_assert_not_reached (); \
  }

#ifdef HAVE_GST_CUDA

static void
release_primary (gpointer unused)
{
  GPU_CALL (cuDevicePrimaryCtxRelease, 0);
}

void
gpu_renew (void)
{
  g_assert_true (gst_cuda_load_library ());
  gst_cuda_memory_init_once ();
  gst_clear_object (&shared);
  shared = (GstObject *) gst_cuda_context_new_wrapped (handle, 0);
  g_assert_nonnull (shared);

  /* A streaming thread may drop the last reference after gpu_close(). */
  GPU_CALL (cuDevicePrimaryCtxRetain, &handle, 0);
  g_object_set_data_full (
      G_OBJECT (shared), "test-primary", shared, release_primary);
}

void
gpu_share_with (GstElement *element)
{
  if (shared) {
    g_autoptr (GstContext) context =
        gst_context_new_cuda_context (GST_CUDA_CONTEXT (shared));

    gst_element_set_context (element, context);
  }
}

GstBufferPool *
gpu_new_pool (void)
{
  return gst_cuda_buffer_pool_new (GST_CUDA_CONTEXT (shared));
}

void
gpu_move_to_device (GstMemory *memory)
{
  GstMapInfo map;

  g_assert_true (
      gst_memory_map (memory, &map, GST_MAP_READWRITE | GST_MAP_CUDA));
  gst_memory_unmap (memory, &map);
}

gboolean
gpu_is_only_on_device (GstMemory *memory)
{
  return gst_is_cuda_memory (memory) &&
      GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD);
}

#else

void
gpu_renew (void)
{
}

void
gpu_share_with (GstElement *element)
{
}

NEEDS_GPU (GstBufferPool *gpu_new_pool (void))
NEEDS_GPU (void gpu_move_to_device (GstMemory *memory))
NEEDS_GPU (gboolean gpu_is_only_on_device (GstMemory *memory))

#endif

#ifdef HAVE_CUDA

void
gpu_enter (void)
{
  GPU_CALL (cuCtxPushCurrent, handle);
}

void
gpu_leave (void)
{
  GPU_CALL (cuCtxPopCurrent, &(CUcontext){ 0 });
}

void
gpu_check (int result, const char *call)
{
  GError *error = NULL;

  cf_driver_check (result, call, &error);
  exit_on_error (error);
}

gsize
gpu_used_bytes (void)
{
  size_t free_bytes, total_bytes;

  gpu_enter ();
  GPU_CALL (cuMemGetInfo, &free_bytes, &total_bytes);
  gpu_leave ();
  return total_bytes - free_bytes;
}

CfBackend *
gpu_open_stream (void)
{
  GError *error = NULL;

  gpu_enter ();
  CfDevice *device = cf_device_new (handle, &error);
  exit_on_error (error);
  CfStream *stream = cf_stream_new (device, NULL, &error);
  exit_on_error (error);
  return &stream->backend;
}

void
gpu_close_stream (CfBackend *stream)
{
  CfDevice *device = ((CfStream *) stream)->device;

  cf_stream_free ((CfStream *) stream);
  cf_device_free (device);
  gpu_leave ();
}

#else

NEEDS_GPU (gsize gpu_used_bytes (void))
NEEDS_GPU (CfBackend *gpu_open_stream (void))
NEEDS_GPU (void gpu_close_stream (CfBackend *stream))

#endif
