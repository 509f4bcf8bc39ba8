/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/rig.h"

static const char *const methods[] = { "cudagray method=bt601",
  "cudagray method=bt709", "cudagray method=red", "cudagray method=green",
  "cudagray method=blue", "cudagray method=alpha" };

TEST_EACH (test_format, format, all_formats)
{
  check_odd_sizes ("cudagray", format, ref_gray_format (format));
  check_odd_sizes ("cudagray", format, format);
}

TEST_EACH (test_method, line, methods)
{
  static const GstVideoFormat formats[] = { FORMAT (ARGB), FORMAT (BGRx),
    FORMAT (GBRA), FORMAT (RGBA64_LE) };

  check_format_kinds (line, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    check_odd_sizes (line, formats[i], ref_gray_format (formats[i]));
    check_odd_sizes (line, formats[i], formats[i]);
  }
}

TEST_EACH (test_channel_order, format, rgb8_formats)
{
  g_autoptr (RefPicture) primaries = picture_new_flat (format, 3, 1, 0);

  for (int c = 0; c < 3; c++)
    REF_SAMPLE (primaries, c, c, 0) = 255;

  g_autoptr (RefPicture) bt601 = process ("cudagray", primaries, NULL);
  g_autoptr (RefPicture) bt709 =
      process ("cudagray method=bt709", primaries, NULL);
  ASSERT_SAMPLES (bt601, 76, 150, 29);
  ASSERT_SAMPLES (bt709, 54, 182, 18);
}

TEST (test_range_follows_the_caps)
{
  g_autoptr (Rig) rig = rig_new ("cudagray", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (P010_10LE), 33, 9, 1);

  rig_check (rig, in);
  in->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  rig_check (rig, in);
}
