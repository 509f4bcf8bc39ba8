/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudabox as a fixed privacy mask. */
#include "tests/reference/box.h"
#include "tests/reference/common.h"
#include "tests/support/rig.h"

#define END (-1000)

/* Zones as a user writes them, and the corners of each as x, y, ..., END. */
typedef struct {
  const char *text;
  int masked[3][13], ignored[13];
} Mask;

static const Mask masks[] = {
  { "door,x=11,y=5,width=20,height=9",
      { { 11, 5, 31, 5, 31, 14, 11, 14, END } } },
  { "road,points=<-9,3,70,11,20,90>", { { -9, 3, 70, 11, 20, 90, END } } },
  { "bow,points=<1,1,60,35,60,2,1,36>; far,x=900,y=0,width=5,height=5;\n"
    "sign,x=25,y=0,width=9,height=30,label=\"No entry\"",
      { { 1, 1, 60, 35, 60, 2, 1, 36, END },
          { 25, 0, 34, 0, 34, 30, 25, 30, END } } },
  { "gate,points=<30,4,50,30,9,22>,ignore=true; yard,x=3,y=3,width=45,"
    "height=31",
      { { 3, 3, 48, 3, 48, 34, 3, 34, END } }, { 30, 4, 50, 30, 9, 22, END } },
  { "gate,x=0,y=0,width=20,height=20,ignore=true" },
  { "far,x=900,y=0,width=5,height=5" },
  { "" },
  { NULL },
};

static const char *const methods[] = { "method=mean", "method=gaussian",
  "method=median", "method=erode", "method=dilate", "method=open",
  "method=close", "method=fill color=0xff20c040" };

/* An unused shape is all zeros. */
static gboolean
holds (const int *corners, int x, int y)
{
  int count = 0;

  if (corners[0] == 0 && corners[2] == 0)
    return FALSE;
  while (corners[count] != END)
    count++;
  return ref_polygon_holds (corners, count / 2, x, y);
}

static gboolean
is_masked (const Mask *mask, int x, int y)
{
  gboolean masked = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (mask->masked); i++)
    masked |= holds (mask->masked[i], x, y);
  return masked && !holds (mask->ignored, x, y);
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

  CfBoxParams where = { .regions = (const CfRect *) pixels->data,
    .n_regions = pixels->len };
  g_autoptr (RefPicture) actual = rig_process (rig, in);
  g_autoptr (RefPicture) expected = pixels->len > 0
      ? ref_keep_regions (in, model_box.filter (everywhere, &frame), &where)
      : ref_picture_copy (in);
  assert_picture (expected, actual, 0, mask->text ? mask->text : "no zones");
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

/* A zone that was clipped must cover more once the frame grows. */
TEST (test_zones_follow_the_size)
{
  static const int sizes[][2] = { { 20, 9 }, { 20, 95 }, { 80, 95 }, { 4, 4 } };
  g_autoptr (Rig) rig = rig_new ("cudabox method=fill regions=zones", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autoptr (RefPicture) in =
        picture_new_noise (FORMAT (I420), sizes[i][0], sizes[i][1], i);

    check_mask (rig, &masks[1], in);
  }
}

/* Nearly every row has several rectangles of its own: thousands in all. */
TEST_EACH (test_large_polygons, method, methods)
{
  static const Mask spikes = { "a,points=<0,0,300,700,590,0,640,720,0,690>;"
                               "b,points=<640,0,0,300,600,720>;"
                               "c,points=<0,720,330,0,500,720>,ignore=true",
    { { 0, 0, 300, 700, 590, 0, 640, 720, 0, 690, END },
        { 640, 0, 0, 300, 600, 720, END } },
    { 0, 720, 330, 0, 500, 720, END } };
  g_autoptr (Rig) rig = rig_new ("cudabox radius=2 regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 640, 720, 1);

  rig_set (rig, method);
  check_mask (rig, &spikes, in);
  check_mask (rig, &masks[0], in);
  check_mask (rig, &spikes, in);
}

TEST (test_other_regions_leave_the_zones_unused)
{
  g_autoptr (Rig) rig = rig_new ("cudabox zones=a,x=1,width=2,height=2", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 20, 9, 1);

  rig_check (rig, in);
  rig_set (rig, "regions=roi-meta");
  rig_check (rig, in);
}

TEST (test_zones_are_in_the_frames_rows_for_single_fields)
{
  g_autoptr (Rig) rig = rig_new ("cudabox method=fill color=0xffffffff "
                                 "regions=zones zones=a,y=3,width=1,height=4",
      NULL);
  g_autoptr (RefPicture) field =
      picture_new_codes (FORMAT (GRAY8), 1, 6, (const int[6]){ 0 });
  GstBuffer *buffer = ref_picture_to_buffer (field);
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (
      &info, FORMAT (GRAY8), GST_VIDEO_INTERLACE_MODE_ALTERNATE, 1, 12);
  GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_TOP_FIELD);

  g_autoptr (GstBuffer) out = rig_convert (rig, &info, buffer);
  g_autoptr (RefPicture) actual =
      picture_from_default_layout (&field->info, out);
  ASSERT_CODES (actual, 0, 255, 255, 255, 0, 0);
}

static const struct {
  const char *settings, *zones, *quote;
} mistakes[] = {
  { "radius=2", "a,width=9,height=9; b,widht=5,height=5", "b,widht=5" },
  { "radius=2", "a,points=<0,0,9,9>", "a,points=<0,0,9,9>" },
  { "method=fill", "a,width=9,height=9; a,width=2,height=2", "a,width=2" },
  { "radius=0", "a,width=9", "a,width=9" },
  { "regions=frame", "10,20,30,40", "10,20,30,40" },
};

TEST_EACH (test_no_frame_passes_a_mistake, mistake, mistakes)
{
  g_autoptr (Rig) rig = rig_new ("cudabox regions=zones", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 61, 37, 1);

  check_mask (rig, &masks[0], in);
  rig_set (rig, mistake.settings);
  g_object_set (rig->first, "zones", mistake.zones, NULL);
  for (int i = 0; i < 3; i++)
    fail_unless_equals_int (
        rig_try_push (rig, &in->info, ref_picture_to_buffer (in)),
        GST_FLOW_ERROR);
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, mistake.quote);

  rig_set (rig, "regions=zones");
  check_mask (rig, &masks[1], in);
}
