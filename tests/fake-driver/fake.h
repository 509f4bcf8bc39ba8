/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is a stand-in for libcuda.so.1, so that a machine without a GPU can test
 * how the plugin uses the driver. It copies at once and runs no kernels. It
 * checks:
 *
 * - that handles are alive and of the current context, and that none is leaked;
 * - kernels' names and launches, against the build's PTX and a Turing's limits;
 * - that every two accesses to the same bytes are ordered, unless both read.
 *
 * A misuse aborts, as the failure of a clean-up call would only be logged. */
#pragma once

#include <cuda.h>
#include <glib.h>

typedef struct {
  guintptr start;
  gsize width, rows, pitch; /* Width and pitch are in bytes. */
  gboolean writes;
} FakeAccess;

/* A kernel is taken to write all of each block that its arguments point into,
 * unless some of these @accesses start in it. That holds for this thread, until
 * the next call. An access may have no rows. */
#define FAKE_MAX_ACCESSES 9
void fake_declare (const FakeAccess accesses[FAKE_MAX_ACCESSES]);

/* Returns a host pointer to the @size bytes that a kernel sees at @address. The
 * host may use it, whatever the GPU is doing, until this thread calls
 * fake_give_back(). Device addresses themselves fault on the host. */
gpointer fake_borrow (gconstpointer address, gsize size);
void fake_give_back (void);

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

/* A stamp identifies one piece of work by its stream's slot and its position
 * among all work. */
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
/* Returns whether later work on @stream is ordered after @stamp. A NULL @stream
 * stands for the host. */
gboolean fake_follows (const FakeStream *stream, FakeStamp stamp);
void fake_host_waits_for (const FakeStream *stream);

/* accesses.c */

typedef struct {
  guintptr start;
  gsize size;
  FakeKind kind;
  GArray *pending; /* The host has not yet waited for these accesses. */
  int n_borrowers;
} FakeBlock;

void fake_block_init (FakeBlock *block);
void fake_block_clear (FakeBlock *block);

/* Checks that the work at the end of @stream may make @access, and notes it. */
void fake_block_access (
    FakeBlock *block, const FakeStream *stream, FakeAccess access);

/* Adds @step to the number of borrowers. While a block has any, its pages are
 * not protected from the host. */
void fake_block_lend (FakeBlock *block, int step);

/* Gives the host back the memory that it has now waited for. */
void fake_lift_guards (void);

/* memory.c */

/* Notes what the kernel at the end of @stream does with a word of its
 * arguments, if that is an address. */
void fake_kernel_reaches (FakeStream *stream, guintptr word);
