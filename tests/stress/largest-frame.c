/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests send frames with the most pixels that are allowed through the
 * elements whose sums grow with the frame. The picture is so plain that the
 * right results can be written down: its left quarter is dark, and the rest is
 * bright except for a dark bar near the last pixel. */
#include "tests/stress/stress.h"
#include "tests/support/rig.h"

#define WIDTH CF_MAX_SIDE
#define HEIGHT (CF_MAX_PIXELS / CF_MAX_SIDE)

typedef struct {
  guint8 dark, bright;
} Tones;

static const Tones usual = { 60, 200 };
static const CfRect bar = { WIDTH - 900, HEIGHT - 400, 800, 300 };

static void
draw_row (guint8 *row, int y, Tones tones)
{
  memset (row, tones.dark, WIDTH / 4);
  memset (row + WIDTH / 4, tones.bright, WIDTH - WIDTH / 4);
  if (y >= bar.y && y < bar.y + bar.height)
    memset (row + bar.x, tones.dark, bar.width);
}

static GstBuffer *
feed (Rig *rig, Tones tones)
{
  guint8 *pixels = g_malloc (CF_MAX_PIXELS);
  GstVideoInfo info;

  gst_video_info_set_format (&info, FORMAT (GRAY8), WIDTH, HEIGHT);
  for (gsize y = 0; y < HEIGHT; y++)
    draw_row (pixels + y * WIDTH, y, tones);
  return rig_convert (
      rig, &info, gst_buffer_new_wrapped (pixels, CF_MAX_PIXELS));
}

/* Takes @buffer, which must show the picture in @tones. */
static void
assert_tones (GstBuffer *buffer, Tones tones, gboolean is_upside_down)
{
  guint8 row[WIDTH];
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  assert_equals_int (map.size, CF_MAX_PIXELS);
  for (gsize y = 0; y < HEIGHT; y++) {
    const guint8 *actual = map.data + y * WIDTH;
    int difference = 0;

    draw_row (row, is_upside_down ? HEIGHT - 1 - y : y, tones);
    for (int x = 0; x < WIDTH; x++)
      difference |= actual[x] ^ row[is_upside_down ? WIDTH - 1 - x : x];
    fail_if (difference, "row %zu is wrong", y);
  }
  gst_buffer_unmap (buffer, &map);
  gst_buffer_unref (buffer);
}

static void
check_filter (const char *line, Tones expected, gboolean is_upside_down)
{
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw,format=GRAY8");

  assert_tones (feed (rig, usual), expected, is_upside_down);
}

static void
check_average (const char *line, Tones second, Tones expected)
{
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw,format=GRAY8");

  assert_tones (feed (rig, usual), usual, FALSE);
  assert_tones (feed (rig, second), expected, FALSE);
}

TEST (test_largest_frame_filtered)
{
  check_filter ("cudawarp roll=180", usual, TRUE);
  /* These are 255 times the square roots of 60 / 255 and 200 / 255. */
  check_filter ("cudatone gamma=2", (Tones){ 124, 226 }, FALSE);
  /* Nothing is clipped, and a quarter of the pixels are dark. */
  check_filter (
      "cudatone local-contrast=1000 tiles=1", (Tones){ 64, 255 }, FALSE);
  check_average (
      "cudadenoise method=average", (Tones){ 80, 100 }, (Tones){ 70, 150 });
  check_average ("cudadenoise", (Tones){ 200, 60 }, (Tones){ 200, 60 });
}

static void
check_blob (const char *settings, int count, const CfRect *box, int n_holes)
{
  g_autofree char *line = g_strconcat ("cudablobs shape=true ", settings, NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);

  gst_buffer_unref (feed (rig, usual));

  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, "cudablobs");
  g_autofree char *expected =
      g_strdup_printf ("blob,x=%d,y=%d,width=%d,height=%d,area=%d,holes=%d",
          box->x, box->y, box->width, box->height,
          box->width * box->height - n_holes * bar.width * bar.height, n_holes);
  assert_equals_int (int_field (fields, "count"), count);

  /* The hole tilts the axis a little. */
  const GstStructure *blob = item_of (fields, "blobs", count - 1);
  assert_has (blob, expected);
  g_assert_cmpfloat_with_epsilon (double_field (blob, "angle"), 0, 0.1);
  g_assert_cmpfloat_with_epsilon (
      double_field (blob, "length"), box->width, 0.005 * box->width);
  g_assert_cmpfloat_with_epsilon (
      double_field (blob, "breadth"), box->height, 0.005 * box->height);
  assert_equals_float (
      double_field (blob, "green"), n_holes ? usual.bright : usual.dark);
}

TEST (test_largest_frame_measured)
{
  const CfRect bright = { WIDTH / 4, 0, WIDTH - WIDTH / 4, HEIGHT };

  check_blob ("method=otsu", 1, &bright, 1);
  check_blob ("method=color saturation=<0,1> value=<0.5,1>", 1, &bright, 1);
  /* The larger blob is the dark side of the step. */
  check_blob ("method=local invert=true", 2, &bar, 0);
}
