/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check cudarescale's gain-map-location and offset-map-location. */

#include "tests/support/rig.h"

#include <glib/gstdio.h>
#include <math.h>

#define WIDTH 21
#define HEIGHT 10
#define COUNT (WIDTH * HEIGHT)
#define HEADER "Pf\n21 10\n-1.0\n"

static const struct {
  const char *header;
  gboolean big_endian;
} good_files[] = {
  { HEADER },
  { "Pf\n21 10\n1.0\n", TRUE },
  { "Pf\n21 10\n-1\n" },
  { "Pf\n21 10\n-1.000000e+00\n" },
  { "Pf\r\n21 10\r\n-1.0\r\n" },
  { "Pf\n# flat field\n21 10\n# little-endian\n-1.0\n" },
  { "Pf 21\t\n 10  \n\n1\n", TRUE },
};

static const struct {
  const char *header; /* NULL means that there is no file. */
  int n_factors;
  float last_factor;
  const char *cause;
} bad_files[] = {
  { NULL, 0, 1, "no such file" },
  { "", 0, 1, "PFM|header|empty|truncated" },
  { "P5\n21 10\n255\n", COUNT, 1, "not a.* PFM" },
  { "Pf\n21", 0, 1, "header|truncated" },
  { "Pf\n21 ten\n-1.0\n", COUNT, 1, "header" },
  { "Pf\n21 10\n0\n", COUNT, 1, "header|scale" },
  { HEADER, 0, 1, "truncated" },
  { HEADER, COUNT - 1, 1, "truncated" },
  { "PF\n21 10\n-1.0\n", COUNT, 1, "channel" },
  { "Pf\n10 21\n-1.0\n", COUNT, 1, "10x21.*21x10" },
  { "Pf\n-21 10\n-1.0\n", COUNT, 1, "header|21x10" },
  { "Pf\n2000000000 2000000000\n-1.0\n", COUNT, 1, "header|21x10" },
  { "Pf\n4294967317 10\n-1.0\n", COUNT, 1, "header|21x10" },
  { HEADER, COUNT, NAN, "finite" },
  { HEADER, COUNT, INFINITY, "finite" },
};

static char *folder, *path;
static float factors[COUNT];
static RefPicture *gray;

static void
set_up (void)
{
  folder = g_dir_make_tmp ("cudafilters-XXXXXX", NULL);
  fail_unless (folder);
  /* A format string or a launch line would mangle this name. */
  path = g_build_filename (folder, "50%s gain! map.pfm", NULL);
  gray = picture_new_noise (FORMAT (GRAY8), WIDTH, HEIGHT, 1);
  for (int i = 0; i < COUNT; i++)
    factors[i] = 0.25F + (float) (i * 37 % COUNT) / 140;
}

static void
tear_down (void)
{
  g_remove (path);
  g_rmdir (folder);
  g_free (path);
  g_free (folder);
  ref_picture_free (gray);
}

SUITE_HOOK (add_fixture)
{
  tcase_add_checked_fixture (tests, set_up, tear_down);
}

/* Writes only @n_factors. A PFM file starts with the bottom row. */
static void
write_map (const char *header, gboolean big_endian, int n_factors)
{
  g_autoptr (GString) file = g_string_new (header);

  for (int i = 0; i < n_factors; i++) {
    float factor = factors[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH];
    guint8 bytes[4];

    if (big_endian)
      GST_WRITE_FLOAT_BE (bytes, factor);
    else
      GST_WRITE_FLOAT_LE (bytes, factor);
    g_string_append_len (file, (char *) bytes, sizeof bytes);
  }
  fail_unless (g_file_set_contents (path, file->str, file->len, NULL));
}

static Rig *
new_rig (void)
{
  Rig *rig = rig_prepare ("cudarescale", "video/x-raw,width=21,height=10");

  g_object_set (rig->first, "gain-map-location", path, NULL);
  return rig;
}

static void
assert_mapped (Rig *rig, const RefPicture *in)
{
  CfScaleParams params = { .gain = 1,
    .gain_map = &(CfPixelMap){ WIDTH, HEIGHT, factors, 1 } };
  g_autoptr (RefPicture) actual = rig_process (rig, in);
  fail_unless (actual->info.finfo == in->info.finfo);
  fail_unless (actual->info.width == WIDTH && actual->info.height == HEIGHT);
  assert_scaled (in, actual, &params);
}

TEST_EACH (test_good_file, file, good_files)
{
  g_autoptr (Rig) rig = new_rig ();

  /* In a little-endian file, the data then starts as white space. */
  factors[COUNT - WIDTH] = GST_READ_FLOAT_LE ((guint8 *) "\n \x80\x3f");
  write_map (file.header, file.big_endian, COUNT);
  fail_unless (rig_start (rig), "%s", inbox_error_text (rig->inbox));
  assert_mapped (rig, gray);
}

TEST_EACH (test_bad_file, file, bad_files)
{
  g_autoptr (Rig) rig = new_rig ();

  factors[WIDTH - 1] = file.last_factor;
  if (file.header)
    write_map (file.header, FALSE, file.n_factors);

  if (rig_start (rig)) {
    fail_if (rig_push (rig, gray) == GST_FLOW_OK);
    fail_unless_equals_int (gst_harness_buffers_received (rig->harness), 0);
  }
  const char *text = inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, file.cause);
  fail_unless (strstr (text, path), "'%s' does not name the file", text);
}

TEST (test_map_changes_while_playing)
{
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (NV12), WIDTH, HEIGHT, 1);
  g_autoptr (Rig) rig = rig_new ("cudarescale", NULL);

  for (int round = 0; round < 6; round++) {
    /* In the other rounds, setting the same location must reload the map. */
    if (round % 2 == 0) {
      g_object_set (rig->first, "gain-map-location", NULL, NULL);
      rig_check (rig, in);
    }
    for (int i = 0; i < COUNT; i++)
      factors[i] *= 0.7F;
    write_map (HEADER, FALSE, COUNT);
    g_object_set (rig->first, "gain-map-location", path, NULL);
    assert_mapped (rig, in);
  }
}

TEST (test_map_stops_fitting)
{
  g_autoptr (Rig) rig = new_rig ();

  write_map (HEADER, FALSE, COUNT);
  fail_unless (rig_start (rig));
  assert_mapped (rig, gray);

  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw,width=42,height=20");
  fail_if (rig_push (rig, gray) == GST_FLOW_OK);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "21x10.*42x20");
}

/* The dark frame has a level of about 1000, and a hot pixel. */
static RefPicture *
write_dark_frame (int signal)
{
  RefPicture *frame = picture_new_flat (FORMAT (GRAY16_LE), WIDTH, HEIGHT, 0);

  for (int i = 0; i < COUNT; i++) {
    int dark = i == 50 ? 9000 : 950 + i * 37 % 101;

    factors[i] = dark + 0.25F;
    frame->component[0].samples[i] = dark + signal;
  }
  write_map (HEADER, FALSE, COUNT);
  return frame;
}

static Rig *
new_dark_rig (const char *line, const char *caps)
{
  Rig *rig = rig_prepare (line, caps);
  g_autoptr (GstElement) rescale =
      gst_bin_get_by_name (GST_BIN (rig->bin), "rescale");

  g_object_set (rescale, "offset-map-location", path, NULL);
  fail_unless (rig_start (rig));
  return rig;
}

TEST (test_dark_frame_is_subtracted_before_the_gain)
{
  g_autoptr (RefPicture) in = write_dark_frame (100);
  g_autoptr (Rig) rig =
      new_dark_rig ("cudarescale name=rescale gain=8 offset=5", NULL);
  g_autoptr (RefPicture) out = rig_process (rig, in);

  assert_flat (out, 0, 8 * 100 - 2 + 5);
}

static const GstVideoFormat dark_formats[] = { FORMAT (NV12), FORMAT (YUY2),
  FORMAT (RGBA), FORMAT (P010_10LE) };

TEST_EACH (test_both_maps, format, dark_formats)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, WIDTH, HEIGHT, 1);
  CfPixelMap map = { WIDTH, HEIGHT, factors, 1 };

  for (int i = 0; i < COUNT; i++)
    factors[i] *= 2;
  write_map (HEADER, FALSE, COUNT);
  g_autoptr (Rig) rig = new_dark_rig ("cudarescale name=rescale", NULL);
  g_object_set (rig->first, "gain-map-location", path, NULL);
  g_autoptr (RefPicture) out = rig_process (rig, in);
  assert_scaled (in, out,
      &(CfScaleParams){ .gain = 1, .gain_map = &map, .offset_map = &map });
}

/* The range is 100 sample values wide, and the signal lies at its middle. */
TEST (test_auto_range_allows_for_the_dark_level)
{
  g_autoptr (RefPicture) in = write_dark_frame (5000);

  factors[50] = 1000;
  REF_SAMPLE (in, 0, 50 % WIDTH, 50 / WIDTH) = 6000;
  write_map (HEADER, FALSE, COUNT);
  g_autoptr (Rig) rig =
      new_dark_rig ("cudaminmax ! cudarescale name=rescale auto-range=true",
          "video/x-raw,format=GRAY8");
  g_autoptr (RefPicture) out = rig_process (rig, in);
  g_autoptr (RefPicture) middle =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 128);
  assert_picture (middle, out, 2, "the flat scene");
}

/* An even dark level then changes neither the picture nor the scale. */
TEST (test_scale_agrees_with_the_readouts)
{
  static const char line[] =
      "cudaminmax ! cudarescale name=rescale auto-range=true palette=black-hot"
      " ! capsfilter caps=video/x-raw,width=21,height=10 ! cudarescale"
      " ! cudaoverlay show=scale";
  static const char caps[] = "video/x-raw,format=RGB,width=420,height=200";
  g_autoptr (RefPicture) in = write_dark_frame (5000);
  g_autoptr (RefPicture) plain = process (line, in, caps);

  for (int i = 0; i < COUNT; i++)
    factors[i] = 3000;
  write_map (HEADER, FALSE, COUNT);
  g_autoptr (Rig) rig = new_dark_rig (line, caps);
  g_autoptr (RefPicture) out = rig_process (rig, in);
  assert_picture (plain, out, 0, "the picture with its scale");
}

TEST (test_bad_offset_map)
{
  g_autoptr (RefPicture) in = write_dark_frame (100);
  g_autoptr (Rig) rig = new_dark_rig ("cudarescale name=rescale gain=4", NULL);

  for (int i = 0; i < 2; i++) {
    g_autoptr (RefPicture) out = rig_process (rig, in);

    assert_flat (out, 0, 399);
    write_map ("Pf\n10 21\n-1.0\n", FALSE, COUNT);
    if (i == 0)
      g_object_set (rig->first, "offset-map-location", path, NULL);
  }
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "offset map.*10x21.*21x10");

  g_autoptr (Rig) other = new_dark_rig ("cudarescale name=rescale", NULL);
  rig_assert_error (other, in, GST_FLOW_ERROR, "offset map.*10x21.*21x10");
}
