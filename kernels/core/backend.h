/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A back end is where operations run: the CPU, or a CUDA stream. Only one
 * thread may use it at a time. It keeps a task for each operation that it has
 * run, so that later frames allocate nothing. On CUDA, the stream's context
 * must be current in every call. */
#pragma once

#include "kernels/core/call.h"

#include <glib.h>

#define CF_MEMORY_ALIGNMENT 64
#define CF_MAX_SCRATCH_IMAGES 2

typedef struct CfBackend CfBackend;
typedef struct CfTask CfTask;

typedef enum {
  CF_MEMORY_HOST,
  /* This is GPU memory on CUDA, and host memory on the CPU. */
  CF_MEMORY_DEVICE,
  /* This is host memory that kernels can access at the same address. */
  CF_MEMORY_PINNED,
} CfMemoryKind;

/* Scratch memory is kept between frames. It starts filled with zeros. */
typedef struct {
  gpointer data;
  gsize size;
  CfMemoryKind kind;
} CfScratch;

typedef struct {
  gboolean on_device;
  gpointer (*allocate) (
      CfBackend *backend, CfMemoryKind kind, gsize size, GError **error);
  void (*release) (CfBackend *backend, CfMemoryKind kind, gpointer data);
  gboolean (*copy_image) (CfBackend *backend, const CfImage *from,
      const CfImage *to, GError **error);
} CfBackendFuncs;

struct CfBackend {
  const CfBackendFuncs *funcs;
  /* The CPU uses this many threads. With 0, the count follows the amount of
   * work and the number of idle cores. */
  int n_threads;
  GSList *tasks;
  CfScratch images[CF_MAX_SCRATCH_IMAGES];
};

CfBackend *cf_cpu_backend_new (void);
void cf_cpu_backend_free (CfBackend *backend);

/* Frees all tasks, with their memory and history, and the scratch images. */
void cf_backend_reset (CfBackend *backend);

/* Moves the tasks of operations that have is_lasting set to another back end of
 * the same kind. The work of @from must have finished. */
void cf_backend_move_lasting_tasks (CfBackend *from, CfBackend *to);

CfTask *cf_backend_get_task (CfBackend *backend, const CfOperation *operation);

/* Runs @call on the fastest path that suits it. On CUDA, this only queues the
 * work. */
gboolean cf_backend_run (
    CfBackend *backend, const CfCall *call, GError **error);

/* Waits for @operation's last run, and returns its results. They are valid
 * until the operation runs again. */
gconstpointer cf_backend_collect (
    CfBackend *backend, const CfOperation *operation, GError **error);

/* Points the planes of @image at scratch memory, for a frame that passes from
 * one operation to the next. Images of different @index do not overlap. */
gboolean cf_backend_reserve_image (
    CfBackend *backend, int index, CfImage *image, GError **error);

/* Returns memory that is filled with zeros. cf_backend_release() waits for any
 * queued work that may use it. */
gpointer cf_backend_allocate (
    CfBackend *backend, CfMemoryKind kind, gsize size, GError **error);
void cf_backend_release (CfBackend *backend, CfMemoryKind kind, gpointer data);

/* Copies a frame to another of the same format and size. Both are in the back
 * end's memory. */
gboolean cf_backend_copy_image (
    CfBackend *backend, const CfImage *from, const CfImage *to, GError **error);
