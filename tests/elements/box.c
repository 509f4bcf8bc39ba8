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

/* Worked out from the manual, so they owe nothing to the references. */
static const struct {
  const char *line;
  int in[7], out[7];
} answers[] = {
  { "cudabox method=gaussian radius=2", { 0, 0, 0, 160 },
      { 0, 10, 40, 60, 40, 10, 0 } },
  { "cudabox method=median", { 5, 200, 6, 7, 0, 8, 9 },
      { 200, 6, 7, 6, 7, 8, 8 } },
  { "cudabox method=erode", { 9, 9, 9, 1, 8, 8, 8 }, { 9, 9, 1, 1, 1, 8, 8 } },
  { "cudabox method=dilate", { 1, 1, 1, 9, 2, 2, 2 }, { 1, 1, 9, 9, 9, 2, 2 } },
  { "cudabox method=open", { 0, 9, 0, 7, 8, 7, 0 }, { 0, 0, 0, 7, 7, 7, 0 } },
  { "cudabox method=close", { 9, 0, 9, 2, 1, 2, 9 }, { 9, 9, 9, 2, 2, 2, 9 } },
  { "cudabox method=fill color=0x33ffffff", { 0, 100, 255 },
      { 51, 131, 255, 51, 51, 51, 51 } },
};

TEST_EACH (test_known_answer, answer, answers)
{
  g_autoptr (RefPicture) in =
      picture_new_codes (FORMAT (GRAY8), 7, 1, answer.in);
  g_autoptr (RefPicture) out = process (answer.line, in, NULL);

  assert_codes (out, answer.out, G_N_ELEMENTS (answer.out));
}

/* Settings, and how the error names them. */
static const struct {
  const char *settings, *cause;
} wide_medians[] = {
  { "radius=4", "median.*up to 3.*radius is 4" },
  { "radius-y=127", "median.*up to 3.*radius-y is 127" },
  { "radius=9 regions=roi-meta", "median.*up to 3.*radius is 9" },
};

TEST_EACH (test_wide_median_is_an_error, median, wide_medians)
{
  g_autoptr (Rig) rig = rig_new ("cudabox method=median radius=3", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 23, 1);

  rig_check (rig, in);
  rig_set (rig, median.settings);
  fail_unless_equals_int (
      rig_try_push (rig, &in->info, ref_picture_to_buffer (in)),
      GST_FLOW_ERROR);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, median.cause);
}

TEST (test_invisible_fill_warns_once)
{
  g_autoptr (Rig) rig = rig_new ("cudabox color=0xff0000", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 24, 10, 1);

  rig_check (rig, in);
  rig_set (rig, "method=fill color=0x00ff00");
  for (int i = 0; i < 3; i++)
    rig_check (rig, in);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "alpha is 0.*0xff00ff00");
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

/* Metas of @given should filter @blurred, in a 61x37 frame. */
static void
check_regions (Rig *rig, GstVideoFormat format, const CfRect *given,
    int n_given, const CfRect *blurred, int n_blurred)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 61, 37, n_given);
  GstBuffer *buffer = ref_picture_to_buffer (in);
  CfBoxParams params = { .regions = blurred, .n_regions = n_blurred };
  g_autofree char *everywhere = g_strconcat (rig->line, " regions=frame", NULL);
  ModelFrame frame = { in, &in->info };

  for (const CfRect *rect = given; rect < given + n_given; rect++)
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", rect->x, rect->y, rect->width, rect->height);

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) actual = rig_read (rig, out);
  g_autoptr (RefPicture) expected = n_blurred > 0
      ? ref_keep_regions (in, model_box.filter (everywhere, &frame), &params)
      : ref_picture_copy (in);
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

TEST_EACH (test_a_crowd_of_regions, method, methods)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=3 regions=roi-meta", NULL);
  CfRect faces[20 * 12];

  rig_set (rig, method);
  for (int i = 0; i < (int) G_N_ELEMENTS (faces); i++)
    faces[i] = (CfRect){ i % 20 * 3, i / 20 * 3, 2, 2 };
  check_regions (rig, FORMAT (RGB), faces, G_N_ELEMENTS (faces), faces,
      G_N_ELEMENTS (faces));
}

/* The device keeps the last list, so each frame changes a part of it: a place,
 * or the count, which also passes what there was room for. */
TEST_EACH (test_regions_change_between_frames, method, methods)
{
  static const int counts[] = { 100, 100, 100, 70, 100, 1, 1500, 1500, 65 };
  g_autoptr (Rig) rig = rig_new ("cudabox radius=2 regions=roi-meta", NULL);
  CfRect dots[1500];

  rig_set (rig, method);
  for (int i = 0; i < (int) G_N_ELEMENTS (dots); i++)
    dots[i] = (CfRect){ i % 50, i / 50, 1, 1 };
  for (int i = 0; i < (int) G_N_ELEMENTS (counts); i++) {
    if (i % 3 == 2)
      dots[counts[i] - 1] = (CfRect){ 52, 28 + i, 7, 1 };
    check_regions (rig, FORMAT (NV12), dots, counts[i], dots, counts[i]);
  }
}
