/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The elements convert any format to any other. */
#include "gst/engine/gstcfformat.h"
#include "tests/reference/convert.h"
#include "tests/support/rig.h"

#define N_RESCALE_FORMATS (N_FORMATS + 2)

static GstVideoFormat
rescale_format (int index)
{
  static const GstVideoFormat packed[] = { FORMAT (RGB10A2_LE),
    FORMAT (BGR10A2_LE) };

  return index < N_FORMATS ? all_formats[index] : packed[index - N_FORMATS];
}

/* Runs through all matrices, ranges and chroma sites as @index counts up. */
static void
choose_color (GstVideoInfo *info, int index)
{
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020,
    GST_VIDEO_COLOR_MATRIX_SMPTE240M, GST_VIDEO_COLOR_MATRIX_FCC };
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED };

  info->colorimetry.range =
      index % 2 ? GST_VIDEO_COLOR_RANGE_0_255 : GST_VIDEO_COLOR_RANGE_16_235;
  if (GST_VIDEO_INFO_IS_YUV (info))
    info->colorimetry.matrix = matrices[index % 5];
  if (info->finfo->w_sub[1])
    info->chroma_site = sites[index % 3];
}

static void
ask_for (Rig *rig, const GstVideoInfo *out)
{
  gst_harness_set_sink_caps (rig->harness, gst_video_info_to_caps (out));
}

TEST (test_every_pair_of_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale add-borders=false", NULL);

  for (int i = 0; i < N_RESCALE_FORMATS * N_RESCALE_FORMATS; i++) {
    Size size = i % 3 ? (Size){ 19, 7 } : (Size){ 24, 6 };
    g_autoptr (RefPicture) in = picture_new_noise (
        rescale_format (i % N_RESCALE_FORMATS), size.width, size.height, i);
    GstVideoInfo out;

    if (i % 7 == 0)
      size = (Size){ 13, 11 };
    gst_video_info_set_format (
        &out, rescale_format (i / N_RESCALE_FORMATS), size.width, size.height);
    choose_color (&in->info, i + i / 31);
    choose_color (&out, i / 2);
    ask_for (rig, &out);

    g_autoptr (RefPicture) actual = rig_process (rig, in);
    fail_unless (actual->info.finfo == out.finfo &&
        ref_same_color (&actual->info, &out));
    assert_modelled (rig->line, in, actual);
  }
}

static const GstVideoFormat yuv_kinds[] = { FORMAT (NV12), FORMAT (YUY2),
  FORMAT (I420_10LE) };

TEST_EACH (test_every_matrix_range_and_chroma_site, format, yuv_kinds)
{
  g_autoptr (Rig) to_rgb = rig_new ("cudarescale", "video/x-raw,format=BGRx");
  g_autoptr (Rig) from_rgb = rig_new ("cudarescale", NULL);
  g_autoptr (RefPicture) yuv = picture_new_noise (format, 33, 15, 1);
  g_autoptr (RefPicture) rgb = picture_new_noise (FORMAT (RGB), 33, 15, 2);

  for (int index = 0; index < 2 * 5 * 3; index++) {
    choose_color (&yuv->info, index);
    rig_check (to_rgb, yuv);
    ask_for (from_rgb, &yuv->info);
    rig_check (from_rgb, rgb);
  }
}

TEST_EACH (test_every_element_converts, filter, all_filters)
{
  for (int i = 0; i < N_FORMATS; i++) {
    g_autofree char *caps = raw_caps_string (all_formats[i], 0, 0);

    check_format_kinds (filter, caps);
  }
}

static const char *const others[] = { "cudasobel output=overlay",
  "cudabox radius=0" };

TEST_EACH (test_overlays_and_neutral_settings_convert, line, others)
{
  for (int i = 0; i < N_FORMATS; i++) {
    check_odd_sizes (line, all_formats[i], FORMAT (BGRx));
    check_odd_sizes (line, all_formats[i], FORMAT (AYUV));
  }
}

static const GstVideoFormat twins[][2] = { { FORMAT (NV12), FORMAT (YV12) },
  { FORMAT (YUY2), FORMAT (NV16) }, { FORMAT (Y210), FORMAT (I422_10LE) },
  { FORMAT (P012_LE), FORMAT (I420_12LE) }, { FORMAT (AYUV), FORMAT (VUYA) },
  { FORMAT (GBR_10LE), FORMAT (RGB10A2_LE) },
  { FORMAT (GRAY16_BE), FORMAT (GRAY16_LE) },
  { FORMAT (RGBA), FORMAT (RGBA64_LE) },
  { FORMAT (NV12), FORMAT (P010_10LE) } };

TEST (test_repacking_loses_nothing)
{
  for (gsize i = 0; i < G_N_ELEMENTS (twins); i++) {
    g_autoptr (RefPicture) in = picture_new_noise (twins[i][0], 131, 19, i);
    g_autofree char *there = raw_caps_string (twins[i][1], 0, 0);
    g_autofree char *back = raw_caps_string (twins[i][0], 0, 0);
    g_autofree char *line =
        g_strdup_printf ("cudarescale ! %s ! cudarescale", there);
    g_autoptr (RefPicture) out = process (line, in, back);

    assert_picture (in, out, 0, line);
  }
}

static RefPicture *
new_bayer (const char *name, Size size)
{
  GstVideoInfo info;

  gst_cf_video_info_set_format (
      &info, gst_cf_format_from_name (name), size.width, size.height);
  RefPicture *bayer = ref_picture_new (&info);
  ref_picture_fill (bayer, REF_PATTERN_RANDOM, 1);
  return bayer;
}

TEST (test_every_bayer_format)
{
  g_auto (GStrv) names = g_strsplit (GST_CF_BAYER_FORMATS, ", ", -1);
  g_autoptr (Rig) color = rig_new ("cudarescale", NULL);
  g_autoptr (Rig) gray = rig_new ("cudagray", NULL);

  for (int i = 0; names[i / N_SIZES]; i++) {
    g_autoptr (RefPicture) in =
        new_bayer (names[i / N_SIZES], odd_sizes[i % N_SIZES]);
    g_autoptr (RefPicture) rgb = rig_process (color, in);
    g_autoptr (RefPicture) luma = rig_process (gray, in);
    CfConvertParams params = ref_convert_params (&in->info, &in->info);
    g_autoptr (RefPicture) expected =
        ref_convert (in, &luma->info, &params, NULL);
    int depth = in->info.finfo->depth[0];

    fail_unless (GST_VIDEO_INFO_IS_RGB (&rgb->info));
    fail_if ((int) rgb->info.finfo->depth[0] < depth);
    assert_modelled ("cudarescale", in, rgb);
    /* The gray is rounded to the input's depth before it is stretched. */
    assert_picture (expected, luma,
        depth == 8 ? 1 : 2 + (1 << (16 - depth)) / 2, names[i / N_SIZES]);
  }
}

static const char *const patterns[] = { "rggb", "bggr", "grbg", "gbrg" };

TEST_EACH_IF (test_bayer_as_gstreamer_writes_it, pattern, patterns,
    check_have_elements ("rgb2bayer"))
{
  g_autofree char *line = g_strdup_printf (
      "rgb2bayer ! video/x-bayer,format=%s ! cudarescale", pattern);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (ARGB), 14, 6, 10);

  ref_picture_fill_component (in, 0, 200);
  ref_picture_fill_component (in, 1, 90);
  g_autoptr (RefPicture) out = process (line, in, "video/x-raw,format=ARGB");
  assert_picture (in, out, 0, line);
}

static const Size camera_sizes[] = { { 640, 480 }, { 1280, 720 } };

TEST_EACH_IF (test_gray_survives_an_encoder, size, camera_sizes,
    check_have_elements ("vp8enc vp8dec"))
{
  static const int grays[] = { 14, 48, 240 };

  for (gsize i = 0; i < G_N_ELEMENTS (grays); i++) {
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (GRAY8), size.width, size.height, grays[i]);
    g_autoptr (RefPicture) out =
        process ("cudabox ! vp8enc deadline=1 lag-in-frames=0 max-quantizer=4 "
                 "! vp8dec ! cudagray",
            in, NULL);

    assert_picture (in, out, 2, "through VP8");
  }
}

TEST (test_cosited_chroma_keeps_its_place)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (I420), 64, 8, 100);

  in->info.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2;
  for (int i = 0; i < 32 * 4; i++)
    in->component[1].samples[i] = i % 32 * 8;

  g_autoptr (RefPicture) out = process (
      "cudarescale add-borders=false", in, "video/x-raw,width=16,height=8");
  for (int x = 2; x <= 5; x++)
    assert_equals_int (REF_SAMPLE (out, 1, x, 0), 70 + 32 * (x - 2));
}

/* Returns the x, in pixels, at which the first row rises through 100. */
static double
find_step (const RefPicture *picture, int c)
{
  const guint16 *values = picture->component[c].samples;
  int x = 1;

  while (values[x] < 100)
    x++;
  return (x - 0.5 + (100.0 - values[x - 1]) / (values[x] - values[x - 1])) *
      (1 << picture->component[c].x_shift);
}

TEST (test_chroma_follows_luma_at_an_odd_width)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (I420), 65, 8, 0);

  for (int c = 0; c < 2; c++) {
    const RefComponent *component = &in->component[c];

    for (int i = 0; i < component->width * component->height; i++)
      component->samples[i] = i % component->width << c >= 62 ? 200 : 0;
  }

  g_autoptr (RefPicture) out = process (
      "cudarescale add-borders=false", in, "video/x-raw,width=256,height=8");
  g_assert_cmpfloat_with_epsilon (find_step (out, 0), 244.2, 0.1);
  g_assert_cmpfloat_with_epsilon (find_step (out, 1), 244.2, 0.1);
}

TEST (test_palette_follows_auto_range)
{
  g_autoptr (RefPicture) in = picture_new_samples (
      FORMAT (GRAY16_LE), 3, 1, (int[]){ 8000, 8020, 8100 });
  g_autoptr (RefPicture) hot = process (
      "cudaminmax ! cudarescale auto-range=true palette=black-hot", in, NULL);
  g_autoptr (RefPicture) inferno = process (
      "cudaminmax ! cudarescale auto-range=true palette=inferno", in, NULL);

  assert_equals_int (GST_VIDEO_INFO_FORMAT (&inferno->info), FORMAT (RGBx));
  ASSERT_SAMPLES (hot, 255, 204, 0);
  ASSERT_SAMPLES (inferno, 0, 66, 252);
}

TEST (test_palette_comes_and_goes_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 33, 9, 1);

  for (int i = 0; i < 4; i++) {
    rig_set (rig, i % 2 ? "palette=turbo" : "palette=none");
    rig_check (rig, in);
    assert_equals_int (rig_out_info (rig).finfo->format,
        i % 2 ? FORMAT (RGBx) : FORMAT (GRAY8));
  }
}
