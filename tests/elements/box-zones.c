/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests use cudabox as a fixed privacy mask. */
#include "tests/reference/box.h"
#include "tests/support/rig.h"

/* A Mask has zones as a user writes them, and the polygons that they mean. */
typedef struct {
  const char *text;
  Polygon masked[2], ignored;
} Mask;

static const Mask masks[] = {
  { "door,x=11,y=5,width=20,height=9",
      { { 4, { 11, 5, 31, 5, 31, 14, 11, 14 } } } },
  { "road,points=<-9,3,70,11,20,90>", { { 3, { -9, 3, 70, 11, 20, 90 } } } },
  { "bow,points=<1,1,60,35,60,2,1,36>; \n"
    "sign,x=25,y=0,width=9,height=30,label=\"No entry\"",
      { { 4, { 1, 1, 60, 35, 60, 2, 1, 36 } },
          { 4, { 25, 0, 34, 0, 34, 30, 25, 30 } } } },
  { "gate,points=<30,4,50,30,9,22>,ignore=true; yard,x=3,y=3,width=45,"
    "height=31",
      { { 4, { 3, 3, 48, 3, 48, 34, 3, 34 } } },
      { 3, { 30, 4, 50, 30, 9, 22 } } },
};

static const char *const methods[] = { "method=mean", "method=gaussian",
  "method=median", "method=erode", "method=dilate", "method=open",
  "method=close", "method=pixelate", "method=fill color=0xff20c040" };

static gboolean
is_masked (const Mask *mask, int x, int y)
{
  return (polygon_holds (&mask->masked[0], x, y) ||
             polygon_holds (&mask->masked[1], x, y)) &&
      !polygon_holds (&mask->ignored, x, y);
}

static void
check_mask (Rig *rig, const Mask *mask, const RefPicture *in)
{
  g_autoptr (GArray) pixels = g_array_new (FALSE, FALSE, sizeof (CfRect));
  g_autofree char *everywhere = g_strconcat (rig->line, " regions=frame", NULL);
  ModelFrame frame = { in, &in->info };

  for (int y = 0; y < in->info.height; y++) {
    for (int x = 0; x < in->info.width; x++) {
      if (is_masked (mask, x, y))
        g_array_append_vals (pixels, &(CfRect){ x, y, 1, 1 }, 1);
    }
  }
  g_object_set (rig->first, "zones", mask->text, NULL);

  CfWindowParams where = { .regions = (const CfRect *) pixels->data,
    .n_regions = pixels->len };
  g_autoptr (RefPicture) actual = rig_process (rig, in);
  g_autoptr (RefPicture) expected =
      ref_keep_regions (in, model_box.filter (everywhere, &frame), &where);
  assert_picture (expected, actual, 0, mask->text);
}

TEST_EACH (test_zones_change_while_playing, method, methods)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=3 regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 61, 37, 1);

  rig_set (rig, method);
  for (gsize i = 0; i < 2 * G_N_ELEMENTS (masks); i++)
    check_mask (rig, &masks[i % G_N_ELEMENTS (masks)], in);
}

TEST_EACH (test_zones_on_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=5 regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (format, 61, 37, 1);

  check_mask (rig, &masks[3], in);
  rig_set (rig, "method=fill color=0xffe01060");
  check_mask (rig, &masks[2], in);
}

static const Size later_sizes[] = { { 128, 96 }, { 32, 24 }, { 211, 37 },
  { 7, 5 }, { 64, 48 } };

/* Returns whether pixel (@x, @y) of a frame of @size shows a masked pixel of
 * the first frame. */
static gboolean
shows_subject (const Mask *mask, int x, int y, Size size)
{
  for (int v = y * 48 / size.height; v * size.height < (y + 1) * 48; v++) {
    for (int u = x * 64 / size.width; u * size.width < (x + 1) * 64; u++) {
      if (is_masked (mask, u, v))
        return TRUE;
    }
  }
  return FALSE;
}

TEST_EACH (test_a_mask_follows_the_size, mask, masks)
{
  g_autoptr (Rig) rig = rig_new ("cudabox method=fill regions=zones", NULL);
  g_autoptr (RefPicture) first = picture_new_flat (FORMAT (GRAY8), 64, 48, 255);

  check_mask (rig, &mask, first);
  for (gsize i = 0; i < G_N_ELEMENTS (later_sizes); i++) {
    Size size = later_sizes[i];
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (GRAY8), size.width, size.height, 255);

    /* The zones remember their size through a stop, and when set again. */
    if (i == 1) {
      rig_stop (rig);
      g_object_set (rig->first, "zones", mask.text, NULL);
      fail_unless (rig_start (rig));
    }
    g_autoptr (RefPicture) out = rig_process (rig, in);
    for (int k = 0; k < size.width * size.height; k++) {
      int x = k % size.width, y = k / size.width;

      fail_unless (
          (REF_SAMPLE (out, 0, x, y) == 0) == shows_subject (&mask, x, y, size),
          "%s at (%d, %d) of %dx%d", mask.text, x, y, size.width, size.height);
    }
  }
}

TEST (test_percentages)
{
  static const Mask middle = { "a,x=25%,y=50%,width=50%,height=50%",
    { { 4, { 16, 24, 48, 24, 48, 48, 16, 48 } } } };
  g_autoptr (Rig) rig = rig_new ("cudabox method=fill regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 64, 48, 1);

  check_mask (rig, &middle, in);
}

/* Nearly every row has several rectangles of its own: thousands in all. */
TEST_EACH (test_large_polygons, method, methods)
{
  static const Mask spikes = { "a,points=<0,0,300,700,590,0,640,720,0,690>;"
                               "b,points=<640,0,0,300,600,720>;"
                               "c,points=<0,720,330,0,500,720>,ignore=true",
    { { 5, { 0, 0, 300, 700, 590, 0, 640, 720, 0, 690 } },
        { 3, { 640, 0, 0, 300, 600, 720 } } },
    { 3, { 0, 720, 330, 0, 500, 720 } } };
  g_autoptr (Rig) rig = rig_new ("cudabox radius=2 regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 640, 720, 1);

  rig_set (rig, method);
  check_mask (rig, &spikes, in);
  check_mask (rig, &masks[0], in);
  check_mask (rig, &spikes, in);
}

TEST (test_other_regions_leave_the_zones_unused)
{
  g_autoptr (Rig) rig =
      rig_new ("cudabox radius=1 zones=a,x=1,width=2,height=2", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 20, 9, 1);

  rig_check (rig, in);
  rig_set (rig, "regions=roi-meta");
  rig_check (rig, in);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "zones are not masked");
}

TEST (test_a_mask_with_the_default_blur_warns_once)
{
  g_autoptr (Rig) rig =
      rig_new ("cudabox regions=zones zones=a,width=9,height=5", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 20, 9, 1);

  rig_push (rig, in);
  g_object_set (rig->first, "zones", "a,width=5,height=5", NULL);
  rig_push (rig, in);
  inbox_take_one (rig->inbox, GST_MESSAGE_WARNING, "hides nothing");
}

TEST (test_zones_count_frame_rows_in_alternate_mode)
{
  g_autoptr (Rig) rig = rig_new ("cudabox method=fill color=0xffffffff "
                                 "regions=zones zones=a,y=3,width=1,height=4",
      NULL);
  g_autoptr (RefPicture) half =
      picture_new_samples (FORMAT (GRAY8), 1, 6, (const int[6]){ 0 });
  GstBuffer *buffer = ref_picture_to_buffer (half);
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (
      &info, FORMAT (GRAY8), GST_VIDEO_INTERLACE_MODE_ALTERNATE, 1, 12);
  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);

  g_autoptr (GstBuffer) out = rig_convert (rig, &info, buffer);
  g_autoptr (RefPicture) actual =
      picture_from_default_layout (&half->info, out);
  ASSERT_SAMPLES (actual, 0, 255, 255, 255, 0, 0);
}

static const struct {
  const char *settings, *zones, *quote;
} mistakes[] = {
  { "radius=2", "a,width=9,height=9; b,widht=5,height=5", "b,widht=5" },
  { "radius=2", "a,points=<0,0,9,9>", "a,points=<0,0,9,9>" },
  { "method=fill", "a,width=9,height=9; a,width=2,height=2", "a,width=2" },
  { "radius=0", "a,width=9", "a,width=9" },
  { "regions=frame", "10,20,30,40", "10,20,30,40" },
  { "radius=2", "a,x=0.25,y=0.25,width=0.5,height=0.5",
      "\"a\" holds next.*25%" },
  { "radius=2", "a,width=9,height=9; far,x=900,width=5,height=5",
      "\"far\" holds no pixel of the 61x37.*25%" },
  { "radius=2", "a,width=9,height=9,ignore=true", "needs a zone.*25%" },
  { "radius=2", "", "needs a zone" },
  { "radius=2", NULL, "needs a zone" },
};

TEST_EACH (test_no_frame_passes_a_mistake, mistake, mistakes)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=1 regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 61, 37, 1);

  rig_set (rig, mistake.settings);
  g_object_set (rig->first, "zones", mistake.zones, NULL);
  for (int i = 0; i < 2; i++)
    assert_equals_int (rig_push (rig, in), GST_FLOW_ERROR);
  rig_assert_error (rig, in, GST_FLOW_ERROR, mistake.quote);

  rig_set (rig, "regions=zones");
  check_mask (rig, &masks[1], in);
}
