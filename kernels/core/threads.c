/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/core/threads.h"

/* Waking a thread takes about this many microseconds. Work that takes less than
 * twice as long is not shared, and an idle thread spins for this long before it
 * sleeps. */
#define WAKE_TIME 50
/* A thread is given at least this many microseconds of work. */
#define LEAST_SHARE 25

/* A thread wakes this many others, which wake the rest. */
#define WAKES_PER_THREAD 4

/* One core copies about this many bytes in a microsecond. */
#define COPIED_BYTES 8192

/* A crew is a calling thread, its jobs, and the pool's threads that help with
 * them. It is reference-counted, because a helper may start after the calling
 * thread has exited. */
typedef struct {
  /* These members do not change while a job is unfinished. */
  CfJobFunc func;
  gconstpointer data;
  int n_jobs;

  /* These counters are accessed atomically. */
  gint n_untaken, n_unfinished, microseconds;
  gint n_helpers, most_helpers;

  GMutex lock;
  GCond finished;
} Crew;

/* This atomic counter holds the number of callers and helpers in all crews. No
 * helper is added once it reaches the number of cores, so that many pipelines
 * do not compete for them. */
static gint n_busy;

static gpointer
count_cores (gpointer unused)
{
  return GINT_TO_POINTER (MIN (g_get_num_processors (), CF_MAX_THREADS));
}

static int
n_cores (void)
{
  static GOnce count = G_ONCE_INIT;

  return GPOINTER_TO_INT (g_once (&count, count_cores, NULL));
}

/* A spinning thread must not yield its core. On 16 virtual cores, that makes
 * every run take some 100 microseconds longer. */
static void
relax (void)
{
#if defined(__x86_64__)
  __builtin_ia32_pause ();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

static void
crew_clear (gpointer data)
{
  Crew *crew = data;

  g_mutex_clear (&crew->lock);
  g_cond_clear (&crew->finished);
}

static void
crew_unref (gpointer crew)
{
  g_atomic_rc_box_release_full (crew, crew_clear);
}

/* A crew belongs to a thread, so that the elements of a chain share it. */
static Crew *
own_crew (void)
{
  static GPrivate own = G_PRIVATE_INIT (crew_unref);
  Crew *crew = g_private_get (&own);

  if (!crew) {
    crew = g_atomic_rc_box_new0 (Crew);
    g_mutex_init (&crew->lock);
    g_cond_init (&crew->finished);
    g_private_set (&own, crew);
  }
  return crew;
}

/* Adds @step to @count and returns TRUE, unless @count has reached @limit.
 * Stores the previous value in @old. */
static gboolean
step_towards (gint *count, int step, int limit, int *old)
{
  do {
    *old = g_atomic_int_get (count);
    if ((limit - *old) * step <= 0)
      return FALSE;
  } while (!g_atomic_int_compare_and_exchange (count, *old, *old + step));
  return TRUE;
}

static gint64
time_job (CfJobFunc func, gconstpointer data, int index)
{
  gint64 start = g_get_monotonic_time ();

  func (data, index);
  return g_get_monotonic_time () - start;
}

/* Runs one job. Returns FALSE if no job was left to take. */
static gboolean
do_job (Crew *crew)
{
  int n_untaken;

  if (!step_towards (&crew->n_untaken, -1, 0, &n_untaken))
    return FALSE;

  g_atomic_int_add (&crew->microseconds,
      time_job (crew->func, crew->data, crew->n_jobs - n_untaken));

  if (g_atomic_int_dec_and_test (&crew->n_unfinished)) {
    g_mutex_lock (&crew->lock);
    g_cond_signal (&crew->finished);
    g_mutex_unlock (&crew->lock);
  }
  return TRUE;
}

static void wake_helpers (Crew *crew);

static void
help (gpointer data, gpointer unused)
{
  Crew *crew = data;
  gint64 last_job = g_get_monotonic_time ();

  wake_helpers (crew);
  do {
    if (do_job (crew))
      last_job = g_get_monotonic_time ();
    else
      relax ();
  } while (g_get_monotonic_time () < last_job + WAKE_TIME &&
      g_atomic_int_get (&n_busy) <= n_cores ());

  g_atomic_int_add (&crew->n_helpers, -1);
  g_atomic_int_add (&n_busy, -1);
  crew_unref (crew);
}

static gpointer
new_pool (gpointer unused)
{
  return g_thread_pool_new (help, NULL, n_cores (), FALSE, NULL);
}

static void
wake_helpers (Crew *crew)
{
  static GOnce pool = G_ONCE_INIT;
  int old;

  for (int i = 0; i < WAKES_PER_THREAD; i++) {
    if (g_atomic_int_get (&crew->n_untaken) == 0 ||
        !step_towards (
            &crew->n_helpers, 1, g_atomic_int_get (&crew->most_helpers), &old))
      return;
    if (!step_towards (&n_busy, 1, n_cores (), &old)) {
      g_atomic_int_add (&crew->n_helpers, -1);
      return;
    }
    /* If no thread can be started, the caller does all the jobs. */
    g_thread_pool_push (
        g_once (&pool, new_pool, NULL), g_atomic_rc_box_acquire (crew), NULL);
  }
}

static void
wait_for_jobs (Crew *crew)
{
  gint64 start = g_get_monotonic_time ();

  while (g_get_monotonic_time () < start + WAKE_TIME) {
    if (g_atomic_int_get (&crew->n_unfinished) == 0)
      return;
    relax ();
  }

  g_mutex_lock (&crew->lock);
  while (g_atomic_int_get (&crew->n_unfinished) > 0)
    g_cond_wait (&crew->finished, &crew->lock);
  g_mutex_unlock (&crew->lock);
}

static gint64
run_in_crew (int n_threads, int n_jobs, CfJobFunc func, gconstpointer data)
{
  Crew *crew = own_crew ();

  crew->func = func;
  crew->data = data;
  crew->n_jobs = n_jobs;
  g_atomic_int_set (&crew->microseconds, 0);
  g_atomic_int_set (&crew->most_helpers, MIN (n_threads, n_jobs) - 1);
  g_atomic_int_set (&crew->n_unfinished, n_jobs);
  g_atomic_int_set (&crew->n_untaken, n_jobs);

  wake_helpers (crew);
  while (do_job (crew))
    continue;
  wait_for_jobs (crew);
  return g_atomic_int_get (&crew->microseconds);
}

gint64
cf_threads_run (int n_threads, int n_jobs, CfJobFunc func, gconstpointer data)
{
  gint64 microseconds = 0;

  g_atomic_int_inc (&n_busy);
  if (MIN (n_threads, n_jobs) > 1) {
    microseconds = run_in_crew (n_threads, n_jobs, func, data);
  } else {
    for (int i = 0; i < n_jobs; i++)
      microseconds += time_job (func, data, i);
  }
  g_atomic_int_add (&n_busy, -1);
  return microseconds;
}

int
cf_threads_for (double microseconds)
{
  if (microseconds < 2 * WAKE_TIME)
    return 1;

  int n_idle = n_cores () - g_atomic_int_get (&n_busy) +
      g_atomic_int_get (&own_crew ()->n_helpers);
  return MAX (MIN (microseconds / LEAST_SHARE, n_idle), 1);
}

typedef struct {
  const CfImage *from, *to;
  int n_parts;
} Copy;

static void
copy_part (gconstpointer data, int index)
{
  const Copy *copy = data;

  cf_image_copy_part (copy->from, copy->to, index, copy->n_parts);
}

void
cf_threads_copy_image (int n_threads, const CfImage *from, const CfImage *to)
{
  double bytes = 0;

  for (int i = 0; i < from->format.n_planes; i++)
    bytes += (double) cf_image_row_bytes (from, i) * cf_image_rows (from, i);

  Copy copy = { from, to,
    n_threads ? n_threads : cf_threads_for (bytes / COPIED_BYTES) };
  cf_threads_run (copy.n_parts, copy.n_parts, copy_part, &copy);
}
