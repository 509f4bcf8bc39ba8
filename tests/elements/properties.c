/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check the properties' names, defaults, ranges and controllers. */
#include "tests/support/rig.h"

#include <gst/controller/controller.h>

#define BIG G_MAXUINT16

/* The range from @least to @most must be allowed. With @exact, no more is. */
static const struct {
  const char *element, *name, *initial;
  double least, most;
  gboolean exact;
} properties[] = {
  { "cudagray", "method", "bt601" },
  { "cudatone", "tone-map", "true" },
  { "cudatone", "gamma", "1", 0.1, 10, TRUE },
  { "cudatone", "local-contrast", "0", 0, 65536, TRUE },
  { "cudatone", "tiles", "8", 1, 32, TRUE },
  { "cudasobel", "operator", "sobel" },
  { "cudasobel", "direction", "both" },
  { "cudasobel", "norm", "l1" },
  { "cudasobel", "gain", "1", 0, BIG },
  { "cudasobel", "normalize", "false" },
  { "cudasobel", "border", "reflect101" },
  { "cudasobel", "output", "edges" },
  { "cudasobel", "threshold", "0.25", 0, 1, TRUE },
  { "cudasobel", "color", "0xff00ff00", 0, G_MAXUINT32 },
  { "cudacanny", "sigma", "1.4", 0, 10, TRUE },
  { "cudacanny", "low-threshold", "50", 0, 2040 },
  { "cudacanny", "high-threshold", "150", 0, 2040 },
  { "cudacanny", "norm", "l1" },
  { "cudacanny", "output", "mask" },
  { "cudacanny", "color", "0xff00ff00", 0, G_MAXUINT32 },
  { "cudacanny", "thickness", "1", 1, 7, TRUE },
  { "cudadistance", "threshold", "0.5", 0, 1, TRUE },
  { "cudadistance", "invert", "false" },
  { "cudadistance", "gain", "1", 0, BIG },
  { "cudabox", "radius", "1", 0, 127, TRUE },
  { "cudabox", "radius-y", "-1", -1, 127, TRUE },
  { "cudabox", "method", "mean" },
  { "cudabox", "sigma", "0", 0, 10000, TRUE },
  { "cudabox", "color", "0xff000000", 0, G_MAXUINT32 },
  { "cudabox", "border", "reflect101" },
  { "cudabox", "regions", "frame" },
  { "cudabox", "zones", "NULL" },
  { "cudabox", "labels", "NULL" },
  { "cudabox", "hold", "0.5", 0, 3600, TRUE },
  { "cudabox", "margin", "0", 0, 10, TRUE },
  { "cudatensor", "labels", "NULL" },
  { "cudarescale", "method", "linear" },
  { "cudarescale", "add-borders", "true" },
  { "cudarescale", "gain", "1", 0, BIG },
  { "cudarescale", "offset", "0", -BIG, BIG },
  { "cudarescale", "gain-map-location", "NULL" },
  { "cudarescale", "auto-range", "false" },
  { "cudarescale", "smoothing", "0", 0, 1, TRUE },
  { "cudarescale", "min-span", "1", 1, BIG },
  { "cudablobs", "threshold", "0.5", 0, 1, TRUE },
  { "cudablobs", "invert", "false" },
  { "cudablobs", "connectivity", "8" },
  { "cudablobs", "min-area", "1", 0, 1 << 28 },
  { "cudablobs", "max-area", "0", 0, 1 << 28 },
  { "cudablobs", "max-blobs", "256", 0, 1 << 20, TRUE },
  { "cudablobs", "method", "fixed" },
  { "cudablobs", "radius", "0", 0, 1023, TRUE },
  { "cudablobs", "contrast", "10", -255, 255, TRUE },
  { "cudablobs", "output", "frame" },
  { "cudablobs", "shape", "false" },
  { "cudablobs", "pixel-size", "1", 1e-9, 1e9 },
  { "cudamatch", "reference", "previous" },
  { "cudamatch", "threshold", "5", 1, 255, TRUE },
  { "cudamatch", "max-features", "1000", 1, 8192, TRUE },
  { "cudamotion", "threshold", "20", 1, 255, TRUE },
  { "cudamotion", "min-area", "0", 0, 1 << 28 },
  { "cudamotion", "history", "10", 0.1, 3600, TRUE },
  { "cudamotion", "output", "frame" },
  { "cudatrack", "labels", "NULL" },
  { "cudatrack", "min-score", "0.5", 0, 1, TRUE },
  { "cudatrack", "max-lost", "1", 0, 3600, TRUE },
  { "cudatrack", "anchor", "bottom" },
  { "cudatrack", "lines", "NULL" },
  { "cudaminmax", "post-messages", "true" },
  { "cudaminmax", "log", "results+events" },
  { "cudaminmax", "attach-meta", "true" },
  { "cudaminmax", "interval", "0", 0, 3600 * GST_SECOND },
  { "cudaminmax", "roi-x", "0", 0, 32767 },
  { "cudaminmax", "roi-y", "0", 0, 32767 },
  { "cudaminmax", "roi-width", "0", 0, 32768 },
  { "cudaminmax", "roi-height", "0", 0, 32768 },
  { "cudaminmax", "channels", "luma" },
  { "cudaminmax", "clip", "0", 0, 0.5, TRUE },
  { "cudaminmax", "dark-threshold", "-1", -1, BIG },
  { "cudaminmax", "difference", "false" },
  { "cudaminmax", "overlay", "false" },
};

static GstElement *
new_element (const char *line)
{
  GstElement *element = gst_parse_launch (line, NULL);

  fail_unless (element, "there is no %s", line);
  return gst_object_ref_sink (element);
}

static GParamSpec *
assert_property (GstElement *element, const char *name, const char *text)
{
  GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);
  g_auto (GValue) expected = G_VALUE_INIT, actual = G_VALUE_INIT;

  fail_unless (spec, "there is no property %s", name);
  fail_unless (
      gst_value_deserialize (g_value_init (&expected, spec->value_type), text));
  g_object_get_property (G_OBJECT (element), name, &actual);
  fail_unless (g_param_values_cmp (spec, &expected, &actual) == 0 &&
          g_param_value_defaults (spec, &actual),
      "%s does not start as %s", name, text);
  return spec;
}

static gboolean
allows (GParamSpec *spec, double number)
{
  GParamSpecClass *standard = g_type_class_peek (
      g_str_has_prefix (G_PARAM_SPEC_TYPE_NAME (spec), "GstCf")
          ? g_type_parent (G_PARAM_SPEC_TYPE (spec))
          : G_PARAM_SPEC_TYPE (spec));
  g_auto (GValue) given = G_VALUE_INIT, value = G_VALUE_INIT;

  g_value_set_double (g_value_init (&given, G_TYPE_DOUBLE), number);
  fail_unless (
      g_value_transform (&given, g_value_init (&value, spec->value_type)));
  return !standard->value_validate (spec, &value);
}

TEST_EACH (test_filter_property, property, properties)
{
  g_autoptr (GstElement) element = new_element (property.element);
  GParamSpec *spec = assert_property (element, property.name, property.initial);
  double least = property.least, most = property.most;

  fail_unless (spec->flags & GST_PARAM_MUTABLE_PLAYING);
  if (least == most)
    return;

  fail_unless (spec->flags & GST_PARAM_CONTROLLABLE);
  fail_unless (allows (spec, least) && allows (spec, most));
  if (property.exact)
    fail_if (allows (spec, least - 1) || allows (spec, most + 1));
  if (!G_IS_PARAM_SPEC_INT (spec) && !G_IS_PARAM_SPEC_DOUBLE (spec))
    return;

  g_autofree char *line = g_strdup_printf ("%s %s=%s", property.element,
      spec->name, G_IS_PARAM_SPEC_DOUBLE (spec) ? "-1e18" : "-2000000000");
  g_autofree char *pattern = g_strdup_printf (
      "^%s is -.*, and must be (from|at least) -?[0-9]", spec->name);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 8, 8, 1);
  rig_assert_error (rig, in, GST_FLOW_ERROR, pattern);
}

TEST_EACH (test_common_properties, filter, all_filters)
{
  g_autoptr (GstElement) element = new_element (filter);

  assert_property (element, "backend", "auto");
  assert_property (element, "cuda-device-id", "-1");
  assert_property (element, "n-threads", "0");
  fail_if (assert_property (element, "active-backend", "auto")->flags &
      G_PARAM_WRITABLE);
}

/* The first value is the neutral one, if the property has one. */
static const struct {
  const char *element, *name, *values[3];
} controls[] = {
  { "cudasobel", "gain", { "1", "0.125", "0.5" } },
  { "cudasobel output=mask", "threshold", { "0.25", "1", "0.5" } },
  { "cudabox", "radius", { "0", "4", "0" } },
  { "cudarescale", "gain", { "1", "0.5", "1" } },
  { "cudarescale", "offset", { "0", "40", "-40" } },
  { "cudaminmax", "roi-x", { "0", "20", "5" } },
};

TEST_EACH (test_control_follows_the_frames_time, control, controls)
{
  const char *name = control.name;
  const char *const *values = control.values;
  g_autoptr (Rig) rig = rig_new (control.element, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 40, 20, 1);
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();

  for (int i = 0; i < 3; i++)
    gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source),
        i * FRAME_DURATION, g_ascii_strtod (values[i], NULL));
  fail_unless (gst_object_add_control_binding (GST_OBJECT (rig->first),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (rig->first), name, source)));

  for (int i = 0; i < 3; i++) {
    g_free (rig->line);
    rig->line = g_strdup_printf ("%s %s=%s", control.element, name, values[i]);
    rig_check (rig, in);
  }
}
