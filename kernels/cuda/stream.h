/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CUDA back end: a queue of device work. Its context must be current in
 * every call. */
#pragma once

#include "kernels/core/image.h"
#include "kernels/cuda/device.h"

typedef struct {
  CfBackend backend;
  CfDevice *device;
  CUstream handle;
  gboolean owns_handle;
  CUevent finished;
  gint64 usual_wait;
  /* While set, kernels run one block on each multiprocessor. With more, all ask
   * for their input at once, and nothing is written until most has come. */
  gboolean reads_host;
  guint serial; /* above 0, and unlike an address never used again */
} CfStream;

/* Of a task that runs on CUDA. */
#define CF_TASK_STREAM(task) ((CfStream *) (task)->backend)

typedef struct {
  gconstpointer fatbin;
  const char *kernel;
  unsigned grid[3], block[3]; /* a 0 counts as 1 */
  unsigned shared_bytes; /* dynamic */
  /* Lets a CF_EARLY_KERNEL start while the kernel before it is ending, where
   * the card can. That saves over a microsecond. */
  gboolean starts_early;
} CfLaunch;

/* Works on @handle, or on a new non-blocking stream if that is NULL. */
CfStream *cf_stream_new (CfDevice *device, CUstream handle, GError **error);
void cf_stream_free (CfStream *stream);

/* Every kernel takes one structure, @arguments, by value. */
gboolean cf_stream_launch (CfStream *stream, const CfLaunch *launch,
    gconstpointer arguments, GError **error);

/* Device or pinned memory that work queued from now on finds as zeros. */
gpointer cf_stream_allocate (
    CfStream *stream, CfMemoryKind kind, gsize size, GError **error);

/* Queues a copy between frames of one format and size. */
gboolean cf_stream_copy_image (CfStream *stream, const CfImage *from,
    CfMemoryKind from_kind, const CfImage *to, CfMemoryKind to_kind,
    GError **error);

/* Waits for all that is queued. Even if that fails, none of it is running. */
gboolean cf_stream_finish (CfStream *stream, GError **error);

/* Creates @event unless it exists. */
gboolean cf_event_ensure (CUevent *event, GError **error);
void cf_event_free (CUevent event);

/* Sleeps between looks, but spins around the @usual microseconds of this wait,
 * which start as 0 and which it updates. */
gboolean cf_event_wait (CUevent event, gint64 *usual, GError **error);
