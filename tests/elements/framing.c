/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check how cudarescale crops, rotates and adds borders. */
#include "tests/support/rig.h"

#include <gst/base/gstbasetransform.h>
#include <gst/controller/controller.h>

static const char *const directions[] = { "identity", "90r", "180", "90l",
  "horiz", "vert", "ul-lr", "ur-ll" };

TEST_EACH_IF (test_crops_and_rotates_as_gstreamer, direction, directions,
    check_have_elements ("videocrop videoflip"))
{
  static const GstVideoFormat formats[] = { FORMAT (RGBA), FORMAT (RGB),
    FORMAT (GRAY8), FORMAT (I420), FORMAT (NV12) };
  g_autofree char *ours =
      g_strconcat ("cudarescale crop-left=2 crop-right=6 "
                   "crop-top=8 crop-bottom=4 video-direction=",
          direction, NULL);
  g_autofree char *theirs =
      g_strconcat ("videocrop left=2 right=6 top=8 "
                   "bottom=4 ! videoflip video-direction=",
          direction, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (RefPicture) in = picture_new_noise (formats[i], 78, 46, i);

    in->info.par_n = 4;
    in->info.par_d = 3;
    g_autoptr (RefPicture) expected = process (theirs, in, NULL);
    g_autoptr (RefPicture) actual = process (ours, in, NULL);
    assert_picture (expected, actual, 0, ours);
    assert_equals_int (actual->info.par_n, expected->info.par_n);
  }
}

TEST_EACH (test_all_in_one_pass, direction, directions)
{
  g_autofree char *line =
      g_strconcat ("cudarescale add-borders=false gain=1.2 "
                   "crop-left=3 crop-top=1 crop-bottom=2 video-direction=",
          direction, NULL);

  check_format_kinds (line, NULL);
  check_format_kinds (line, "video/x-raw,format=I420,width=31,height=20");
}

TEST (test_automatic_margins_fit_the_output)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 40, 30, 1);
  g_autoptr (RefPicture) out = process (
      "cudarescale crop-left=-1 crop-right=-1 crop-top=-1 crop-bottom=3", in,
      "video/x-raw,width=20,height=20");

  assert_equals_int (out->info.par_n, out->info.par_d);
  assert_modelled (
      "cudarescale crop-left=10 crop-right=10 crop-top=7 crop-bottom=3", in,
      out);
}

TEST (test_a_free_size_follows_the_settings)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);

  rig_check (rig, in);
  rig_set (rig, "crop-left=7");
  rig_check (rig, in);
  assert_equals_int (rig_out_info (rig).width, 33);
  rig_set (rig, "video-direction=90l");
  rig_check (rig, in);
  assert_equals_int (rig_out_info (rig).height, 33);
}

static GstPadProbeReturn
count_allocation_query (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(int *) count += GST_QUERY_TYPE (info->data) == GST_QUERY_ALLOCATION;
  return GST_PAD_PROBE_OK;
}

TEST (test_a_digital_zoom_negotiates_once)
{
  g_autoptr (Rig) rig = rig_new (
      "cudarescale add-borders=false", "video/x-raw,width=40,height=30");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  static int queries;

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  for (int frame = 0; frame <= 10; frame += 10)
    gst_timed_value_control_source_set (
        GST_TIMED_VALUE_CONTROL_SOURCE (source), frame * FRAME_DURATION, frame);
  gst_object_add_control_binding (GST_OBJECT (rig->first),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (rig->first), "crop-left", source));
  rig_check (rig, in);
  gst_pad_add_probe (rig->first->srcpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, count_allocation_query, &queries,
      NULL);

  for (int frame = 1; frame <= 10; frame++) {
    g_autofree char *line = g_strdup_printf ("cudarescale crop-left=%d", frame);
    g_autoptr (RefPicture) out = rig_process (rig, in);

    assert_modelled (line, in, out);
  }
  assert_equals_int (queries, 0);
}

static GstBuffer *
with_crop_meta (const RefPicture *picture, CfRect crop)
{
  GstBuffer *buffer = picture_to_layout (picture, &(Layout){ 0 });
  GstVideoCropMeta *meta = gst_buffer_add_video_crop_meta (buffer);

  meta->x = crop.x;
  meta->y = crop.y;
  meta->width = crop.width;
  meta->height = crop.height;
  return buffer;
}

TEST (test_a_crop_meta_outside_the_frame_is_an_error)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 40, 30, 1);
  g_autoptr (Rig) rig = rig_new ("cudarescale", NULL);

  assert_equals_int (rig_try_push (rig, &in->info,
                         with_crop_meta (in, (CfRect){ 40, 0, 8, 8 })),
      GST_FLOW_ERROR);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "crop meta.*40x30");
}

/* The caps may have the size of the surface, or that of the crop. */
static const Size caps_sizes[] = { { 64, 32 }, { 32, 16 } };

TEST_EACH (test_crop_meta_through_borders, size, caps_sizes)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale border-color=0xff323232",
      "video/x-raw,width=128,height=128,pixel-aspect-ratio=1/1");
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 64, 32, 0);
  g_autoptr (RefPicture) expected =
      picture_new_flat (FORMAT (GRAY8), 128, 128, 50);
  GstVideoInfo info;

  picture_fill_rect (in, 0, (CfRect){ 16, 8, 32, 16 }, 200);
  picture_fill_rect (expected, 0, (CfRect){ 0, 32, 128, 64 }, 200);
  gst_video_info_set_format (&info, FORMAT (GRAY8), size.width, size.height);

  g_autoptr (GstBuffer) out =
      rig_convert (rig, &info, with_crop_meta (in, (CfRect){ 16, 8, 32, 16 }));
  g_autoptr (RefPicture) actual = rig_read (rig, out);
  assert_picture (expected, actual, 0, "the patch");
  fail_if (gst_buffer_get_video_crop_meta (out));
}

TEST_IF (
    test_videocrop_leaves_its_work_to_us, check_have_elements ("videocrop"))
{
  g_autoptr (Rig) rig = rig_new (
      "videocrop left=16 top=3 ! cudarescale name=it crop-left=1", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 64, 32, 1);
  g_autoptr (RefPicture) out = rig_process (rig, in);

  fail_unless (
      gst_base_transform_is_in_place (GST_BASE_TRANSFORM (rig->first)));
  assert_modelled ("cudarescale crop-left=17 crop-top=3", in, out);
}

TEST (test_border_color_has_alpha)
{
  static const int color[] = { 0x10, 0x20, 0xf0, 0x80 };
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 16, 16, 1);
  g_autoptr (RefPicture) out = process ("cudarescale border-color=0x801020f0",
      in, "video/x-raw,format=BGRA,width=32,height=16,pixel-aspect-ratio=1/1");

  for (int c = 0; c < 4; c++)
    assert_equals_int (REF_SAMPLE (out, c, 7, 0), color[c]);
  assert_equals_int (REF_SAMPLE (out, 3, 8, 0), 255);
}

static const struct {
  const char *setting, *rotated_as, *tag_behind;
} tagged[] = {
  { "video-direction=auto", "cudarescale video-direction=90r", "rotate-0" },
  { "video-direction=vert", "cudarescale video-direction=vert", "rotate-90" },
};

TEST_EACH (test_orientation_tag, row, tagged)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 12, 5, 1);
  g_autofree char *behind = NULL;
  GstTagList *tags;

  fail_unless (GST_IS_VIDEO_DIRECTION (rig->first));
  rig_set (rig, row.setting);
  rig_set_input (rig, &in->info, NULL);
  gst_harness_push_event (rig->harness,
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));

  g_autoptr (RefPicture) out = rig_process (rig, in);
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (rig->harness->sinkpad, GST_EVENT_TAG, 0);
  assert_equals_int (out->info.width, strstr (row.rotated_as, "90r") ? 5 : 12);
  assert_modelled (row.rotated_as, in, out);
  gst_event_parse_tag (event, &tags);
  gst_tag_list_get_string (tags, GST_TAG_IMAGE_ORIENTATION, &behind);
  assert_equals_string (behind, row.tag_behind);
}
