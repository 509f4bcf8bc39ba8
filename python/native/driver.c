/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/driver.h"

#include <gmodule.h>

struct Driver driver;

static GMutex lock;
static GSList *primaries;

gboolean
driver_check (CUresult result, const char *call, GError **error)
{
  const char *name = NULL;

  if (result == CUDA_SUCCESS)
    return TRUE;
  driver.cuGetErrorName (result, &name);
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
      "%s failed: %s", call, name ? name : "unknown error");
  return FALSE;
}

/* Returns why the driver cannot be loaded, or NULL. */
static gpointer
load_driver (gpointer unused)
{
#define LOAD(name) \
  g_module_symbol (module, G_STRINGIFY (name), (gpointer *) &driver.name)
#define AND_LOAD(name) &&LOAD (name)
  GModule *module = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);

  if (!(module DRIVER_FUNCTIONS (AND_LOAD)))
    return g_strdup_printf (
        "no usable NVIDIA driver was found (%s)", g_module_error ());
  LOAD (cuCtxRecordEvent);
  return NULL;
}

static void
block_free (gpointer data)
{
  Block *block = data;

  if (block->was_read) {
    CALL (NULL, cuEventSynchronize, block->was_read);
    CALL (NULL, cuEventDestroy, block->was_read);
  }
  if (block->data)
    CALL (NULL, cuMemFree, block->data);
  g_free (block);
}

static void
primary_free (Primary *self)
{
  if (CALL (NULL, cuCtxPushCurrent, self->context)) {
    g_slist_free_full (self->spare_blocks, block_free);
    if (self->queued)
      CALL (NULL, cuEventDestroy, self->queued);
    if (self->trailing)
      CALL (NULL, cuStreamDestroy, self->trailing);
    CALL (NULL, cuCtxPopCurrent, &self->context);
  }
  CALL (NULL, cuDevicePrimaryCtxRelease, self->device);
  g_free (self);
}

static Primary *
primary_new (int device, GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *failure = g_once (&once, load_driver, NULL);
  CUcontext context;

  if (failure)
    g_set_error_literal (
        error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND, failure);
  if (failure || !CALL (error, cuInit, 0) ||
      !CALL (error, cuDevicePrimaryCtxRetain, &context, device))
    return NULL;

  Primary *self = g_memdup2 (&(Primary){ device, 0, context }, sizeof *self);
  gboolean is_ready = CALL (error, cuCtxPushCurrent, context);
  if (is_ready) {
    is_ready =
        CALL (error, cuStreamCreate, &self->trailing, CU_STREAM_NON_BLOCKING) &&
        CALL (error, cuEventCreate, &self->queued, CU_EVENT_DISABLE_TIMING);
    CALL (NULL, cuCtxPopCurrent, &context);
  }
  if (!is_ready)
    g_clear_pointer (&self, primary_free);
  return self;
}

Primary *
primary_get (int device, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  GSList *item = primaries;

  while (item && ((Primary *) item->data)->device != device)
    item = item->next;

  Primary *self = item ? item->data : primary_new (device, error);
  if (self && self->n_users++ == 0)
    primaries = g_slist_prepend (primaries, self);
  return self;
}

void
primary_release (Primary *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);

  if (--self->n_users == 0) {
    primaries = g_slist_remove (primaries, self);
    primary_free (self);
  }
}

/* Threads share the event without a lock, as a later record only covers more.
 */
gboolean
primary_trail (Primary *self, GError **error)
{
  if (!driver.cuCtxRecordEvent ||
      !CALL (NULL, cuCtxRecordEvent, self->context, self->queued))
    return driver_check (driver.cuCtxSynchronize (), "cuCtxSynchronize", error);
  return CALL (error, cuStreamWaitEvent, self->trailing, self->queued, 0);
}

/* If every spare block is too small, the largest of them is returned. */
static Block *
take_spare_block (Primary *self, gsize size)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  GSList *item = self->spare_blocks;

  while (item && item->next && ((Block *) item->data)->size < size)
    item = item->next;

  Block *block = item ? item->data : NULL;
  self->spare_blocks = g_slist_delete_link (self->spare_blocks, item);
  return block;
}

Block *
primary_take_block (Primary *self, gsize size, GError **error)
{
  Block *block = take_spare_block (self, size);

  if (block && block->size >= size)
    return block;
  g_clear_pointer (&block, block_free);

  block = g_memdup2 (&(Block){ .size = size }, sizeof *block);
  if (!CALL (error, cuMemAlloc, &block->data, size) ||
      !CALL (error, cuEventCreate, &block->was_read, CU_EVENT_DISABLE_TIMING))
    g_clear_pointer (&block, block_free);
  return block;
}

static gint
compare_blocks (gconstpointer a, gconstpointer b)
{
  return ((const Block *) a)->size < ((const Block *) b)->size ? -1 : 1;
}

gboolean
primary_give_block (Primary *self, Block *block, GError **error)
{
  if (!CALL (error, cuEventRecord, block->was_read, self->trailing))
    return FALSE;

  g_mutex_lock (&lock);
  self->spare_blocks =
      g_slist_insert_sorted (self->spare_blocks, block, compare_blocks);
  g_mutex_unlock (&lock);
  return TRUE;
}
