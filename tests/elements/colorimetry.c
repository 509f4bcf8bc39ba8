/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Codes keep their meaning: range, matrix and transfer, stated or implied. */
#include "tests/support/rig.h"

/* Pushes @in under caps whose colorimetry is @tag, or absent for NULL. */
static RefPicture *
process_tagged (Rig *rig, const RefPicture *in, const char *tag)
{
  GstCaps *caps = gst_video_info_to_caps (&in->info);
  GstStructure *structure = gst_caps_get_structure (caps, 0);

  gst_structure_remove_fields (structure, "colorimetry", "chroma-site", NULL);
  if (tag)
    gst_structure_set (structure, "colorimetry", G_TYPE_STRING, tag, NULL);
  gst_harness_set_src_caps (rig->harness, caps);
  rig->in_info = in->info;
  return rig_process (rig, in);
}

/* Red, in the matrix that GStreamer assumes at the input's size. */
static const struct {
  const char *tag;
  Size in, out;
  int red[3];
} resizes[] = {
  { NULL, { 1280, 720 }, { 640, 360 }, { 63, 102, 240 } },
  { NULL, { 640, 360 }, { 1280, 720 }, { 81, 90, 240 } },
  { "2:0:0:0", { 1280, 720 }, { 640, 360 }, { 63, 102, 240 } },
  { "2:0:0:0", { 640, 360 }, { 1280, 720 }, { 81, 90, 240 } },
};

TEST_EACH (test_implied_color_survives_a_resize, resize, resizes)
{
  Size from = resize.in, to = resize.out;
  g_autofree char *line = g_strdup_printf (
      "cudarescale ! video/x-raw,width=%d,height=%d ! videoconvert", to.width,
      to.height);
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw,format=RGB");
  g_autoptr (RefPicture) in =
      ref_picture_new_format (FORMAT (I420), from.width, from.height);
  g_autoptr (RefPicture) red =
      ref_picture_new_format (FORMAT (RGB), to.width, to.height);

  for (int c = 0; c < 3; c++)
    ref_picture_fill_component (in, c, resize.red[c]);
  ref_picture_fill_component (red, 0, 255);

  g_autoptr (RefPicture) out = process_tagged (rig, in, resize.tag);
  assert_picture (red, out, 4, line);
}

TEST_EACH (test_implied_color_is_chosen_from_a_list, filter, all_filters)
{
  g_autoptr (Rig) rig =
      rig_new (filter, "video/x-raw,format=I420,colorimetry={bt709,bt601}");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 32, 16, 1);
  g_autoptr (RefPicture) out = process_tagged (rig, in, NULL);

  assert_equals_int (
      out->info.colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_BT601);
  assert_modelled (rig->line, in, out);
}

TEST (test_limited_gray_is_expanded)
{
  g_autoptr (Rig) rig = rig_new ("cudagray", NULL);
  g_autoptr (RefPicture) in =
      picture_new_codes (FORMAT (GRAY8), 2, 1, (int[]){ 16, 235 });
  g_autoptr (RefPicture) out = process_tagged (rig, in, "bt709");

  ASSERT_CODES (out, 0, 255);
  assert_equals_int (out->info.colorimetry.range, GST_VIDEO_COLOR_RANGE_0_255);
}

static const char *const range_users[] = { "cudagray", "cudasobel gain=0.2",
  "cudasobel output=overlay color=0xffffffff", "cudarescale gain=0.5" };

TEST_EACH (test_any_format_can_be_limited, line, range_users)
{
  for (int i = 0; i < N_FORMAT_KINDS; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (all_formats[i], 33, 17, i);

    in->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
    check_line (line, in, NULL);
  }
}

TEST_EACH (test_transfer_and_primaries_are_kept, filter, all_filters)
{
  static const GstVideoFormat formats[] = { FORMAT (P010_10LE),
    FORMAT (RGBA64_LE) };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Rig) rig = rig_new (filter, NULL);
    g_autoptr (RefPicture) in = picture_new_noise (formats[i], 32, 16, 1);
    g_autoptr (RefPicture) out = process_tagged (rig, in, "bt2100-pq");

    assert_equals_int (
        out->info.colorimetry.transfer, GST_VIDEO_TRANSFER_SMPTE2084);
    assert_equals_int (
        out->info.colorimetry.primaries, GST_VIDEO_COLOR_PRIMARIES_BT2020);
  }
}
