/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"
#include "tests/support/rig.h"

static const char *const settings[] = {
  "cudabox radius=0 radius-y=3",
  "cudabox radius=3 radius-y=0",
  "cudabox radius=2 radius-y=-1 regions=frame",
  "cudabox radius=2 border=replicate",
  "cudabox radius=7 radius-y=20 border=reflect101",
  "cudabox radius=40 border=replicate",
  "cudabox radius=127",
  "cudabox radius=1 radius-y=127 border=replicate",
};

TEST_EACH (test_setting, setting, settings)
{
  check_format_kinds (setting, NULL);
}

TEST (test_every_radius)
{
  g_autoptr (Rig) rig = rig_new ("cudabox", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 23, 1);

  for (int radius = 0; radius <= 127; radius++) {
    g_autofree char *setting = g_strdup_printf ("radius=%d", radius);

    rig_set (rig, setting);
    rig_check (rig, in);
  }
}

TEST (test_wide_sums)
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (GRAY16_LE), 300, 300, 65535);

  check_line (
      "cudabox radius=4 ! cudabox radius=91 ! cudabox radius=127", in, NULL);
}

/* Metas of @given should blur @blurred, in a 61x37 frame. */
static void
check_regions (Rig *rig, GstVideoFormat format, const CfRect *given,
    int n_given, const CfRect *blurred, int n_blurred)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 61, 37, n_given);
  GstBuffer *buffer = ref_picture_to_buffer (in);
  CfBoxParams params = { 3, 3, CF_BORDER_REFLECT101, blurred, n_blurred };

  for (const CfRect *rect = given; rect < given + n_given; rect++)
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", rect->x, rect->y, rect->width, rect->height);

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) actual = rig_read (rig, out);
  g_autoptr (RefPicture) expected =
      n_blurred > 0 ? ref_box (in, &params) : ref_picture_copy (in);
  assert_picture (expected, actual, 0, rig->line);
  fail_unless_equals_int (
      gst_buffer_get_n_meta (out, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      n_given);
}

TEST_EACH (test_regions, format, all_formats)
{
  static const CfRect inside[] = { { 3, 5, 20, 11 }, { 15, 9, 14, 21 },
    { 60, 36, 1, 1 } };
  static const CfRect unruly[] = { { 50, 30, 100, 100 }, { 61, 0, 5, 5 },
    { 4, 4, 0, 9 }, { 7, 33, G_MAXINT, 2 } };
  static const CfRect clipped[] = { { 50, 30, 11, 7 }, { 7, 33, 54, 2 } };
  g_autoptr (Rig) rig = rig_new ("cudabox radius=3 regions=roi-meta", NULL);

  check_regions (rig, format, inside, 3, inside, 3);
  check_regions (rig, format, unruly, 4, clipped, 2);
  check_regions (rig, format, unruly + 1, 2, NULL, 0);
  check_regions (rig, format, inside, 0, NULL, 0);

  rig_set (rig, "regions=frame");
  check_regions (rig, format, inside, 3, &(CfRect){ 0, 0, 61, 37 }, 1);
}

TEST (test_a_crowd_of_regions)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=3 regions=roi-meta", NULL);
  CfRect faces[20 * 12];

  for (int i = 0; i < (int) G_N_ELEMENTS (faces); i++)
    faces[i] = (CfRect){ i % 20 * 3, i / 20 * 3, 2, 2 };
  check_regions (rig, FORMAT (RGB), faces, G_N_ELEMENTS (faces), faces,
      G_N_ELEMENTS (faces));
}
