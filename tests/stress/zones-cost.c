/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Zones add no wait to a frame, and readouts that change allocate nothing. */
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/support/rig.h"

#define N_FRAMES 20

static void
play (Rig *rig)
{
  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr (RefPicture) in =
        picture_new_noise (FORMAT (NV12), 320, 240, rig->n_frames);

    gst_buffer_unref (rig_feed (rig, in));
  }
}

static int
count_calls (Rig *rig, const char *name)
{
  int function = spy_find_function (name);

  spy_arm (function, 0);
  play (rig);

  int count = spy_calls_since_armed (function);
  spy_disarm ();
  return count;
}

static Rig *
start (const char *line, int n_zones)
{
  Rig *rig = rig_new (line, NULL);
  g_autoptr (GString) zones = g_string_new (NULL);

  for (int i = 0; i < n_zones; i++)
    g_string_append_printf (
        zones, "z%d,points=<%d,%d,%d,9,99,200>;", i, 4 * i, 3 * i, 300 - i);
  g_object_set (rig->first, "zones", zones->str, NULL);
  play (rig);
  return rig;
}

TEST (test_zones_cost)
{
  /* The host waits by one of these, or by polling an event that it records. */
  static const char *const waits[] = { "cuEventRecord", "cuEventSynchronize",
    "cuStreamSynchronize" };
  g_autoptr (Rig) plain = start ("cudaminmax", 0);
  g_autoptr (Rig) zoned = start ("cudaminmax clip=0.01 histogram-bins=64 "
                                 "sharpness=true change-threshold=9",
      64);

  for (gsize i = 0; i < G_N_ELEMENTS (waits); i++)
    assert_equals_int (
        count_calls (zoned, waits[i]), count_calls (plain, waits[i]));

  g_autoptr (Rig) drawn =
      start ("cudaminmax histogram-bins=64 sharpness=true ! cudaoverlay", 8);
  spy_reset_totals ();
  play (drawn);
  assert_equals_int64 (spy_read ().creations, 0);
}
