/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests use interlaced video, both interleaved and in alternate mode. */
#include "tests/support/rig.h"

/* In every component, the rows alternate between 200 and 40. */
static RefPicture *
new_combed (GstVideoFormat format, int side, GstVideoInterlaceMode mode)
{
  RefPicture *picture = ref_picture_new_format (format, side, side);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *component = &picture->component[c];

    for (int i = 0; i < component->width * component->height; i++)
      component->samples[i] = i / component->width % 2 ? 40 : 200;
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

TEST_EACH (test_odd_and_even_rows_stay_apart, resize, resizes)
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

TEST (test_a_crop_or_a_flip_keeps_the_rows_apart)
{
  g_autoptr (RefPicture) in =
      new_combed (FORMAT (GRAY8), 16, GST_VIDEO_INTERLACE_MODE_INTERLEAVED);
  g_autoptr (RefPicture) cropped =
      process ("cudarescale crop-top=1 add-borders=false", in,
          "video/x-raw,width=1,height=4");
  g_autoptr (RefPicture) mirrored =
      process ("cudarescale video-direction=vert add-borders=false", in,
          "video/x-raw,width=1,height=4");

  ASSERT_SAMPLES (cropped, 40, 200, 40, 200);
  ASSERT_SAMPLES (mirrored, 40, 200, 40, 200);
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

  ASSERT_SAMPLES (apart, 200, 40, 200, 40);
  ASSERT_SAMPLES (blended, 120, 120, 120, 120);
}

/* Sends one 24x12 buffer in alternate mode, and compares the output with the
 * model of @as. */
static void
check_alternate (const char *line, const char *out_caps, const char *as)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);
  g_autoptr (RefPicture) half = picture_new_noise (FORMAT (NV12), 24, 12, 1);
  GstBuffer *buffer = ref_picture_to_buffer (half);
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
  assert_modelled (as, half, actual);
}

#define ALTERNATE "video/x-raw(format:Interlaced)"

TEST_EACH (test_alternate_mode, filter, all_filters)
{
  check_alternate (filter, NULL, filter);
  check_alternate (filter, ALTERNATE ",format=BGRx", filter);
}

TEST (test_a_crop_counts_frame_rows_in_alternate_mode)
{
  check_alternate ("cudarescale crop-top=8 add-borders=false",
      ALTERNATE ",width=12,height=8", "cudarescale crop-top=4");
}
