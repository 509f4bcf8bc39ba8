/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A CfOperation describes an operation, and a CfTask holds its state on one
 * back end. */
#pragma once

#include "config.h"

#include "kernels/core/backend.h"
#include "kernels/core/footprint.h"

#define CF_MAX_PATHS 16

/* The CPU runs a task in slices of rows, concurrently and in any order. No two
 * slices write the same memory, and their number may change with each run. */
typedef struct {
  /* These are rows of the output, or of the input if there is no output. */
  int top, bottom;
  /* This memory has the task's slice_bytes, and is aligned to 64 bytes. */
  gpointer scratch;
  int index; /* Slices are numbered from the top. */
} CfSlice;

typedef void (*CfSliceFunc) (const CfTask *task, const CfSlice *slice);

/* A path is one way to compute an operation. All paths give the same bytes. */
typedef struct {
  const char *name;
  /* Returns whether the path can run the configured call. It is NULL for the
   * general path, which can run every call. */
  gboolean (*suits) (const CfTask *task);

  /* On CUDA, this queues the work on the task's stream. On the CPU, it is for
   * work of several passes, and calls cf_task_run_slices() for each. */
  gboolean (*launch) (CfTask *task, GError **error);
  /* A CPU path of a single pass sets this instead of launch(). Slices start at
   * even rows, and may be empty. */
  CfSliceFunc run_slice;

  /* This is optional, and only for CUDA. It returns whether the configured call
   * is one launch that accesses each byte about once, in long runs. Such a
   * kernel can work directly in pinned host memory, which the GPU does not
   * cache. */
  gboolean (*passes_once) (const CfTask *task);

  /* Paths that share their launch() or run_slice() differ in this. That
   * function finds it in task->path. */
  gconstpointer data;
} CfPath;

/* Returns TRUE. It serves as the passes_once() of a path that always
 * qualifies. */
gboolean cf_path_always (const CfTask *task);

struct CfImplementation {
  /* This is optional. It runs after the operation's configure(), and prepares
   * memory and tables. */
  gboolean (*configure) (CfTask *task, GError **error);

  /* The first path that suits a call is taken. The last is the general path. */
  CfPath paths[CF_MAX_PATHS];

  /* An operation that measures sets this. It waits for the last run and returns
   * the results, which have the operation's own type and belong to the task. */
  gconstpointer (*collect) (CfTask *task, GError **error);

  /* A CPU implementation can set this if its slices are cheap to start. With a
   * value above 1, a thread that is late or slow leaves slices to the others.
   * Scratch memory then belongs to the thread, and keeps nothing from one slice
   * or pass to the next. */
  int slices_per_thread;
};

struct CfOperation {
  const char *name;
  /* This is the size in bytes of the operation's task type, which begins with a
   * CfTask and starts filled with zeros. */
  gsize task_size;
  /* This computes what both back ends need to know about the task's call. If a
   * path has passes_once, this may be called twice for one call, and so must
   * not count frames. */
  gboolean (*configure) (CfTask *task, GError **error);
  const CfImplementation *cpu, *cuda;
  /* This is optional. Without it, a call reads all of its input. */
  CfFootprint (*footprint) (const CfCall *call);
  /* If this is set, the task's history stays valid when the format changes, as
   * long as the frame size does not. */
  gboolean is_lasting;
  /* This is optional. It returns whether the call's output may be its input. */
  gboolean (*works_in_place) (const CfCall *call);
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

  /* The call is valid from cf_task_configure() to the end of the run. */
  CfCall call;
  const CfPath *path; /* The current or last run took this path. */

  /* A CPU implementation's configure() sets @slice_bytes, the scratch memory
   * that a slice needs. It may lower @n_slices. It may also raise @row_multiple
   * to another even number; slices start at multiples of that many rows. */
  gsize slice_bytes;
  int n_slices, row_multiple;

  /*< private >*/
  int n_threads;
  /* These are the last run's time, summed over all threads, and the number of
   * its input and output pixels. */
  gint64 microseconds, n_pixels;
  CfScratch slices;
  GPtrArray *scratches;
};

CfTask *cf_task_new (const CfOperation *operation, CfBackend *backend);
void cf_task_free (CfTask *task);

gboolean cf_task_configure (CfTask *task, const CfCall *call, GError **error);

/* Returns the next path after @previous that suits the call, or NULL if there
 * is none. If @previous is NULL, the search starts at the first path. */
const CfPath *cf_task_next_path (const CfTask *task, const CfPath *previous);

gboolean cf_task_run (CfTask *task, const CfPath *path, GError **error);

/* Calls @func for every slice, and waits for all of them. It is meant for a CPU
 * path's launch(). Each pass of a run has the same slices, with the same
 * scratch memory. */
gboolean cf_task_run_slices (CfTask *task, CfSliceFunc func, GError **error);

/* Returns the data of @scratch, which must be a member of the task. The data
 * has at least @size bytes and is aligned to 64 bytes. It is filled with zeros
 * at first and whenever it has to grow; growing waits for the back end's queued
 * work. The task frees it. */
gpointer cf_task_reserve (CfTask *task, CfScratch *scratch, CfMemoryKind kind,
    gsize size, GError **error);

/* Frees @scratch now, so that it is filled with zeros when next reserved. */
void cf_task_release (CfTask *task, CfScratch *scratch);

/* Returns the first row of slice @index, where the slice before it ends. */
int cf_task_slice_top (const CfTask *task, int index);

/* Returns the scratch memory that slice @index used in the last run. */
gpointer cf_task_slice_scratch (const CfTask *task, int index);
