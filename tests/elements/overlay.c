/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What cudaoverlay draws, and where. tests/ops/draw.c checks how shapes look.
 */
#include "tests/support/rig.h"

#include <math.h>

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
color_at (const RefPicture *picture, int x, int y)
{
  return REF_CODE (picture, 0, x, y) << 16 | REF_CODE (picture, 1, x, y) << 8 |
      REF_CODE (picture, 2, x, y);
}

static int
count_color (const RefPicture *picture, int color)
{
  int width = picture->info.width, count = 0;

  for (int i = 0; i < width * picture->info.height; i++)
    count += color_at (picture, i % width, i / width) == color;
  return count;
}

static gboolean
differ (const RefPicture *a, const RefPicture *b)
{
  g_autofree char *difference = ref_picture_compare (a, b, 0);

  return difference != NULL;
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
      g_strdup_printf ("cudaoverlay zebra=%d", ref_picture_max_code (in) / 2);

  check_line (line, in, NULL);
}

TEST (test_nothing_to_draw_passes_the_buffer_on)
{
  g_autoptr (Rig) rig = rig_new ("cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();
  GstBuffer *buffer = ref_picture_to_buffer (in);
  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);

  fail_unless_equals_pointer (out, buffer);
}

TEST (test_paint_is_not_measured)
{
  const char *meter = "cudaminmax histogram-bins=64 sharpness=true";
  g_autofree char *line =
      g_strconcat (meter, " ! cudasobel output=overlay ! cudaoverlay", NULL);
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw,format=BGRx");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (YUY2), 320, 240, 1);
  g_autoptr (GstBuffer) out = rig_feed (rig, in);
  g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);

  assert_statistics (meter, in, NULL, fields);
  assert_statistics (meter, in, NULL, statistics_meta (out));
}

static RefPicture *
read_thermal_frame (void)
{
  g_autofree char *path = check_media_path (THERMAL);
  GstVideoInfo info;
  char *bytes;
  gsize size;

  gst_video_info_set_format (&info, FORMAT (GRAY16_LE), 320, 240);
  fail_unless (g_file_get_contents (path, &bytes, &size, NULL));

  g_autoptr (GstBuffer) file = gst_buffer_new_wrapped (bytes, size);
  return picture_from_default_layout (&info, file);
}

/* Where the centre of the sensor's pixel (172, 128) lands. */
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
  const GValue *transform =
      gst_structure_get_value (statistics_meta (buffer), "transform");
  double t[6];

  for (int i = 0; i < 6; i++)
    t[i] = g_value_get_double (gst_value_array_get_value (transform, i));
  fail_unless (fabs (t[0] * 172.5 + t[1] * 128.5 + t[2] - spot.x) < 1e-9);
  fail_unless (fabs (t[3] * 172.5 + t[4] * 128.5 + t[5] - spot.y) < 1e-9);

  /* The ring leaves the palette's last colour in sight, and is the same on all
   * four sides. */
  int x = spot.x, y = spot.y, ring = 0;
  fail_unless (REF_CODE (out, 0, x, y) > 240 && REF_CODE (out, 1, x, y) > 220);
  for (int away = 1; away < 20; away++) {
    gboolean is_ring = color_at (out, x + away, y) == HOT;

    ring += is_ring;
    assert_equals_int (color_at (out, x - away, y) == HOT, is_ring);
    assert_equals_int (color_at (out, x, y - away) == HOT, is_ring);
    assert_equals_int (color_at (out, x, y + away) == HOT, is_ring);
  }
  fail_unless (ring > 0);
}

/* Black but for one pixel of @code, which is then made black too. */
static RefPicture *
draw_reading (const char *meter, int code)
{
  g_autofree char *line = g_strconcat (meter, " ! cudaoverlay", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 0);

  REF_CODE (in, 0, 400, 200) = code;
  RefPicture *out = process (line, in, NULL);
  REF_CODE (out, 0, 400, 200) = 0;
  return out;
}

TEST_IF (test_readouts_are_in_the_users_unit, have_text ())
{
  g_autoptr (RefPicture) fifty =
      draw_reading ("cudaminmax value-scale=0.5 unit=K", 100);
  g_autoptr (RefPicture) same =
      draw_reading ("cudaminmax value-scale=0.25 unit=K", 200);
  g_autoptr (RefPicture) warmer =
      draw_reading ("cudaminmax value-scale=0.5 unit=K", 101);
  g_autoptr (RefPicture) other_unit =
      draw_reading ("cudaminmax value-scale=0.5 unit=F", 100);

  assert_picture (fifty, same, 0, "50 K from other codes");
  fail_unless (differ (fifty, warmer) && differ (fifty, other_unit));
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

  assert_equals_int_hex (color_at (out, 40, 150), WHITE);
  assert_equals_int_hex (color_at (out, 239, 150), WHITE);
  assert_equals_int_hex (color_at (out, 140, 199), WHITE);
  assert_equals_int_hex (color_at (out, 400, 200), ALARM);
  assert_equals_int_hex (color_at (out, 500, 200), ALARM);
  assert_equals_int_hex (color_at (out, 140, 150), 0x646464);
  assert_equals_int_hex (color_at (out, 450, 250), 0x646464);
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
    assert_equals_int_hex (color_at (out, 5 + i % 180, 5 + i / 180), 0x646464);
}

TEST (test_regions_follow_a_turn)
{
  g_autoptr (Rig) rig =
      rig_new ("cudarescale video-direction=90r ! cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();
  GstBuffer *buffer = ref_picture_to_buffer (in);

  gst_buffer_add_video_region_of_interest_meta (buffer, "", 200, 60, 300, 100);
  g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) out = rig_read (rig, drawn);
  int color = color_at (out, 200, 350);

  fail_unless (REF_CODE (out, 0, 200, 350) != REF_CODE (out, 2, 200, 350));
  assert_equals_int_hex (color_at (out, 300, 350), color);
  assert_equals_int_hex (color_at (out, 250, 200), color);
  assert_equals_int_hex (color_at (out, 250, 500), color);
  assert_equals_int_hex (color_at (out, 250, 350), 0x646464);
}

TEST (test_readouts_stay_up_between_measured_frames)
{
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax interval=1000000000 histogram-bins=16 ! cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();
  g_autoptr (RefPicture) measured = rig_process (rig, in);
  g_autoptr (RefPicture) later = rig_process (rig, in);

  fail_unless (differ (in, measured));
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
    fail_unless (differ (before, after), "%s", changes[i][1]);
    assert_picture (expected, after, 0, changes[i][1]);
  }
}

TEST (test_regions_do_not_linger)
{
  g_autoptr (Rig) rig = rig_new ("cudaoverlay", NULL);
  g_autoptr (RefPicture) in = new_gray_scene ();

  for (int i = 0; i < 3; i++) {
    GstBuffer *buffer = ref_picture_to_buffer (in);

    if (i == 1)
      gst_buffer_add_video_region_of_interest_meta (buffer, "", 9, 9, 40, 40);

    g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
    g_autoptr (RefPicture) out = rig_read (rig, drawn);
    assert_equals_int (differ (in, out), i == 1);
  }
}

#define BELT "zones=belt,x=300,y=200,width=200,height=100"

/* @line on a scene with @n_specks on the belt, which are then painted over. */
static RefPicture *
draw_belt (const char *line, int n_specks)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 100);

  for (int i = 0; i < n_specks; i++)
    REF_CODE (in, 0, 400 + 9 * i, 280) = 200;

  RefPicture *out = process (line, in, NULL);
  for (int i = 0; i < n_specks; i++)
    REF_CODE (out, 0, 400 + 9 * i, 280) = 100;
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

  fail_unless (differ (two, three));
}

static const char *const motion_parts[] = { "statistics", "zones" };

/* One thing of two sizes, below the rows that are compared. */
TEST_EACH_IF (test_moving_fraction_is_shown, part, motion_parts, have_text ())
{
  g_autofree char *line =
      g_strconcat ("cudamotion " BELT " ! cudaoverlay show=", part, NULL);
  g_autoptr (RefPicture) empty = new_gray_scene ();
  RefPicture *drawn[2];

  for (int i = 0; i < 2; i++) {
    g_autoptr (Rig) rig = rig_new (line, NULL);
    g_autoptr (RefPicture) in = new_gray_scene ();

    for (int k = 0; k < 20; k++)
      ref_picture_free (rig_process (rig, empty));
    for (int k = 0; k < 3 * 40 * 60 * (i + 1); k++)
      REF_CODE (in, k % 3, 340 + k / 120, 240 + k / 3 % 40) = 220;
    drawn[i] = rig_process (rig, in);
  }

  gboolean differs =
      memcmp (drawn[0]->component[0].codes, drawn[1]->component[0].codes,
          640 * 200 * sizeof (guint16)) != 0;
  ref_picture_free (drawn[0]);
  ref_picture_free (drawn[1]);
  fail_unless (differs);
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
        shared->component[0].codes[i], alone->component[0].codes[i]);
}

/* The maximum reads 0.1000, 0.1001 and -0.1000. */
TEST_IF (test_signs_and_decimals_are_shown, have_text ())
{
  g_autoptr (RefPicture) plus =
      draw_reading ("cudaminmax value-scale=0.001", 100);
  g_autoptr (RefPicture) more =
      draw_reading ("cudaminmax value-scale=0.001001", 100);
  g_autoptr (RefPicture) minus =
      draw_reading ("cudaminmax value-scale=-0.001", 100);

  fail_unless (differ (plus, more) && differ (plus, minus));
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
      fail_unless (differ (pictures->pdata[i], pictures->pdata[j]));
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

      while (color_at (out, x, top) == 0 && y < 359 &&
          color_at (out, x, y + 1) > color_at (out, x, y))
        y++;
      if (color_at (out, x, y) == WHITE)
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

    fail_unless (differ (in, out), "%s", line);
  }
}
