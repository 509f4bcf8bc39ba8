/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check cudarescale's methods, gains and format changes. */
#include "tests/support/rig.h"

static const char *const settings[] = {
  "cudarescale method=nearest",
  "cudarescale method=area",
  "cudarescale method=cubic",
  "cudarescale method=lanczos",
  "cudarescale gain=0",
  "cudarescale gain=0.5",
  "cudarescale gain=1.7",
  "cudarescale offset=20",
  "cudarescale gain=1.25 offset=-37.5",
};

TEST_EACH (test_setting, setting, settings)
{
  g_autofree char *line = g_strconcat (setting, " add-borders=false", NULL);

  check_format_kinds (line, NULL);
  check_format_kinds (line, "video/x-raw,width=1,height=1");
  check_format_kinds (line, "video/x-raw,width=20,height=11");
  check_format_kinds (line, "video/x-raw,width=53,height=75");
  check_odd_sizes (line, FORMAT (GRAY16_LE), FORMAT (GRAY8));
  check_odd_sizes (line, FORMAT (GRAY8), FORMAT (GRAY16_LE));
}

TEST_EACH (test_rgb_layouts, format, rgb8_formats)
{
  g_autofree char *same_size = raw_caps_string (format, 0, 0);
  g_autofree char *resized = raw_caps_string (format, 13, 10);
  g_autoptr (Rig) converting = rig_new ("cudarescale", same_size);
  g_autoptr (Rig) scaling = rig_new ("cudarescale gain=0.8", resized);

  for (int i = 0; i < N_RGB8_FORMATS; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (rgb8_formats[i], 35, 7, i);

    rig_check (converting, in);
    rig_check (scaling, in);
  }
}

/* NV24's second plane has longer rows than its first. A frame that gets
 * narrower and taller is kept whole between the two filter passes. */
TEST (test_nv24_narrower_and_taller)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV24), 1000, 20, 1);

  check_line (
      "cudarescale add-borders=false", in, "video/x-raw,width=500,height=80");
}

static const char *const last_resizers[] = { "cudarescale", "cudawarp zoom=2",
  "queue ! cudarescale auto-range=true ! cudabox ! cudarescale" };

TEST_EACH (test_the_last_of_our_elements_resizes, last, last_resizers)
{
  g_autofree char *line =
      g_strconcat ("cudarescale gain=2 ! cudaminmax ! ", last, NULL);
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw,width=64,height=48");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 32, 24, 1);
  g_autoptr (GstBuffer) out = rig_feed (rig, in);

  assert_equals_int (int_field (statistics_meta (out), "width"), 32);
  assert_equals_int (rig_out_info (rig).width, 64);
}
