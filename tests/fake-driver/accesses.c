/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file records who has used which bytes of a block. Work on a stream is
 * checked against that record, and the host faults on pages that the GPU may
 * still be using. */
#include "tests/fake-driver/fake.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A smaller gap between rows is padding, and not another part of the frame. */
#define MIN_GAP 64

typedef struct {
  FakeAccess access;
  FakeStamp stamp;
} Pending;

static GSList *guarded; /* These are the host blocks with pending accesses. */
static struct sigaction usual_action;

static guintptr
end_of (const FakeAccess *access)
{
  return access->start + (access->rows - 1) * access->pitch + access->width;
}

/* The answer is exact for rectangles of one pitch. With different pitches, the
 * gaps between rows count as accessed. */
static gboolean
overlap (const FakeAccess *one, const FakeAccess *other)
{
  const FakeAccess *a = one->start <= other->start ? one : other;
  const FakeAccess *b = a == one ? other : one;

  if (b->start >= end_of (a))
    return FALSE;
  if (a->pitch != b->pitch)
    return TRUE;

  gsize column = (b->start - a->start) % a->pitch;
  return column < a->width || column + b->width > a->pitch;
}

static void
on_segfault (int number, siginfo_t *info, void *context)
{
  static const char text[] =
      "fake driver: the host touched memory without waiting for the GPU\n";

  if (guarded && info->si_code == SEGV_ACCERR &&
      write (STDERR_FILENO, text, sizeof text - 1) > 0)
    abort ();
  sigaction (SIGSEGV, &usual_action, NULL);
}

/* Only whole pages are protected, because other data may share the rest. Pinned
 * memory is padded, so it owns its last page. */
static void
protect (const FakeBlock *block, guintptr start, guintptr end, int protection)
{
  guintptr page = getpagesize ();

  if (block->kind == FAKE_PINNED_MEMORY && end == block->start + block->size)
    end += page - 1;
  start = (start + page - 1) / page * page;
  end = end / page * page;
  if (end > start && mprotect ((gpointer) start, end - start, protection) != 0)
    fake_refuse ("mprotect failed");
}

static void
protect_pending (const FakeBlock *block, gboolean writes, int protection)
{
  for (guint i = 0; i < block->pending->len; i++) {
    const FakeAccess *access =
        &g_array_index (block->pending, Pending, i).access;

    if (access->writes == writes &&
        (block->kind == FAKE_REGISTERED_MEMORY ||
            access->pitch - access->width < MIN_GAP))
      protect (block, access->start, end_of (access), protection);
  }
}

static void
forget_awaited (FakeBlock *block)
{
  for (int i = (int) block->pending->len - 1; i >= 0; i--) {
    if (fake_follows (NULL, g_array_index (block->pending, Pending, i).stamp))
      g_array_remove_index_fast (block->pending, i);
  }
}

static void
guard (FakeBlock *block)
{
  if (block->kind == FAKE_DEVICE_MEMORY)
    return;

  forget_awaited (block);
  protect (
      block, block->start, block->start + block->size, PROT_READ | PROT_WRITE);
  if (block->n_borrowers == 0) {
    protect_pending (block, FALSE, PROT_READ);
    protect_pending (block, TRUE, PROT_NONE);
  }
  guarded = g_slist_remove (guarded, block);
  if (block->pending->len > 0)
    guarded = g_slist_prepend (guarded, block);
}

void
fake_lift_guards (void)
{
  g_autoptr (GSList) blocks = g_slist_copy (guarded);

  for (const GSList *item = blocks; item; item = item->next)
    guard (item->data);
}

void
fake_block_lend (FakeBlock *block, int step)
{
  block->n_borrowers += step;
  guard (block);
}

void
fake_block_access (
    FakeBlock *block, const FakeStream *stream, FakeAccess access)
{
  Pending new = { access, fake_stream_stamp (stream) };

  forget_awaited (block);
  for (int i = (int) block->pending->len - 1; i >= 0; i--) {
    const Pending *old = &g_array_index (block->pending, Pending, i);
    gboolean follows = fake_follows (stream, old->stamp);

    if (!overlap (&old->access, &access))
      continue;
    if (!follows && old->access.writes)
      fake_refuse (
          "a stream uses memory without waiting for the one that writes it");
    if (!follows && access.writes)
      fake_refuse (
          "a stream writes memory without waiting for one that reads it");

    /* Whatever would clash with the old one now clashes with the new. */
    if (follows && access.writes >= old->access.writes &&
        old->access.start == access.start &&
        old->access.width == access.width && old->access.rows == access.rows &&
        old->access.pitch == access.pitch)
      g_array_remove_index_fast (block->pending, i);
  }
  g_array_append_val (block->pending, new);
  guard (block);
}

void
fake_block_init (FakeBlock *block)
{
  static gboolean handles_faults;
  struct sigaction action = { .sa_sigaction = on_segfault,
    .sa_flags = SA_SIGINFO };

  if (!handles_faults)
    handles_faults = sigaction (SIGSEGV, &action, &usual_action) == 0;
  block->pending = g_array_new (FALSE, FALSE, sizeof (Pending));
}

void
fake_block_clear (FakeBlock *block)
{
  g_array_set_size (block->pending, 0);
  guard (block);
  g_array_unref (block->pending);
}
