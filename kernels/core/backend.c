/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/core/operation.h"
#include "kernels/core/threads.h"

#include <stdlib.h>
#include <string.h>

static gpointer
cpu_allocate (CfBackend *backend, CfMemoryKind kind, gsize size, GError **error)
{
  gpointer data;

  if (posix_memalign (&data, CF_MEMORY_ALIGNMENT, size) != 0) {
    g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOMEM,
        "Out of memory for %" G_GSIZE_FORMAT " bytes of working space", size);
    return NULL;
  }
  return memset (data, 0, size);
}

static void
cpu_release (CfBackend *backend, CfMemoryKind kind, gpointer data)
{
  free (data);
}

static gboolean
cpu_copy_image (
    CfBackend *backend, const CfImage *from, const CfImage *to, GError **error)
{
  cf_threads_copy_image (backend->n_threads, from, to);
  return TRUE;
}

CfBackend *
cf_cpu_backend_new (void)
{
  static const CfBackendFuncs funcs = { FALSE, cpu_allocate, cpu_release,
    cpu_copy_image };
  CfBackend backend = { &funcs };

  return g_memdup2 (&backend, sizeof backend);
}

void
cf_cpu_backend_free (CfBackend *backend)
{
  cf_backend_reset (backend);
  g_free (backend);
}

static void
release_image (CfBackend *backend, int index)
{
  if (backend->images[index].data)
    cf_backend_release (backend, CF_MEMORY_DEVICE, backend->images[index].data);
  backend->images[index] = (CfScratch){ 0 };
}

void
cf_backend_reset (CfBackend *backend)
{
  g_clear_slist (&backend->tasks, (GDestroyNotify) cf_task_free);
  for (int i = 0; i < CF_MAX_SCRATCH_IMAGES; i++)
    release_image (backend, i);
}

void
cf_backend_move_lasting_tasks (CfBackend *from, CfBackend *to)
{
  for (GSList *item = from->tasks, *next; item; item = next) {
    CfTask *task = item->data;

    next = item->next;
    if (task->operation->is_lasting) {
      task->backend = to;
      from->tasks = g_slist_delete_link (from->tasks, item);
      to->tasks = g_slist_prepend (to->tasks, task);
    }
  }
}

gboolean
cf_backend_reserve_image (
    CfBackend *backend, int index, CfImage *image, GError **error)
{
  CfScratch *scratch = &backend->images[index];
  gsize offsets[CF_MAX_PLANES] = { 0 }, size = 0;

  /* The image may be a copy of one with more planes. */
  memset (image->plane, 0, sizeof image->plane);
  for (int i = 0; i < image->format.n_planes; i++) {
    image->plane[i].stride =
        (cf_image_row_bytes (image, i) + CF_MEMORY_ALIGNMENT - 1) &
        -CF_MEMORY_ALIGNMENT;
    offsets[i] = size;
    size += image->plane[i].stride * cf_image_rows (image, i);
  }

  if (scratch->size < size) {
    release_image (backend, index);
    scratch->data =
        cf_backend_allocate (backend, CF_MEMORY_DEVICE, size, error);
    if (!scratch->data)
      return FALSE;
    scratch->size = size;
  }
  for (int i = 0; i < image->format.n_planes; i++)
    image->plane[i].data = (guint8 *) scratch->data + offsets[i];
  return TRUE;
}

CfTask *
cf_backend_get_task (CfBackend *backend, const CfOperation *operation)
{
  for (const GSList *item = backend->tasks; item; item = item->next) {
    if (((CfTask *) item->data)->operation == operation)
      return item->data;
  }
  backend->tasks =
      g_slist_prepend (backend->tasks, cf_task_new (operation, backend));
  return backend->tasks->data;
}

gboolean
cf_backend_run (CfBackend *backend, const CfCall *call, GError **error)
{
  CfTask *task = cf_backend_get_task (backend, call->operation);

  return cf_task_configure (task, call, error) &&
      cf_task_run (task, cf_task_next_path (task, NULL), error);
}

gconstpointer
cf_backend_collect (
    CfBackend *backend, const CfOperation *operation, GError **error)
{
  CfTask *task = cf_backend_get_task (backend, operation);

  return task->implementation->collect (task, error);
}

gpointer
cf_backend_allocate (
    CfBackend *backend, CfMemoryKind kind, gsize size, GError **error)
{
  return (kind == CF_MEMORY_HOST ? cpu_allocate : backend->funcs->allocate) (
      backend, kind, size, error);
}

void
cf_backend_release (CfBackend *backend, CfMemoryKind kind, gpointer data)
{
  (kind == CF_MEMORY_HOST ? cpu_release : backend->funcs->release) (
      backend, kind, data);
}

gboolean
cf_backend_copy_image (
    CfBackend *backend, const CfImage *from, const CfImage *to, GError **error)
{
  return backend->funcs->copy_image (backend, from, to, error);
}
