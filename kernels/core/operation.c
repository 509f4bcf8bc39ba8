/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/core/operation.h"

#include "kernels/core/threads.h"

#include <string.h>

CfTask *
cf_task_new (const CfOperation *operation, CfBackend *backend)
{
  CfTask *task =
      g_aligned_alloc0 (1, operation->task_size, CF_MEMORY_ALIGNMENT);

  task->operation = operation;
  task->implementation =
      backend->funcs->on_device ? operation->cuda : operation->cpu;
  task->backend = backend;
  task->scratches = g_ptr_array_new ();
  return task;
}

void
cf_task_free (CfTask *task)
{
  while (task->scratches->len > 0)
    cf_task_release (task, task->scratches->pdata[0]);
  g_ptr_array_unref (task->scratches);
  g_aligned_free (task);
}

void
cf_task_release (CfTask *task, CfScratch *scratch)
{
  if (g_ptr_array_remove_fast (task->scratches, scratch))
    cf_backend_release (task->backend, scratch->kind, scratch->data);
  *scratch = (CfScratch){ 0 };
}

static gsize
align_size (gsize size)
{
  return (size / CF_MEMORY_ALIGNMENT + 1) * CF_MEMORY_ALIGNMENT;
}

gpointer
cf_task_reserve (CfTask *task, CfScratch *scratch, CfMemoryKind kind,
    gsize size, GError **error)
{
  if (scratch->data && scratch->size >= size)
    return scratch->data;

  cf_task_release (task, scratch);
  size = align_size (size);
  *scratch =
      (CfScratch){ cf_backend_allocate (task->backend, kind, size, error), size,
        kind };
  if (scratch->data)
    g_ptr_array_add (task->scratches, scratch);
  return scratch->data;
}

static gint64
count_pixels (const CfCall *call)
{
  return (gint64) call->in->width * call->in->height +
      (call->out ? (gint64) call->out->width * call->out->height : 0);
}

/* Operations and their settings differ a hundredfold in cost, so the time of
 * the last run decides the number of threads. The first run is assumed to take
 * 1 ns per pixel. */
static void
choose_threads (CfTask *task)
{
  double per_pixel =
      task->n_pixels ? (double) task->microseconds / task->n_pixels : 1e-3;

  task->n_threads = task->backend->n_threads
      ? task->backend->n_threads
      : cf_threads_for (per_pixel * count_pixels (&task->call));
  task->n_slices = task->n_threads;
  if (task->n_threads > 1)
    task->n_slices *= MAX (task->implementation->slices_per_thread, 1);
  task->row_multiple = 2;
}

gboolean
cf_task_configure (CfTask *task, const CfCall *call, GError **error)
{
  const CfImplementation *implementation = task->implementation;

  task->call = *call;
  if (!task->backend->funcs->on_device)
    choose_threads (task);
  return task->operation->configure (task, error) &&
      (!implementation->configure || implementation->configure (task, error));
}

gboolean
cf_path_always (const CfTask *task)
{
  return TRUE;
}

const CfPath *
cf_task_next_path (const CfTask *task, const CfPath *previous)
{
  if (previous && !previous->suits)
    return NULL;

  const CfPath *path = previous ? previous + 1 : task->implementation->paths;
  while (path->suits && !path->suits (task))
    path++;
  return path;
}

gpointer
cf_task_slice_scratch (const CfTask *task, int index)
{
  return (guint8 *) task->slices.data + index * align_size (task->slice_bytes);
}

int
cf_task_slice_top (const CfTask *task, int index)
{
  int height = (task->call.out ? task->call.out : task->call.in)->height;
  gint64 units = (height + task->row_multiple - 1) / task->row_multiple;

  return MIN (task->row_multiple * (units * index / task->n_slices), height);
}

static void
run_slice (const CfTask *task, CfSliceFunc func, int index, int scratch_index)
{
  const CfImage *out = task->call.out;
  CfSlice slice = {
    .top = cf_task_slice_top (task, index),
    .bottom = cf_task_slice_top (task, index + 1),
    .scratch = cf_task_slice_scratch (task, scratch_index),
    .index = index,
  };

  func (task, &slice);

  int spare = out ? cf_image_spare_byte (out) : -1;
  for (int y = slice.top; spare >= 0 && y < slice.bottom; y++)
    memset (out->plane[0].data + y * out->plane[0].stride + spare, 0,
        out->format.sample_size);
}

typedef struct {
  const CfTask *task;
  CfSliceFunc func;
  gint *next_slice; /* It is accessed atomically. */
} Pass;

/* Each job begins with the slice of its own index. */
static void
run_job (gconstpointer data, int job)
{
  const Pass *pass = data;

  for (int index = job; index < pass->task->n_slices;
       index = g_atomic_int_add (pass->next_slice, 1))
    run_slice (pass->task, pass->func, index, job);
}

gboolean
cf_task_run_slices (CfTask *task, CfSliceFunc func, GError **error)
{
  int n_jobs = MIN (task->n_threads, task->n_slices), next_slice = n_jobs;

  if (!cf_task_reserve (task, &task->slices, CF_MEMORY_HOST,
          n_jobs * align_size (task->slice_bytes), error))
    return FALSE;
  task->microseconds += cf_threads_run (
      n_jobs, n_jobs, run_job, &(Pass){ task, func, &next_slice });
  return TRUE;
}

gboolean
cf_task_run (CfTask *task, const CfPath *path, GError **error)
{
  task->path = path;
  task->microseconds = 0;
  task->n_pixels = count_pixels (&task->call);
  return path->launch ? path->launch (task, error)
                      : cf_task_run_slices (task, path->run_slice, error);
}
