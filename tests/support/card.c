/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/card.h"

#include <gmodule.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_CUDA
#include "kernels/cuda/stream.h"

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>
#endif

static GstObject *owner, *shared;

void
exit_on_error (const GError *error)
{
  if (error) {
    g_printerr ("%s\n", error->message);
    exit (EXIT_FAILURE);
  }
}

void
card_open (void)
{
  GError *error = NULL;

#ifdef HAVE_CUDA
  if (cf_driver_count_devices (&error) > 0) {
    g_assert_true (gst_cuda_load_library ());
    gst_cuda_memory_init_once ();
    owner = (GstObject *) gst_cuda_context_new (0);
    g_assert_nonnull (owner);
    shared = gst_object_ref (owner);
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
card_close (void)
{
  gst_clear_object (&shared);
  gst_clear_object (&owner);
}

gpointer
card_driver_function (const char *name)
{
  static GModule *driver;
  gpointer function = NULL;

  if (!driver)
    driver = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);
  g_module_symbol (driver, name, &function);
  return function;
}

gboolean
card_is_fake (void)
{
  return owner && card_driver_function ("fake_borrow");
}

GstObject *
card_context (void)
{
  return shared;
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
  card_open ();
  return card_open_stream ();
}

void
backend_close (CfBackend *backend)
{
  if (backend->funcs->on_device) {
    card_close_stream (backend);
    card_close ();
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

#ifdef HAVE_CUDA

static CUcontext
context_handle (void)
{
  return gst_cuda_context_get_handle (GST_CUDA_CONTEXT (owner));
}

void
card_renew (void)
{
  gst_clear_object (&shared);
  shared = (GstObject *) gst_cuda_context_new_wrapped (context_handle (), 0);
  g_assert_nonnull (shared);
}

void
card_share_with (GstElement *element)
{
  if (shared) {
    g_autoptr (GstContext) context =
        gst_context_new_cuda_context (GST_CUDA_CONTEXT (shared));

    gst_element_set_context (element, context);
  }
}

GstBufferPool *
card_new_pool (void)
{
  return gst_cuda_buffer_pool_new (GST_CUDA_CONTEXT (shared));
}

void
card_move_to_device (GstMemory *memory)
{
  GstMapInfo map;

  g_assert_true (
      gst_memory_map (memory, &map, GST_MAP_READWRITE | GST_MAP_CUDA));
  gst_memory_unmap (memory, &map);
}

gboolean
card_is_only_on_device (GstMemory *memory)
{
  return gst_is_cuda_memory (memory) &&
      GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD);
}

void
card_enter (void)
{
  g_assert_true (gst_cuda_context_push (GST_CUDA_CONTEXT (owner)));
}

void
card_leave (void)
{
  g_assert_true (gst_cuda_context_pop (NULL));
}

void
card_check (int result, const char *call)
{
  GError *error = NULL;

  cf_driver_check (result, call, &error);
  exit_on_error (error);
}

gsize
card_used_bytes (void)
{
  size_t free_bytes, total_bytes;

  card_enter ();
  CARD_CALL (cuMemGetInfo, &free_bytes, &total_bytes);
  card_leave ();
  return total_bytes - free_bytes;
}

CfBackend *
card_open_stream (void)
{
  GError *error = NULL;

  card_enter ();
  CfDevice *device = cf_device_new (context_handle (), &error);
  exit_on_error (error);
  CfStream *stream = cf_stream_new (device, NULL, &error);
  exit_on_error (error);
  return &stream->backend;
}

void
card_close_stream (CfBackend *stream)
{
  CfDevice *device = ((CfStream *) stream)->device;

  cf_stream_free ((CfStream *) stream);
  cf_device_free (device);
  card_leave ();
}

#else

void
card_share_with (GstElement *element)
{
}

#define NEEDS_CARD(declaration) \
  declaration \
  { \
    g_assert_not_reached (); \
  }

NEEDS_CARD (GstBufferPool *card_new_pool (void))
NEEDS_CARD (void card_move_to_device (GstMemory *memory))
NEEDS_CARD (gboolean card_is_only_on_device (GstMemory *memory))
NEEDS_CARD (gsize card_used_bytes (void))
NEEDS_CARD (CfBackend *card_open_stream (void))
NEEDS_CARD (void card_close_stream (CfBackend *stream))

#endif
