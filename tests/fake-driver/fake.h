/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A stand-in for libcuda.so.1, so that a machine without a GPU can test how the
 * plugin uses the driver. It copies at once and runs no kernels. It checks:
 *
 * - that handles are alive and of the current context, and that none is leaked;
 * - kernels' names and launches, against the build's PTX and a Turing's limits;
 * - that every two accesses to a block of memory are ordered, unless both read.
 *
 * A misuse aborts, as the failure of a clean-up call would only be logged. */
#pragma once

#include <cuda.h>
#include <glib.h>

/* Where the host finds @size bytes at a device @address of the current context.
 * Device addresses themselves fault when the host uses them. */
gpointer fake_host_address (gconstpointer address, gsize size);

/* A kernel is taken to write each block that its arguments point into, but for
 * those that hold these addresses, which may be NULL. It holds for this thread,
 * until the next call. */
#define FAKE_MAX_READ_ONLY 4
void fake_declare_read_only (gconstpointer const addresses[FAKE_MAX_READ_ONLY]);

/* The rest is for the driver's own files. */

/* objects.c */

typedef enum {
  FAKE_CONTEXT,
  FAKE_STREAM,
  FAKE_EVENT,
  FAKE_MODULE,
  FAKE_DEVICE_MEMORY,
  FAKE_PINNED_MEMORY,
  FAKE_REGISTERED_MEMORY,
} FakeKind;

/* Calls run one at a time. */
#define FAKE_LOCK() \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = fake_lock (__func__)
GMutexLocker *fake_lock (const char *call);

G_NORETURN void fake_refuse (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Each of these refuses to work without a current context. An object owns its
 * @data, which the last two return. */
CUcontext fake_current_context (void);
gpointer fake_create (FakeKind kind, gpointer data);
void fake_adopt (FakeKind kind, gconstpointer handle, gpointer data);
void fake_release (FakeKind kind, gconstpointer handle);
gpointer fake_find_alive (FakeKind kind, gconstpointer handle);
gpointer fake_find_owned (FakeKind kind, gconstpointer handle);

/* order.c */

typedef struct FakeStream FakeStream;

/* One piece of work: its stream's slot, and its place among all work. */
typedef struct {
  int slot;
  guint32 tick;
} FakeStamp;

/* A blocking stream is given the NULL stream of its context as @legacy. */
FakeStream *fake_stream_new (FakeStream *legacy);
void fake_stream_retire (FakeStream *stream);

/* Queues one more piece of work. */
FakeStream *fake_begin_work (CUstream handle);
FakeStamp fake_stream_stamp (const FakeStream *stream);
/* Whether later work on @stream, or with NULL the host, follows @stamp. */
gboolean fake_follows (const FakeStream *stream, FakeStamp stamp);
void fake_host_waits_for (const FakeStream *stream);

/* memory.c */

/* Notes what the kernel at the end of @stream does with a word of its
 * arguments, if that is an address. */
void fake_kernel_reaches (FakeStream *stream, guintptr word);
/* Gives the host back the memory that it has now waited for. */
void fake_lift_guards (void);
