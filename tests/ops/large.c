/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The operations on a frame of 150 million pixels, whose wide stride takes
 * offsets past 2^31. The frame repeats one tile of rows, so the reference needs
 * only three tiles: the first, an inner one and the last. */
#include "config.h"

#include "gst/engine/gstcfformat.h"
#include "tests/reference/blobs.h"
#include "tests/reference/box.h"
#include "tests/reference/canny.h"
#include "tests/reference/convert.h"
#include "tests/reference/distance.h"
#include "tests/reference/draw.h"
#include "tests/reference/edges.h"
#include "tests/reference/fill.h"
#include "tests/reference/gaussian.h"
#include "tests/reference/gray.h"
#include "tests/reference/match.h"
#include "tests/reference/median.h"
#include "tests/reference/morphology.h"
#include "tests/reference/motion.h"
#include "tests/reference/scale.h"
#include "tests/reference/stats.h"
#include "tests/reference/tensor.h"
#include "tests/reference/tensorstats.h"
#include "tests/support/card.h"
#include "tests/support/scenes.h"
#ifdef HAVE_CUDA
#include "kernels/cuda/stream.h"
#endif

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#define WIDTH 29192
#define TILE_ROWS 20
#define N_TILES 257
#define HEIGHT (N_TILES * TILE_ROWS)
/* Rows of input and output alternate, and share one allocation. */
#define STRIDE ((gsize) 420 * 1024)
#define OUTPUT_OFFSET ((gsize) 120 * 1024)
#define SIZE (STRIDE * HEIGHT)
#define RGBA GST_VIDEO_FORMAT_RGBA

static CfBackend *backend;
static guint8 *host, *memory; /* on the CPU they are one */
static RefPicture *tiles;

static CfImage
image_at (guint8 *data, GstVideoFormat format, int width, int height)
{
  GstVideoInfo info;
  CfImage image;

  gst_video_info_set_format (&info, format, width, height);
  gst_cf_image_init (&image, &info, NULL);
  image.plane[0] = (CfPlane){ data, STRIDE };
  return image;
}

/* Copies the rows of @image, which is in the backend's memory, one way. */
static void
transfer (const CfImage *image, gboolean upload)
{
#ifdef HAVE_CUDA
  g_autoptr (GError) error = NULL;
  CfImage on_host = *image;

  if (!backend->funcs->on_device)
    return;
  on_host.plane[0].data = host + (image->plane[0].data - memory);
  if (upload)
    cf_stream_copy_image ((CfStream *) backend, &on_host, CF_MEMORY_HOST, image,
        CF_MEMORY_DEVICE, &error);
  else
    cf_stream_copy_image ((CfStream *) backend, image, CF_MEMORY_DEVICE,
        &on_host, CF_MEMORY_HOST, &error);
  exit_on_error (error);
  cf_stream_finish ((CfStream *) backend, &error);
  exit_on_error (error);
#endif
}

static void
make_input (void)
{
  gsize row_bytes = 4 * WIDTH, tile_size = (gsize) WIDTH * TILE_ROWS;

  tiles = ref_picture_new_format (RGBA, WIDTH, 3 * TILE_ROWS);
  ref_picture_fill (tiles, REF_PATTERN_RANDOM, 1);
  for (int c = 0; c < 4; c++) {
    guint16 *codes = tiles->component[c].codes;

    for (gsize i = 0; i < 3 * tile_size; i++)
      codes[i] = i < tile_size ? 100 + codes[i] / 4 : codes[i - tile_size];
    /* The extremes are the very last pixels. */
    codes[3 * tile_size - 2] = 0;
    codes[3 * tile_size - 1] = 255;
  }

  g_autofree guint8 *packed = g_malloc (tiles->info.size);
  ref_picture_pack (
      tiles, &(GstVideoFrame){ .info = tiles->info, .data = { packed } });
  for (int y = 0; y < HEIGHT; y++) {
    int row = y % TILE_ROWS + (y < HEIGHT - TILE_ROWS ? 0 : 2 * TILE_ROWS);

    memcpy (host + y * STRIDE, packed + row * row_bytes, row_bytes);
  }
}

/* Copies the first two tiles of @out and its last to @packed. Returns a message
 * unless those between are like the second. */
static char *
gather_tiles (const CfImage *out, guint8 *packed, gsize stride)
{
  int tile_rows = out->height / N_TILES;
  gsize row_bytes = cf_image_row_bytes (out, 0),
        tile_bytes = tile_rows * STRIDE;
  const guint8 *rows = host + OUTPUT_OFFSET;

  for (int y = 0; y < 3 * tile_rows; y++) {
    gsize skipped = y < 2 * tile_rows ? 0 : (N_TILES - 3) * tile_bytes;

    memcpy (packed + y * stride, rows + skipped + y * STRIDE, row_bytes);
  }
  for (int y = 2 * tile_rows; y < out->height - tile_rows; y++) {
    if (memcmp (rows + y * STRIDE, rows + y * STRIDE - tile_bytes, row_bytes) !=
        0)
      return g_strdup_printf ("row %d differs from the row one tile up", y);
  }
  return NULL;
}

static char *
compare_output (const CfImage *out, const RefPicture *expected, int tolerance)
{
  g_autoptr (RefPicture) actual = ref_picture_new (&expected->info);
  guint8 *packed = g_malloc (actual->info.size);
  char *problem = gather_tiles (out, packed, actual->info.stride[0]);

  ref_picture_unpack (
      actual, &(GstVideoFrame){ .info = actual->info, .data = { packed } });
  g_free (packed);
  return problem ? problem : ref_picture_compare (expected, actual, tolerance);
}

/* Runs @call from the whole frame to @out, and brings that to the host. */
static void
run_into (CfCall call, const CfImage *out)
{
  g_autoptr (GError) error = NULL;
  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);

  call.in = &in;
  call.out = out;
  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  transfer (out, FALSE);
}

/* Frees @problem, and returns whether there was none. */
static gboolean
report (const char *name, char *problem)
{
  gboolean right = !problem;

  g_print ("%s on %s: %s\n", name, backend_name (backend),
      right ? "right" : problem);
  g_free (problem);
  return right;
}

static gboolean
check_filter (
    const char *name, CfCall call, RefPicture *expected, int tolerance)
{
  CfImage out =
      image_at (memory + OUTPUT_OFFSET, GST_VIDEO_INFO_FORMAT (&expected->info),
          expected->info.width, expected->info.height / 3 * N_TILES);

  run_into (call, &out);

  char *problem = compare_output (&out, expected, tolerance);
  ref_picture_free (expected);
  return report (name, problem);
}

static gboolean
check_box (const char *name, int radius)
{
  CfBoxParams box = { radius, radius };

  return check_filter (
      name, cf_box (NULL, NULL, &box), ref_box (tiles, &box), 0);
}

static gboolean
check_other_windows (int radius)
{
  CfGaussianParams gaussian = { { radius, radius } };
  CfMorphologyParams closing = { gaussian.window, CF_MORPHOLOGY_CLOSE };

  return check_filter ("gaussian", cf_gaussian (NULL, NULL, &gaussian),
             ref_gaussian_picture (tiles, &gaussian), 0) &&
      check_filter ("median", cf_median (NULL, NULL, &gaussian.window),
          ref_median (tiles, &gaussian.window), 0) &&
      check_filter ("close", cf_morphology (NULL, NULL, &closing),
          ref_morphology (tiles, &closing), 0);
}

static gboolean
check_fill (void)
{
  CfRect column = { 1001, 0, WIDTH - 2000, 3 * TILE_ROWS };
  CfFillParams fill = { 0xc000ff00, &column, 1 };
  RefPicture *expected = ref_fill (tiles, &fill);

  column.height = HEIGHT;
  return check_filter ("fill", cf_fill (NULL, NULL, &fill), expected, 0);
}

/* Sites are sparse, but every tile has the same ones, so the nearest is never
 * beyond the next tile. */
static gboolean
check_distance (void)
{
  CfDistanceParams params = { .threshold = 0.62, .gain = 100 };

  return check_filter ("distance", cf_distance (NULL, NULL, &params),
      ref_distance (tiles, GST_VIDEO_FORMAT_GRAY16_LE, &params), 0);
}

static gboolean
check_scale (const char *name, CfScaleMethod method, int divisor, double gain)
{
  CfScaleParams scale = { .method = method, .gain = gain };
  RefPicture *expected =
      ref_scale (tiles, RGBA, WIDTH / divisor, 3 * TILE_ROWS / divisor, &scale);

  scale.picture = (CfRect){ 0, 0, WIDTH / divisor, HEIGHT / divisor };
  return check_filter (name, cf_scale (NULL, NULL, &scale), expected, 1);
}

/* Weak edges are sparse, so none runs through a whole tile. */
static gboolean
check_canny (void)
{
  CfCannyParams params = { 1.4, 24, 32, .output = CF_EDGES_MASK,
    .thickness = 2 };

  return check_filter ("canny", cf_canny (NULL, NULL, &params),
      ref_canny (tiles, GST_VIDEO_FORMAT_GRAY8, &params), 0);
}

/* Upside down and mirrored, if it is also made smaller. */
static gboolean
check_convert (const char *name, GstVideoFormat format, int divisor)
{
  GstVideoInfo info;

  gst_video_info_set_format (&info, format, WIDTH / divisor, HEIGHT / divisor);
  info.height = 3 * TILE_ROWS / divisor;
  info.size = (gsize) info.stride[0] * info.height;

  CfConvertParams params = ref_convert_params (&tiles->info, &info);
  params.orientation.mirrors_x = params.orientation.mirrors_y = divisor > 1;
  RefPicture *expected = ref_convert (tiles, &info, &params, NULL);
  int tolerance = ref_convert_tolerance (tiles, expected, &params);

  params.crop.height = HEIGHT;
  params.scale.picture.height = HEIGHT / divisor;
  return check_filter (
      name, cf_convert (NULL, NULL, &params), expected, tolerance);
}

/* The last columns become rows. */
static gboolean
check_transpose (void)
{
  enum {
    COLUMNS = 256
  };
  CfImage out = image_at (memory + OUTPUT_OFFSET, RGBA, HEIGHT, COLUMNS);
  CfConvertParams params = cf_convert_params_new (&out, &out);

  params.crop = (CfRect){ WIDTH - COLUMNS, 0, COLUMNS, HEIGHT };
  params.orientation.transposes = true;
  run_into (cf_convert (NULL, NULL, &params), &out);

  for (gsize y = 0; y < HEIGHT; y++) {
    for (gsize x = 0; x < COLUMNS; x++) {
      if (memcmp (host + y * STRIDE + 4 * (params.crop.x + x),
              host + OUTPUT_OFFSET + x * STRIDE + 4 * y, 4) != 0)
        return report ("transpose", g_strdup_printf ("column %zu differs", y));
    }
  }
  return report ("transpose", NULL);
}

/* Two shapes run through all tiles, and a ring lies in the last. */
static gboolean
check_draw (void)
{
  CfDrawShape shapes[] = {
    { CF_DRAW_BOX, 0x80ff0000, 1000.5F, -100, WIDTH - 1000.25F, HEIGHT + 100 },
    { CF_DRAW_STRIPES, 0xc0000000, 0, -100, WIDTH, HEIGHT + 100, 5, 140 },
    { CF_DRAW_RING, 0xff00ff00, WIDTH - 16, 44, WIDTH - 2, 58, 1.5F },
  };
  CfDrawParams params = { shapes, G_N_ELEMENTS (shapes) };
  RefPicture *expected = ref_draw (tiles, &params);

  shapes[2].y0 += HEIGHT - 3 * TILE_ROWS;
  shapes[2].y1 += HEIGHT - 3 * TILE_ROWS;
  return check_filter ("draw", cf_draw (NULL, NULL, &params), expected, 1);
}

static CfTensorParams
describe_tensor (int n_tiles)
{
  CfRect frame = { 0, 0, WIDTH, n_tiles * TILE_ROWS };
  CfRect item = { 0, 0, frame.width / 8, frame.height / 4 };

  return (CfTensorParams){ item.width, item.height, 1, CF_TENSOR_RGB, false,
    CF_TENSOR_FLOAT32, CF_SCALE_LINEAR, .std = { 1, 1, 1 },
    .items = { { frame, item } }, 1 };
}

static gboolean
check_tensor (void)
{
  CfTensorParams all = describe_tensor (N_TILES), three = describe_tensor (3);
  CfImage out = image_at (memory + OUTPUT_OFFSET, GST_VIDEO_FORMAT_GRAY8,
      cf_tensor_row_bytes (&all), all.height);
  guint8 *packed = g_malloc ((gsize) out.width * three.height);

  run_into (cf_tensor (NULL, NULL, &all), &out);

  char *problem = gather_tiles (&out, packed, out.width);
  if (!problem)
    problem = ref_tensor_compare (tiles, &three, packed);
  g_free (packed);
  return report ("tensor", problem);
}

/* Ones and threes in turn, and then -2 and 6, in the place of the frame. */
static gboolean
check_tensorstats (void)
{
  const int n_samples = WIDTH * HEIGHT;
  const CfTensorStats expected = { -2, 6, WIDTH - 2, HEIGHT - 1, WIDTH - 1,
    HEIGHT - 1, n_samples, 0, 2, sqrt (1 + 30.0 / n_samples) };
  g_autoptr (GError) error = NULL;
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

  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  const CfTensorStats *actual =
      cf_backend_collect (backend, call.operation, &error);
  exit_on_error (error);
  return report (
      "tensor statistics", ref_tensorstats_compare (&expected, actual));
}

static gboolean
check_measure (const char *name, CfStatsChannels channels)
{
  g_autoptr (GError) error = NULL;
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
  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  const CfStats *actual = cf_backend_collect (backend, call.operation, &error);
  exit_on_error (error);
  return report (name, ref_stats_compare (&expected, actual));
}

static char *
compare_blobs (
    const CfImage *in, const CfBlobsParams *params, const CfBlobs *expected)
{
  g_autoptr (GError) error = NULL;
  CfCall call = cf_blobs (in, NULL, params);

  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  const CfBlobs *actual = cf_backend_collect (backend, call.operation, &error);
  exit_on_error (error);
  return ref_blobs_compare (expected, actual);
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
  g_autoptr (GError) error = NULL;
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
  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  const CfMatchResults *actual =
      cf_backend_collect (backend, call.operation, &error);
  exit_on_error (error);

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
  g_autoptr (GError) error = NULL;
  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);
  CfImage thing = image_at (memory + offset, RGBA, SIDE, SIDE);
  CfArea frame = { { 0, 0, WIDTH, HEIGHT }, WIDTH * HEIGHT, &frame.bounds, 1 };
  CfMotionParams params = { 20, 0, 10000, 33, false, &frame, 1, 1 };
  CfCall call = cf_motion (&in, NULL, &params);

  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  for (int y = 0; y < SIDE; y++)
    memset (host + offset + y * STRIDE, 0, (gsize) 4 * SIDE);
  transfer (&thing, TRUE);
  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
  const CfMotion *actual = cf_backend_collect (backend, call.operation, &error);
  exit_on_error (error);

  CfMotion *expected = g_malloc0 (sizeof (CfMotion) + sizeof (CfBlob));
  *expected = (CfMotion){ CELL, .moving = { SIDE * SIDE } };
  expected->things.count = expected->things.n_listed = 1;
  expected->things.listed[0] = (CfBlob){ LEFT, TOP, LEFT + 7, TOP + 7, 64, LEFT,
    64 * LEFT + 224, 64 * TOP + 224 };
  char *problem = ref_motion_compare (expected, actual);
  g_free (expected);
  return report ("motion", problem);
}

int
main (int argc, char **argv)
{
  const CfGrayParams gray = { CF_GRAY_BT601 };
  const CfEdgesParams edges = { .gain = 1 };
  const CfEdgesParams overlay = { .gain = 1,
    .output = CF_EDGES_OVERLAY,
    .threshold = 0.25,
    .color = 0xc000ff00 };
  gboolean right = TRUE;

  backend = backend_open (argc > 1 ? argv[1] : "cpu");

  /* Only the pages under rows are ever touched. */
  host = mmap (NULL, SIZE, PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  g_assert_true (host != MAP_FAILED);
  madvise (host, SIZE, MADV_NOHUGEPAGE);
  memory = backend->funcs->on_device ? backend_allocate (backend, SIZE) : host;

  CfImage in = image_at (memory, RGBA, WIDTH, HEIGHT);
  make_input ();
  transfer (&in, TRUE);

  right &= check_filter ("gray", cf_gray (NULL, NULL, &gray),
      ref_gray (tiles, GST_VIDEO_FORMAT_GRAY8, &gray), 0);
  right &= check_filter ("edges", cf_edges (NULL, NULL, &edges),
      ref_edges (tiles, GST_VIDEO_FORMAT_GRAY8, &edges), 0);
  right &= check_filter ("overlay", cf_edges (NULL, NULL, &overlay),
      ref_edges (tiles, RGBA, &overlay), 0);
  right &= check_box ("small box", 1);
  right &= check_box ("wide box", 17);
  right &= check_other_windows (1);
  right &= check_other_windows (CF_MEDIAN_MAX_RADIUS);
  right &= check_fill ();
  right &= check_distance ();
  right &= check_canny ();
  right &= check_convert ("convert", GST_VIDEO_FORMAT_YUY2, 1);
  right &= check_convert ("turn and resize", GST_VIDEO_FORMAT_VUYA, 2);
  right &= check_transpose ();
  right &= check_draw ();
  right &= check_tensor ();
  right &= check_scale ("gain", CF_SCALE_LINEAR, 1, 1.3);
  right &= check_scale ("linear", CF_SCALE_LINEAR, 2, 1);
  right &= check_scale ("lanczos", CF_SCALE_LANCZOS, 2, 1);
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

  if (memory != host)
    cf_backend_release (backend, CF_MEMORY_DEVICE, memory);
  munmap (host, SIZE);
  ref_picture_free (tiles);
  backend_close (backend);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
