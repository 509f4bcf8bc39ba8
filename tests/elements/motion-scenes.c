/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What cudamotion makes of footage, with its defaults. */
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#include <math.h>

#define SIDE 28

static gboolean
can_play_cars (void)
{
  return check_have_media (CARS) &&
      check_have_elements ("qtdemux h264parse avdec_h264 appsink");
}

static Pipeline *
play_cars (const char *line)
{
  g_autofree char *path = check_media_path (CARS);
  g_autofree char *text = g_strdup_printf (
      "filesrc name=file ! qtdemux ! h264parse ! avdec_h264 ! %s", line);
  Pipeline *pipeline = pipeline_new (text);

  g_object_set (pipeline_get (pipeline, "file"), "location", path, NULL);
  return pipeline;
}

static gboolean
is_within (int frame, const int (*ranges)[2], int n_ranges)
{
  for (int i = 0; i < n_ranges; i++) {
    if (frame >= ranges[i][0] && frame <= ranges[i][1])
      return TRUE;
  }
  return FALSE;
}

/* The exposure swings, and the camera sways. The frames are model-labelled. */
TEST_IF (test_cars, can_play_cars ())
{
  static const int busy[][2] = { { 62, 102 }, { 188, 224 }, { 320, 344 } };
  static const int empty[][2] = { { 0, 52 }, { 112, 176 }, { 236, 310 },
    { 352, 376 } };
  g_autoptr (Pipeline) pipeline = play_cars ("cudamotion ! fakesink");
  int n_busy = 0, n_right = 0, n_empty = 0, n_false = 0;

  pipeline_run_to_end (pipeline);
  for (int i = 0; i < N_CAR_FRAMES; i++) {
    g_autoptr (GstStructure) fields =
        inbox_take_named (pipeline->inbox, "cudamotion");
    int count = int_field (fields, "count");

    fail_if (
        g_value_get_boolean (gst_structure_get_value (fields, "scene-change")));
    if (is_within (i, busy, G_N_ELEMENTS (busy))) {
      n_busy++;
      /* Two cars pass each other in the second stretch. */
      n_right += count == (is_within (i, &busy[1], 1) ? 2 : 1);
    } else if (is_within (i, empty, G_N_ELEMENTS (empty))) {
      n_empty++;
      n_false += count > 0;
    }
  }
  fail_unless (n_right >= 0.98 * n_busy, "%d of %d", n_right, n_busy);
  fail_unless (n_false <= 0.03 * n_empty, "%d of %d", n_false, n_empty);
}

/* A frame with two cars in it. */
static RefPicture *
take_photograph (void)
{
  g_autoptr (Pipeline) pipeline =
      play_cars ("cudagray backend=cpu ! appsink name=sink sync=false "
                 "max-buffers=1");
  g_autoptr (GstSample) sample = NULL;

  pipeline_set_state (pipeline, GST_STATE_PLAYING);
  for (int i = 0; i <= 208; i++) {
    g_clear_pointer (&sample, gst_sample_unref);
    sample = pipeline_pull (pipeline);
  }
  return picture_from_caps (
      gst_sample_get_caps (sample), gst_sample_get_buffer (sample));
}

static RefPicture *
draw_scene (void)
{
  RefPicture *scene = ref_picture_new_format (FORMAT (GRAY8), 640, 360);

  scene_draw_shapes (scene);
  return scene;
}

typedef struct {
  const RefPicture *scene;
  RefPicture *noise; /* around 128, and twice as high as the scene */
  int sway; /* in pixels, either way */
} Camera;

/* The exposure drifts, and jumps by a fifth. */
static RefPicture *
shoot (const Camera *camera, int frame, CfRect mover)
{
  RefPicture *picture = ref_picture_copy (camera->scene);
  int width = picture->info.width, height = picture->info.height;
  int dx = lrint (camera->sway * sin (frame * 2.1));
  int dy = lrint (camera->sway * sin (frame * 1.3));
  double gain = (1 + 0.1 * sin (frame / 7.0)) * (frame / 12 % 2 ? 1.2 : 1);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      gboolean is_mover = x >= mover.x && x < mover.x + mover.width &&
          y >= mover.y && y < mover.y + mover.height;
      int code = gain *
              REF_CODE (camera->scene, 0, CLAMP (x + dx, 0, width - 1),
                  CLAMP (y + dy, 0, height - 1)) +
          45 * is_mover +
          REF_CODE (camera->noise, 0, x, y + frame * 37 % height) - 128;

      REF_CODE (picture, 0, x, y) = CLAMP (code, 0, 255);
    }
  }
  return picture;
}

/* Whether what the two share is half of all that they cover. */
static gboolean
overlaps_by_half (const GstStructure *blob, CfRect mover)
{
  int x = int_field (blob, "x"), width = int_field (blob, "width");
  int y = int_field (blob, "y"), height = int_field (blob, "height");
  int across = MIN (x + width, mover.x + SIDE) - MAX (x, mover.x);
  int down = MIN (y + height, mover.y + SIDE) - MAX (y, mover.y);

  return 3 * MAX (across, 0) * MAX (down, 0) >= width * height + SIDE * SIDE;
}

static void
check_small_mover (const RefPicture *scene, int sway, int n_crossing)
{
  const int n_still = 26;
  g_autoptr (Rig) rig = rig_new ("cudamotion", NULL);
  g_autoptr (RefPicture) noise = ref_picture_new_format (
      FORMAT (GRAY8), scene->info.width, 2 * scene->info.height);
  Camera camera = { scene, noise, sway };
  int n_found = 0;

  scene_draw_noise (noise, 6, 1);
  for (int i = 0; i < n_still + n_crossing; i++) {
    CfRect mover = { 15 * (i - n_still), 3 * i, i < n_still ? 0 : SIDE, SIDE };
    g_autoptr (RefPicture) picture = shoot (&camera, i, mover);

    gst_buffer_unref (rig_feed (rig, picture));
    g_autoptr (GstStructure) fields =
        inbox_take_named (rig->inbox, "cudamotion");
    int count = int_field (fields, "count");

    fail_if (
        g_value_get_boolean (gst_structure_get_value (fields, "scene-change")));
    fail_if (i < n_still && count > 0, "a box in frame %d", i);
    n_found +=
        count == 1 && overlaps_by_half (item_of (fields, "blobs", 0), mover);
  }
  fail_unless (n_found >= 0.9 * n_crossing, "%d of %d", n_found, n_crossing);
}

TEST_IF (test_small_mover_on_a_photograph, can_play_cars ())
{
  g_autoptr (RefPicture) photograph = take_photograph ();

  check_small_mover (photograph, 0, 40);
}

static int
count_square (const char *line, int x)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) scene =
      ref_picture_new_format (FORMAT (GRAY8), 1920, 240);

  scene_draw_noise (scene, 3, 1);
  gst_buffer_unref (rig_feed (rig, scene));
  gst_structure_free (inbox_take_named (rig->inbox, "cudamotion"));
  for (int i = 0; i < SIDE * SIDE; i++)
    REF_CODE (scene, 0, x + i % SIDE, 100 + i / SIDE) = 255;

  gst_buffer_unref (rig_feed (rig, scene));
  g_autoptr (GstStructure) fields = inbox_take_named (rig->inbox, "cudamotion");
  return int_field (fields, "count");
}

/* As when a mount drifts, and a lane mark comes into view. */
TEST (test_a_sliver_at_the_edge_is_no_thing)
{
  assert_equals_int (count_square ("cudamotion", 0), 0);
  assert_equals_int (count_square ("cudamotion", 40), 1);
  assert_equals_int (count_square ("cudamotion min-area=128", 0), 1);
}

TEST (test_a_swaying_mount_is_no_motion)
{
  g_autoptr (RefPicture) scene = draw_scene ();

  check_small_mover (scene, 3, 0);
}
