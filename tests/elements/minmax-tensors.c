/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests run cudaminmax on tensors. tests/ops/tensorstats.c has the random
 * cases. */
#include "tests/reference/tensorstats.h"
#include "tests/support/rig.h"

#include <math.h>

#define N_SAMPLES 6

static GstFlowReturn
push (Rig *rig, const char *type, const char *dimensions, gconstpointer data,
    gsize size)
{
  gst_harness_set_src_caps (rig->harness,
      gst_caps_new_simple ("other/tensors", "format", G_TYPE_STRING, "static",
          "num_tensors", G_TYPE_INT, 1, "types", G_TYPE_STRING, type,
          "dimensions", G_TYPE_STRING, dimensions, NULL));
  return gst_harness_push (rig->harness, gst_buffer_new_memdup (data, size));
}

/* Returns the message's fields, to free. The tensor must pass unchanged. */
static GstStructure *
measure (Rig *rig, const char *type, const char *dimensions, gconstpointer data,
    gsize size)
{
  fail_unless (push (rig, type, dimensions, data, size) == GST_FLOW_OK, "%s",
      inbox_error_text (rig->inbox));

  g_autoptr (GstBuffer) out = rig_pull (rig);
  assert_equals_int (gst_buffer_get_size (out), size);
  assert_equals_int (gst_buffer_memcmp (out, 0, data, size), 0);
  fail_unless (statistics_meta (out) && !gst_buffer_get_video_meta (out));
  return inbox_take_statistics (rig->inbox);
}

/* @n_samples includes the NaNs. */
static void
assert_fields (
    const GstStructure *fields, int n_samples, const CfTensorStats *expected)
{
  CfTensorStats found = { .nan_count = int_field (fields, "nan-count") };

  found.count = n_samples - found.nan_count;
  if (found.count > 0)
    found = (CfTensorStats){ double_field (fields, "min-value"),
      double_field (fields, "max-value"), int_field (fields, "min-x"),
      int_field (fields, "min-y"), int_field (fields, "max-x"),
      int_field (fields, "max-y"), found.count, found.nan_count,
      double_field (fields, "mean"), double_field (fields, "stddev") };
  else
    fail_if (gst_structure_has_field (fields, "min-value") ||
        gst_structure_has_field (fields, "mean") ||
        gst_structure_has_field (fields, "max-x"));

  g_autofree char *problem = ref_tensorstats_compare (expected, &found);
  fail_if (problem, "%s", problem);
}

static const struct {
  float samples[N_SAMPLES];
  CfTensorStats stats;
} floats[] = {
  { { -4, -2, -2, -4, -4, -2 }, { -4, -2, 0, 0, 1, 0, 6, 0, -3, 1 } },
  { { NAN, 3, NAN, -NAN, 1, NAN }, { 1, 3, 1, 1, 1, 0, 2, 4, 2, 1 } },
  { { NAN, NAN, NAN, NAN, NAN, NAN }, { .nan_count = 6 } },
  { { -0.0F, 0, 0, 0, 0, 0 }, { -0.0, -0.0, 0, 0, 0, 0, 6, 0, 0, 0 } },
  { { 0, -0.0F, 0, 0, 0, -0.0F }, { 0, 0, 0, 0, 0, 0, 6, 0, 0, 0 } },
  { { INFINITY, 1, 2, 3, 4, INFINITY },
      { 1, INFINITY, 1, 0, 0, 0, 6, 0, INFINITY, NAN } },
  { { 1, 1, -INFINITY, 1, 1, INFINITY },
      { -INFINITY, INFINITY, 2, 0, 2, 1, 6, 0, NAN, NAN } },
};

TEST_EACH (test_floats, row, floats)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (GstStructure) fields =
      measure (rig, "float32", "3:1:2:1", row.samples, sizeof row.samples);

  assert_fields (fields, N_SAMPLES, &row.stats);
  assert_equals_int (int_field (fields, "width"), 3);
  assert_equals_int (int_field (fields, "height"), 2);
}

/* The same bytes are read as each type, and then video follows. */
TEST (test_types_change_while_playing)
{
  static const char *const names[] = { "uint8", "int8", "uint16", "int16",
    "int32", "float16", "float32", "float64" };
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) frame = picture_new_noise (FORMAT (NV12), 45, 21, 1);
  guint8 bytes[8 * 35], inside[35];

  for (gsize i = 0; i < sizeof bytes; i++)
    bytes[i] = (i * i * 37 + 11) & (i % 2 ? 0xc3 : 0xff);
  memset (inside, TRUE, sizeof inside);
  for (CfTensorType type = 0; type < CF_N_TENSOR_TYPES; type++) {
    CfTensorStats expected = ref_tensorstats (type, bytes, 7, 35, inside);
    g_autoptr (GstStructure) fields =
        measure (rig, names[type], type % 2 ? "7:5" : "7:5:0:0", bytes,
            (gsize) 35 * cf_tensor_sample_size (type));

    assert_fields (fields, 35, &expected);
  }
  rig_check (rig, frame);
}

TEST (test_zones_units_and_alarms)
{
  static const gint16 depths[] = { -900, 500, 700, -32768, 300, 1500 };
  g_autoptr (Rig) rig = rig_new ("cudaminmax value-scale=0.001 unit=m", NULL);

  g_object_set (rig->first, "zones",
      "hole,width=1,height=2,ignore=true; floor,y=1,width=3,height=1", "alarms",
      "near,zone=floor,field=min-value,below=0.4", NULL);
  g_autoptr (GstStructure) fields =
      measure (rig, "int16", "3:2", depths, sizeof depths);
  g_autoptr (GstStructure) alarm = inbox_take_named (rig->inbox, "cudaalarm");

  assert_equals_float (double_field (fields, "mean"), 750);
  assert_equals_float (double_field (fields, "mean-value"), 0.75);
  assert_equals_float (double_field (fields, "max-value"), 1.5);
  assert_equals_float (double_field (alarm, "value"), 0.3);
}

TEST (test_behind_cudatensor)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor width=8 height=6 channels=gray "
                                 "mean=<0.5> std=<0.25> ! cudaminmax",
      NULL);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 8, 6, 0);

  REF_SAMPLE (in, 0, 5, 4) = 255;
  g_autoptr (GstStructure) fields = rig_measure (rig, in);
  assert_fields (fields, 48,
      &(CfTensorStats){
          -2, 2, 0, 0, 5, 4, 48, 0, -2 + 4.0 / 48, sqrt (47) / 12 });
}

TEST (test_settings_for_video_warn_once)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax histogram-bins=8 overlay=true", NULL);

  for (int i = 0; i < 2; i++)
    gst_structure_free (measure (rig, "uint8", "4", "abcd", 4));
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "On a tensor");
}

static const struct {
  const char *dimensions, *pattern;
} mistakes[] = {
  { "3:2", "has 4 bytes.* tensor of 24" },
  { "3:x", "dimensions such as.*3:x" },
  { "0:4", "dimensions such as" },
  { "", "dimensions such as" },
  { "65536:65536:65536:65536", "too large" },
};

TEST_EACH (test_mistakes, mistake, mistakes)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);

  fail_if (push (rig, "float32", mistake.dimensions, "abcd", 4) == GST_FLOW_OK);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, mistake.pattern);
}
