/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check cudarescale's auto-range, which cudaminmax feeds. */

#include "tests/reference/stats.h"
#include "tests/support/rig.h"

#define CHAIN "cudaminmax ! cudarescale auto-range=true"

static const double smoothings[] = { 0, 0.25, 0.9, 1 };

/* Returns noise whose first component runs from exactly @low to @high. */
static RefPicture *
new_spanning (GstVideoFormat format, int low, int high)
{
  RefPicture *picture = picture_new_noise (format, 37, 22, low);
  guint16 *values = picture->component[0].samples;

  for (int i = 0; i < 37 * 22; i++)
    values[i] = low + values[i] % (high - low + 1);
  values[100] = low;
  values[200] = high;
  return picture;
}

static void
assert_stretched (Rig *rig, const RefPicture *in, double low, double high)
{
  CfScaleParams params = { .stretch = true, .low = low, .high = high };
  g_autoptr (RefPicture) actual = rig_process (rig, in);
  assert_scaled (in, actual, &params);
}

static void
assert_frame_stretched (
    Rig *rig, int frame_low, int frame_high, double low, double high)
{
  g_autoptr (RefPicture) in =
      new_spanning (FORMAT (GRAY8), frame_low, frame_high);

  assert_stretched (rig, in, low, high);
}

TEST_EACH (test_format, format, all_formats)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 37, 22, 1);
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax clip=0.2 ! cudarescale auto-range=true gain=3 offset=50",
      NULL);
  CfStats stats = ref_measure (in, NULL, &(CfStatsParams){ .clip = 0.2 });

  assert_stretched (rig, in, stats.low, stats.high);
}

TEST (test_deep_input_keeps_its_detail)
{
  static const int flat_values[] = { 0, 18000, 65535 };
  g_autoptr (Rig) rig =
      rig_new (CHAIN, "video/x-raw,format=GRAY8,width=74,height=44");
  g_autoptr (RefPicture) in = new_spanning (FORMAT (GRAY16_LE), 29500, 29800);

  assert_stretched (rig, in, 29500, 29800);

  /* A flat frame has no range, and becomes mid-gray. */
  for (gsize i = 0; i < G_N_ELEMENTS (flat_values); i++) {
    ref_picture_fill_component (in, 0, flat_values[i]);
    g_autoptr (RefPicture) out = rig_process (rig, in);
    fail_unless (ABS (REF_SAMPLE (out, 0, 0, 0) - 128) <= 1);
    assert_flat (out, 0, REF_SAMPLE (out, 0, 0, 0));
  }
}

TEST_EACH (test_smoothing, weight, smoothings)
{
  static const int ranges[][2] = { { 50, 100 }, { 120, 250 }, { 0, 90 },
    { 60, 200 } };
  double low = ranges[0][0], high = ranges[0][1];
  g_autofree char *line = g_strdup_printf (CHAIN " smoothing=%g", weight);
  g_autoptr (Rig) rig = rig_new (line, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++) {
    low = weight * low + (1 - weight) * ranges[i][0];
    high = weight * high + (1 - weight) * ranges[i][1];
    assert_frame_stretched (rig, ranges[i][0], ranges[i][1], low, high);
  }
}

TEST (test_min_span)
{
  g_autoptr (Rig) rig = rig_new (CHAIN " min-span=40", NULL);

  assert_frame_stretched (rig, 100, 110, 85, 125);
  assert_frame_stretched (rig, 100, 160, 100, 160);
  assert_frame_stretched (rig, 0, 4, -18, 22);
}

TEST (test_frame_without_meta_warns_or_keeps_the_range)
{
  g_autoptr (Rig) rig = rig_new (CHAIN, NULL);

  rig_set (rig, "attach-meta=false");
  for (int i = 0; i < 3; i++)
    assert_frame_stretched (rig, 50, 150, 0, 255);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "cudaminmax");

  rig_set (rig, "attach-meta=true");
  assert_frame_stretched (rig, 50, 150, 50, 150);
  rig_set (rig, "attach-meta=false");
  assert_frame_stretched (rig, 10, 240, 50, 150);
  rig_set (rig, "attach-meta=true");
  assert_frame_stretched (rig, 10, 240, 10, 240);
}

/* Behind a queue, the next frames are measured before this one is scaled. */
TEST (test_range_is_the_frames_own)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax ! queue ! cudarescale auto-range=true", NULL);

  for (int i = 0; i < 20; i++) {
    g_autoptr (RefPicture) in =
        new_spanning (FORMAT (GRAY8), 10 * i, 20 + 11 * i);

    assert_equals_int (rig_push (rig, in), GST_FLOW_OK);
  }
  for (int i = 0; i < 20; i++) {
    g_autoptr (GstBuffer) buffer = rig_pull (rig);
    g_autoptr (RefPicture) out = rig_read (rig, buffer);

    fail_unless_equals_int (out->component[0].samples[100], 0);
    fail_unless_equals_int (out->component[0].samples[200], 255);
  }
}

static const struct {
  const char *between;
  GstVideoFormat format;
} conversions[] = {
  { "cudagray", FORMAT (NV12) },
  { "cudagray", FORMAT (P010_10LE) },
  { "cudagray ! cudarescale ! video/x-raw,format=GRAY16_LE", FORMAT (I420) },
  { "videoconvert ! video/x-raw,format=RGB", FORMAT (I420) },
};

TEST_EACH (test_range_follows_a_conversion, conversion, conversions)
{
  GstVideoFormat format = conversion.format;
  int shift = gst_video_format_get_info (format)->depth[0] - 8;
  g_autofree char *line = g_strdup_printf (
      "cudaminmax ! %s ! cudarescale auto-range=true", conversion.between);
  g_autoptr (RefPicture) in = new_spanning (format, 16 << shift, 40 << shift);

  for (int c = 1; c < 3; c++)
    ref_picture_fill_component (in, c, ref_picture_neutral (in));

  g_autoptr (RefPicture) out =
      process (line, in, "video/x-raw,format={GRAY8,RGB}");

  assert_equals_int (out->component[0].samples[100], 0);
  /* videoconvert may be off by 1 or 2, in a range of 28 sample values. */
  fail_unless (out->component[0].samples[200] >= 235, "the brightest is %d",
      out->component[0].samples[200]);
}

static const char *const value_changers[] = { "cudasobel", "cudarescale gain=2",
  "cudarescale auto-range=true", "cudagray method=red" };

TEST_EACH (test_changed_values_warn_once, changer, value_changers)
{
  g_autofree char *line = g_strdup_printf (
      "cudaminmax ! %s name=culprit ! cudabox ! cudarescale auto-range=true",
      changer);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = new_spanning (FORMAT (RGB), 50, 150);

  for (int i = 0; i < 3; i++)
    gst_buffer_unref (rig_feed (rig, in));
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "culprit.*cudaminmax");
}

TEST (test_measuring_again_ends_the_warning)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax ! cudarescale gain=0.5 ! " CHAIN, NULL);
  g_autoptr (RefPicture) in = new_spanning (FORMAT (GRAY8), 50, 150);
  g_autoptr (RefPicture) out = rig_process (rig, in);

  assert_equals_int (out->component[0].samples[100], 0);
  assert_equals_int (out->component[0].samples[200], 255);
}
