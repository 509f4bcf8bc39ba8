/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check which results cudaoverlay draws, and in which colours. */
#include "tests/support/rig.h"

#include <math.h>

#define RGB_OUT "video/x-raw,format=RGB"
#define ZONE "zones=a,x=200,y=100,width=99,height=99"

static void
assert_same_drawing (const char *line, const char *other, const RefPicture *in)
{
  g_autoptr (RefPicture) out = process (line, in, NULL);
  g_autoptr (RefPicture) expected = process (other, in, NULL);

  assert_picture (expected, out, 0, line);
}

static void
assert_other_drawing (const char *line, const char *other, const RefPicture *in)
{
  g_autoptr (RefPicture) one = process (line, in, NULL);
  g_autoptr (RefPicture) two = process (other, in, NULL);

  fail_unless (pictures_differ (one, two), "%s draws the same", line);
}

/* The scene has a white and a gray square. */
static RefPicture *
new_scene (void)
{
  RefPicture *scene = picture_new_flat (FORMAT (GRAY8), 480, 270, 20);

  picture_fill_rect (scene, 0, (CfRect){ 120, 120, 40, 40 }, 250);
  picture_fill_rect (scene, 0, (CfRect){ 340, 120, 40, 40 }, 150);
  return scene;
}

#define STATISTICS "cudaminmax name=stats " ZONE " ! "
#define BRIGHT "cudablobs name=bright threshold=0.8 ! "
#define DIM \
  "cudablobs name=dim threshold=0.4 " \
  "zones=no,x=100,y=100,width=80,height=80,ignore=true ! "

TEST (test_sources_picks_analysers)
{
  g_autoptr (RefPicture) in = new_scene ();

  assert_same_drawing (STATISTICS BRIGHT "cudaoverlay sources=stats",
      STATISTICS "cudaoverlay", in);
  assert_same_drawing (
      STATISTICS BRIGHT "cudaoverlay sources=bright", BRIGHT "cudaoverlay", in);
  assert_same_drawing (STATISTICS BRIGHT
      "cudaoverlay sources=\"bright, stats,\"",
      STATISTICS BRIGHT "cudaoverlay sources=\"\"", in);
  assert_same_drawing (
      BRIGHT DIM "cudaoverlay sources=bright", BRIGHT "cudaoverlay", in);
  assert_other_drawing (BRIGHT DIM "cudaoverlay show=regions",
      BRIGHT "cudaoverlay show=regions", in);
}

TEST (test_an_unknown_source_is_one_warning)
{
  g_autoptr (Rig) rig = rig_new (STATISTICS "cudaoverlay sources=stast", NULL);
  g_autoptr (RefPicture) in = new_scene ();

  for (int i = 0; i < 2; i++) {
    g_autoptr (RefPicture) out = rig_process (rig, in);

    assert_picture (in, out, 0, "the frame");
  }
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "no analyser of that name");
}

/* Returns whether a tag lies above a region. A @score below 0 is left out. */
static gboolean
is_tagged (const char *tags, const char *label, double score)
{
  g_autofree char *line = g_strconcat ("cudaoverlay ", tags, NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (RGB), 480, 270, 100);
  GstBuffer *buffer =
      picture_with_regions (in, label, &(CfRect){ 100, 100, 80, 80 }, 1);

  if (score >= 0)
    gst_video_region_of_interest_meta_add_param (
        gst_buffer_get_video_region_of_interest_meta_id (buffer, 0),
        gst_structure_new (
            "detection", "confidence", G_TYPE_DOUBLE, score, NULL));

  g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) out = rig_read (rig, drawn);
  fail_if (picture_color_at (out, 100, 140) == 0x646464, "there is no box");
  return picture_color_at (out, 103, 91) != 0x646464;
}

static const struct {
  const char *tags, *label;
  double score;
  gboolean is_tagged;
} tags[] = {
  { "", "blob", -1, FALSE },
  { "", "motion", -1, FALSE },
  { "", "", 1, FALSE },
  { "", "blob", 0.8, TRUE },
  { "", "person", -1, TRUE },
  { "tags=all", "blob", -1, TRUE },
  { "tags=all", "", 1, TRUE },
  { "tags=none", "person", 0.8, FALSE },
};

TEST_EACH (test_tags, row, tags)
{
  assert_equals_int (is_tagged (row.tags, row.label, row.score), row.is_tagged);
}

TEST (test_a_tracked_blob_is_tagged_with_its_id)
{
  g_autoptr (RefPicture) in = new_scene ();
  RefPicture *out[2] = { NULL };

  for (int i = 0; i < 2; i++) {
    g_autofree char *line = g_strconcat (BRIGHT "cudatrack name=ids ! ",
        "cudaoverlay show=regions sources=ids ", i ? "tags=none" : "", NULL);
    g_autoptr (Rig) rig = rig_new (line, NULL);

    for (int frame = 0; frame < 6; frame++) {
      g_clear_pointer (&out[i], ref_picture_free);
      out[i] = rig_process (rig, in);
    }
  }
  fail_unless (
      pictures_differ (out[0], out[1]) && pictures_differ (in, out[1]));
  ref_picture_free (out[0]);
  ref_picture_free (out[1]);
}

/* Each threshold is the first sample value at 90% of white or above. */
static const struct {
  GstVideoFormat format;
  int threshold;
  const char *out_caps;
} zebras[] = {
  { FORMAT (NV12), 214 },
  { FORMAT (P010_10LE), 853 },
  { FORMAT (RGB), 230 },
  { FORMAT (GRAY16_LE), 58982 },
  { FORMAT (GRAY8), 230, RGB_OUT },
  { FORMAT (GRAY8), 230, "video/x-raw,format=NV12" },
};

TEST_EACH (test_zebra_level, row, zebras)
{
  for (int below = 0; below < 2; below++) {
    g_autoptr (RefPicture) in =
        picture_new_flat (row.format, 16, 16, row.threshold - below);
    g_autoptr (RefPicture) plain = process ("cudaoverlay", in, row.out_caps);
    g_autoptr (RefPicture) out =
        process ("cudaoverlay zebra-level=0.9", in, row.out_caps);

    assert_equals_int (pictures_differ (plain, out), !below);
  }
}

TEST (test_the_lower_zebra_counts)
{
  g_autoptr (RefPicture) in = new_scene ();

  assert_same_drawing (
      "cudaoverlay zebra=200 zebra-level=0.5", "cudaoverlay zebra=128", in);
  assert_same_drawing (
      "cudaoverlay zebra=128 zebra-level=0.9", "cudaoverlay zebra=128", in);
}

TEST (test_a_lacking_estimate_is_noted)
{
  g_autoptr (Rig) rig = rig_new ("cudamatch ! cudaoverlay", RGB_OUT);
  g_autoptr (RefPicture) scene =
      picture_new_noise (FORMAT (GRAY8), 480, 270, 1);
  g_autoptr (RefPicture) covered =
      picture_new_flat (FORMAT (GRAY8), 480, 270, 90);
  int n_text = 0;

  gst_buffer_unref (rig_feed (rig, scene));
  g_autoptr (RefPicture) out = rig_process (rig, covered);
  for (int i = 0; i < 480 * 270; i++) {
    int x = i % 480, y = i / 480;

    fail_unless (y > 240 || picture_color_at (out, x, y) == 0x5a5a5a);
    n_text += REF_SAMPLE (out, 0, x, y) > REF_SAMPLE (out, 2, x, y) + 80;
  }
  fail_unless (n_text > 30, "the note has %d amber pixels", n_text);
}

static const GstVideoFormat gray_formats[] = { FORMAT (GRAY8),
  FORMAT (GRAY16_LE), FORMAT (GRAY16_BE) };

TEST_EACH (test_gray_gets_colour_if_it_is_converted, format, gray_formats)
{
  static const char *const outputs[] = { "RGB", "NV12", "AYUV" };
  g_autoptr (RefPicture) in = picture_new_flat (format, 480, 270, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (outputs); i++) {
    g_autofree char *line = g_strdup_printf (
        "cudaminmax " ZONE " alarms=dark,zone=a,field=max,below=9 ! cudaoverlay"
        " font-desc=40px ! video/x-raw,format=%s ! cudarescale",
        outputs[i]);
    g_autoptr (RefPicture) out = process (line, in, RGB_OUT);

    fail_unless (REF_SAMPLE (out, 0, 299, 170) > 200 &&
            REF_SAMPLE (out, 1, 299, 170) < 70,
        "the alarm is not red in %s", outputs[i]);
  }

  g_autoptr (RefPicture) kept = process ("cudaminmax ! cudaoverlay", in, NULL);
  assert_equals_int (GST_VIDEO_INFO_FORMAT (&kept->info), format);
}

/* BT.2408 gives these signals for 203 nits. */
static const struct {
  const char *line, *colorimetry;
  double white;
} whites[] = {
  { "cudaminmax " ZONE " ! cudaoverlay font-desc=30px", "bt2100-pq", 0.58 },
  { "cudaminmax " ZONE " ! cudaoverlay font-desc=30px", "bt2100-hlg", 0.75 },
  { "cudaminmax " ZONE " ! cudaoverlay font-desc=30px", "bt709", 1 },
  { "cudaminmax overlay=true", "bt2100-pq", 0.58 },
  { "textoverlay text=HDR ! cudaoverlay", "bt2100-pq", 0.58 },
  { "cudasobel output=overlay color=0xffffff threshold=0", "bt2100-pq", 0.58 },
  { "cudaminmax overlay=true ! cudacanny output=overlay color=0xffffff",
      "bt2100-hlg", 0.75 },
};

TEST_EACH_IF (
    test_white_on_hdr, row, whites, check_have_elements ("textoverlay"))
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (P010_10LE), 1280, 960, 64);
  int brightest = 0;

  gst_video_colorimetry_from_string (&in->info.colorimetry, row.colorimetry);
  g_autoptr (RefPicture) out = process (row.line, in, NULL);
  for (int i = 0; i < 1280 * 960; i++)
    brightest = MAX (brightest, out->component[0].samples[i]);
  fail_unless (fabs ((brightest - 64) / 876.0 - row.white) < 0.003,
      "white is %d", brightest);
}

/* Returns the output for the last of @n_frames, which get brighter. */
static RefPicture *
feed_ramp (Rig *rig, GstClockTime start, int n_frames)
{
  g_autoptr (GstBuffer) buffer = NULL;

  for (int i = 0; i < n_frames; i++) {
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (GRAY8), 480, 270, 20 * i);

    gst_clear_buffer (&buffer);
    buffer = rig_feed_at (rig, in,
        GST_CLOCK_TIME_IS_VALID (start) ? start + i * GST_SECOND : start,
        GST_SECOND);
  }
  return rig_read (rig, buffer);
}

#define TREND "cudaminmax " ZONE " ! cudaoverlay show=0 trend=10"

TEST (test_a_trend_forgets)
{
  g_autoptr (Rig) rig = rig_new (TREND, NULL);
  g_autoptr (RefPicture) fresh = feed_ramp (rig, 0, 3);
  g_autoptr (RefPicture) longer = feed_ramp (rig, 3 * GST_SECOND, 3);
  g_autoptr (RefPicture) rewound = feed_ramp (rig, 0, 3);
  /* This starts a whole number of the plot's steps later. */
  g_autoptr (RefPicture) later = feed_ramp (rig, 100 * GST_SECOND, 3);

  fail_unless (pictures_differ (fresh, longer));
  assert_picture (fresh, rewound, 0, "the trend after time went back");
  assert_picture (fresh, later, 0, "the trend after a long pause");
  rig_flush (rig);

  g_autoptr (RefPicture) untimed = feed_ramp (rig, GST_CLOCK_TIME_NONE, 3);
  assert_picture (fresh, untimed, 0, "the trend without timestamps");
}

TEST_EACH (test_charts_on_tiny_frames_and_with_huge_numbers, size, odd_sizes)
{
  static const char *const scales[] = { "0", "1e-300", "-1e300", "1e308" };
  g_autoptr (RefPicture) tiny =
      picture_new_noise (FORMAT (GRAY16_LE), size.width, size.height, 1);
  g_autoptr (RefPicture) usual =
      picture_new_noise (FORMAT (GRAY16_LE), 480, 270, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (scales); i++) {
    g_autofree char *line = g_strdup_printf (
        "cudaminmax histogram-bins=3 scopes=waveform value-scale=%s ! "
        "cudaoverlay show=histogram+scopes trend=1e-9",
        scales[i]);
    g_autoptr (Rig) rig = rig_new (line, NULL);
    g_autoptr (RefPicture) small = rig_process (rig, tiny);
    g_autoptr (RefPicture) large = rig_process (rig, usual);

    assert_equals_int (small->info.width, size.width);
    fail_unless (pictures_differ (usual, large));
  }
}
