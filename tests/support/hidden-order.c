/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* ThreadSanitizer cannot see GLib's futexes or GStreamer's reference counts,
 * both of which put threads in order. These functions replace the libraries'
 * own in the whole process, and report that order to it. */
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) \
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
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean was_signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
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
  return REAL (g_thread_pool_new) (work,
      g_memdup2 (&(Worker){ func, user_data }, sizeof (Worker)), max_threads,
      exclusive, error);
}

gboolean
g_thread_pool_push (GThreadPool *pool, gpointer data, GError **error)
{
  __tsan_release (data);
  return REAL (g_thread_pool_push) (pool, data, error);
}

/* A buffer drops its memories inside GStreamer, where no call is replaced. */
static void
release (GstMiniObject *object)
{
  GstBuffer *buffer = GST_IS_BUFFER (object) ? GST_BUFFER (object) : NULL;

  __tsan_release (object);
  for (guint i = 0; buffer && i < gst_buffer_n_memory (buffer); i++)
    __tsan_release (gst_buffer_peek_memory (buffer, i));
}

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  release (mini_object);
  REAL (gst_mini_object_unref) (mini_object);
}

/* An object is writable once all other threads have dropped it. */
gboolean
gst_mini_object_is_writable (const GstMiniObject *mini_object)
{
  gboolean is_writable = REAL (gst_mini_object_is_writable) (mini_object);

  if (is_writable)
    __tsan_acquire ((gpointer) mini_object);
  return is_writable;
}

GstMiniObject *
gst_mini_object_make_writable (GstMiniObject *mini_object)
{
  if (gst_mini_object_is_writable (mini_object))
    return mini_object;

  GstMiniObject *copy = gst_mini_object_copy (mini_object);
  gst_mini_object_unref (mini_object);
  return copy;
}

/* The last thread to drop an object frees its qdata, the oldest entry first. */
void
gst_mini_object_set_qdata (
    GstMiniObject *object, GQuark quark, gpointer data, GDestroyNotify destroy)
{
  GQuark first = g_quark_from_static_string ("hidden-order");

  if (!gst_mini_object_get_qdata (object, first))
    REAL (gst_mini_object_set_qdata) (object, first, object, __tsan_acquire);
  REAL (gst_mini_object_set_qdata) (object, quark, data, destroy);
}
