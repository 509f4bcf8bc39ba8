/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The process's one CUDA context; making another takes a third of a second. In
 * a build without CUDA there is never a card. */
#pragma once

#include "config.h"

#include "kernels/core/backend.h"

#include <gst/gst.h>

#define EXIT_SKIPPED 77

/* After gst_init(). Without a card, the program exits as skipped, or as failed
 * where GST_CUDAFILTERS_BACKEND=cuda. */
void card_open (void);
void card_close (void);

/* Whether the driver is the fake one, which runs no kernels. */
gboolean card_is_fake (void);

/* The GstCudaContext, or NULL while the card is not open. */
GstObject *card_context (void);
/* Gives it to an element or a bin, if there is one. */
void card_share_with (GstElement *element);
/* From now on the context is shared in a new GstCudaContext, so that the plugin
 * starts afresh, and frees all that it kept for the old one. */
void card_renew (void);

/* A pool of CUDAMemory. */
GstBufferPool *card_new_pool (void);
/* Leaves a CUDAMemory as a decoder does: current on the device alone. */
void card_move_to_device (GstMemory *memory);
gboolean card_is_only_on_device (GstMemory *memory);

/* Makes the context current on this thread, and no longer so. */
void card_enter (void);
void card_leave (void);

/* By all processes. */
gsize card_used_bytes (void);

/* Calls any function of the driver by its name, and exits if it fails. */
#define CARD_CALL(function, ...) \
  card_check (((__typeof__ (function) *) card_driver_function ( \
                  G_STRINGIFY (function))) (__VA_ARGS__), \
      #function)
void card_check (int result, const char *call);
/* NULL if the driver lacks it. */
gpointer card_driver_function (const char *name);

/* A stream, whose context is current on this thread until it is closed. */
CfBackend *card_open_stream (void);
void card_close_stream (CfBackend *stream);

/* For a program without a pipeline. "cuda" opens the card and a stream. */
CfBackend *backend_open (const char *name);
void backend_close (CfBackend *backend);

/* Between the host's memory and that of either back end. Both wait, and so end
 * the program on the faults of earlier work. */
void backend_upload (
    CfBackend *backend, gpointer to, gconstpointer from, gsize size);
void backend_download (
    CfBackend *backend, gpointer to, gconstpointer from, gsize size);
/* Zeros in the back end's own memory. */
gpointer backend_allocate (CfBackend *backend, gsize size);
const char *backend_name (const CfBackend *backend);

/* Prints @error and exits, if there is one. */
void exit_on_error (const GError *error);
