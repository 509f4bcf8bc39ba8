/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A mistake in a property is an error at the start. While playing it is a
 * warning, and the last good value stays. */
#include "tests/support/rig.h"

#define ZONED \
  "cudaminmax zones=a,width=9,height=9 alarms=hot,zone=a,field=max,above=1"
#define LINED \
  "cudatrack lines=a,points=<0,0,9,9> alarms=b,zone=a,field=in,above=1"
#define MASK "cudabox method=fill regions=zones zones=a,width=9,height=9"

static const struct {
  const char *line, *name, *value, *pattern;
} mistakes[] = {
  { "cudabox radius=2", "radius", "200",
      "radius is 200, and must be from 0 to 127" },
  { "cudabox radius=2", "n-threads", "5000", "from 0 to 1024" },
  { "cudabox radius=10", "method", "median", "median.*up to 3.*radius is 10" },
  { "cudabox method=median", "radius-y", "127", "up to 3.*radius-y is 127" },
  { MASK, "zones", "a,width=0,height=9", "a,width=0.*above 0" },
  { MASK, "zones", "a,x=99,width=9,height=9", "holds no pixel" },
  { MASK, "zones", "", "needs a zone" },
  { "cudabox", "regions", "zones", "needs a zone" },
  { "cudacanny", "sigma", "nan", "sigma is nan" },
  { ZONED, "zones", "b,width=9,height=9", "there is no zone \"a\"" },
  { ZONED, "alarms", "hot,field=max", "above or below" },
  { ZONED, "log-location", "/nonesuch/log", "Cannot open the log" },
  { "cudaminmax sharpness=true alarms=blur,field=sharpness,below=1",
      "sharpness", "false", "only with sharpness=true" },
  { "cudablobs", "alarms", "dark,field=mean,below=9", "no number \"mean\"" },
  { "cudablobs", "alarms", "a,field=holes,below=1", "only with shape=true" },
  { "cudablobs shape=true", "alarms", "a,field=length-value,below=9",
      "pixel-size or unit" },
  { "cudablobs shape=true", "alarms", "a,field=touches-edge,above=0",
      "would never be true" },
  { "cudablobs alarms=a,field=area,above=9999", "max-blobs", "0",
      "max-blobs is 0" },
  { "cudablobs min-area=50", "max-area", "49",
      "min-area is 50 and max-area is 49" },
  { "cudablobs", "hue", "<20>", "hue needs two numbers" },
  { "cudablobs", "hue", "<-10,20>", "from 0 to 360. .*<350,20>" },
  { "cudablobs", "saturation", "<80,255>", "limit 80, .* from 0 to 1" },
  { "cudablobs", "value", "<0.9,0.1>", "lower limit first" },
  { "cudamotion", "alarms", "dark,field=mean,below=9",
      "measures no number \"mean\"" },
  { LINED, "lines", "a,points=<0,0,9,9,0,9>",
      "points=<x,y,x,y>, for its two ends" },
  { LINED, "lines", "a,label=b", "points=<x,y,x,y>, for its two ends" },
  { LINED, "lines", "a,points=<9,9,9,9>", "ends are the same point" },
  { LINED, "lines", "a,x=1", "no key \"x\", only points, label" },
  { LINED, "lines", "b,points=<0,0,9,9>", "there is no zone \"a\"" },
  { LINED, "zones", "a,width=9,height=9", "both named \"a\"" },
  { LINED, "alarms", "b,zone=a,field=count,above=1",
      "for a line, only in, out" },
  { LINED, "alarms", "b,field=dwell,above=1",
      "for the frame, only count, total" },
  { "cudarescale crop-left=10", "crop-right", "30", "Nothing is left" },
  { "cudarescale gain=2", "gain-map-location", "/nonesuch.pfm", "gain map" },
  { "cudatensor width=8 height=8", "std", "<1,0,1>", "std has the value 0" },
  { "cudatensor width=8 height=8", "width", "0", "width is 0" },
  { "cudatensor width=8 height=8 ! capsfilter caps=other/tensors,types=float32",
      "type", "uint8", "No output suits" },
};

static char *
read_property (Rig *rig, const char *name)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (rig->first), name, &value);
  return gst_value_serialize (&value);
}

TEST_EACH (test_an_error_at_the_start, mistake, mistakes)
{
  g_autoptr (Rig) rig = rig_new (mistake.line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);

  gst_util_set_object_arg (G_OBJECT (rig->first), mistake.name, mistake.value);
  for (int i = 0; i < 2; i++)
    fail_if (rig_push (rig, in) == GST_FLOW_OK);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, mistake.pattern);
}

static const struct {
  const char *line, *pattern;
} bad_lines[] = {
  { "cudamatch alarms=a,field=points,above=1", "no number \"points\"" },
  { "cudaminmax log-location=/nonesuch/%s.jsonl",
      "open the log \"/nonesuch/%s.jsonl\": No such" },
  { "cudaminmax log-location=/dev/full",
      "write the log \"/dev/full\": No space" },
  { "cudarescale crop-left=2147483647 crop-right=20", "40x30.*crop-right=20" },
};

TEST_EACH (test_a_bad_line_is_an_error, bad, bad_lines)
{
  g_autoptr (Rig) rig = rig_new (bad.line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);

  rig_assert_error (rig, in, GST_FLOW_ERROR, bad.pattern);
}

TEST_EACH (test_a_warning_while_playing, mistake, mistakes)
{
  g_autoptr (Rig) rig = rig_new (mistake.line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);
  g_autofree char *good = rig_checksum (rig, in);
  g_autofree char *before = read_property (rig, mistake.name);

  gst_util_set_object_arg (G_OBJECT (rig->first), mistake.name, mistake.value);
  for (int i = 0; i < 4; i++) {
    /* Neither new caps nor a restart may bring the refused value back. */
    in->info.fps_n = i / 2 + 1;
    if (i == 3) {
      rig_stop (rig);
      fail_unless (rig_start (rig));
    }

    g_autofree char *out = rig_checksum (rig, in);
    g_autofree char *now = read_property (rig, mistake.name);
    fail_unless (g_str_equal (out, good), "frame %d differs", i);
    assert_equals_string (now, before);
  }
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, mistake.pattern);
}

TEST (test_good_changes_beside_a_mistake_apply)
{
  g_autoptr (Rig) rig = rig_new ("cudabox", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);

  rig_check (rig, in);
  g_object_set (rig->first, "radius-y", 200, "sigma", -1.0, NULL);
  rig_set (rig, "method=gaussian radius=4");
  rig_check (rig, in);
  assert_equals_int (inbox_take_warnings (rig->inbox, "must be from"), 2);
}

TEST (test_a_refused_value_applies_once_it_is_right)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=10", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);

  rig_check (rig, in);
  gst_util_set_object_arg (G_OBJECT (rig->first), "method", "median");
  rig_check (rig, in);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "last good value of method");

  g_object_set (rig->first, "radius", 2, NULL);
  g_autoptr (RefPicture) out = rig_process (rig, in);
  assert_modelled ("cudabox method=median radius=2", in, out);
}

TEST (test_changes_that_need_each_other_apply_together)
{
  g_autoptr (Rig) rig = rig_new (ZONED, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);

  gst_structure_free (rig_measure (rig, in));
  g_object_set (rig->first, "zones", "b,width=5,height=5", "clip", 2.0,
      "alarms", "hot,zone=b,field=max,above=1", NULL);
  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  fail_unless (gst_structure_has_name (item_of (fields, "zones", 0), "b"));
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "clip is 2");
}

TEST (test_a_refused_zone_does_not_return_in_a_larger_frame)
{
  g_autoptr (Rig) rig = rig_new (MASK, NULL);
  g_autoptr (RefPicture) small = picture_new_flat (FORMAT (GRAY8), 40, 30, 200);
  g_autoptr (RefPicture) large =
      picture_new_flat (FORMAT (GRAY8), 160, 120, 200);

  gst_buffer_unref (rig_feed (rig, small));
  g_object_set (rig->first, "zones", "a,x=99,width=9,height=9", NULL);
  gst_buffer_unref (rig_feed (rig, small));
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "holds no pixel");
  for (int radius = 1; radius < 3; radius++) {
    g_object_set (rig->first, "radius", radius, NULL);
    g_autoptr (RefPicture) out = rig_process (rig, large);
    assert_equals_int (REF_SAMPLE (out, 0, 0, 0), 0);
  }
}
