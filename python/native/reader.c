/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/reader.h"

#include "config.h"
#include "python/native/loan.h"

/* Ctrl-C and errors go unnoticed for at most this long. */
#define WAIT (50 * G_TIME_SPAN_MILLISECOND)

/* A frame waits at most this long for the frames of other live sources. */
#define GATHER_TIME (50 * G_TIME_SPAN_MILLISECOND)

/* No batch waits for a live source that has been silent for this long. */
#define SILENCE (250 * G_TIME_SPAN_MILLISECOND)

/* A short queue keeps a live source's latency low. In a batch, a frame also
 * waits for the others, and so needs a longer one. */
#define QUEUED_OF_ONE 2
#define QUEUED_OF_MANY 4

#define NEVER G_MAXINT64

#define LOCK_UNTIL_RETURN(self) \
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = \
      g_mutex_locker_new (&(self)->lock)

typedef struct {
  int n_files, n_ready_files;
  int n_live, n_awaited; /* The awaited ones are live, and have no frame yet. */
  gboolean is_urgent; /* A live source's queue is nearly full. */
  gint64 oldest_arrival;
} Census;

static Census
take_census (Reader *self, gint64 now)
{
  Census census = { .oldest_arrival = NEVER };

  for (guint i = 0; i < self->sources->len; i++) {
    Source *source = self->sources->pdata[i];
    const Item *oldest = g_queue_peek_head (&source->items);

    if (source_is_over (source, now))
      continue;
    if (!source_is_live (source)) {
      census.n_files++;
      census.n_ready_files += oldest != NULL;
      continue;
    }
    census.n_live++;
    census.n_awaited += !oldest && now < source->last_arrival + SILENCE;
    census.is_urgent |= source->items.length >= QUEUED_OF_MANY - 1;
    if (oldest)
      census.oldest_arrival = MIN (census.oldest_arrival, oldest->arrival);
  }
  return census;
}

/* Files join a batch all together or not at all, so that they stay in step and
 * hold up no live source. */
static gboolean
has_files (const Census *census)
{
  return census->n_files > 0 && census->n_ready_files == census->n_files;
}

/* Returns the time at which the next batch is due. */
static gint64
find_due_time (Reader *self, const Census *census)
{
  gint64 since = census->oldest_arrival;

  if (census->n_files + census->n_live == 0)
    return 0;
  if (has_files (census))
    since = MIN (since, self->last_batch);
  if (since == NEVER)
    return NEVER;
  return census->is_urgent || census->n_awaited == 0 ? 0 : since + GATHER_TIME;
}

/* Waking the reader for each frame of each camera would keep it busy. */
static void
wake_if_due (gpointer reader)
{
  Reader *self = reader;
  Census census = take_census (self, g_get_monotonic_time ());

  if (find_due_time (self, &census) < self->wakes_at)
    g_cond_broadcast (&self->wakes);
}

static void
take_batch (Reader *self, const Census *census, GPtrArray *batch)
{
  for (guint i = 0; i < self->sources->len; i++) {
    Source *source = self->sources->pdata[i];

    if (source->items.length > 0 &&
        (source_is_live (source) || has_files (census))) {
      Item *item = source_pop (source);

      item->index = i;
      g_ptr_array_add (batch, item);
    }
  }
}

gboolean
reader_try_pull (Reader *self, GPtrArray *batch)
{
  LOCK_UNTIL_RETURN (self);
  gint64 deadline = g_get_monotonic_time () + WAIT;

  for (;;) {
    /* A source that cannot seek reaches its start by decoding. */
    for (guint i = 0; i < self->sources->len; i++)
      gate_steer (&((Source *) self->sources->pdata[i])->gate);

    gint64 now = g_get_monotonic_time ();
    Census census = take_census (self, now);
    gint64 due = find_due_time (self, &census);
    if (due <= now) {
      take_batch (self, &census, batch);
      self->last_batch = now;
      return batch->len > 0;
    }
    if (now >= deadline)
      return TRUE;
    self->wakes_at = MIN (due, deadline);
    g_cond_wait_until (&self->wakes, &self->lock, self->wakes_at);
  }
}

gboolean
reader_try_describe (Reader *self, SourceFacts *facts, gboolean *is_over)
{
  Source *source = self->sources->pdata[0];
  Gate *gate = &source->gate;
  gint64 now = g_get_monotonic_time ();

  g_mutex_lock (&self->lock);
  if (gate->state == GATE_NEW)
    g_cond_wait_until (&self->wakes, &self->lock, now + WAIT);
  gboolean is_known = gate->has_frames && gate->state != GATE_NEW;
  *is_over = source_is_over (source, now);
  *facts = (SourceFacts){ gate->info.width, gate->info.height,
    (double) gate->info.fps_n / MAX (gate->info.fps_d, 1), gate->duration,
    gate->is_seekable };
  g_mutex_unlock (&self->lock);

  if (is_known && facts->duration == 0)
    facts->duration = gate_query_duration (gate);
  return is_known;
}

gboolean
reader_seek (Reader *self, double seconds)
{
  LOCK_UNTIL_RETURN (self);
  return source_seek (self->sources->pdata[0], seconds);
}

gboolean
reader_is_at_rest (Reader *self, gboolean *never)
{
  LOCK_UNTIL_RETURN (self);
  gboolean rests = TRUE;

  for (guint i = 0; i < self->sources->len; i++) {
    Source *source = self->sources->pdata[i];

    rests &= source_is_at_rest (source);
    *never |= source_is_live (source) && source->gate.state != GATE_CLOSED;
  }
  return rests;
}

Reader *
reader_open (const SourceTerms *terms, int count, GError **error)
{
  Reader *self = g_new0 (Reader, 1);

  g_mutex_init (&self->lock);
  g_cond_init (&self->wakes);
  self->sources = g_ptr_array_new_with_free_func (g_free);
  for (int i = 0; i < count; i++) {
    Source source = { .lock = &self->lock,
      .queued_of_live = count > 1 ? QUEUED_OF_MANY : QUEUED_OF_ONE,
      .reader_wakes = &self->wakes,
      .notify = wake_if_due,
      .reader = self };

    g_ptr_array_add (self->sources, g_memdup2 (&source, sizeof source));
  }

  for (int i = 0; i < count; i++) {
    if (!source_open (self->sources->pdata[i], &terms[i], error)) {
      if (count > 1)
        g_prefix_error (error, "Source %d: ", i);
      reader_free (self);
      return NULL;
    }
  }
#ifdef HAVE_CUDA
  self->memory =
      loan_keep_memory (((Source *) self->sources->pdata[0])->parts.device);
#endif
  return self;
}

void
reader_stop (Reader *self)
{
  g_ptr_array_foreach (self->sources, (GFunc) (GCallback) source_stop, NULL);
#ifdef HAVE_CUDA
  LOCK_UNTIL_RETURN (self);
  g_clear_pointer (&self->memory, loan_release_memory);
#endif
}

void
reader_free (Reader *self)
{
  reader_stop (self);
  g_ptr_array_foreach (self->sources, (GFunc) (GCallback) source_clear, NULL);
  g_ptr_array_unref (self->sources);
  g_cond_clear (&self->wakes);
  g_mutex_clear (&self->lock);
  g_free (self);
}
