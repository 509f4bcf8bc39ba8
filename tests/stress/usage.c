/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/usage.h"

#include "tests/stress/stress.h"

#include <malloc.h>

#define KIB ((gint64) 1024)
#define MIB (KIB * KIB)

/* glibc counts each thread's cache of freed blocks as used. The sanitizer's
 * count is exact, so it is the one that shows a small leak. */
#ifdef __SANITIZE_ADDRESS__
#define SPARE_HEAP (512 * KIB)
#else
#define SPARE_HEAP (4 * MIB)
#endif

/* A real driver has caches of its own. A leak in each round exceeds these. */
#define DRIVER_BYTES (32 * MIB)
#define DRIVER_DESCRIPTORS 8
#define DRIVER_THREADS 2

/* Threads take a moment to end. */
#define SETTLING_STEPS 100
#define SETTLING_STEP (20 * G_TIME_SPAN_MILLISECOND)

#ifdef __SANITIZE_ADDRESS__
size_t __sanitizer_get_current_allocated_bytes (void);
#endif

static gint64
heap_bytes (void)
{
#ifdef __SANITIZE_ADDRESS__
  return __sanitizer_get_current_allocated_bytes ();
#else
  struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
#endif
}

static int
count_entries (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  int count = 0;

  g_assert_nonnull (folder);
  while (g_dir_read_name (folder))
    count++;
  return count;
}

gint64
usage_status_bytes (const char *field)
{
  g_autofree char *status = NULL;

  g_assert_true (
      g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  const char *line = strstr (status, field);
  g_assert_nonnull (line);
  return g_ascii_strtoll (line + strlen (field), NULL, 10) * KIB;
}

Usage
usage_read (void)
{
  return (Usage){
    .plugin = spy_read (),
    .card_bytes = check_on_cuda () ? card_used_bytes () : 0,
    .heap_bytes = heap_bytes (),
    .resident_bytes = usage_status_bytes ("VmRSS:"),
    .descriptors = count_entries ("/proc/self/fd"),
    .threads = count_entries ("/proc/self/task"),
  };
}

static char *
describe (const Usage *usage)
{
  return g_strdup_printf (
      "card %.0f MiB; plugin %.0f KiB on the device, %.0f KiB pinned, %d "
      "objects; heap %.0f KiB, resident %.0f MiB; %d descriptors, %d threads",
      (double) usage->card_bytes / MIB,
      (double) usage->plugin.device_bytes / KIB,
      (double) usage->plugin.pinned_bytes / KIB, (int) usage->plugin.objects,
      (double) usage->heap_bytes / KIB, (double) usage->resident_bytes / MIB,
      usage->descriptors, usage->threads);
}

static gboolean
has_grown (const Usage *now, const Usage *level)
{
  int drivers = check_on_cuda () && !card_is_fake () ? 1 : 0;

  return now->plugin.objects > level->plugin.objects ||
      now->plugin.device_bytes > level->plugin.device_bytes ||
      now->plugin.pinned_bytes > level->plugin.pinned_bytes ||
      ((stress.alone || !drivers) &&
          now->card_bytes > level->card_bytes + drivers * DRIVER_BYTES) ||
      now->heap_bytes >
      level->heap_bytes + SPARE_HEAP + drivers * DRIVER_BYTES ||
      now->descriptors > level->descriptors + drivers * DRIVER_DESCRIPTORS ||
      now->threads > level->threads + drivers * DRIVER_THREADS;
}

void
usage_check_level (const Usage *level, const char *when)
{
  Usage now = usage_read ();

  for (int i = 0; i < SETTLING_STEPS && has_grown (&now, level); i++) {
    g_usleep (SETTLING_STEP);
    now = usage_read ();
  }

  g_autofree char *before = describe (level);
  g_autofree char *after = describe (&now);
  g_print ("%s: %s\n", when, after);
  if (has_grown (&now, level))
    stress_fail ("usage has grown %s, from: %s", when, before);
}
