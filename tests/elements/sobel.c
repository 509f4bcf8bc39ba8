/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/gray.h"
#include "tests/support/rig.h"

static const char *const settings[] = {
  "cudasobel gain=0",
  "cudasobel gain=0.3",
  "cudasobel gain=7.5 norm=l2",
  "cudasobel operator=prewitt direction=x",
  "cudasobel operator=scharr direction=y gain=0.2",
  "cudasobel operator=simple direction=both norm=l1 border=replicate",
  "cudasobel operator=sobel5 norm=l2 border=reflect101 gain=0.1",
  "cudasobel operator=scharr normalize=true gain=0.3",
  "cudasobel output=edges threshold=0.9 color=0",
  "cudasobel output=mask",
  "cudasobel output=mask threshold=0",
  "cudasobel output=mask threshold=1",
  "cudasobel output=mask threshold=0.06 gain=0.5",
  "cudasobel output=overlay",
  "cudasobel output=overlay threshold=1 gain=0.4 color=0xffff2010",
  "cudasobel output=overlay threshold=0.1 color=0x803050e0",
  "cudasobel output=overlay color=0",
  "cudasobel output=overlay color=0xff0000",
};

TEST_EACH (test_format, format, all_formats)
{
  check_odd_sizes ("cudasobel gain=0.25", format, ref_gray_format (format));
  check_odd_sizes ("cudasobel gain=0.25", format, format);
  check_odd_sizes ("cudasobel output=mask threshold=0.9", format, format);
  check_odd_sizes (
      "cudasobel output=overlay gain=0.15 color=0xc0ff8010", format, format);
}

TEST_EACH (test_setting, setting, settings)
{
  check_format_kinds (setting, NULL);
}

TEST_EACH (test_equals_gray_then_sobel, format, all_formats)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 45, 21, 1);
  g_autoptr (RefPicture) fused = process ("cudasobel gain=0.2", in, NULL);
  g_autoptr (RefPicture) apart =
      process ("cudagray ! cudasobel gain=0.2", in, NULL);

  assert_modelled ("cudagray ! cudasobel gain=0.2", in, fused);
  assert_picture (fused, apart, 0, "cudagray ! cudasobel");
}

static const char *const operators[] = { "sobel", "prewitt", "scharr", "simple",
  "sobel5" };

TEST_EACH (test_normalize_answers_a_step_as_sobel, name, operators)
{
  g_autofree char *line =
      g_strdup_printf ("cudasobel normalize=true operator=%s", name);
  g_autoptr (Rig) rig = rig_new (line, NULL);

  for (int step = 1; step < 64; step++) {
    g_autoptr (RefPicture) in = picture_new_samples (
        FORMAT (GRAY8), 6, 1, (int[]){ 0, 0, 0, step, step, step });
    g_autoptr (RefPicture) out = rig_process (rig, in);

    fail_unless_equals_int (REF_SAMPLE (out, 0, 2, 0), 4 * step);
    fail_unless_equals_int (REF_SAMPLE (out, 0, 3, 0), 4 * step);
  }
}

TEST (test_overlay_color_follows_the_colorimetry)
{
  static const char *const colorimetries[] = { "bt601", "bt709", "bt2020",
    "1:4:7:1" };
  g_autoptr (Rig) rig = rig_new ("cudasobel output=overlay", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 24, 10, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (colorimetries); i++) {
    fail_unless (gst_video_colorimetry_from_string (
        &in->info.colorimetry, colorimetries[i]));
    rig_check (rig, in);
  }
}
