/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check cudatensor's caps, geometry, settings and meta. */
#include "tests/reference/tensor.h"
#include "tests/support/rig.h"

#define TENSOR_CAPS "other/tensors,format=static,num_tensors=1,"

static void
assert_caps (Rig *rig, const char *fields)
{
  g_autofree char *text = g_strconcat (TENSOR_CAPS, fields, NULL);
  g_autoptr (GstCaps) expected = gst_caps_from_string (text);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);

  fail_unless (gst_caps_is_subset (caps, expected), "no %s", fields);
  fail_unless (
      gst_structure_has_field (gst_caps_get_structure (caps, 0), "framerate"));
}

static void
assert_transform (const GstStructure *fields, const char *array, int item,
    const CfRect *from, const CfRect *to)
{
  for (int corner = 0; corner < 4; corner++) {
    int right = corner % 2, below = corner / 2;

    assert_maps_point (fields, array, item, from->x + right * from->width,
        from->y + below * from->height, to->x + right * to->width,
        to->y + below * to->height);
  }
}

static void
assert_tensor (
    GstBuffer *buffer, const RefPicture *in, const CfTensorParams *params)
{
  const GstStructure *meta = meta_fields (buffer, "GstCudaTensorMeta");
  GstMapInfo map;

  fail_if (gst_buffer_get_video_meta (buffer));
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  assert_equals_int (
      map.size, cf_tensor_row_bytes (params) * cf_tensor_rows (params));
  g_autofree char *problem = ref_tensor_compare (in, params, map.data);
  gst_buffer_unmap (buffer, &map);
  fail_if (problem, "%s", problem);

  assert_equals_int (int_field (meta, "count"), params->n_items);
  assert_equals_int (length_of (meta, "transforms"), 6 * params->n_items);
  for (int i = 0; i < params->n_items; i++)
    assert_transform (meta, "transforms", i, &params->items[i].picture,
        &params->items[i].crop);
}

static CfTensorParams
defaults (int width, int height, CfRect crop, CfRect picture)
{
  return (CfTensorParams){ width, height, 1, CF_TENSOR_RGB, true,
    CF_TENSOR_FLOAT32, CF_SCALE_LINEAR, 0x727272, { 0 }, { 1, 1, 1 },
    { { crop, picture } }, 1 };
}

static void
check (Rig *rig, const RefPicture *in, const CfTensorParams *params)
{
  g_autoptr (GstBuffer) out = rig_feed (rig, in);

  assert_tensor (out, in, params);
}

TEST (test_defaults)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 768, 432, 1);
  CfTensorParams params = defaults (
      640, 640, (CfRect){ 0, 0, 768, 432 }, (CfRect){ 0, 140, 640, 360 });

  check (rig, in, &params);
  assert_caps (rig, "types=float32,dimensions=640:640:3:1");
}

/* 21 by 15 floats are not a whole number of vectors. */
TEST_EACH (test_formats, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor width=21 height=15", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (format, 45, 19, 1);
  CfTensorParams params =
      defaults (21, 15, (CfRect){ 0, 0, 45, 19 }, (CfRect){ 0, 3, 21, 9 });

  check (rig, in, &params);
}

/* Ultralytics rounds a half to even, and puts an odd row of padding last. */
static const struct {
  const char *fit;
  int width, height;
  CfRect crop, picture;
} fits[] = {
  { "letterbox", 64, 25, { 0, 0, 64, 25 }, { 0, 10, 32, 12 } },
  { "letterbox", 64, 27, { 0, 0, 64, 27 }, { 0, 9, 32, 14 } },
  { "letterbox", 7, 16, { 0, 0, 7, 16 }, { 9, 0, 14, 32 } },
  { "letterbox", 500, 1, { 0, 0, 500, 1 }, { 0, 15, 32, 1 } },
  { "stretch", 64, 25, { 0, 0, 64, 25 }, { 0, 0, 32, 32 } },
  { "crop", 64, 25, { 19, 0, 25, 25 }, { 0, 0, 32, 32 } },
  { "crop", 1, 500, { 0, 249, 1, 1 }, { 0, 0, 32, 32 } },
};

TEST_EACH (test_fit, fit, fits)
{
  g_autofree char *line =
      g_strconcat ("cudatensor width=32 height=32 fit=", fit.fit, NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (I420), fit.width, fit.height, 1);
  CfTensorParams params = defaults (32, 32, fit.crop, fit.picture);

  check (rig, in, &params);
}

TEST (test_settings_change_while_playing)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor width=20 height=20 channels=bgr "
                                 "pad-color=0xff102030 method=cubic "
                                 "mean=<0.4,0.5,0> std=<2>",
      NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (YUY2), 60, 30, 1);
  CfTensorParams params = { 20, 20, 1, CF_TENSOR_BGR, true, CF_TENSOR_FLOAT32,
    CF_SCALE_CUBIC, 0x102030, { 0.4, 0.5, 0 }, { 2, 2, 2 },
    { { { 0, 0, 60, 30 }, { 0, 5, 20, 10 } } }, 1 };

  check (rig, in, &params);

  rig_set (rig, "layout=nhwc type=float16 height=10");
  params.is_planar = false;
  params.type = CF_TENSOR_FLOAT16;
  params.height = 10;
  params.items[0].picture.y = 0;
  check (rig, in, &params);
  assert_caps (rig, "types=float16,dimensions=3:20:10:1");

  rig_set (rig, "channels=gray type=uint8 mean=<0.5>");
  params.channels = CF_TENSOR_GRAY;
  params.type = CF_TENSOR_UINT8;
  check (rig, in, &params);
  assert_caps (rig, "types=uint8,dimensions=1:20:10:1");
}

TEST (test_regions)
{
  static const CfRect given[] = { { 11, 5, 16, 8 }, { 90, 0, 5, 5 },
    { -4, 22, 8, 99 }, { 0, 0, 60, 30 }, { 1, 1, 2, 2 } };
  static const int counts[] = { 0, 1, 1, 2, 3, 3 };
  g_autoptr (Rig) rig = rig_new (
      "cudatensor width=8 height=8 regions=roi-meta batch-size=3", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 60, 30, 1);
  CfTensorParams params = defaults (8, 8, given[0], (CfRect){ 0, 2, 8, 4 });

  params.batch_size = 3;
  params.items[1] = (CfTensorItem){ { 0, 22, 4, 8 }, { 2, 0, 4, 8 } };
  params.items[2] = (CfTensorItem){ given[3], { 0, 2, 8, 4 } };

  /* Each frame has fewer regions, so that a stale item would show. */
  for (int n = G_N_ELEMENTS (given); n >= 0; n--) {
    GstBuffer *buffer = picture_with_regions (in, "car", given, n);
    g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
    params.n_items = counts[n];
    assert_tensor (out, in, &params);
  }
  assert_caps (rig, "types=float32,dimensions=8:8:3:3");
  inbox_take_one (
      rig->inbox, GST_MESSAGE_WARNING, "4 regions and batch-size is 3");
}

TEST (test_labels)
{
  g_autoptr (Rig) rig = rig_new (
      "cudatensor width=8 height=8 regions=roi-meta batch-size=1 labels=car",
      NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 60, 30, 1);
  CfTensorParams params =
      defaults (8, 8, (CfRect){ 20, 4, 8, 8 }, (CfRect){ 0, 0, 8, 8 });
  GstBuffer *buffer = ref_picture_to_buffer (in);

  gst_buffer_add_video_region_of_interest_meta (buffer, "carpet", 0, 0, 9, 9);
  gst_buffer_add_video_region_of_interest_meta (buffer, "car", 20, 4, 8, 8);
  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  assert_tensor (out, in, &params);
}

/* At 16:11, a frame of 352x288 is shown as 512x288. */
TEST (test_pixel_aspect_ratio)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor width=128 height=128", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 352, 288, 1);
  CfTensorParams params = defaults (
      128, 128, (CfRect){ 0, 0, 352, 288 }, (CfRect){ 0, 28, 128, 72 });

  in->info.par_n = 16;
  in->info.par_d = 11;
  check (rig, in, &params);

  rig_set (rig, "fit=crop");
  params.items[0] = (CfTensorItem){ { 77, 0, 198, 288 }, { 0, 0, 128, 128 } };
  check (rig, in, &params);
}

TEST (test_results_meta_reaches_the_tensor)
{
  g_autoptr (Rig) rig =
      rig_new ("cudaminmax ! cudatensor width=20 height=20", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 60, 30, 1);
  g_autoptr (GstBuffer) out = rig_feed (rig, in);

  assert_statistics ("cudaminmax", in, NULL, statistics_meta (out));
  assert_transform (statistics_meta (out), "transform", 0,
      &(CfRect){ 0, 0, 60, 30 }, &(CfRect){ 0, 5, 20, 10 });
}

TEST (test_a_held_tensor_is_kept)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 8, 8, 1);
  g_autoptr (RefPicture) other = picture_new_noise (FORMAT (RGB), 8, 8, 2);
  CfTensorParams params =
      defaults (8, 8, (CfRect){ 0, 0, 8, 8 }, (CfRect){ 0, 0, 8, 8 });
  Rig *rig = rig_new ("cudatensor width=8 height=8", NULL);
  g_autoptr (GstBuffer) held = rig_feed (rig, in);

  for (int i = 0; i < 5; i++)
    check (rig, other, &params);
  rig_free (rig);
  assert_tensor (held, in, &params);
}

static const struct {
  const char *line, *out_caps, *pattern;
} mistakes[] = {
  { "cudatensor mean=<0.1,0.2>", NULL, "mean has 2 values.* 3 channels" },
  { "cudatensor channels=gray std=<1,1,1>", NULL, "std has 3 values" },
  { "cudatensor width=32768 height=32768", NULL,
      "32768:32768:3:1 is too large" },
  { "cudatensor", TENSOR_CAPS "types=uint8",
      "tensor is .*float32.* takes .*uint8" },
};

TEST_EACH (test_mistakes, mistake, mistakes)
{
  g_autoptr (Rig) rig = rig_new (mistake.line, mistake.out_caps);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 8, 8, 1);

  fail_if (rig_push (rig, in) == GST_FLOW_OK);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, mistake.pattern);
}
