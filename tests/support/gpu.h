/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tests of a process share one CUDA context, because making another takes a
 * third of a second. A build without CUDA never finds a GPU. */
#pragma once

#include "config.h"

#include "kernels/core/backend.h"

#include <gst/gst.h>

#define EXIT_SKIPPED 77

/* Call this after gst_init(). Without a GPU, the program exits as skipped, or
 * as failed if GST_CUDAFILTERS_BACKEND=cuda. */
void gpu_open (void);
void gpu_close (void);

/* Returns whether the driver is the fake one, which runs no kernels. */
gboolean gpu_is_fake (void);

/* Returns the shared GstCudaContext, which CUDAMemory needs. It is NULL while
 * the GPU is not open, and in a build without gstreamer-cuda. */
GstObject *gpu_context (void);
/* Returns the GstCudaContext that @element offers its neighbours, or NULL. */
GstObject *gpu_context_of (GstElement *element);
/* Gives the shared context, if there is one, to an element or a bin. */
void gpu_share_with (GstElement *element);
/* From now on the context is shared in a new GstCudaContext, so that the plugin
 * starts afresh, and frees all that it kept for the old one. */
void gpu_renew (void);

/* Returns a pool of CUDAMemory. */
GstBufferPool *gpu_new_pool (void);
/* Leaves a CUDAMemory as a decoder does, with only its GPU copy up to date. */
void gpu_move_to_device (GstMemory *memory);
gboolean gpu_is_only_on_device (GstMemory *memory);

/* These push and pop the context on this thread. */
void gpu_enter (void);
void gpu_leave (void);

/* Returns the GPU memory that all processes use together. */
gsize gpu_used_bytes (void);

/* Calls any function of the driver by its name, and exits if it fails. */
#define GPU_CALL(function, ...) \
  gpu_check (((__typeof__ (function) *) gpu_driver_function ( \
                 G_STRINGIFY (function))) (__VA_ARGS__), \
      #function)
void gpu_check (int result, const char *call);
/* Returns NULL if the driver lacks the function. */
gpointer gpu_driver_function (const char *name);

/* The stream's context is current on this thread until it is closed. */
CfBackend *gpu_open_stream (void);
void gpu_close_stream (CfBackend *stream);

/* A program without a pipeline uses this. "cuda" opens the GPU and a stream. */
CfBackend *backend_open (const char *name);
void backend_close (CfBackend *backend);

/* These copy between host memory and that of either back end. Both wait, and so
 * end the program if earlier work has failed. */
void backend_upload (
    CfBackend *backend, gpointer to, gconstpointer from, gsize size);
void backend_download (
    CfBackend *backend, gpointer to, gconstpointer from, gsize size);
/* Returns zeroed memory of the back end. */
gpointer backend_allocate (CfBackend *backend, gsize size);
const char *backend_name (const CfBackend *backend);

/* Prints @error and exits, if there is one. */
void exit_on_error (const GError *error);
