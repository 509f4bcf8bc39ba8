/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file checks the operations that return measurements. */
#include "tests/ops/large.h"

#include "tests/reference/blobs.h"
#include "tests/reference/common.h"
#include "tests/reference/gray.h"
#include "tests/reference/match.h"
#include "tests/reference/motion.h"
#include "tests/reference/scopes.h"
#include "tests/reference/stats.h"
#include "tests/reference/tensorstats.h"
#include "tests/support/scenes.h"

#include <math.h>

/* Runs @call, and returns its results. */
static gconstpointer
measure (CfCall call)
{
  g_autoptr (GError) error = NULL;

  run (call);

  gconstpointer results = cf_backend_collect (backend, call.operation, &error);

  exit_on_error (error);
  return results;
}

static void
check_measure (const char *name, CfStatsChannels channels)
{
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
  report (name,
      ref_stats_compare (
          &expected, measure (cf_stats (&input, NULL, &params))));
}

/* The middle one of the three tiles stands for all inner tiles. */
static char *
compare_waveform (void)
{
  const int n_columns = cf_scopes_columns (WIDTH),
            shift = cf_scopes_column_shift (WIDTH);
  CfScopesParams params = { CF_SCOPE_WAVEFORM | CF_SCOPE_VECTORSCOPE };
  CfImage out = image_at (memory + OUTPUT_OFFSET, GST_VIDEO_FORMAT_GRAY16_LE,
      CF_SCOPES_LEVELS, cf_scopes_rows (n_columns));

  run (cf_scopes (&input, &out, &params));
  transfer (&out, FALSE);
  for (int column = 0; column < n_columns; column++) {
    const guint16 *actual =
        (const guint16 *) (host + OUTPUT_OFFSET + column * STRIDE);
    int expected[CF_SCOPES_LEVELS] = { 0 };

    for (int y = 0; y < 3 * TILE_ROWS; y++) {
      for (int x = column << shift; x < WIDTH && x >> shift == column; x++)
        expected[ref_gray_at (tiles, x, y, CF_GRAY_BT601)] +=
            y / TILE_ROWS == 1 ? N_TILES - 2 : 1;
    }
    for (int level = 0; level < CF_SCOPES_LEVELS; level++) {
      if (actual[level] != MIN (expected[level], G_MAXUINT16))
        return g_strdup_printf ("column %d differs at level %d", column, level);
    }
  }
  return NULL;
}

static void
report_blobs (const char *name, const CfImage *in, const CfBlobsParams *params,
    const CfBlobs *expected)
{
  report (name,
      ref_blobs_compare (expected, measure (cf_blobs (in, NULL, params))));
}

/* The first blob is the one bright pixel. The second is all other pixels, which
 * gives the largest possible sums. */
static void
check_huge_blobs (void)
{
  const guint32 x = WIDTH - 1, y = HEIGHT - 1, area = WIDTH * HEIGHT;
  CfBlobsParams params = { 0.9, .connectivity = 8, .max_listed = 256 };
  CfBlobs *expected = g_malloc0 (sizeof (CfBlobs) + sizeof (CfBlob));

  expected->count = expected->n_listed = 1;
  expected->listed[0] = (CfBlob){ x, y, x, y, 1, x, x, y };
  report_blobs ("last blob", &input, &params, expected);

  params.invert = true;
  expected->listed[0] = (CfBlob){ 0, 0, x, y, area - 1, 0,
    (guint64) area * x / 2 - x, (guint64) area * y / 2 - y };
  report_blobs ("huge blob", &input, &params, expected);
  g_free (expected);
}

/* This uses a 4K scene, which is stored where the output would be. */
static void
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
  report_blobs (name, &in, &params, expected);
  g_assert_cmpuint (expected->count, ==, count);
  g_free (expected);
}

/* Every tile has the same corners, and the threshold lets only the strongest
 * pass. The area covers as many tiles as there are features to find. */
static char *
compare_features (void)
{
  enum {
    N_FEATURES = 200,
    TOP = HEIGHT - (N_FEATURES + 1) * TILE_ROWS
  };
  CfRect rect = { 0, TILE_ROWS, WIDTH, TILE_ROWS };
  CfArea area = ref_rect_area (&rect);
  g_autofree guint8 *inside = ref_area_mask (&area, WIDTH, 3 * TILE_ROWS);
  g_autoptr (GArray) best =
      ref_find_features (tiles, inside, 20, 64, cf_match_get_pattern ());

  const RefFeature *strongest = &g_array_index (best, RefFeature, 0);
  for (guint i = 1; i < best->len; i++) {
    if (g_array_index (best, RefFeature, i).score > strongest->score)
      strongest = &g_array_index (best, RefFeature, i);
  }
  g_assert_cmpint (ref_count_corners (tiles, inside, strongest->score), ==, 1);

  rect = (CfRect){ 0, TOP, WIDTH, N_FEATURES * TILE_ROWS };
  area = ref_rect_area (&rect);
  CfMatchParams params = { strongest->score, N_FEATURES, .areas = &area, 1, 1 };
  const CfMatchResults *actual = measure (cf_match (&input, NULL, &params));

  for (int i = 0; i < N_FEATURES; i++) {
    if (actual->features[i].x != strongest->x ||
        actual->features[i].y != strongest->y + TOP + (i - 1) * TILE_ROWS)
      return g_strdup_printf ("feature %d differs", i);
  }
  return NULL;
}

/* This paints the last 8 by 8 cells of the input black, so it must run after
 * the other checks of that frame. */
static void
check_motion (void)
{
  enum {
    CELL = 32,
    SIDE = 8 * CELL,
    LEFT = WIDTH / CELL - 8,
    TOP = HEIGHT / CELL - 8,
  };
  const gsize offset = STRIDE * TOP * CELL + (gsize) 4 * LEFT * CELL;
  CfImage object = image_at (memory + offset, RGBA, SIDE, SIDE);
  CfArea frame = ref_rect_area (&(CfRect){ 0, 0, WIDTH, HEIGHT });
  /* Without a minimum area, the object would be ignored as a sliver at the
   * edge. */
  CfMotionParams params = { 20, 1, 10000, 33, false, &frame, 1, 1 };
  CfCall call = cf_motion (&input, NULL, &params);

  run (call);
  for (int y = 0; y < SIDE; y++)
    memset (host + offset + y * STRIDE, 0, (gsize) 4 * SIDE);
  transfer (&object, TRUE);

  CfMotion *expected = g_malloc0 (sizeof (CfMotion) + sizeof (CfBlob));
  *expected = (CfMotion){ CELL, .moving = { SIDE * SIDE } };
  expected->objects.count = expected->objects.n_listed = 1;
  expected->objects.listed[0] = (CfBlob){ LEFT, TOP, LEFT + 7, TOP + 7, 64,
    LEFT, 64 * LEFT + 224, 64 * TOP + 224 };
  report ("motion", ref_motion_compare (expected, measure (call)));
  g_free (expected);
}

/* This overwrites the frame with float16 values. They alternate between 1 and
 * 3, and the last two are -2 and 6. */
static void
check_tensorstats (void)
{
  const int n_samples = WIDTH * HEIGHT;
  const CfTensorStats expected = { -2, 6, WIDTH - 2, HEIGHT - 1, WIDTH - 1,
    HEIGHT - 1, n_samples, 0, 2, sqrt (1 + 30.0 / n_samples) };
  CfImage in = image_at (memory, GST_VIDEO_FORMAT_GRAY8, 1, 1);
  CfArea all = ref_rect_area (&(CfRect){ 0, 0, WIDTH, HEIGHT });
  CfTensorStatsParams params = { CF_TENSOR_FLOAT16, WIDTH, &all, 1, 1 };
  guint32 *pairs = (guint32 *) host;

  for (int i = 0; i < n_samples / 2 - 1; i++)
    pairs[i] = 0x42003c00;
  pairs[n_samples / 2 - 1] = 0x4600c000;
  in.plane[0].stride = in.width = 2 * n_samples;
  transfer (&in, TRUE);

  const CfTensorStats *actual = measure (cf_tensorstats (&in, NULL, &params));

  report ("tensor statistics", ref_tensorstats_compare (&expected, actual));
}

void
check_measurements (void)
{
  report ("match", compare_features ());
  check_measure ("luma statistics", CF_STATS_LUMA);
  check_measure ("colour statistics", CF_STATS_ALL);
  report ("waveform", compare_waveform ());
  check_huge_blobs ();
  check_blobs ("many blobs", scene_draw_pixel_checkerboard, 4, 4147200);
  check_blobs ("spiral blob", scene_draw_thin_spiral, 8, 1);
  check_blobs ("parts", scene_draw_parts, 8, 386);
  check_motion ();
  check_tensorstats ();
}
