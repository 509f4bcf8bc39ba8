/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#define GRAY8_CAPS "video/x-raw,format=GRAY8"

static const char *const settings[] = {
  "threshold=0.95",
  "threshold=0.05 invert=true gain=100.5",
  "threshold=0 invert=true",
  "threshold=1 invert=false gain=0.5",
};

/* Only the top left pixel is white, so distances are measured from it. */
static RefPicture *
new_corner (int width, int height)
{
  RefPicture *picture = picture_new_flat (FORMAT (GRAY8), width, height, 0);

  REF_SAMPLE (picture, 0, 0, 0) = 255;
  return picture;
}

TEST_EACH (test_format, format, all_formats)
{
  check_odd_sizes ("cudadistance threshold=0.8", format, FORMAT (GRAY16_LE));
  check_odd_sizes ("cudadistance gain=50", format, format);
}

TEST_EACH (test_setting, setting, settings)
{
  g_autofree char *line = g_strconcat ("cudadistance ", setting, NULL);

  check_format_kinds (line, NULL);
  check_format_kinds (line, GRAY8_CAPS);
}

TEST (test_settings_change_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("cudadistance", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 90, 70, 1);

  rig_check (rig, in);
  for (gsize i = 0; i < G_N_ELEMENTS (settings); i++) {
    rig_set (rig, settings[i]);
    rig_check (rig, in);
  }
}

TEST (test_known_distances)
{
  g_autoptr (RefPicture) in = new_corner (4, 2);
  g_autoptr (RefPicture) fine = process ("cudadistance gain=100", in, NULL);
  g_autoptr (RefPicture) ties = process ("cudadistance gain=0.5", in, NULL);
  g_autoptr (RefPicture) bytes =
      process ("cudadistance gain=100", in, GRAY8_CAPS);

  ASSERT_SAMPLES (fine, 0, 100, 200, 300, 100, 141, 224, 316);
  ASSERT_SAMPLES (ties, 0, 0, 1, 2, 0, 1, 1, 2);
  ASSERT_SAMPLES (bytes, 0, 100, 200, 255, 100, 141, 224, 255);
}

TEST (test_no_site_is_white_at_any_gain)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 70, 40, 0);
  g_autoptr (RefPicture) deep = process ("cudadistance gain=0", in, NULL);
  g_autoptr (RefPicture) bytes = process ("cudadistance", in, GRAY8_CAPS);

  assert_flat (deep, 0, 65535);
  assert_flat (bytes, 0, 255);
}

static const struct {
  const char *offered;
  GstVideoFormat taken;
  int value; /* A distance of 3 pixels gives this sample value. */
} outputs[] = {
  { "video/x-raw", FORMAT (GRAY16_LE), 3 },
  { "video/x-raw,format={GRAY8,GRAY16_LE}", FORMAT (GRAY16_LE), 3 },
  { "video/x-raw,format={RGB,GRAY16_BE,GRAY8}", FORMAT (GRAY16_BE), 3 },
  { "video/x-raw,format=GRAY16_BE", FORMAT (GRAY16_BE), 3 },
  { "video/x-raw,format=BGRx", FORMAT (BGRx), 3 },
  { "video/x-raw,format={I420_10LE,I420}", FORMAT (I420), 16 + 3 },
};

TEST_EACH (test_output_format, output, outputs)
{
  g_autoptr (RefPicture) in = new_corner (4, 2);
  g_autoptr (RefPicture) out = process ("cudadistance", in, output.offered);

  fail_unless_equals_int (GST_VIDEO_INFO_FORMAT (&out->info), output.taken);
  fail_unless_equals_int (REF_SAMPLE (out, 0, 3, 0), output.value);
}

TEST (test_distance_to_edges)
{
  g_autoptr (RefPicture) in =
      scene_new (FORMAT (NV12), 640, 360, scene_draw_shapes);

  check_line ("cudacanny ! cudadistance gain=16", in, NULL);
}
