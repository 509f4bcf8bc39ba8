/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

static const char *const settings[] = {
  "sigma=0",
  "sigma=0.8 norm=l2",
  "sigma=3 low-threshold=4.5 high-threshold=12",
  "sigma=10 low-threshold=0 high-threshold=1",
  "sigma=0 low-threshold=600 high-threshold=200 norm=l1",
  "sigma=1.4 low-threshold=10000 high-threshold=10000",
  "low-threshold=30 high-threshold=90 thickness=2",
  "output=mask thickness=7 color=0",
  "output=overlay color=0xff00ff00 thickness=1",
  "output=overlay thickness=3 color=0x803050e0",
  "output=overlay color=0",
  "output=overlay color=0xff0000",
};

static int
count_edges (const RefPicture *mask)
{
  int count = 0;

  for (int i = 0; i < mask->info.width * mask->info.height; i++)
    count += mask->component[0].samples[i] != 0;
  return count;
}

TEST_EACH (test_format, format, all_formats)
{
  check_odd_sizes (
      "cudacanny high-threshold=90", format, ref_gray_format (format));
  check_odd_sizes ("cudacanny sigma=0", format, format);
  check_odd_sizes (
      "cudacanny high-threshold=90 output=overlay color=0xc0ff8010", format,
      format);
}

TEST_EACH (test_setting, setting, settings)
{
  g_autofree char *line = g_strconcat ("cudacanny ", setting, NULL);

  check_format_kinds (line, NULL);
}

TEST (test_settings_change_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("cudacanny", NULL);
  g_autoptr (RefPicture) in =
      scene_new (FORMAT (NV12), 322, 200, scene_draw_shapes);

  rig_check (rig, in);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    rig_set (rig, settings[i]);
    rig_check (rig, in);
  }
}

static const char *const smoothings[] = { "cudacanny", "cudacanny sigma=0" };

TEST_EACH (test_long_edge, line, smoothings)
{
  g_autoptr (RefPicture) spiral =
      scene_new (FORMAT (GRAY8), 3840, 2160, scene_draw_spiral);
  g_autoptr (RefPicture) faint =
      scene_new (FORMAT (GRAY8), 3840, 2160, scene_draw_faint_spiral);
  g_autofree char *all_strong = g_strconcat (line, " high-threshold=50", NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) first = rig_process (rig, spiral);
  g_autoptr (RefPicture) second = rig_process (rig, faint);

  /* The result equals that of thresholds which need no hysteresis. */
  assert_modelled (all_strong, spiral, first);
  fail_unless (count_edges (first) > 1000000);
  fail_unless_equals_int (count_edges (second), 0);
}

TEST (test_noise_has_no_edges)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 1280, 720, 0);

  scene_draw_noise (in, 8, 1);
  g_autoptr (RefPicture) smoothed = process ("cudacanny", in, NULL);
  g_autoptr (RefPicture) raw = process ("cudacanny sigma=0", in, NULL);

  fail_unless_equals_int (count_edges (smoothed), 0);
  fail_unless (count_edges (raw) > 0);
}
