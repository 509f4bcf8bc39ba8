/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check how an analyser parses zones, and which pixels they
 * hold. */

#include "tests/support/rig.h"

#define WIDTH 90
#define HEIGHT 61
#define MEASURES \
  "cudaminmax clip=0.03125 dark-threshold=60 bright-threshold=190 " \
  "change-threshold=40 difference=true sharpness=true histogram-bins=10"

static void
append_zone (GString *text, const char *name, const Polygon *polygon)
{
  g_string_append_printf (text, "; %s,points=", name);
  for (int i = 0; i < 2 * polygon->n_corners; i++)
    g_string_append_printf (text, "%c%d", i ? ',' : '<', polygon->points[i]);
  g_string_append_c (text, '>');
}

/* Checks @fields against the pixels of @zone that are not in @ignored. A NULL
 * @zone is the whole frame. */
static void
assert_area (const GstStructure *fields, const RefPicture *in,
    const RefPicture *previous, const Polygon *zone, const Polygon *ignored)
{
  guint8 inside[HEIGHT * WIDTH];

  for (int i = 0; i < WIDTH * HEIGHT; i++)
    inside[i] = (!zone || polygon_holds (zone, i % WIDTH, i / WIDTH)) &&
        !polygon_holds (ignored, i % WIDTH, i / WIDTH);
  if (!memchr (inside, TRUE, sizeof inside)) {
    fail_if (gst_structure_has_field (fields, "mean"));
    return;
  }

  g_autoptr (GstStructure) expected =
      model_minmax_area (MEASURES, in, previous, inside);
  g_autoptr (GstStructure) actual = gst_structure_copy (fields);
  gst_structure_set_name (actual, "cudaminmax");
  gst_structure_remove_fields (
      actual, "zones", "width", "height", "depth", NULL);
  g_autofree char *wrong = model_compare_results (expected, actual);
  fail_if (wrong, "%s: %s", gst_structure_get_name (fields), wrong);
}

/* These polygons cross themselves, each other and the frame's edges. */
static Polygon
random_polygon (GRand *random)
{
  Polygon polygon = { random_int (random, 3, 8) };

  for (int i = 0; i < 2 * polygon.n_corners; i++)
    polygon.points[i] = random_int (random, -20, (i % 2 ? HEIGHT : WIDTH) + 20);
  return polygon;
}

TEST_EACH (test_polygons, format, all_formats)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (format);
  g_autoptr (Rig) rig = rig_new (MEASURES, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (RefPicture) previous = NULL;
  Polygon ignored = random_polygon (random), zones[63];
  int n_zones = format == FORMAT (NV12) ? 63 : 3;

  append_zone (text, "hole,ignore=true", &ignored);
  for (int i = 0; i < n_zones; i++) {
    g_autofree char *name = g_strdup_printf ("zone%d", i);

    zones[i] = random_polygon (random);
    append_zone (text, name, &zones[i]);
  }
  g_object_set (rig->first, "zones", text->str, NULL);

  for (int frame = 0; frame < 2; frame++) {
    RefPicture *in = picture_new_noise (format, WIDTH, HEIGHT, frame);
    g_autoptr (GstStructure) fields = rig_measure (rig, in);

    assert_area (fields, in, previous, NULL, &ignored);
    assert_equals_int (length_of (fields, "zones"), n_zones);
    for (int i = 0; i < n_zones; i++)
      assert_area (
          item_of (fields, "zones", i), in, previous, &zones[i], &ignored);
    g_clear_pointer (&previous, ref_picture_free);
    previous = in;
  }
  inbox_take_warnings (rig->inbox, "holds no pixel");
}

static const char *const spellings[] = {
  "door,x=10,y=20,width=100,height=30;road,points=<0,0,80,20,50,60>",
  "  door , x = 10 , y = 20,\twidth=100, height=30 ; road, points = < 0, 0, "
  "80, 20, 50, 60 > ;",
  "\xef\xbb\xbf"
  "door,x=10,y=20,\r\n  width=100,height=30;\r\n\r\nroad,points=<0,0,\r\n"
  "80,20,\r\n50,60>;\r\n",
  "door,x=10.0,y=19.7,width=1e2,height=30.5;road,points=<0.0,0,80,20.0,50,60>",
  "door,height=(int)30,x=(double)10,y=\"20\",width=100,ignore=false;"
  "road,points=(int)<0,0,80,20,50,60>",
};

TEST_EACH (test_spellings, text, spellings)
{
  const Polygon door = { 4, { 10, 20, 110, 20, 110, 50, 10, 50 } },
                road = { 3, { 0, 0, 80, 20, 50, 60 } }, none = { 0 };
  g_autoptr (Rig) rig = rig_new (MEASURES, NULL);
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (I420), WIDTH, HEIGHT, 1);

  g_object_set (rig->first, "zones", text, NULL);
  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  fail_unless (gst_structure_has_name (item_of (fields, "zones", 0), "door"));
  fail_unless (gst_structure_has_name (item_of (fields, "zones", 1), "road"));
  assert_area (item_of (fields, "zones", 0), in, NULL, &door, &none);
  assert_area (item_of (fields, "zones", 1), in, NULL, &road, &none);
}

static const struct {
  const char *typed, *meant;
} labels[] = {
  { "\"Tür <b>&%s \\\"1\\\" 門\"", "Tür <b>&%s \"1\" 門" },
  { "\"a, b; c=d\"", "a, b; c=d" },
  { "Front door ", "Front door" },
  { "<b>Gate</b>", "<b>Gate</b>" },
  { "(old) barn", "(old) barn" },
  { "007", "007" },
  { "No", "No" },
  { "NULL", "NULL" },
  { "\"\"", "" },
};

TEST_EACH (test_labels_stay_text, label, labels)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, 1);
  g_autofree char *text =
      g_strconcat ("a,label=", label.typed, ",width=4,height=4", NULL);

  g_object_set (rig->first, "zones", text, NULL);
  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_equals_string (
      gst_structure_get_string (item_of (fields, "zones", 0), "label"),
      label.meant);
}

TEST (test_zones_change_while_playing)
{
  const Polygon left = { 4, { 0, 0, 9, 0, 9, 9, 0, 9 } },
                outside = { 4, { 95, 0, 99, 0, 99, 9, 95, 9 } }, none = { 0 };
  g_autoptr (Rig) rig = rig_new (MEASURES, NULL);
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (RGB), WIDTH, HEIGHT, 1);

  for (int i = 0; i < 3; i++) {
    const Polygon *zone = i == 1 ? &outside : &left;
    g_autoptr (GString) text = g_string_new (NULL);

    append_zone (text, "a", zone);
    g_object_set (rig->first, "zones", text->str, NULL);
    g_autoptr (GstStructure) fields = rig_measure (rig, in);
    assert_area (item_of (fields, "zones", 0), in, NULL, zone, &none);
  }

  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "\"a\" holds no pixel.*%");

  g_object_set (rig->first, "zones", NULL, NULL);
  rig_check_results (rig, in, NULL);
}

TEST (test_fractions_of_a_pixel_are_warned_of)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax zones=a,x=0.25,y=0.25,width=0.5,height=0.5", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 40, 30, 1);

  for (int i = 0; i < 3; i++)
    gst_buffer_unref (rig_feed (rig, in));
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "x=25%");
}

/* These are three spellings of one zone, written for frames of 30x20. */
static const char *const middles[] = { "a,x=6,y=5,width=15,height=10",
  "a,x=20%,y=25 %,width=50%,height=10", "a,points=<20%,5,21,5,70%,75%,6,15>" };

TEST_EACH (test_zones_follow_the_size, text, middles)
{
  const Polygon zone = { 4, { 18, 15, 63, 15, 63, 46, 18, 46 } }, none = { 0 };
  g_autoptr (Rig) rig = rig_new (MEASURES, NULL);
  g_autoptr (RefPicture) first = picture_new_noise (FORMAT (RGB), 30, 20, 1);
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (RGB), WIDTH, HEIGHT, 1);

  g_object_set (rig->first, "zones", text, NULL);
  gst_structure_free (rig_measure (rig, first));
  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_area (item_of (fields, "zones", 0), in, NULL, &zone, &none);
}

static void
assert_refused (const char *zones, const char *alarms, const char *pattern)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 8, 1);

  g_object_set (rig->first, "zones", zones, "alarms", alarms, NULL);
  rig_assert_error (rig, in, GST_FLOW_ERROR, pattern);
}

#define BOX "width=5,height=5"

static const struct {
  const char *zones, *alarms, *pattern;
} mistakes[] = {
  { "a," BOX "; b,widht=5", NULL, "\"b,widht=5\" in zones.* key \"widht\"" },
  { "a," BOX "; a,x=1," BOX, NULL, "\"a,x=1.*repeated" },
  { "a,x=1,5," BOX, NULL, "\"a,x=1,5.*write it as" },
  { "a,points=<0,0,9,0,9,9", NULL, "'>' is missing" },
  { "a,points=<0,0,9,0,9,9,label=b", NULL, "'>' is missing" },
  { "a,points=0,0,9,0,9,9", NULL, "points need '<' and '>'" },
  { "a,points=0,0,9,0,9,9>", NULL, "points need '<' and '>'" },
  { "a,points=<0,0;9,0;9,9>", NULL, "'>' is missing.*commas" },
  { "a," BOX ",b," BOX, NULL, "';' is missing before \"b\"" },
  { "a,points=<0,0,9,0,9,9>, b," BOX, NULL, "';' is missing before \"b\"" },
  { "a,label=\"b," BOX, NULL, "quotation mark is missing" },
  { "1a," BOX, NULL, "write it as.*name of ASCII letters" },
  { "a " BOX, NULL, "\"a width=5.*write it as" },
  { "a," BOX "\nb," BOX, NULL, "(?s)\"a,width=5.*';' is missing" },
  { "a,x=1,x=2," BOX, NULL, "\"a,x=1,x=2.*key is repeated" },
  { "a,label=\"%s%n," BOX, NULL, "%s%n.*write it as" },
  { "a,x=left," BOX, NULL, "x must be a number" },
  { "a,x=nan," BOX, NULL, "x must be a number" },
  { "a,x=1e9," BOX, NULL, "more than 1000000 pixels" },
  { "a,width=5", NULL, "needs a width and a height" },
  { "a,points=<1,2,3,4>", NULL, "3 to 256 corners" },
  { "a,points=<1,2,3,4,5,6,7>", NULL, "3 to 256 corners" },
  { "a,x=1,points=<1,2,3,4,5,6>", NULL, "both points and x" },
  { "a,ignore=maybe," BOX, NULL, "true or false" },
  { "a,label=T\xfcr," BOX, NULL, "not UTF-8" },
  { NULL, "a,field=mean,abov=1", "\"a,field=mean,abov=1\" in alarms.*abov" },
  { NULL, "a,field=mean", "above or below" },
  { NULL, "a,field=maen,above=1", "no number \"maen\"" },
  { NULL, "a,field=sharpness,below=1", "only with sharpness=true" },
  { NULL, "a,field=mean,above=1,hold=-1", "hold and release" },
  { NULL, "a,field=mean,above=1;a,field=min,above=1", "repeated" },
  { "door," BOX, "a,zone=dor,field=mean,above=1", "no zone \"dor\"" },
  { "b,ignore=true," BOX, "a,zone=b,field=mean,above=1", "is ignored" },
};

TEST_EACH (test_mistakes, mistake, mistakes)
{
  assert_refused (mistake.zones, mistake.alarms, mistake.pattern);
}

TEST (test_limits)
{
  g_autoptr (GString) zones = g_string_new (NULL);
  g_autoptr (GString) corners = g_string_new ("a,points=<0,0");
  g_autoptr (GString) label = g_string_new ("a," BOX ",label=");

  for (int i = 0; i < 65; i++)
    g_string_append_printf (zones, "z%d," BOX ";", i);
  for (int i = 0; i < 256; i++)
    g_string_append (corners, ",1,2");
  for (int i = 0; i < 129; i++)
    g_string_append (label, "ü");
  assert_refused (zones->str, NULL, "z64.*at most 64");
  assert_refused (g_string_append_c (corners, '>')->str, NULL, "256 corners");
  assert_refused (label->str, NULL, "at most 128 characters");
}
