/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The operations that have results, on the largest frame. */
#include "tests/ops/large.h"

#include "tests/reference/blobs.h"
#include "tests/reference/match.h"
#include "tests/reference/motion.h"
#include "tests/reference/stats.h"
#include "tests/reference/tensorstats.h"
#include "tests/support/scenes.h"

#include <math.h>

static void
run (const CfCall *call)
{
  g_autoptr (GError) error = NULL;

  cf_backend_run (backend, call, &error);
  exit_on_error (error);
}

/* Runs @call, and returns its results. */
static gconstpointer
measure (const CfCall *call)
{
  g_autoptr (GError) error = NULL;

  run (call);

  gconstpointer results = cf_backend_collect (backend, call->operation, &error);

  exit_on_error (error);
  return results;
}

static gboolean
check_measure (const char *name, CfStatsChannels channels)
{
  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);
  CfStatsParams params = { .channels = channels, .dark_threshold = 130 };
  CfStats expected = ref_measure (tiles, NULL, &params);

  params.region = (CfRect){ 0, 0, WIDTH, TILE_ROWS };
  CfStats tile = ref_measure (tiles, NULL, &params);
  expected.count += (N_TILES - 3) * tile.count;
  expected.sum += (N_TILES - 3) * tile.sum;
  expected.sum_of_squares += (N_TILES - 3) * tile.sum_of_squares;
  expected.dark_count += (N_TILES - 3) * tile.dark_count;
  expected.min_y = expected.max_y = HEIGHT - 1;

  params.region.height = HEIGHT;
  CfCall call = cf_stats (&in, NULL, &params);

  const CfStats *actual = measure (&call);

  return report (name, ref_stats_compare (&expected, actual));
}

static char *
compare_blobs (
    const CfImage *in, const CfBlobsParams *params, const CfBlobs *expected)
{
  CfCall call = cf_blobs (in, NULL, params);

  return ref_blobs_compare (expected, measure (&call));
}

/* The one bright pixel; and all the others, whose sums are the largest. */
static gboolean
check_huge_blobs (void)
{
  const guint32 x = WIDTH - 1, y = HEIGHT - 1, area = WIDTH * HEIGHT;
  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);
  CfBlobsParams params = { 0.9, .connectivity = 8, .max_listed = 256 };
  CfBlobs *expected = g_malloc0 (sizeof (CfBlobs) + sizeof (CfBlob));

  expected->count = expected->n_listed = 1;
  expected->listed[0] = (CfBlob){ x, y, x, y, 1, x, x, y };
  gboolean right = report ("last blob", compare_blobs (&in, &params, expected));

  params.invert = true;
  expected->listed[0] = (CfBlob){ 0, 0, x, y, area - 1, 0,
    (guint64) area * x / 2 - x, (guint64) area * y / 2 - y };
  right &= report ("huge blob", compare_blobs (&in, &params, expected));
  g_free (expected);
  return right;
}

/* At 4K, in the place of an output. */
static gboolean
check_blobs (const char *name, SceneFunc *draw, int connectivity, guint count)
{
  CfImage in =
      image_at (memory + OUTPUT_OFFSET, GST_VIDEO_FORMAT_GRAY8, 3840, 2160);
  CfBlobsParams params = { 0.5, false, connectivity, .max_listed = 256 };
  g_autoptr (RefPicture) picture =
      ref_picture_new_format (GST_VIDEO_FORMAT_GRAY8, in.width, in.height);
  GstVideoFrame frame = { picture->info, .data = { host + OUTPUT_OFFSET } };

  draw (picture);
  frame.info.stride[0] = STRIDE;
  ref_picture_pack (picture, &frame);
  transfer (&in, TRUE);

  CfBlobs *expected = ref_blobs (picture, &params);
  char *problem = compare_blobs (&in, &params, expected);
  g_assert_cmpuint (expected->count, ==, count);
  g_free (expected);
  return report (name, problem);
}

/* Every tile has the same corners, so the strongest one of a tile is all that
 * there is room for, in as many tiles as features are wanted. */
static gboolean
check_match (void)
{
  enum {
    N_FEATURES = 200,
    TOP = HEIGHT - (N_FEATURES + 1) * TILE_ROWS
  };
  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);
  CfRect rect = { 0, TILE_ROWS, WIDTH, TILE_ROWS };
  guint8 *inside = g_malloc0 ((gsize) WIDTH * 3 * TILE_ROWS);

  ref_mark_rect (inside, &tiles->info, rect);
  g_autoptr (GArray) best =
      ref_find_features (tiles, inside, 20, 2, cf_match_get_pattern ());
  g_free (inside);

  const RefFeature *first = &g_array_index (best, RefFeature, 0);
  const RefFeature *strongest = first + (first[1].score > first->score);
  g_assert_cmpint (first[0].score, !=, first[1].score);

  rect = (CfRect){ 0, TOP, WIDTH, N_FEATURES * TILE_ROWS };
  CfMatchParams params = { 20, N_FEATURES,
    .areas = &(CfArea){ rect, .rects = &rect, .n_rects = 1 }, 1, 1 };
  CfCall call = cf_match (&in, NULL, &params);

  const CfMatchResults *actual = measure (&call);

  for (int i = 0; i < N_FEATURES; i++) {
    if (actual->features[i].x != strongest->x ||
        actual->features[i].y != strongest->y + TOP + (i - 1) * TILE_ROWS)
      return report ("match", g_strdup_printf ("feature %d differs", i));
  }
  return report ("match", NULL);
}

/* Paints the last 8 by 8 cells of the input black, so it comes after the
 * others. */
static gboolean
check_motion (void)
{
  enum {
    CELL = 32,
    SIDE = 8 * CELL,
    LEFT = WIDTH / CELL - 8,
    TOP = HEIGHT / CELL - 8,
  };
  const gsize offset = STRIDE * TOP * CELL + (gsize) 4 * LEFT * CELL;
  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);
  CfImage thing = image_at (memory + offset, RGBA, SIDE, SIDE);
  CfArea frame = { { 0, 0, WIDTH, HEIGHT }, WIDTH * HEIGHT, &frame.bounds, 1 };
  /* Without a least area, it would be passed over as a sliver at the edge. */
  CfMotionParams params = { 20, 1, 10000, 33, false, &frame, 1, 1 };
  CfCall call = cf_motion (&in, NULL, &params);

  run (&call);
  for (int y = 0; y < SIDE; y++)
    memset (host + offset + y * STRIDE, 0, (gsize) 4 * SIDE);
  transfer (&thing, TRUE);

  const CfMotion *actual = measure (&call);

  CfMotion *expected = g_malloc0 (sizeof (CfMotion) + sizeof (CfBlob));
  *expected = (CfMotion){ CELL, .moving = { SIDE * SIDE } };
  expected->things.count = expected->things.n_listed = 1;
  expected->things.listed[0] = (CfBlob){ LEFT, TOP, LEFT + 7, TOP + 7, 64, LEFT,
    64 * LEFT + 224, 64 * TOP + 224 };
  char *problem = ref_motion_compare (expected, actual);
  g_free (expected);
  return report ("motion", problem);
}

/* Ones and threes in turn, and then -2 and 6, in the place of the frame. */
static gboolean
check_tensorstats (void)
{
  const int n_samples = WIDTH * HEIGHT;
  const CfTensorStats expected = { -2, 6, WIDTH - 2, HEIGHT - 1, WIDTH - 1,
    HEIGHT - 1, n_samples, 0, 2, sqrt (1 + 30.0 / n_samples) };
  CfImage in = image_at (memory, GST_VIDEO_FORMAT_GRAY8, 1, 1);
  CfArea all = { { 0, 0, WIDTH, HEIGHT }, n_samples, &all.bounds, 1 };
  CfTensorStatsParams params = { CF_TENSOR_FLOAT16, WIDTH, &all, 1, 1 };
  CfCall call = cf_tensorstats (&in, NULL, &params);
  guint32 *pairs = (guint32 *) host;

  for (int i = 0; i < n_samples / 2 - 1; i++)
    pairs[i] = 0x42003c00;
  pairs[n_samples / 2 - 1] = 0x4600c000;
  in.plane[0].stride = in.width = 2 * n_samples;
  transfer (&in, TRUE);

  const CfTensorStats *actual = measure (&call);

  return report (
      "tensor statistics", ref_tensorstats_compare (&expected, actual));
}

gboolean
check_measurements (void)
{
  gboolean right = TRUE;

  right &= check_match ();
  right &= check_measure ("luma statistics", CF_STATS_LUMA);
  right &= check_measure ("colour statistics", CF_STATS_ALL);
  right &= check_huge_blobs ();
  right &=
      check_blobs ("many blobs", scene_draw_pixel_checkerboard, 4, 4147200);
  right &= check_blobs ("spiral blob", scene_draw_thin_spiral, 8, 1);
  right &= check_blobs ("parts", scene_draw_parts, 8, 386);
  right &= check_motion ();
  right &= check_tensorstats ();
  return right;
}
