/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GLib builds its mutexes on futexes, which ThreadSanitizer cannot see. These
 * functions replace GLib's in the whole process, and report each lock to it. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define GLIBS(name) \
  ({ \
    static __typeof__ (name) *function; \
    if (!__atomic_load_n (&function, __ATOMIC_RELAXED)) \
      __atomic_store_n ( \
          &function, dlsym (RTLD_NEXT, #name), __ATOMIC_RELAXED); \
    __atomic_load_n (&function, __ATOMIC_RELAXED); \
  })

void
g_mutex_lock (GMutex *mutex)
{
  GLIBS (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  GLIBS (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  GLIBS (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean was_signalled = GLIBS (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return was_signalled;
}

typedef struct {
  GFunc function;
  gpointer user_data;
} Worker;

static void
work (gpointer data, gpointer worker)
{
  __tsan_acquire (data);
  ((Worker *) worker)->function (data, ((Worker *) worker)->user_data);
}

GThreadPool *
g_thread_pool_new (GFunc func, gpointer user_data, gint max_threads,
    gboolean exclusive, GError **error)
{
  return GLIBS (g_thread_pool_new) (work,
      g_memdup2 (&(Worker){ func, user_data }, sizeof (Worker)), max_threads,
      exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release (data);
  return GLIBS (g_thread_pool_push) (pool, data, error);
}
