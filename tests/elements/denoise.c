/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudadenoise is judged against the pictures as they were without noise. */
#include "tests/reference/denoise.h"
#include "gst/analysis/gstcfsignal.h"
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#include <math.h>

#define WIDTH 160
#define HEIGHT 96
#define NOISE 8
#define AVERAGE "cudadenoise method=average"

static const CfRect whole = { 0, 0, WIDTH, HEIGHT };

/* The scene has detail of a low contrast, which a blur would lose. */
static RefPicture *
new_scene (GstVideoFormat format, guint32 seed)
{
  RefPicture *scene = picture_new_noise (format, WIDTH, HEIGHT, seed);
  int max_value = ref_picture_max_value (scene);

  for (int c = 0; c < MIN (scene->n_components, 3); c++) {
    const RefComponent *plane = &scene->component[c];

    for (int i = 0; i < plane->width * plane->height; i++)
      plane->samples[i] = plane->samples[i] / 8 + max_value * 2 / 5;
  }
  return scene;
}

/* Plays @count frames of @scene with fresh noise, and returns the last output.
 */
static RefPicture *
film (Rig *rig, const RefPicture *scene, double noise, int count)
{
  RefPicture *out = NULL;

  for (int i = 0; i < count; i++) {
    g_autoptr (RefPicture) in = ref_add_noise (scene, noise, rig->n_frames);

    g_clear_pointer (&out, ref_picture_free);
    out = rig_process (rig, in);
  }
  return out;
}

/* Returns the error of the last output's first component. */
static double
error_after (Rig *rig, const RefPicture *scene, double noise, int count)
{
  g_autoptr (RefPicture) out = film (rig, scene, noise, count);

  return ref_measure_error (scene, out, 0, whole).rms;
}

static void
assert_unchanged (Rig *rig, const RefPicture *in, const char *what)
{
  g_autoptr (RefPicture) out = rig_process (rig, in);

  assert_picture (in, out, 0, what);
}

/* The noise is in sample values. */
static const struct {
  GstVideoFormat format;
  double noise;
} cameras[] = {
  { FORMAT (GRAY8), 2 },
  { FORMAT (NV12), 8 },
  { FORMAT (I420), 25 },
  { FORMAT (YUY2), 8 },
  { FORMAT (RGB), 8 },
  { FORMAT (BGRA), 8 },
  { FORMAT (P010_10LE), 20 },
  { FORMAT (Y210), 20 },
  { FORMAT (GRAY16_LE), 3 },
  { FORMAT (GRAY16_BE), 2000 },
};

/* The best that 16 frames allow is a quarter of the noise. */
TEST_EACH (test_noise_level_is_found, camera, cameras)
{
  g_autoptr (RefPicture) scene = new_scene (camera.format, 1);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);
  g_autoptr (RefPicture) out = film (rig, scene, camera.noise, 16);

  for (int c = 0; c < scene->n_components; c++) {
    RefError error = ref_measure_error (scene, out, c, whole);

    fail_unless (error.rms <= (c < 3 ? 0.35 * camera.noise : 0),
        "component %d has an error of %g", c, error.rms);
    fail_unless (fabs (error.mean) < 0.03 * camera.noise);
  }
}

TEST (test_noise_level_is_followed)
{
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);

  fail_unless (error_after (rig, scene, 0, 3) == 0);
  fail_unless (error_after (rig, scene, 16, 30) < 6);
  fail_unless (error_after (rig, scene, 3, 50) < 1.5);
}

TEST (test_black_borders_do_not_hide_the_noise)
{
  const CfRect picture = { 0, 48, WIDTH, 48 }, border = { 0, 0, WIDTH, 48 };
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);
  g_autoptr (RefPicture) out = NULL;

  for (int i = 0; i < 16; i++) {
    g_autoptr (RefPicture) in = ref_add_noise (scene, NOISE, i);

    picture_fill_rect (in, 0, border, 0);
    g_clear_pointer (&out, ref_picture_free);
    out = rig_process (rig, in);
  }
  picture_fill_rect (scene, 0, border, 0);
  fail_unless (ref_measure_error (scene, out, 0, picture).rms < 0.35 * NOISE);
  fail_unless_equals_int (ref_measure_error (scene, out, 0, border).largest, 0);
}

TEST (test_strength)
{
  static const char *const lines[] = { "cudadenoise strength=0",
    "cudadenoise strength=0.1", "cudadenoise strength=0.25", "cudadenoise",
    "cudadenoise strength=1" };
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);
  double last = 1.1 * NOISE;

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    g_autoptr (Rig) rig = rig_new (lines[i], NULL);
    double error = error_after (rig, scene, NOISE, 80);

    fail_unless (error < 0.95 * last, "%s leaves %g", lines[i], error);
    last = error;
  }
}

static const int contrasts[] = { 100, 24, 12 };

/* The object is nearly as bright as it should be in its newest columns, and
 * what stays of it is far below the noise. */
TEST_EACH (test_moving_object_is_sharp_and_leaves_no_trail, contrast, contrasts)
{
  const int speed = 5, side = 40, steps = 15;
  g_autoptr (RefPicture) ground =
      picture_new_flat (FORMAT (NV12), WIDTH, HEIGHT, 90);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);
  double ahead = 0, behind = 0, trail = 0;

  error_after (rig, ground, NOISE, 20);
  for (int i = 0; i <= steps; i++) {
    g_autoptr (RefPicture) scene = ref_picture_copy (ground);
    CfRect object = { 10 + i * speed, 27, side, side };
    CfRect front = { object.x + side - speed, object.y, speed, side };
    CfRect left = { object.x - speed, object.y, speed, side };

    picture_fill_rect (scene, 0, object, 90 + contrast);
    g_autoptr (RefPicture) out = film (rig, scene, NOISE, 1);
    if (i > 0) {
      ahead -= ref_measure_error (scene, out, 0, front).mean / steps;
      behind += ref_measure_error (scene, out, 0, left).mean / steps;
    }
    if (i == steps)
      trail = ref_measure_error (
          scene, out, 0, (CfRect){ 10, object.y, (steps - 3) * speed, side })
                  .mean;
  }
  fail_unless (MAX (ahead, behind) < NOISE / 2.0 && trail < NOISE / 8.0,
      "the front lacks %g, the back has %g, and the trail %g", ahead, behind,
      trail);
}

/* The three channels' sum does not change. */
TEST (test_change_of_hue_is_followed)
{
  const CfRect object = { 48, 32, 48, 32 };
  g_autoptr (RefPicture) scene =
      picture_new_flat (FORMAT (RGB), WIDTH, HEIGHT, 90);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);

  error_after (rig, scene, NOISE, 20);
  picture_fill_rect (scene, 0, object, 90 + NOISE);
  picture_fill_rect (scene, 2, object, 90 - NOISE);
  g_autoptr (RefPicture) out = film (rig, scene, NOISE, 1);
  fail_unless (fabs (ref_measure_error (scene, out, 0, object).mean) < 1);
}

TEST (test_single_bright_pixel_is_kept)
{
  g_autoptr (RefPicture) scene =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 90);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);

  error_after (rig, scene, NOISE, 20);
  REF_SAMPLE (scene, 0, 70, 50) = 200;
  g_autoptr (RefPicture) out = film (rig, scene, NOISE, 1);
  fail_unless (REF_SAMPLE (out, 0, 70, 50) > 200 - 4 * NOISE);
}

TEST (test_exposure_is_followed_without_noise)
{
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);

  error_after (rig, scene, NOISE, 16);
  for (int step = 0; step < 8; step++) {
    for (int i = 0; i < WIDTH * HEIGHT; i++)
      scene->component[0].samples[i] += 6;
    fail_unless (error_after (rig, scene, NOISE, 1) < 0.35 * NOISE);
  }
}

/* Returns how much of the difference between @old and @new is left in @out. */
static double
share_of_old (
    const RefPicture *old, const RefPicture *new, const RefPicture *out)
{
  double product = 0, squares = 0;

  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    int truth = new->component[0].samples[i];
    int change = old->component[0].samples[i] - truth;

    product += change * (out->component[0].samples[i] - truth);
    squares += change * change;
  }
  return product / squares;
}

TEST (test_cut_leaves_no_ghost)
{
  g_autoptr (RefPicture) old = new_scene (FORMAT (GRAY8), 1);
  g_autoptr (RefPicture) new =
      scene_new (FORMAT (GRAY8), WIDTH, HEIGHT, scene_draw_shapes);
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);

  error_after (rig, old, NOISE, 16);
  g_autoptr (RefPicture) out = film (rig, new, NOISE, 1);
  fail_unless (fabs (share_of_old (old, new, out)) < 0.01);
  fail_unless (error_after (rig, new, NOISE, 8) < 0.5 * NOISE);
}

/* The fine detail of these scenes looks like noise in any one frame. */
TEST (test_clean_video_is_unchanged)
{
  g_autoptr (Rig) rig = rig_new ("cudadenoise", NULL);

  for (int i = 0; i < 20; i++) {
    g_autoptr (RefPicture) scene = new_scene (FORMAT (NV12), i / 7);

    picture_fill_rect (scene, 0, (CfRect){ 3 * i, 20, 50, 30 }, 110 + i);
    assert_unchanged (rig, scene, "a clean frame");
  }
}

/* The means lie between the input's sample values. */
TEST (test_average_at_16_bits)
{
  static const GstVideoFormat deep[] = { FORMAT (GRAY16_LE),
    FORMAT (GRAY16_BE) };
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);

  for (gsize k = 0; k < G_N_ELEMENTS (deep); k++) {
    g_autofree char *caps = raw_caps_string (deep[k], 0, 0);
    g_autoptr (Rig) rig = rig_new (AVERAGE " frames=5", caps);
    g_auto (RefAverage) average = { 0 };

    for (int i = 0; i < 12; i++) {
      g_autoptr (RefPicture) in = ref_add_noise (scene, NOISE, i);
      g_autoptr (RefPicture) out = rig_process (rig, in);
      g_autoptr (RefPicture) mean = ref_average_add (&average, in, 5, deep[k]);

      assert_picture (mean, out, 1, "the mean");
    }
  }
}

TEST (test_average_of_yuv_at_16_bits)
{
  g_autoptr (Rig) rig = rig_new (AVERAGE, "video/x-raw,format=P016_LE");

  for (int i = 0; i < 4; i++) {
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (NV12), 7, 5, i == 0 ? 101 : 100);
    g_autoptr (RefPicture) out = rig_process (rig, in);

    assert_flat (out, 0, lround (256 * (100 + 1.0 / (i + 1))));
    assert_flat (out, 1, 32768);
  }
}

TEST_EACH (test_average_in_every_format, format, all_formats)
{
  g_autoptr (Rig) rig = rig_new (AVERAGE " frames=2", NULL);
  g_auto (RefAverage) average = { 0 };

  for (int i = 0; i < 3; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (format, 37, 19, i);
    g_autoptr (RefPicture) out = rig_process (rig, in);
    g_autoptr (RefPicture) mean = ref_average_add (&average, in, 2, format);

    assert_picture (mean, out, 1, "the mean");
  }
}

static void
lose_signal (Rig *rig)
{
  gst_harness_push_event (rig->harness,
      gst_event_new_custom (GST_EVENT_CUSTOM_DOWNSTREAM,
          gst_structure_new (GST_CF_SIGNAL_EVENT, "lost", G_TYPE_BOOLEAN, TRUE,
              "alarm", GST_TYPE_STRUCTURE, NULL, NULL)));
}

static void
start_stream (Rig *rig)
{
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("other"));
}

static void
change_size (Rig *rig)
{
  g_autoptr (RefPicture) other = picture_new_noise (FORMAT (GRAY8), 96, 160, 1);

  assert_unchanged (rig, other, "another size");
}

static void
switch_off_and_on (Rig *rig)
{
  rig_set (rig, "strength=0 frames=1");
  g_autoptr (RefPicture) other = new_scene (FORMAT (GRAY8), 2);
  assert_unchanged (rig, other, "neutral settings");
  rig_set (rig, "strength=0.5 frames=8");
}

static void (*const interruptions[]) (Rig *rig) = { rig_flush, lose_signal,
  start_stream, change_size, switch_off_and_on };
static const char *const methods[] = { "cudadenoise", AVERAGE };

TEST_EACH (test_history_starts_again, interrupt, interruptions)
{
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);
  g_autoptr (RefPicture) next = ref_add_noise (scene, NOISE, 99);

  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++) {
    g_autoptr (Rig) rig = rig_new (methods[i], NULL);

    fail_unless (error_after (rig, scene, NOISE, 4) < 0.6 * NOISE);
    interrupt (rig);
    assert_unchanged (rig, next, methods[i]);
    fail_unless (error_after (rig, scene, NOISE, 3) < 0.6 * NOISE);
  }
}

TEST (test_fields_have_a_history_each)
{
  g_autoptr (Rig) rig = rig_new (AVERAGE, NULL);
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (
      &info, FORMAT (GRAY8), GST_VIDEO_INTERLACE_MODE_ALTERNATE, 8, 8);
  for (int i = 0; i < 4; i++) {
    static const guint8 values[] = { 10, 200, 20, 100 },
                        means[] = { 10, 200, 15, 150 };
    GstBuffer *in = gst_buffer_new_allocate (NULL, 32, NULL);
    guint8 mean = 0;

    gst_buffer_memset (in, 0, values[i], 32);
    GST_BUFFER_FLAG_SET (in,
        i % 2 ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
              : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
    g_autoptr (GstBuffer) out = rig_convert (rig, &info, in);
    gst_buffer_extract (out, 0, &mean, 1);
    fail_unless_equals_int (mean, means[i]);
  }
}

static const struct {
  const char *line;
  gboolean is_mirrored;
} masks[] = {
  { "cudabox method=fill color=0x707070 regions=roi-meta hold=0" },
  { "cudabox radius=6 regions=roi-meta hold=0" },
  { "cudabox method=pixelate radius=4 regions=roi-meta hold=0 ! cudagray" },
  { "cudabox radius=6 regions=roi-meta hold=0"
    " ! cudarescale video-direction=horiz",
      TRUE },
  { "cudabox radius=6 regions=roi-meta hold=0"
    " ! cudarescale video-direction=horiz"
    " ! cudabox radius=1 regions=zones zones=a,width=4,height=4",
      TRUE },
};

/* The scene's contrast is too low for the mask to be taken for motion. */
static void
check_mask (const char *mask, gboolean is_mirrored, const char *method)
{
  g_autofree char *line = g_strconcat (mask, " ! ", method, NULL);
  g_autoptr (Rig) alone = rig_new (mask, "video/x-raw,format=GRAY8");
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw,format=GRAY8");
  g_autoptr (RefPicture) scene = new_scene (FORMAT (GRAY8), 1);
  const CfRect elsewhere = { 0, 64, WIDTH, 32 };

  error_after (rig, scene, NOISE, 10);
  for (int i = 0; i < 4; i++) {
    g_autoptr (RefPicture) in = ref_add_noise (scene, NOISE, 100 + i);
    CfRect face = { 21 + 9 * i, 13, 30, 33 };
    g_autoptr (GstBuffer) masked = rig_convert (
        alone, &in->info, picture_with_regions (in, "face", &face, 1));
    g_autoptr (GstBuffer) denoised = rig_convert (
        rig, &in->info, picture_with_regions (in, "face", &face, 1));
    g_autoptr (RefPicture) expected = rig_read (alone, masked);
    g_autoptr (RefPicture) out = rig_read (rig, denoised);

    if (is_mirrored)
      face.x = WIDTH - face.x - face.width;
    fail_unless_equals_int (
        ref_measure_error (expected, out, 0, face).largest, 0);
    fail_unless (is_mirrored ||
        ref_measure_error (scene, out, 0, elsewhere).rms < 0.4 * NOISE);
  }
}

TEST_EACH (test_history_does_not_show_through_a_mask, mask, masks)
{
  for (gsize i = 0; i < G_N_ELEMENTS (methods); i++)
    check_mask (mask.line, mask.is_mirrored, methods[i]);
}

/* Behind a mirror, only a change of the mask costs the history. */
TEST (test_fixed_mask_is_switched_on)
{
  const CfRect mirrored = { WIDTH - 40, 0, 40, 30 };
  g_autoptr (RefPicture) scene =
      picture_new_flat (FORMAT (GRAY8), WIDTH, HEIGHT, 100);
  g_autoptr (Rig) rig =
      rig_new ("cudabox radius=0 regions=zones zones=a,width=40,height=30"
               " ! cudarescale video-direction=horiz ! " AVERAGE,
          NULL);

  error_after (rig, scene, NOISE, 8);
  rig_set (rig, "method=fill color=0x646464");
  g_autoptr (RefPicture) out = film (rig, scene, NOISE, 1);
  fail_unless_equals_int (
      ref_measure_error (scene, out, 0, mirrored).largest, 0);
  fail_unless (error_after (rig, scene, NOISE, 7) < 0.4 * NOISE);
}
