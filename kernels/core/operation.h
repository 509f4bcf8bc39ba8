/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An operation is one descriptor, and a task is its state on one back end. */
#pragma once

#include "config.h"

#include "kernels/core/backend.h"
#include "kernels/core/footprint.h"

#define CF_MAX_PATHS 7

/* The CPU runs a task in slices, at the same time and in any order. They share
 * no memory that they write, and their number may change with each run. */
typedef struct {
  int top, bottom; /* rows of the output, or of the input if there is none */
  gpointer scratch; /* the task's slice_bytes, aligned to 64 */
  int index; /* from the top */
} CfSlice;

typedef void (*CfSliceFunc) (const CfTask *task, const CfSlice *slice);

/* One way to compute an operation. All give the same bytes. */
typedef struct {
  const char *name;
  /* Whether it can do the configured call. The general path has none. */
  gboolean (*suits) (const CfTask *task);

  /* On CUDA, queues the work on the task's stream. On the CPU, does work of
   * several passes, with cf_task_run_slices() for each. */
  gboolean (*launch) (CfTask *task, GError **error);
  /* On the CPU, does work of one. Slices start at even rows, and may be empty.
   */
  CfSliceFunc run_slice;

  /* Optional, on CUDA. Whether the configured call is one launch that touches
   * each byte about once, in long runs. Such a kernel can work in pinned host
   * memory, which the card does not cache. */
  gboolean (*passes_once) (const CfTask *task);
} CfPath;

/* For a path of which that is always true. */
gboolean cf_path_always (const CfTask *task);

typedef struct {
  /* Optional. Follows the operation's own, to get memory and tables ready. */
  gboolean (*configure) (CfTask *task, GError **error);

  /* The first that suits is taken, and the last is the general one. */
  CfPath paths[CF_MAX_PATHS];

  /* For an operation that measures: waits for the last run, and returns its
   * results, which are of the operation's own type and belong to the task. */
  gconstpointer (*collect) (CfTask *task, GError **error);

  /* On the CPU, for an operation whose slices cost little to begin. Above 1, a
   * thread that is late or slow leaves slices to the others; scratch memory is
   * then the thread's, and keeps nothing from one slice or pass to the next. */
  int slices_per_thread;
} CfImplementation;

struct CfOperation {
  const char *name;
  /* Of its own task type, which begins with a CfTask and starts as zeros. */
  gsize task_size;
  /* Works out what both back ends need to know of the task's call. */
  gboolean (*configure) (CfTask *task, GError **error);
  const CfImplementation *cpu, *cuda;
  /* Optional. Without it, a call reads all of its input. */
  CfFootprint (*footprint) (const CfCall *call);
};

#ifdef HAVE_CUDA
#define CF_IF_CUDA(implementation) (implementation)
#else
#define CF_IF_CUDA(implementation) NULL
#endif

struct CfTask {
  const CfOperation *operation;
  const CfImplementation *implementation;
  CfBackend *backend;

  CfCall call; /* valid from its configuration to the end of its run */
  const CfPath *path; /* of the last run */

  /* A CPU implementation sets the first when it is configured. It may lower the
   * second, and raise the third: an even number, of which slices' rows are a
   * multiple. */
  gsize slice_bytes;
  int n_slices, row_multiple;

  /*< private >*/
  int n_threads;
  /* What the last run took, over all threads, and on how many pixels. */
  gint64 microseconds, n_pixels;
  CfScratch slices;
  GPtrArray *scratches;
};

CfTask *cf_task_new (const CfOperation *operation, CfBackend *backend);
void cf_task_free (CfTask *task);

gboolean cf_task_configure (CfTask *task, const CfCall *call, GError **error);

/* The first path after @previous, which may be NULL, that suits; or NULL. */
const CfPath *cf_task_next_path (const CfTask *task, const CfPath *previous);

gboolean cf_task_run (CfTask *task, const CfPath *path, GError **error);

/* For a CPU path's launch(): calls @func for every slice, and waits for all.
 * Each pass of a run has the same slices, with the same scratch memory. */
gboolean cf_task_run_slices (CfTask *task, CfSliceFunc func, GError **error);

/* Returns the data of @scratch, a member of the task, with at least @size bytes
 * aligned to 64. It is zeros at first and whenever it has to grow, which waits
 * for the back end. The task frees it. */
gpointer cf_task_reserve (CfTask *task, CfScratch *scratch, CfMemoryKind kind,
    gsize size, GError **error);

/* Frees @scratch now, so that it is zeros when it is next reserved. */
void cf_task_release (CfTask *task, CfScratch *scratch);

/* The first row of slice @index, and so the end of the one before. */
int cf_task_slice_top (const CfTask *task, int index);

/* Where slice @index of the last run left its scratch memory. */
gpointer cf_task_slice_scratch (const CfTask *task, int index);
