/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A CfStream is the CUDA back end: a queue of work for the GPU. Its context
 * must be current in every call. */
#pragma once

#include "kernels/core/image.h"
#include "kernels/cuda/device.h"

/* Tables pass through pinned buffers, so that an upload needs no wait. */
typedef struct {
  guint8 *bytes;
  gsize used, capacity;
  /* This event is recorded after the last copy out of the buffer. */
  CUevent read;
} CfStaging;

typedef struct {
  CfBackend backend;
  CfDevice *device;
  CUstream handle;
  gboolean owns_handle;
  CUevent finished;
  gint64 usual_wait;
  /* One is filled while the GPU still reads the other. */
  CfStaging staging, last_staging;
  /* While this is set, kernels run only one block on each multiprocessor. It is
   * for input in host memory: with more blocks, all of them request their input
   * at once, and nothing is written until most of it has crossed PCIe. */
  gboolean reads_host;
  /* This number identifies the stream. It is above 0 and, unlike an address, is
   * never reused. */
  guint serial;
} CfStream;

/* Returns the stream of a task that runs on CUDA. */
#define CF_TASK_STREAM(task) ((CfStream *) (task)->backend)

typedef struct {
  gconstpointer fatbin;
  const char *kernel;
  unsigned grid[3], block[3]; /* A dimension of 0 counts as 1. */
  unsigned shared_bytes; /* This is the size of the dynamic shared memory. */
  /* This lets a CF_EARLY_KERNEL start while the previous kernel is ending, if
   * the GPU supports programmatic dependent launch. That saves over a
   * microsecond. */
  gboolean starts_early;
} CfLaunch;

/* Returns a back end that works on @handle, or on a new non-blocking stream if
 * @handle is NULL. */
CfStream *cf_stream_new (CfDevice *device, CUstream handle, GError **error);
void cf_stream_free (CfStream *stream);

/* Every kernel takes one structure, @arguments, by value. */
gboolean cf_stream_launch (CfStream *stream, const CfLaunch *launch,
    gconstpointer arguments, GError **error);

/* Allocates device or pinned memory. Work that is queued after this call finds
 * it filled with zeros. */
gpointer cf_stream_allocate (
    CfStream *stream, CfMemoryKind kind, gsize size, GError **error);

/* Queues a copy between frames of one format and size. */
gboolean cf_stream_copy_image (CfStream *stream, const CfImage *from,
    CfMemoryKind from_kind, const CfImage *to, CfMemoryKind to_kind,
    GError **error);

/* Waits for all queued work. Even after a failure, none of it is running. */
gboolean cf_stream_finish (CfStream *stream, GError **error);

/* Creates @event unless it exists. */
gboolean cf_event_ensure (CUevent *event, GError **error);
void cf_event_free (CUevent event);

/* Polls @event until it completes. It sleeps between polls, but spins when the
 * wait is near its @usual length in microseconds. The caller starts @usual at
 * 0, and this function updates it. */
gboolean cf_event_wait (CUevent event, gint64 *usual, GError **error);
