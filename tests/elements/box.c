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
  "cudabox method=mean sigma=3 color=0",
  "cudabox method=gaussian radius=2",
  "cudabox method=gaussian radius=0 radius-y=4",
  "cudabox method=gaussian radius=9 sigma=2.5 border=replicate",
  "cudabox method=gaussian radius=127 radius-y=30 sigma=10000",
  "cudabox method=gaussian radius=5 sigma=0.001",
  "cudabox method=median radius=2 border=replicate",
  "cudabox method=median radius=3",
  "cudabox method=median radius=0 radius-y=3",
  "cudabox method=median radius=0",
  "cudabox method=erode radius=4 radius-y=0",
  "cudabox method=dilate radius=127 radius-y=1",
  "cudabox method=open radius=2 border=replicate",
  "cudabox method=close radius=1 radius-y=20",
  "cudabox method=fill radius=0",
  "cudabox method=fill radius=127 color=0x803050e0",
  "cudabox method=fill color=0",
  "cudabox method=fill color=0xff0000",
  "cudabox method=pixelate radius=4",
  "cudabox method=pixelate radius=0 radius-y=127",
};

static const char *const methods[] = { "method=gaussian", "method=median",
  "method=erode", "method=dilate", "method=open", "method=close",
  "method=fill color=0xc0ff8010", "method=mean" };

TEST_EACH (test_setting, setting, settings)
{
  check_format_kinds (setting, NULL);
}

TEST_EACH (test_methods_on_format, format, all_formats)
{
  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++) {
    g_autofree char *line = g_strconcat ("cudabox ", methods[i], NULL);

    check_odd_sizes (line, format, format);
  }
}

TEST (test_method_changes_while_playing)
{
  static const char *const windows[] = { "radius=0", "radius=1", "radius=3",
    "sigma=0.7", "radius-y=0", "radius=0" };
  g_autoptr (Rig) rig = rig_new ("cudabox radius=0", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 23, 1);

  for (gsize w = 0; w < G_N_ELEMENTS (windows); w++) {
    rig_set (rig, windows[w]);
    for (gsize i = 0; i < G_N_ELEMENTS (methods); i++) {
      rig_set (rig, methods[i]);
      rig_check (rig, in);
    }
  }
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

/* In a 61x37 frame, ROI metas at @given must filter exactly @blurred. */
static void
check_regions (Rig *rig, GstVideoFormat format, const CfRect *given,
    int n_given, const CfRect *blurred, int n_blurred)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 61, 37, n_given);
  GstBuffer *buffer = picture_with_regions (in, "face", given, n_given);
  CfWindowParams params = { .regions = blurred, .n_regions = n_blurred };
  g_autofree char *everywhere = g_strconcat (rig->line, " regions=frame", NULL);
  ModelFrame frame = { in, &in->info };

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) actual = rig_read (rig, out);
  g_autoptr (RefPicture) expected = n_blurred > 0
      ? ref_keep_regions (in, model_box.filter (everywhere, &frame), &params)
      : ref_picture_copy (in);
  assert_picture (expected, actual, 0, rig->line);
  fail_unless_equals_int (gst_buffer_get_n_meta (out, ROI_META), n_given);
}

TEST_EACH (test_regions, format, all_formats)
{
  static const CfRect inside[] = { { 3, 5, 20, 11 }, { 15, 9, 14, 21 },
    { 60, 36, 1, 1 } };
  static const CfRect unruly[] = { { 50, 30, 100, 100 }, { 61, 0, 5, 5 },
    { 4, 4, 0, 9 }, { 7, 33, G_MAXINT, 2 } };
  static const CfRect clipped[] = { { 50, 30, 11, 7 }, { 7, 33, 54, 2 } };
  g_autoptr (Rig) rig =
      rig_new ("cudabox radius=3 regions=roi-meta hold=0", NULL);

  check_regions (rig, format, inside, 3, inside, 3);
  check_regions (rig, format, unruly, 4, clipped, 2);
  check_regions (rig, format, unruly + 1, 2, NULL, 0);
  check_regions (rig, format, inside, 0, NULL, 0);

  rig_set (rig, "regions=frame");
  check_regions (rig, format, inside, 3, &(CfRect){ 0, 0, 61, 37 }, 1);
}

/* The GPU keeps the last list of regions, so each frame changes a position or
 * the count. The count also outgrows the memory for that list. */
TEST_EACH (test_regions_change_between_frames, method, methods)
{
  static const int counts[] = { 100, 100, 100, 70, 100, 1, 1500, 1500, 65 };
  g_autoptr (Rig) rig =
      rig_new ("cudabox radius=2 regions=roi-meta hold=0", NULL);
  g_autoptr (Rig) rgb =
      rig_new ("cudabox radius=3 regions=roi-meta hold=0", NULL);
  CfRect dots[1500];

  rig_set (rig, method);
  rig_set (rgb, method);
  for (int i = 0; i < (int) G_N_ELEMENTS (dots); i++)
    dots[i] = (CfRect){ i % 50, i / 50, 1, 1 };
  for (int i = 0; i < (int) G_N_ELEMENTS (counts); i++) {
    if (i % 3 == 2)
      dots[counts[i] - 1] = (CfRect){ 52, 28 + i, 7, 1 };
    check_regions (rig, FORMAT (NV12), dots, counts[i], dots, counts[i]);
    check_regions (rgb, FORMAT (RGB), dots, counts[i], dots, counts[i]);
  }
}
