/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A back end is where operations run: the CPU, or a CUDA stream. It serves one
 * thread at a time, and keeps a task for each operation that it has run, so
 * that the steady state allocates nothing. A stream's context must be current
 * in every call. */
#pragma once

#include "kernels/core/call.h"

#include <glib.h>

#define CF_MEMORY_ALIGNMENT 64
#define CF_MAX_SCRATCH_IMAGES 2

typedef struct CfBackend CfBackend;
typedef struct CfTask CfTask;

typedef enum {
  CF_MEMORY_HOST,
  CF_MEMORY_DEVICE, /* the back end's own, which on the CPU is host memory */
  CF_MEMORY_PINNED, /* host memory that kernels reach at the same address */
} CfMemoryKind;

/* Memory that is kept between frames. Starts as zeros. */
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
  int n_threads; /* on the CPU; 0 for as many as the work and the cores suit */
  GSList *tasks;
  CfScratch images[CF_MAX_SCRATCH_IMAGES];
};

CfBackend *cf_cpu_backend_new (void);
void cf_cpu_backend_free (CfBackend *backend);

/* Frees all tasks, with their memory and history, and the scratch images. */
void cf_backend_reset (CfBackend *backend);

CfTask *cf_backend_get_task (CfBackend *backend, const CfOperation *operation);

/* Runs @call by its fastest path. On CUDA that only queues the work. */
gboolean cf_backend_run (
    CfBackend *backend, const CfCall *call, GError **error);

/* Waits for the results of @operation's last run, which last until its next. */
gconstpointer cf_backend_collect (
    CfBackend *backend, const CfOperation *operation, GError **error);

/* Points the planes of @image at memory for what passes from one operation to
 * the next. Images of different @index do not overlap. */
gboolean cf_backend_reserve_image (
    CfBackend *backend, int index, CfImage *image, GError **error);

/* Zeros. Releasing waits for the work that may use them. */
gpointer cf_backend_allocate (
    CfBackend *backend, CfMemoryKind kind, gsize size, GError **error);
void cf_backend_release (CfBackend *backend, CfMemoryKind kind, gpointer data);

/* Between frames of one format and size, in the back end's memory. */
gboolean cf_backend_copy_image (
    CfBackend *backend, const CfImage *from, const CfImage *to, GError **error);
