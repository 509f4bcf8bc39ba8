/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fake driver runs no kernels, so this supplies their results. The linker
 * puts it around the back end's entry points: after the real launcher has made
 * its driver calls, the CPU does the same work in the fake GPU's memory.
 * With any other driver it does nothing. */
#include "kernels/core/operation.h"
#include "tests/fake-driver/fake.h"

#include <gmodule.h>

#define WRAP(name) __typeof__ (name) __real_##name, __wrap_##name
WRAP (cf_backend_run);
WRAP (cf_backend_collect);
WRAP (cf_backend_reset);
WRAP (cf_backend_move_lasting_tasks);

static __typeof__ (fake_declare) *declare;
static __typeof__ (fake_borrow) *borrow;
static __typeof__ (fake_give_back) *give_back;

static GMutex lock;
static GHashTable *shadows; /* Each stream has a CPU back end here. */

/* Returns NULL unless @backend is a stream of the fake driver. */
static CfBackend *
find_shadow (CfBackend *backend)
{
  if (!backend->funcs->on_device)
    return NULL;

  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  if (!shadows) {
    GModule *driver = g_module_open ("libcuda.so.1", G_MODULE_BIND_LOCAL);

    g_module_symbol (driver, "fake_declare", (gpointer *) &declare);
    g_module_symbol (driver, "fake_borrow", (gpointer *) &borrow);
    g_module_symbol (driver, "fake_give_back", (gpointer *) &give_back);
    shadows = g_hash_table_new_full (
        NULL, NULL, NULL, (GDestroyNotify) cf_cpu_backend_free);
  }
  if (borrow && !g_hash_table_contains (shadows, backend))
    g_hash_table_insert (shadows, backend, cf_cpu_backend_new ());
  return g_hash_table_lookup (shadows, backend);
}

static CfImage
on_host (const CfImage *image)
{
  CfImage reached = *image;

  for (int i = 0; i < image->format.n_planes; i++) {
    const CfPlane *plane = &image->plane[i];
    gsize last_row = cf_image_row_bytes (image, i);

    /* Kernels read aligned rows in whole vectors. */
    if (((guintptr) plane->data | plane->stride) % 16 == 0)
      last_row = (last_row + 15) / 16 * 16;
    reached.plane[i].data = borrow (
        plane->data, (cf_image_rows (image, i) - 1) * plane->stride + last_row);
  }
  return reached;
}

static void
describe (FakeAccess *accesses, const CfImage *image, CfFootprint footprint,
    gboolean writes)
{
  for (int i = 0; i < image->format.n_planes; i++) {
    const CfPlane *plane = &image->plane[i];
    CfRect part = cf_footprint_in_plane (&footprint, image, i);

    accesses[i] =
        (FakeAccess){ (guintptr) plane->data + part.y * plane->stride + part.x,
          part.width, part.height, plane->stride, writes };
  }
}

gboolean
__wrap_cf_backend_run (CfBackend *backend, const CfCall *call, GError **error)
{
  CfBackend *shadow = find_shadow (backend);
  FakeAccess accesses[FAKE_MAX_ACCESSES] = { 0 };

  if (!shadow)
    return __real_cf_backend_run (backend, call, error);

  describe (accesses, call->in, cf_call_footprint (call), FALSE);
  if (call->out)
    describe (accesses + CF_MAX_PLANES, call->out,
        cf_footprint_whole (call->out), TRUE);
  if (call->side)
    describe (accesses + 2 * CF_MAX_PLANES, call->side,
        cf_footprint_whole (call->side), FALSE);
  declare (accesses);
  if (!__real_cf_backend_run (backend, call, error))
    return FALSE;

  CfImage in = on_host (call->in), out = call->out ? on_host (call->out) : in;
  CfImage side = call->side ? on_host (call->side) : in;
  CfCall same = { call->operation, &in, call->out ? &out : NULL, call->params,
    call->side ? &side : NULL };
  gboolean done = __real_cf_backend_run (shadow, &same, error);

  give_back ();
  return done;
}

gconstpointer
__wrap_cf_backend_collect (
    CfBackend *backend, const CfOperation *operation, GError **error)
{
  /* An operation may collect another's results. Its shadow does so too, and
   * results can be collected only once. */
  static _Thread_local int depth;
  CfBackend *shadow = depth++ == 0 ? find_shadow (backend) : NULL;
  gconstpointer results = __real_cf_backend_collect (backend, operation, error);

  depth--;
  return results && shadow
      ? __real_cf_backend_collect (shadow, operation, error)
      : results;
}

void
__wrap_cf_backend_reset (CfBackend *backend)
{
  __real_cf_backend_reset (backend);
  if (find_shadow (backend)) {
    g_mutex_lock (&lock);
    g_hash_table_remove (shadows, backend);
    g_mutex_unlock (&lock);
  }
}

void
__wrap_cf_backend_move_lasting_tasks (CfBackend *from, CfBackend *to)
{
  __real_cf_backend_move_lasting_tasks (from, to);
  if (find_shadow (from))
    __real_cf_backend_move_lasting_tasks (find_shadow (from), find_shadow (to));
}
