/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file keeps track of contexts and the objects that belong to them. */
#include "tests/fake-driver/fake.h"

#include <stdlib.h>

#define MAX_NESTING 16

typedef struct {
  FakeKind kind;
  gconstpointer context;
  gpointer data;
} Object;

static const char *const kind_names[] = { "context", "stream", "event",
  "module", "device memory", "pinned memory", "registered memory" };

static GMutex lock;
static const char *running_call;
static GHashTable *objects; /* The key is a handle or an address. */
static CUcontext primary;
static int primary_users;
static _Thread_local CUcontext context_stack[MAX_NESTING];
static _Thread_local int nesting;

static void
object_free (gpointer object)
{
  g_free (((Object *) object)->data);
  g_free (object);
}

GMutexLocker *
fake_lock (const char *call)
{
  GMutexLocker *locker = g_mutex_locker_new (&lock);

  if (!objects)
    objects = g_hash_table_new_full (NULL, NULL, NULL, object_free);
  running_call = call;
  return locker;
}

void
fake_refuse (const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_printerr ("fake driver: %s: %s\n", running_call,
      g_strdup_vprintf (format, arguments));
  va_end (arguments);
  abort ();
}

static const Object *
find (FakeKind kind, gconstpointer handle)
{
  const Object *object = g_hash_table_lookup (objects, handle);

  if (!object || object->kind != kind)
    fake_refuse ("%p is no %s, or not any more", handle, kind_names[kind]);
  return object;
}

CUcontext
fake_current_context (void)
{
  if (nesting == 0)
    fake_refuse ("no context is current");
  find (FAKE_CONTEXT, context_stack[nesting - 1]);
  return context_stack[nesting - 1];
}

void
fake_adopt (FakeKind kind, gconstpointer handle, gpointer data)
{
  Object object = { kind, kind == FAKE_CONTEXT ? NULL : fake_current_context (),
    data };

  g_hash_table_insert (
      objects, (gpointer) handle, g_memdup2 (&object, sizeof object));
}

gpointer
fake_find_alive (FakeKind kind, gconstpointer handle)
{
  fake_current_context ();
  return find (kind, handle)->data;
}

gpointer
fake_find_owned (FakeKind kind, gconstpointer handle)
{
  const Object *object = find (kind, handle);

  if (object->context != fake_current_context ())
    fake_refuse ("%s %p belongs to another context", kind_names[kind], handle);
  return object->data;
}

void
fake_release (FakeKind kind, gconstpointer handle)
{
  fake_find_owned (kind, handle);
  g_hash_table_remove (objects, handle);
}

/* Handles are never used twice, so a stale one is always noticed. */
gpointer
fake_create (FakeKind kind, gpointer data)
{
  static gsize last_handle = 0x100;
  gpointer handle = GSIZE_TO_POINTER (++last_handle);

  fake_adopt (kind, handle, data);
  return handle;
}

/* Aborts if @context still has objects. NULL stands for all contexts. */
static void
refuse_leftovers (CUcontext context)
{
  GHashTableIter iter;
  const Object *object;
  int count = 0;

  g_hash_table_iter_init (&iter, objects);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &object)) {
    if (object->context && (!context || object->context == context)) {
      g_printerr ("fake driver: leaked %s\n", kind_names[object->kind]);
      count++;
    }
  }
  if (count)
    fake_refuse ("%d objects are left", count);
}

__attribute__ ((destructor)) static void
at_exit (void)
{
  FAKE_LOCK ();
  refuse_leftovers (NULL);
}

static void
push (CUcontext context)
{
  find (FAKE_CONTEXT, context);
  if (nesting == MAX_NESTING)
    fake_refuse ("contexts are pushed and never popped");
  context_stack[nesting++] = context;
}

/* GStreamer asks for this version, although CUDA 13's header has a later one.
 */
CUresult
cuCtxCreate_v2 (CUcontext *pctx, unsigned flags, CUdevice dev)
{
  FAKE_LOCK ();
  *pctx = fake_create (FAKE_CONTEXT, fake_stream_new (NULL));
  push (*pctx);
  return CUDA_SUCCESS;
}

static void
destroy_context (CUcontext context)
{
  fake_stream_retire (find (FAKE_CONTEXT, context)->data);
  refuse_leftovers (context);
  g_hash_table_remove (objects, context);
}

CUresult
cuCtxDestroy (CUcontext ctx)
{
  FAKE_LOCK ();
  destroy_context (ctx);
  if (nesting > 0 && context_stack[nesting - 1] == ctx)
    nesting--;
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRetain (CUcontext *pctx, CUdevice dev)
{
  FAKE_LOCK ();
  if (primary_users++ == 0)
    primary = fake_create (FAKE_CONTEXT, fake_stream_new (NULL));
  *pctx = primary;
  return CUDA_SUCCESS;
}

CUresult
cuDevicePrimaryCtxRelease (CUdevice dev)
{
  FAKE_LOCK ();
  if (primary_users == 0)
    fake_refuse ("the primary context is not retained");
  if (--primary_users == 0)
    destroy_context (primary);
  return CUDA_SUCCESS;
}

CUresult
cuCtxPushCurrent (CUcontext ctx)
{
  FAKE_LOCK ();
  push (ctx);
  return CUDA_SUCCESS;
}

CUresult
cuCtxPopCurrent (CUcontext *pctx)
{
  FAKE_LOCK ();
  CUcontext context = fake_current_context ();

  nesting--;
  if (pctx)
    *pctx = context;
  return CUDA_SUCCESS;
}

CUresult
cuCtxGetDevice (CUdevice *device)
{
  FAKE_LOCK ();
  fake_current_context ();
  *device = 0;
  return CUDA_SUCCESS;
}
