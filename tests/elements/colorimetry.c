/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sample values must keep their meaning, whether the caps state the range,
 * matrix and transfer function or only imply them. */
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

/* @red is in the matrix that GStreamer assumes at the input's size. */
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
      picture_new_samples (FORMAT (GRAY8), 2, 1, (int[]){ 16, 235 });
  g_autoptr (RefPicture) out = process_tagged (rig, in, "bt709");

  ASSERT_SAMPLES (out, 0, 255);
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

static const struct {
  const char *line;
  gboolean stays_hdr;
} of_hdr[] = {
  { "cudagray", TRUE },
  { "cudabox", TRUE },
  { "cudarescale gain=0.5", TRUE },
  { "cudasobel output=overlay", TRUE },
  { "cudaminmax ! cudaoverlay", TRUE },
  { "cudatone tone-map=false gamma=2", TRUE },
  { "cudatone" },
  { "cudarescale palette=turbo" },
  { "cudasobel" },
  { "cudacanny" },
  { "cudadistance" },
  { "cudamotion output=mask" },
};

TEST_EACH (test_only_natural_pictures_stay_hdr, row, of_hdr)
{
  static const GstVideoFormat formats[] = { FORMAT (P010_10LE),
    FORMAT (RGBA64_LE) };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Rig) rig = rig_new (row.line, NULL);
    g_autoptr (RefPicture) in = picture_new_noise (formats[i], 32, 16, 1);
    g_autoptr (RefPicture) out = process_tagged (rig, in, "bt2100-pq");

    assert_equals_int (
        out->info.colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084,
        row.stays_hdr);
    assert_equals_int (
        out->info.colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020,
        row.stays_hdr);
  }
}

static const struct {
  const char *from, *to, *pattern;
} relabellings[] = {
  { "bt2100-pq", "bt709",
      "is HDR .PQ. and downstream takes only SDR.*cudatone" },
  { "bt709", "bt2100-hlg",
      "is SDR and downstream takes only HDR .HLG.*cudatone" },
  { "bt2100-hlg", "bt2100-pq", "tone mapping" },
};

TEST_EACH (test_hdr_is_never_relabelled, row, relabellings)
{
  g_autofree char *caps =
      g_strconcat ("video/x-raw,colorimetry=", row.to, NULL);

  for (int i = 0; i < 2; i++) {
    g_autoptr (Rig) rig = rig_new (i ? "cudabox" : "cudarescale", caps);
    g_autoptr (RefPicture) in = picture_new_noise (FORMAT (P010_10LE), 8, 8, 1);

    gst_video_colorimetry_from_string (&in->info.colorimetry, row.from);
    rig_assert_error (rig, in, GST_FLOW_NOT_NEGOTIATED, row.pattern);
  }
}

TEST (test_a_range_counts_without_a_matrix)
{
  g_autoptr (Rig) rig = rig_new ("cudagray", NULL);
  g_autoptr (RefPicture) in =
      picture_new_samples (FORMAT (Y444), 2, 1, (const int[]){ 8, 245 });
  g_autoptr (RefPicture) out = process_tagged (rig, in, "1:0:0:0");

  ASSERT_SAMPLES (out, 8, 245);
}

/* At this height, GStreamer would assume centred chroma. */
TEST (test_a_chroma_site_counts_without_a_colorimetry)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale", "video/x-raw,format=Y444");
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (I420), 4, 2, 100);

  REF_SAMPLE (in, 1, 0, 0) = 40;
  REF_SAMPLE (in, 1, 1, 0) = 200;
  gst_harness_set_src_caps_str (rig->harness,
      "video/x-raw,format=I420,width=4,height=2,framerate=0/1,"
      "chroma-site=mpeg2");
  rig->in_info = in->info;

  g_autoptr (RefPicture) out = rig_process (rig, in);
  assert_equals_int (REF_SAMPLE (out, 1, 1, 0), 120);
}
