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

/* By all processes. */
gsize card_used_bytes (void);

/* A function of the driver that the plugin has no use for, or NULL. */
gpointer card_driver_function (const char *name);

/* A stream, whose context is current on this thread until it is closed. */
CfBackend *card_open_stream (void);
void card_close_stream (CfBackend *stream);

/* For a program without a pipeline: "cpu", or the card and a stream for "cuda".
 */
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
