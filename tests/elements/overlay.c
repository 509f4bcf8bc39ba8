/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check what cudaoverlay draws, and where. tests/ops/draw.c checks
 * how the shapes look. */
#include "tests/support/footage.h"

#define RGB_OUT "video/x-raw,format=RGB"

#define WHITE 0xffffff
#define HOT 0xffd23c
#define ALARM 0xe5262b
#define REGION_TEXT 0x101418

static gboolean
have_text (void)
{
#ifdef HAVE_PANGO
  return TRUE;
#else
  check_report_missing ("Pango");
  return FALSE;
#endif
}

static int
count_color (const RefPicture *picture, int color)
{
  int width = picture->info.width, count = 0;

  for (int i = 0; i < width * picture->info.height; i++)
    count += picture_color_at (picture, i % width, i / width) == color;
  return count;
}

static RefPicture *
new_gray_scene (void)
{
  return picture_new_flat (FORMAT (RGB), 640, 360, 100);
}

TEST_EACH (test_zebra, format, all_formats)
{
  g_autoptr (RefPicture) in = picture_new_noise (format, 45, 19, 1);
  g_autofree char *line =
      g_strdup_printf ("cudaoverlay zebra=%d", ref_picture_max_value (in) / 2);

  check_line (line, in, NULL);
}

/* The centre of the sensor's pixel (172, 128) lands at (@x, @y). */
static const struct {
  const char *geometry;
  int width, height;
  double x, y;
} hot_spots[] = {
  { "", 960, 720, 517.5, 385.5 },
  { "video-direction=90r", 720, 960, 334.5, 517.5 },
  { "video-direction=horiz crop-left=20", 900, 720, 442.5, 385.5 },
  { "video-direction=90l", 1000, 960, 525.5, 442.5 },
  { "video-direction=180 ! video/x-raw,width=320,height=240 ! "
    "cudarescale video-direction=90r crop-top=40",
      600, 960, 385.5, 442.5 },
};

TEST_EACH_IF (test_hot_spot, spot, hot_spots, check_have_media (THERMAL))
{
  g_autofree char *line = g_strdup_printf (
      "cudaminmax ! cudarescale auto-range=true palette=viridis %s ! "
      "video/x-raw,width=%d,height=%d,pixel-aspect-ratio=1/1 ! "
      "cudaoverlay font-desc=\"Bold 20px\"",
      spot.geometry, spot.width, spot.height);
  g_autoptr (Rig) rig = rig_new (line, RGB_OUT);
  g_autoptr (RefPicture) in = read_thermal_frame ();
  g_autoptr (GstBuffer) buffer = rig_feed (rig, in);
  g_autoptr (RefPicture) out = rig_read (rig, buffer);
  assert_maps_point (
      statistics_meta (buffer), "transform", 0, 172.5, 128.5, spot.x, spot.y);

  /* The ring leaves the palette's last colour in sight, and is the same on all
   * four sides. */
  int x = spot.x, y = spot.y, ring = 0;
  fail_unless (
      REF_SAMPLE (out, 0, x, y) > 240 && REF_SAMPLE (out, 1, x, y) > 220);
  for (int away = 1; away < 20; away++) {
    gboolean is_ring = picture_color_at (out, x + away, y) == HOT;

    ring += is_ring;
    assert_equals_int (picture_color_at (out, x - away, y) == HOT, is_ring);
    assert_equals_int (picture_color_at (out, x, y - away) == HOT, is_ring);
    assert_equals_int (picture_color_at (out, x, y + away) == HOT, is_ring);
  }
  fail_unless (ring > 0);
}

/* Measures a black frame with one pixel of @value. That pixel is made black in
 * the output, so that only the readout can differ. */
static RefPicture *
draw_reading (const char *settings, int value)
{
  g_autofree char *line =
      g_strconcat ("cudaminmax ", settings, " ! cudaoverlay", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 0);

  REF_SAMPLE (in, 0, 400, 200) = value;
  RefPicture *out = process (line, in, NULL);
  REF_SAMPLE (out, 0, 400, 200) = 0;
  return out;
}

static const struct {
  const char *first, *second;
  int second_value; /* The first meter reads a sample value of 100. */
  gboolean look_alike;
} readings[] = {
  { "value-scale=0.5 unit=K", "value-scale=0.25 unit=K", 200, TRUE },
  { "value-scale=0.5 unit=K", "value-scale=0.5 unit=K", 101 },
  { "value-scale=0.5 unit=K", "value-scale=0.5 unit=F", 100 },
  /* The maximum reads 0.1000, against 0.1001 and -0.1000. */
  { "value-scale=0.001", "value-scale=0.001001", 100 },
  { "value-scale=0.001", "value-scale=-0.001", 100 },
};

TEST_EACH_IF (test_readouts_show_the_users_unit, row, readings, have_text ())
{
  g_autoptr (RefPicture) one = draw_reading (row.first, 100);
  g_autoptr (RefPicture) other = draw_reading (row.second, row.second_value);

  assert_equals_int (!pictures_differ (one, other), row.look_alike);
}

static RefPicture *
draw_zones (const char *zones, const char *alarms)
{
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax ! cudaoverlay show=zones font-desc=\"Bold 20px\"", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();

  g_object_set (rig->first, "zones", zones, "alarms", alarms, NULL);
  return rig_process (rig, in);
}

TEST (test_zone_outlines_show_alarms)
{
  g_autoptr (RefPicture) out = draw_zones (
      "a,x=40,y=100,width=200,height=100; b,points=<400,100,600,300,400,300>",
      "hot,zone=b,field=mean,above=99; cold,zone=a,field=mean,below=99");

  assert_equals_int_hex (picture_color_at (out, 40, 150), WHITE);
  assert_equals_int_hex (picture_color_at (out, 239, 150), WHITE);
  assert_equals_int_hex (picture_color_at (out, 140, 199), WHITE);
  assert_equals_int_hex (picture_color_at (out, 400, 200), ALARM);
  assert_equals_int_hex (picture_color_at (out, 500, 200), ALARM);
  assert_equals_int_hex (picture_color_at (out, 140, 150), 0x646464);
  assert_equals_int_hex (picture_color_at (out, 450, 250), 0x646464);
}

/* As markup or as a format, some of these characters would leave no trace. */
TEST_IF (test_every_character_of_a_label_is_drawn, have_text ())
{
  static const char label[] = "Tür <b>&%s \"1\" 門";
  g_autoptr (GString) text =
      g_string_new ("a,x=9,y=99,width=9,height=9,ignore=true,label=\"");
  int untouched = G_MAXINT;

  for (const char *next = label; *next; next = g_utf8_next_char (next)) {
    g_string_append (text, *next == '"' ? "\\" : "");
    g_string_append_unichar (text, g_utf8_get_char (next));

    g_autofree char *zones = g_strconcat (text->str, "\"", NULL);
    g_autoptr (RefPicture) out = draw_zones (zones, NULL);
    int left = count_color (out, 0x646464);
    fail_unless (left < untouched, "%s is no longer than the last", zones);
    untouched = left;
  }
}

static int
count_text_of_regions (int n_regions)
{
  g_autoptr (Rig) rig = rig_new ("cudaoverlay font-desc=\"Bold 20px\"", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();
  GstBuffer *buffer = ref_picture_to_buffer (in);

  for (int i = 0; i < n_regions; i++)
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "car", 300 + i, 150, 40, 40);

  g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) out = rig_read (rig, drawn);
  return count_color (out, REGION_TEXT);
}

TEST_IF (test_labels_do_not_cover_each_other, have_text ())
{
  int of_one = count_text_of_regions (1);

  fail_unless (of_one > 0);
  assert_equals_int (count_text_of_regions (7), 7 * of_one);
}

TEST (test_readouts_leave_an_ignored_clock_in_sight)
{
  g_autoptr (RefPicture) in = new_gray_scene ();
  g_autoptr (RefPicture) out = process (
      "cudaminmax zones=clock,width=200,height=40,ignore=true ! cudaoverlay",
      in, NULL);

  for (int i = 0; i < 180 * 30; i++)
    assert_equals_int_hex (
        picture_color_at (out, 5 + i % 180, 5 + i / 180), 0x646464);
}

TEST (test_regions_follow_a_rotation)
{
  g_autoptr (Rig) rig =
      rig_new ("cudarescale video-direction=90r ! cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();
  GstBuffer *buffer =
      picture_with_regions (in, "", &(CfRect){ 200, 60, 300, 100 }, 1);
  g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) out = rig_read (rig, drawn);
  int color = picture_color_at (out, 200, 350);

  fail_unless (REF_SAMPLE (out, 0, 200, 350) != REF_SAMPLE (out, 2, 200, 350));
  assert_equals_int_hex (picture_color_at (out, 300, 350), color);
  assert_equals_int_hex (picture_color_at (out, 250, 200), color);
  assert_equals_int_hex (picture_color_at (out, 250, 500), color);
  assert_equals_int_hex (picture_color_at (out, 250, 350), 0x646464);
}

TEST (test_readouts_stay_up_between_measured_frames)
{
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax interval=1000000000 histogram-bins=16 ! cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();
  g_autoptr (RefPicture) measured = rig_process (rig, in);
  g_autoptr (RefPicture) later = rig_process (rig, in);

  fail_unless (pictures_differ (in, measured));
  assert_picture (measured, later, 0, "the next frame");
}

/* The layout is kept between measured frames, but for these changes. */
TEST (test_changes_show_between_measured_frames)
{
  static const char *const changes[][2] = { { "cudarescale", "palette=turbo" },
    { "cudarescale", "video-direction=horiz" }, { "cudaoverlay", "zebra=90" },
    { "cudaoverlay", "font-desc=14px" }, { "cudaoverlay", "show=zones" } };
  const char *line =
      "cudaminmax interval=100000000000 "
      "zones=a,x=99,y=99,width=99,height=99 ! "
      "cudarescale name=cudarescale ! cudaoverlay name=cudaoverlay";
  g_autoptr (RefPicture) in = new_gray_scene ();

  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++) {
    g_autoptr (Rig) running = rig_new (line, RGB_OUT);
    g_autoptr (Rig) fresh = rig_new (line, RGB_OUT);
    g_auto (GStrv) setting = g_strsplit (changes[i][1], "=", 2);
    g_autoptr (RefPicture) before = rig_process (running, in);

    for (int k = 0; k < 2; k++) {
      g_autoptr (GstElement) element = gst_bin_get_by_name (
          GST_BIN ((k ? fresh : running)->bin), changes[i][0]);

      gst_util_set_object_arg (G_OBJECT (element), setting[0], setting[1]);
    }

    g_autoptr (RefPicture) after = rig_process (running, in);
    g_autoptr (RefPicture) expected = rig_process (fresh, in);
    fail_unless (pictures_differ (before, after), "%s", changes[i][1]);
    assert_picture (expected, after, 0, changes[i][1]);
  }
}

TEST (test_regions_do_not_linger)
{
  g_autoptr (Rig) rig = rig_new ("cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();

  for (int i = 0; i < 3; i++) {
    GstBuffer *buffer =
        picture_with_regions (in, "", &(CfRect){ 9, 9, 40, 40 }, i == 1);

    g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
    g_autoptr (RefPicture) out = rig_read (rig, drawn);
    assert_equals_int (pictures_differ (in, out), i == 1);
  }
}

#define BELT "zones=belt,x=300,y=200,width=200,height=100"

/* Runs @line on a belt with @n_specks, which are painted over in the output. */
static RefPicture *
draw_belt (const char *line, int n_specks)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 100);

  for (int i = 0; i < n_specks; i++)
    REF_SAMPLE (in, 0, 400 + 9 * i, 280) = 200;

  RefPicture *out = process (line, in, NULL);
  for (int i = 0; i < n_specks; i++)
    REF_SAMPLE (out, 0, 400 + 9 * i, 280) = 100;
  return out;
}

static const char *const counters[] = {
  "cudablobs ! cudaoverlay show=statistics",
  "cudablobs " BELT " ! cudaoverlay show=zones",
  "cudaminmax " BELT " ! cudablobs " BELT " ! cudaoverlay show=zones",
};

TEST_EACH_IF (test_counts_are_shown, line, counters, have_text ())
{
  g_autoptr (RefPicture) two = draw_belt (line, 2);
  g_autoptr (RefPicture) three = draw_belt (line, 3);

  fail_unless (pictures_differ (two, three));
}

static const char *const motion_parts[] = { "statistics", "zones" };

/* The object lies below the rows that the test compares. */
static RefPicture *
draw_moving_object (const char *part, int width)
{
  g_autofree char *line =
      g_strconcat ("cudamotion " BELT " ! cudaoverlay show=", part, NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();

  for (int i = 0; i < 20; i++)
    gst_buffer_unref (rig_feed (rig, in));
  for (int c = 0; c < 3; c++)
    picture_fill_rect (in, c, (CfRect){ 340, 240, width, 40 }, 220);
  return rig_process (rig, in);
}

TEST_EACH_IF (test_moving_fraction_is_shown, part, motion_parts, have_text ())
{
  g_autoptr (RefPicture) small = draw_moving_object (part, 60);
  g_autoptr (RefPicture) large = draw_moving_object (part, 120);

  fail_unless (memcmp (small->component[0].samples, large->component[0].samples,
                   640 * 200 * sizeof (guint16)) != 0);
}

/* A second label would lie inside the zone, and a second rim would be darker.
 */
TEST (test_analysers_share_a_zone)
{
  g_autoptr (RefPicture) alone =
      draw_belt ("cudaminmax " BELT " ! cudaoverlay show=zones", 1);
  g_autoptr (RefPicture) shared = draw_belt (
      "cudaminmax " BELT " ! cudablobs " BELT " ! cudaoverlay show=zones", 1);

  for (int i = 640 * 200; i < 640 * 360; i++)
    assert_equals_int (
        shared->component[0].samples[i], alone->component[0].samples[i]);
}

TEST (test_show_picks_what_is_drawn)
{
  static const char *const parts[] = { "statistics", "zones", "histogram",
    "scale", "regions" };
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 640, 360, 1);
  g_autoptr (GPtrArray) pictures =
      g_ptr_array_new_with_free_func ((GDestroyNotify) ref_picture_free);

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++) {
    g_autofree char *line = g_strdup_printf (
        "cudaminmax histogram-bins=8 zones=a,x=99,y=99,width=99,height=99 ! "
        "cudarescale palette=turbo ! cudaoverlay show=%s",
        parts[i]);

    g_ptr_array_add (pictures, process (line, in, RGB_OUT));
    for (gsize j = 0; j < i; j++)
      fail_unless (pictures_differ (pictures->pdata[i], pictures->pdata[j]));
  }

  g_autoptr (RefPicture) bare =
      process ("cudarescale palette=turbo", in, RGB_OUT);
  assert_picture (bare, pictures->pdata[4], 0, "without regions");
}

TEST (test_scale_has_the_palettes_colours)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 128);
  g_autoptr (RefPicture) out =
      process ("cudarescale palette=black-hot ! cudaoverlay", in, RGB_OUT);
  int longest = 0;

  /* The bar is the column that goes from black, at its top, down to white. */
  for (int x = 560; x < 640; x++) {
    for (int top = 0; top < 360; top++) {
      int y = top;

      while (picture_color_at (out, x, top) == 0 && y < 359 &&
          picture_color_at (out, x, y + 1) > picture_color_at (out, x, y))
        y++;
      if (picture_color_at (out, x, y) == WHITE)
        longest = MAX (longest, y - top);
    }
  }
  fail_unless (longest > 100, "the bar has %d rows", longest);
}

TEST_EACH (test_tiny_frames_and_huge_fonts, size, odd_sizes)
{
  g_autoptr (RefPicture) in =
      picture_new_flat (FORMAT (NV12), size.width, size.height, 100);

  for (int i = 0; i < 2; i++) {
    g_autofree char *line =
        g_strdup_printf ("cudaminmax histogram-bins=4096 "
                         "zones=a,x=-999999,width=1999998,height=1"
                         " ! cudaoverlay font-desc=\"%s\"",
            i ? "Nonesuch 99999" : "0.01px");
    g_autoptr (RefPicture) out = process (line, in, NULL);

    fail_unless (pictures_differ (in, out), "%s", line);
  }
}

TEST_IF (test_the_first_of_two_analysers_is_drawn_too, have_text ())
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax alarms=a,field=mean,above=1 ! "
                                 "cudaminmax interval=200000000 ! cudaoverlay",
      RGB_OUT);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (RGB), 640, 480, 90);

  for (int i = 0; i < 3; i++) {
    g_autoptr (RefPicture) out = rig_process (rig, in);

    fail_unless (count_color (out, ALARM) > 0);
  }
}
