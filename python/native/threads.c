/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/threads.h"

#include <gst/gst.h>

/* Starting or ending threads takes this long only if something is stuck. */
#define PATIENCE (10 * G_TIME_SPAN_SECOND)
#define PAUSE 200

static void
wait_for_idle_threads (guint least, guint most)
{
  gint64 deadline = g_get_monotonic_time () + PATIENCE;
  guint count;

  while ((count = g_thread_pool_get_num_unused_threads ()),
      (count < least || count > most) && g_get_monotonic_time () < deadline)
    g_usleep (PAUSE);
}

void
threads_dismiss (void)
{
  g_thread_pool_stop_unused_threads ();
  wait_for_idle_threads (0, 0);
}

static void
do_nothing (gpointer data, gpointer unused)
{
}

static void
answer (gpointer answers)
{
  g_async_queue_push (answers, answers);
}

static void
answer_for_element (GstElement *element, gpointer answers)
{
  answer (answers);
}

static GstTaskPool *
get_task_pool (void)
{
  g_autoptr (GstTask) task = gst_task_new (answer, NULL, NULL);

  return gst_task_get_pool (task);
}

/* A pool that still counts on a thread of the parent starts no other. */
static gboolean
try_pools (void)
{
  static GAsyncQueue *answers;
  static GMutex lock;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  g_autoptr (GstElement) element = gst_object_ref_sink (gst_bin_new (NULL));
  g_autoptr (GstTaskPool) pool = get_task_pool ();

  if (!answers)
    answers = g_async_queue_new ();
  gst_element_call_async (element, answer_for_element, answers, NULL);
  gst_task_pool_dispose_handle (
      pool, gst_task_pool_push (pool, answer, answers, NULL));
  for (int i = 0; i < 2; i++) {
    if (!g_async_queue_timeout_pop (answers, PATIENCE / 2))
      return FALSE;
  }
  return TRUE;
}

/* An exclusive pool starts its threads itself, and leaves them idle. But it
 * first borrows all idle ones, and a task that started meanwhile would wait for
 * the parent's spawning thread. The task pool's lock holds such a task back. */
static gboolean
start_threads (int count)
{
  g_autoptr (GstTaskPool) tasks = get_task_pool ();

  GST_OBJECT_LOCK (tasks);
  GThreadPool *pool = g_thread_pool_new (do_nothing, NULL, count, TRUE, NULL);
  if (pool) {
    g_thread_pool_free (pool, FALSE, TRUE);
    wait_for_idle_threads (count / 2, G_MAXUINT);
  }
  GST_OBJECT_UNLOCK (tasks);
  return pool != NULL;
}

gboolean
threads_provide (int count)
{
  g_thread_pool_set_max_unused_threads (-1);
  /* Each call wakes all idle threads, so that for a moment a pool finds none.
   */
  if (g_thread_pool_get_max_idle_time () != 0)
    g_thread_pool_set_max_idle_time (0);
  return start_threads (count) && try_pools ();
}
