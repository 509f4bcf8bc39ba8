/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file checks the operations that write a frame or a tensor. */
#include "tests/ops/large.h"

#include "kernels/ops/denoise/denoise.h"
#include "tests/reference/box.h"
#include "tests/reference/canny.h"
#include "tests/reference/convert.h"
#include "tests/reference/distance.h"
#include "tests/reference/draw.h"
#include "tests/reference/edges.h"
#include "tests/reference/fill.h"
#include "tests/reference/gaussian.h"
#include "tests/reference/gray.h"
#include "tests/reference/median.h"
#include "tests/reference/morphology.h"
#include "tests/reference/pixelate.h"
#include "tests/reference/tensor.h"
#include "tests/reference/tone.h"
#include "tests/reference/warp.h"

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

/* Runs @call from the whole frame to @out, and brings that to the host. */
static void
run_into (CfCall call, const CfImage *out)
{
  call.in = &input;
  call.out = out;
  run (call);
  transfer (out, FALSE);
}

static void
check_filter (
    const char *name, CfCall call, RefPicture *expected, int tolerance)
{
  CfImage out =
      image_at (memory + OUTPUT_OFFSET, GST_VIDEO_INFO_FORMAT (&expected->info),
          expected->info.width, expected->info.height / 3 * N_TILES);
  g_autoptr (RefPicture) actual = ref_picture_new (&expected->info);
  guint8 *packed = g_malloc (actual->info.size);

  run_into (call, &out);

  char *problem = gather_tiles (&out, packed, actual->info.stride[0]);
  ref_picture_unpack (
      actual, &(GstVideoFrame){ .info = actual->info, .data = { packed } });
  report (name,
      problem ? problem : ref_picture_compare (expected, actual, tolerance));
  ref_picture_free (expected);
  g_free (packed);
}

static void
check_box (const char *name, int radius)
{
  CfWindowParams box = { radius, radius };

  check_filter (name, cf_box (NULL, NULL, &box), ref_box (tiles, &box), 0);
}

static void
check_other_windows (int radius)
{
  CfGaussianParams gaussian = { { radius, radius } };
  CfMorphologyParams closing = { gaussian.window, CF_MORPHOLOGY_CLOSE };

  check_filter ("gaussian", cf_gaussian (NULL, NULL, &gaussian),
      ref_gaussian_picture (tiles, &gaussian), 0);
  check_filter ("median", cf_median (NULL, NULL, &gaussian.window),
      ref_median (tiles, &gaussian.window), 0);
  check_filter ("close", cf_morphology (NULL, NULL, &closing),
      ref_morphology (tiles, &closing), 0);
}

static void
check_fill (void)
{
  CfRect column = { 1001, 0, WIDTH - 2000, 3 * TILE_ROWS };
  CfFillParams fill = { 0xc000ff00, &column, 1 };
  RefPicture *expected = ref_fill (tiles, &fill);

  column.height = HEIGHT;
  check_filter ("fill", cf_fill (NULL, NULL, &fill), expected, 0);
}

static void
check_scale (const char *name, CfScaleMethod method, int divisor, double gain)
{
  CfScaleParams scale = { .method = method, .gain = gain };
  RefPicture *expected =
      ref_scale (tiles, RGBA, WIDTH / divisor, 3 * TILE_ROWS / divisor, &scale);

  CfConvertParams params = { scale, { 0, 0, WIDTH, HEIGHT } };
  params.scale.picture = (CfRect){ 0, 0, WIDTH / divisor, HEIGHT / divisor };
  check_filter (name, cf_convert (NULL, NULL, &params), expected, 1);
}

static void
check_warp (const char *name, CfScaleMethod method)
{
  CfWarpParams warp = { { CF_HOMOGRAPHY_IDENTITY,
                            .to_input =
                                cf_homography_scale (-1, 1, WIDTH, 1.25) },
    { 0, 0, WIDTH, 3 * TILE_ROWS }, method };
  RefPicture *expected = ref_warp (tiles, WIDTH, 3 * TILE_ROWS, &warp);

  warp.crop.height = HEIGHT;
  check_filter (name, cf_warp (NULL, NULL, &warp), expected, 1);
}

static void
check_tone (void)
{
  g_autofree CfLut *lut = ref_lut_new (0, 9, 0.1);
  CfToneParams tone = { .gamma = 1.2, .lut = lut };
  RefPicture *expected = ref_tone (tiles, &tiles->info, &tone);

  check_filter ("tone", cf_tone (NULL, NULL, &tone), expected,
      ref_tone_tolerance (tiles, expected, &tone));
}

/* The mean of a picture and itself is that picture. */
static void
check_denoise (const char *name, CfDenoiseMethod method)
{
  CfDenoiseParams denoise = { method, 0.5, 8, .restarts = true };
  CfImage out = image_at (memory + OUTPUT_OFFSET, RGBA, WIDTH, HEIGHT);

  run (cf_denoise (&input, &out, &denoise));
  denoise.restarts = false;
  check_filter (
      name, cf_denoise (NULL, NULL, &denoise), ref_picture_copy (tiles), 0);
}

/* A frame that is made smaller is also rotated by 180 degrees. */
static void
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
  check_filter (name, cf_convert (NULL, NULL, &params), expected, tolerance);
}

/* The last columns become rows. */
static char *
compare_transposed (void)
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
        return g_strdup_printf ("column %zu differs", y);
    }
  }
  return NULL;
}

/* Two shapes run through all tiles, and a ring lies in the last. */
static void
check_draw (void)
{
  CfDrawShape shapes[] = {
    { CF_DRAW_BOX, 0x80ff0000, 1000.5F, -100, WIDTH - 1000.25F, HEIGHT + 100 },
    { CF_DRAW_STRIPES, 0xc0000000, 0, -100, WIDTH, HEIGHT + 100, 5, 140 },
    { CF_DRAW_RING, 0xff00ff00, WIDTH - 16, 44, WIDTH - 2, 58, 1.5F },
  };
  CfDrawParams params = { shapes, G_N_ELEMENTS (shapes) };
  RefPicture *expected = ref_draw (tiles, &params, NULL);

  shapes[2].y0 += HEIGHT - 3 * TILE_ROWS;
  shapes[2].y1 += HEIGHT - 3 * TILE_ROWS;
  check_filter ("draw", cf_draw (NULL, NULL, &params), expected, 1);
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

static void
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
  report ("tensor", problem);
}

void
check_filters (void)
{
  const CfGrayParams gray = { CF_GRAY_BT601 };
  const CfEdgesParams edges = { .gain = 1 };
  const CfEdgesParams overlay = { .gain = 1,
    .output = CF_EDGES_OVERLAY,
    .threshold = 0.25,
    .color = 0xc000ff00 };
  /* Sites are sparse, but every tile has the same ones, so the nearest is never
   * beyond the next tile. */
  const CfDistanceParams distance = { .threshold = 0.62, .gain = 100 };
  /* Weak edges are sparse, so none runs through a whole tile. */
  const CfCannyParams canny = { 1.4, 24, 32, .output = CF_EDGES_MASK,
    .thickness = 2 };
  /* A tile is a whole number of these blocks high. */
  const CfWindowParams blocks = { 7, 2 };

  check_filter ("gray", cf_gray (NULL, NULL, &gray),
      ref_gray (tiles, GST_VIDEO_FORMAT_GRAY8, &gray), 0);
  check_filter ("edges", cf_edges (NULL, NULL, &edges),
      ref_edges (tiles, GST_VIDEO_FORMAT_GRAY8, &edges), 0);
  check_filter ("overlay", cf_edges (NULL, NULL, &overlay),
      ref_edges (tiles, RGBA, &overlay), 0);
  check_box ("small box", 1);
  check_box ("wide box", 17);
  check_other_windows (1);
  check_other_windows (CF_MEDIAN_MAX_RADIUS);
  check_fill ();
  check_filter ("distance", cf_distance (NULL, NULL, &distance),
      ref_distance (tiles, GST_VIDEO_FORMAT_GRAY16_LE, &distance), 0);
  check_filter ("canny", cf_canny (NULL, NULL, &canny),
      ref_canny (tiles, GST_VIDEO_FORMAT_GRAY8, &canny), 0);
  check_convert ("convert", GST_VIDEO_FORMAT_YUY2, 1);
  check_convert ("rotate and resize", GST_VIDEO_FORMAT_VUYA, 2);
  report ("transpose", compare_transposed ());
  check_warp ("warp", CF_SCALE_LINEAR);
  check_warp ("cubic warp", CF_SCALE_CUBIC);
  check_filter ("pixelate", cf_pixelate (NULL, NULL, &blocks),
      ref_pixelate (tiles, &blocks), 0);
  check_tone ();
  check_denoise ("average", CF_DENOISE_AVERAGE);
  check_denoise ("adaptive denoising", CF_DENOISE_ADAPTIVE);
  check_draw ();
  check_tensor ();
  check_scale ("gain", CF_SCALE_LINEAR, 1, 1.3);
  check_scale ("linear", CF_SCALE_LINEAR, 2, 1);
  check_scale ("lanczos", CF_SCALE_LANCZOS, 2, 1);
}
