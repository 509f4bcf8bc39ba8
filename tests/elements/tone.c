/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tone.h"

#include "tests/support/rig.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define MASTERED_AT(nits) \
  ",mastering-display-info=(string)" \
  "35400:14600:8500:39850:6550:2300:15635:16450:" #nits "0000:50"
#define CONTENT_AT(nits) ",content-light-level=(string)" #nits ":100"
#define IDENTITY_1D "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n"

static char *path;

static void
set_up (void)
{
  path = new_temporary_file ();
}

static void
tear_down (void)
{
  g_remove (path);
  g_free (path);
}

SUITE_HOOK (add_fixture)
{
  tcase_add_checked_fixture (tests, set_up, tear_down);
}

static void
set_lut_text (Rig *rig, const char *text)
{
  fail_unless (g_file_set_contents (path, text, -1, NULL));
  g_object_set (rig->first, "lut-location", path, NULL);
}

static CfLut *
set_lut (Rig *rig, int curves_size, int cube_size)
{
  CfLut *lut = ref_lut_new (curves_size, cube_size, 0.1);
  g_autoptr (GString) text = ref_lut_to_text (lut);

  set_lut_text (rig, text->str);
  return lut;
}

static RefPicture *
new_hdr (GstVideoFormat format, const char *colorimetry)
{
  RefPicture *picture = picture_new_noise (format, 48, 20, 1);

  gst_video_colorimetry_from_string (&picture->info.colorimetry, colorimetry);
  return picture;
}

/* Sends the caps of @in, with further @fields. */
static void
send_caps (Rig *rig, const RefPicture *in, const char *fields)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&in->info);
  g_autofree char *plain = gst_caps_to_string (caps);
  g_autofree char *text = g_strconcat (plain, fields, NULL);

  gst_harness_set_src_caps_str (rig->harness, text);
  rig->in_info = in->info;
}

static char *
output_caps (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);

  return gst_caps_to_string (caps);
}

static void
assert_toned (Rig *rig, const RefPicture *in, const CfToneParams *params)
{
  g_autoptr (RefPicture) out = rig_process (rig, in);
  g_autoptr (RefPicture) expected = ref_tone (in, &out->info, params);

  assert_picture (
      expected, out, ref_tone_tolerance (in, expected, params), rig->line);
}

static const char *const lines[] = { "cudatone", "cudatone gamma=2.2",
  "cudatone local-contrast=3 tiles=2" };

TEST_EACH (test_format_kinds, line, lines)
{
  check_format_kinds (line, NULL);
}

TEST (test_sdr_passes_through)
{
  g_autoptr (Rig) rig = rig_new ("cudatone", NULL);
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2020-10");
  g_autoptr (RefPicture) out = rig_process (rig, in);

  assert_picture (in, out, 0, "wide-gamut SDR");
  fail_unless (gst_video_colorimetry_is_equal (
      &in->info.colorimetry, &out->info.colorimetry));
}

static const struct {
  const char *fields;
  double peak;
} peaks[] = {
  { "", 1000 },
  { MASTERED_AT (4000), 4000 },
  { MASTERED_AT (4000) CONTENT_AT (600), 600 },
  { MASTERED_AT (4000) CONTENT_AT (0), 4000 },
  { MASTERED_AT (1) CONTENT_AT (65535), 1000 },
  { CONTENT_AT (120), 203 },
};

/* One rig serves all rows, so the curves must follow the caps. */
TEST (test_peak_comes_from_the_caps)
{
  g_autoptr (Rig) rig = rig_new ("cudatone", NULL);

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (peaks); i++) {
    gboolean is_pq = i < G_N_ELEMENTS (peaks);
    gsize row = i % G_N_ELEMENTS (peaks);
    g_autoptr (RefPicture) in =
        new_hdr (FORMAT (P010_10LE), is_pq ? "bt2100-pq" : "bt2100-hlg");

    send_caps (rig, in, peaks[row].fields);
    assert_toned (rig, in,
        &(CfToneParams){ is_pq ? CF_TRANSFER_PQ : CF_TRANSFER_HLG,
            peaks[row].peak, REF_BT2020_PRIMARIES, 1 });

    g_autofree char *caps = output_caps (rig);
    fail_unless (strstr (caps, "NV12") && strstr (caps, "(string)bt709") &&
            !strstr (caps, "mastering") && !strstr (caps, "light-level"),
        "%s", caps);
  }
}

static const struct {
  const char *colorimetry, *taken;
  GstVideoFormat in, out;
} outputs[] = {
  { "bt2100-pq", "{I420_10LE,I420}", FORMAT (I420_10LE), FORMAT (I420) },
  { "bt2100-pq", "P010_10LE", FORMAT (P010_10LE), FORMAT (P010_10LE) },
  { "bt2100-pq", "{I420,NV12}", FORMAT (NV12), FORMAT (NV12) },
  { "1:1:14:7", "{RGBA64_LE,RGBA}", FORMAT (RGBA64_LE), FORMAT (RGBA) },
  { "2:6:14:0", "BGRx", FORMAT (Y444_16LE), FORMAT (BGRx) },
};

TEST_EACH (test_sdr_has_8_bits_if_it_can, row, outputs)
{
  g_autofree char *caps = g_strconcat ("video/x-raw,format=", row.taken, NULL);
  g_autoptr (Rig) rig = rig_new ("cudatone", caps);
  g_autoptr (RefPicture) in = new_hdr (row.in, row.colorimetry);

  assert_toned (rig, in,
      &(CfToneParams){ CF_TRANSFER_PQ, 1000, REF_BT2020_PRIMARIES, 1 });

  GstVideoInfo out = rig_out_info (rig);
  assert_equals_int (GST_VIDEO_INFO_FORMAT (&out), row.out);
  assert_equals_int (
      out.colorimetry.primaries, GST_VIDEO_COLOR_PRIMARIES_BT709);
}

TEST (test_last_element_converts)
{
  g_autoptr (Rig) rig =
      rig_new ("cudatone ! cudarescale", "video/x-raw,format=BGRx");
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2100-pq");
  g_autoptr (RefPicture) sdr = process ("cudatone", in, NULL);
  g_autoptr (RefPicture) out = rig_process (rig, in);

  assert_equals_int (GST_VIDEO_INFO_FORMAT (&sdr->info), FORMAT (NV12));
  assert_modelled ("cudarescale", sdr, out);
}

/* Offered only NV12, the converter would relabel the frame. */
TEST (test_converter_upstream_leaves_hdr_alone)
{
  g_autoptr (Rig) rig = rig_new (
      "videoconvert ! cudatone", "video/x-raw,format=NV12,colorimetry=bt709");
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2100-pq");

  assert_toned (rig, in,
      &(CfToneParams){ CF_TRANSFER_PQ, 1000, REF_BT2020_PRIMARIES, 1 });
}

TEST (test_tone_map_changes_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("cudatone", NULL);
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2100-hlg");

  send_caps (rig, in, MASTERED_AT (1000));
  for (int round = 0; round < 2; round++) {
    assert_toned (rig, in,
        &(CfToneParams){ CF_TRANSFER_HLG, 1000, REF_BT2020_PRIMARIES, 1 });
    rig_set (rig, "tone-map=false");

    g_autoptr (RefPicture) out = rig_process (rig, in);
    g_autofree char *caps = output_caps (rig);
    assert_picture (in, out, 0, "HDR that is left alone");
    fail_unless (strstr (caps, "bt2100-hlg") && strstr (caps, "mastering"));
    rig_set (rig, "tone-map=true");
  }
}

TEST (test_wrong_transfer_is_refused)
{
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2100-pq");
  g_autoptr (Rig) to_hdr =
      rig_new ("cudatone", "video/x-raw,colorimetry=bt2100-pq");
  g_autoptr (Rig) to_sdr =
      rig_new ("cudatone tone-map=false", "video/x-raw,colorimetry=bt709");

  rig_assert_error (to_hdr, in, GST_FLOW_ERROR, "only HDR.*tone-map=false");
  rig_assert_error (to_sdr, in, GST_FLOW_NOT_NEGOTIATED, "tone-map=true");
}

TEST (test_lut_may_replace_tone_mapping)
{
  g_autoptr (Rig) rig =
      rig_new ("cudatone tone-map=false", "video/x-raw,colorimetry=bt709");
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2100-hlg");
  g_autofree CfLut *lut = set_lut (rig, 0, 9);

  send_caps (rig, in, MASTERED_AT (1000));
  assert_toned (rig, in, &(CfToneParams){ .gamma = 1, .lut = lut });

  g_autofree char *caps = output_caps (rig);
  fail_if (strstr (caps, "mastering"), "%s", caps);
}

/* Each step is checked by itself elsewhere, so here a chain of elements gives
 * the order. */
TEST (test_order_of_steps)
{
  const char *caps = "video/x-raw,format=P010_10LE";
  g_autoptr (Rig) all = rig_new ("cudatone gamma=1.3 local-contrast=2", caps);
  g_autoptr (Rig) first = rig_new ("cudatone gamma=1.3", caps);
  g_autoptr (Rig) last = rig_new ("cudatone", caps);
  g_autofree CfLut *lut = set_lut (all, 16, 5);
  g_autoptr (RefPicture) in = new_hdr (FORMAT (P010_10LE), "bt2100-pq");
  g_autoptr (RefPicture) mapped = rig_process (first, in);
  g_autoptr (RefPicture) equalized =
      process ("cudatone local-contrast=2", mapped, caps);

  g_object_set (last->first, "lut-location", path, NULL);
  assert_toned (first, in,
      &(CfToneParams){ CF_TRANSFER_PQ, 1000, REF_BT2020_PRIMARIES, 1.3 });
  assert_toned (last, equalized, &(CfToneParams){ .gamma = 1, .lut = lut });

  g_autoptr (RefPicture) expected = rig_process (last, equalized);
  g_autoptr (RefPicture) actual = rig_process (all, in);
  assert_picture (expected, actual, 0, "all steps in one element");
}

TEST (test_lut_gives_gray_a_color)
{
  static const char *const taken[] = { NULL, "video/x-raw,format=GRAY8",
    "video/x-raw,format=NV12,chroma-site=mpeg2" };

  for (gsize i = 0; i < G_N_ELEMENTS (taken); i++) {
    g_autoptr (Rig) rig = rig_new ("cudatone", taken[i]);
    g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 9, 5, 200);
    g_autofree CfLut *lut = set_lut (rig, 4, 0);

    assert_toned (rig, in, &(CfToneParams){ .gamma = 1, .lut = lut });
    assert_equals_int (rig_out_info (rig).finfo->n_components > 1, i != 1);
  }
}

TEST (test_fields_keep_their_chroma)
{
  g_autoptr (Rig) rig = rig_new ("cudatone gamma=2", NULL);
  g_autoptr (RefPicture) in = ref_picture_new_format (FORMAT (I420), 8, 8);
  g_autoptr (RefPicture) expected = ref_picture_copy (in);

  for (int parity = 0; parity < 2; parity++) {
    g_autoptr (RefPicture) flat =
        picture_new_flat (FORMAT (I420), 2, 2, 80 + 60 * parity);

    ref_picture_fill_component (flat, 1 + parity, 100);
    g_autoptr (RefPicture) toned =
        ref_tone (flat, &flat->info, &(CfToneParams){ .gamma = 2 });
    for (int c = 0; c < 3; c++) {
      for (int y = parity; y < in->component[c].height; y += 2) {
        CfRect row = { 0, y, in->component[c].width, 1 };

        picture_fill_rect (in, c, row, REF_SAMPLE (flat, c, 0, 0));
        picture_fill_rect (expected, c, row, REF_SAMPLE (toned, c, 0, 0));
      }
    }
  }
  in->info.interlace_mode = GST_VIDEO_INTERLACE_MODE_INTERLEAVED;

  g_autoptr (RefPicture) out = rig_process (rig, in);
  assert_picture (expected, out, 1, "two flat fields");
}

static const struct {
  const char *text, *cause;
} bad_files[] = {
  { "", "no LUT_3D_SIZE" },
  { "LUT_3D_SIZE 2\r\n0 0 0\r\n\r\n1 0 0\r\n", "line 4, after 2 of its 8" },
  { "LUT_1D_SIZE 2\n0 0 0\n1 1\n", "line 3, \"1 1\", .*3 numbers, and has 2" },
  { IDENTITY_1D "1 1 1\n", "line 4.*follows the last of the 2" },
  { "0 0 0\n", "line 1.*before LUT_3D_SIZE" },
  { "LUT_3D_SIZE 130\n", "line 1.*from 2 to 129" },
  { "LUT_1D_SIZE 65537\n", "line 1.*from 2 to 65536" },
  { "LUT_1D_SIZE 2\n" IDENTITY_1D, "line 2.*a second time" },
  { "LUT_1D_SIZE 2\n0 0 0\n1,0 1,0 1,0\n", "line 3.*decimal point" },
  { "LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", "line 3.*not within" },
  { "%s%n\n", "line 1, \"%s%n\"" },
  { "LUT_IN_VIDEO_RANGE\n" IDENTITY_1D, "line 1.*no keyword" },
  { "DOMAIN_MIN 0 1 0\n" IDENTITY_1D, "DOMAIN_MAX" },
  { "LUT_1D_SIZE 2\n0 0 0\n1023 1023 1023\n", "up to 1023, but white" },
};

/* A bad file is an error at the start, and later keeps the last LUT. */
TEST (test_bad_files)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 8, 8, 1);
  g_autoptr (Rig) fresh = rig_new ("cudatone", NULL);
  g_autoptr (Rig) rig = rig_new ("cudatone", NULL);
  g_autofree CfLut *lut = set_lut (rig, 0, 3);
  const CfToneParams params = { .gamma = 1, .lut = lut };

  assert_toned (rig, in, &params);
  for (gsize i = 0; i < G_N_ELEMENTS (bad_files); i++) {
    set_lut_text (rig, bad_files[i].text);
    assert_toned (rig, in, &params);
    fail_unless (strstr (
        inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, bad_files[i].cause),
        path));
  }

  assert_equals_int (truncate (path, (128 << 20) + 1), 0);
  g_object_set (fresh->first, "lut-location", path, NULL);
  rig_assert_error (fresh, in, GST_FLOW_ERROR, "limit of 128 MiB");
}

TEST (test_lut_changes_while_playing)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (YUY2), 16, 4, 1);
  g_autoptr (Rig) rig = rig_new ("cudatone", NULL);

  for (int size = 2; size < 5; size++) {
    g_autofree CfLut *lut = set_lut (rig, size % 2 * 8, size);

    assert_toned (rig, in, &(CfToneParams){ .gamma = 1, .lut = lut });
  }
  g_object_set (rig->first, "lut-location", NULL, NULL);
  rig_check (rig, in);
}

#define PALETTE " ! cudarescale palette=inferno"

static const struct {
  const char *line;
  gboolean has_scale;
} palettes[] = {
  { "cudatone" PALETTE, TRUE },
  { "cudatone local-contrast=2" PALETTE },
  { "cudarescale auto-range=true ! cudatone" PALETTE },
  { "cudatone gamma=2 ! cudaminmax" PALETTE, TRUE },
  { "cudarescale palette=inferno ! cudatone gamma=2" },
  { "cudasobel ! cudarescale palette=inferno" },
  { "cudasobel ! cudaminmax ! cudarescale palette=inferno", TRUE },
};

TEST_EACH (test_scale_is_true_or_absent, row, palettes)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 320, 240, 1);
  g_autofree char *plain = g_strconcat ("cudaminmax ! ", row.line, NULL);
  g_autofree char *drawn =
      g_strconcat (plain, " ! cudaoverlay show=scale", NULL);
  g_autoptr (RefPicture) before = process (plain, in, NULL);
  g_autoptr (RefPicture) after = process (drawn, in, NULL);

  assert_equals_int (pictures_differ (before, after), row.has_scale);
}
