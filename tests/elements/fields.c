/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interlaced video, with its fields in one frame or one by one. */
#include "tests/support/rig.h"

/* Every component has rows of 200 and 40. */
static RefPicture *
new_combed (GstVideoFormat format, int side, GstVideoInterlaceMode mode)
{
  RefPicture *picture = ref_picture_new_format (format, side, side);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *component = &picture->component[c];

    for (int i = 0; i < component->width * component->height; i++)
      component->codes[i] = i / component->width % 2 ? 40 : 200;
  }
  picture->info.interlace_mode = mode;
  return picture;
}

static const struct {
  GstVideoFormat in, out;
  int side;
} resizes[] = {
  { FORMAT (GRAY8), FORMAT (GRAY8), 8 },
  { FORMAT (GRAY8), FORMAT (GRAY8), 27 },
  { FORMAT (I420), FORMAT (I420), 8 },
  { FORMAT (NV12), FORMAT (YUY2), 16 },
  { FORMAT (UYVY), FORMAT (I420), 24 },
};

TEST_EACH (test_fields_stay_apart, resize, resizes)
{
  g_autofree char *caps =
      raw_caps_string (resize.out, resize.side, resize.side);
  g_autoptr (RefPicture) in =
      new_combed (resize.in, 16, GST_VIDEO_INTERLACE_MODE_INTERLEAVED);
  g_autoptr (RefPicture) expected =
      new_combed (resize.out, resize.side, in->info.interlace_mode);
  g_autoptr (RefPicture) out = process ("cudarescale", in, caps);

  assert_picture (expected, out, 0, caps);
}

TEST (test_fields_are_cropped_and_mirrored_in_place)
{
  g_autoptr (RefPicture) in =
      new_combed (FORMAT (GRAY8), 16, GST_VIDEO_INTERLACE_MODE_INTERLEAVED);
  g_autoptr (RefPicture) cropped =
      process ("cudarescale crop-top=1 add-borders=false", in,
          "video/x-raw,width=1,height=4");
  g_autoptr (RefPicture) mirrored =
      process ("cudarescale video-direction=vert add-borders=false", in,
          "video/x-raw,width=1,height=4");

  ASSERT_CODES (cropped, 40, 200, 40, 200);
  ASSERT_CODES (mirrored, 40, 200, 40, 200);
}

TEST (test_mixed_streams_follow_each_buffer)
{
  g_autoptr (Rig) rig =
      rig_new ("cudarescale add-borders=false", "video/x-raw,width=1,height=4");
  g_autoptr (RefPicture) in =
      new_combed (FORMAT (GRAY8), 8, GST_VIDEO_INTERLACE_MODE_MIXED);
  GstBuffer *flagged = ref_picture_to_buffer (in);

  GST_BUFFER_FLAG_SET (flagged, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, flagged);
  g_autoptr (RefPicture) apart = rig_read (rig, out);
  g_autoptr (RefPicture) blended = rig_process (rig, in);

  ASSERT_CODES (apart, 200, 40, 200, 40);
  ASSERT_CODES (blended, 120, 120, 120, 120);
}

/* Sends a field of 24x12, and compares what comes out with the model of @as. */
static void
check_single_field (const char *line, const char *out_caps, const char *as)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);
  g_autoptr (RefPicture) field = picture_new_noise (FORMAT (NV12), 24, 12, 1);
  GstBuffer *buffer = ref_picture_to_buffer (field);
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (
      &info, FORMAT (NV12), GST_VIDEO_INTERLACE_MODE_ALTERNATE, 24, 24);
  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD);
  g_autoptr (GstBuffer) out = rig_convert (rig, &info, buffer);
  info = rig_out_info (rig);
  assert_equals_int (info.interlace_mode, GST_VIDEO_INTERLACE_MODE_ALTERNATE);
  fail_unless (GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (out));

  info.height /= 2;
  info.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  g_autoptr (RefPicture) actual = picture_from_default_layout (&info, out);
  assert_modelled (as, field, actual);
}

#define ALTERNATE "video/x-raw(format:Interlaced)"

TEST_EACH (test_alternate_fields, filter, all_filters)
{
  check_single_field (filter, NULL, filter);
  check_single_field (filter, ALTERNATE ",format=BGRx", filter);
}

TEST (test_alternate_fields_are_cropped_in_the_frames_rows)
{
  check_single_field ("cudarescale crop-top=8 add-borders=false",
      ALTERNATE ",width=12,height=8", "cudarescale crop-top=4");
}
