/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/usage.h"

#include "tests/stress/stress.h"

#include <malloc.h>

#define KIB ((gint64) 1024)
#define MIB (KIB * KIB)

/* A real driver has caches of its own. A leak in each round exceeds these. */
#define DRIVER_BYTES (32 * MIB)
#define DRIVER_DESCRIPTORS 8
#define DRIVER_THREADS 2

/* Threads take a moment to end. */
#define SETTLING_STEPS 100
#define SETTLING_STEP (20 * G_TIME_SPAN_MILLISECOND)

/* glibc counts each thread's cache of freed blocks as used. The sanitizer's
 * count is exact, so it is the one that shows a small leak. */
#ifdef __SANITIZE_ADDRESS__
#define SPARE_HEAP (512 * KIB)
#define heap_in_use __sanitizer_get_current_allocated_bytes
size_t heap_in_use (void);
#else
#define SPARE_HEAP (4 * MIB)

static size_t
heap_in_use (void)
{
  struct mallinfo2 heap = mallinfo2 ();

  return heap.uordblks + heap.hblkhd;
}
#endif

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
usage_status_bytes (const char *key)
{
  g_autofree char *status = NULL;

  g_assert_true (
      g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  const char *line = strstr (status, key);
  g_assert_nonnull (line);
  return g_ascii_strtoll (line + strlen (key), NULL, 10) * KIB;
}

Usage
usage_read (void)
{
  return (Usage){
    .plugin = spy_read (),
    .gpu_bytes = check_on_cuda () ? gpu_used_bytes () : 0,
    .heap_bytes = heap_in_use (),
    .resident_bytes = usage_status_bytes ("VmRSS:"),
    .descriptors = count_entries ("/proc/self/fd"),
    .threads = count_entries ("/proc/self/task"),
  };
}

static char *
describe (const Usage *usage)
{
  return g_strdup_printf (
      "GPU %.0f MiB; plugin %.0f KiB on the device, %.0f KiB pinned, %d "
      "objects; heap %.0f KiB, resident %.0f MiB; %d descriptors, %d threads",
      (double) usage->gpu_bytes / MIB,
      (double) usage->plugin.device_bytes / KIB,
      (double) usage->plugin.pinned_bytes / KIB, (int) usage->plugin.objects,
      (double) usage->heap_bytes / KIB, (double) usage->resident_bytes / MIB,
      usage->descriptors, usage->threads);
}

static gboolean
has_grown (const Usage *now, const Usage *level)
{
  int drivers = check_on_cuda () && !gpu_is_fake () ? 1 : 0;

  return now->plugin.objects > level->plugin.objects ||
      now->plugin.device_bytes > level->plugin.device_bytes ||
      now->plugin.pinned_bytes > level->plugin.pinned_bytes ||
      ((stress.alone || !drivers) &&
          now->gpu_bytes > level->gpu_bytes + drivers * DRIVER_BYTES) ||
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
