/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"
#include "tests/support/case.h"
#include "tests/support/scenes.h"

#define MAX_CUTS 4

/* Dots, of a density around which blobs start to span the frame. */
static void
draw_dots (Case *test, RefPicture *picture)
{
  int colors = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;
  double density = case_double (test, 0, 0.7);

  case_tell (test, "dots of density %g", density);
  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++) {
      bool is_set = case_double (test, 0, 1) < density;

      for (int c = 0; c < colors; c++)
        REF_CODE (picture, c, x, y) = is_set * ref_picture_max_code (picture);
    }
  }
}

static void
draw (Case *test, RefPicture *picture)
{
  static SceneFunc *const scenes[] = { scene_draw_shapes,
    scene_draw_thin_spiral, scene_draw_pixel_checkerboard };
  int scene = case_int (test, 0, 9);

  case_tell (test, "scene %d", scene);
  if (scene < (int) G_N_ELEMENTS (scenes))
    scenes[scene](picture);
  else if (scene < 7)
    draw_dots (test, picture);
  else
    case_fill (test, picture);
}

/* Where the next of @n_cuts falls, from @start to @end. */
static int
cut (Case *test, int start, int end, int n_cuts)
{
  return start + case_int (test, 0, (end - start + n_cuts - 1) / n_cuts);
}

/* Bands of rectangles, with gaps that may be empty. */
static CfArea
pick_area (Case *test, CfRect *rects, int width, int height)
{
  CfArea area = { .rects = rects };
  int least_x = width, most_x = 0;

  for (int bands = case_int (test, 0, MAX_CUTS), bottom = 0; bands; bands--) {
    int top = case_one_in (test, 2) ? bottom : cut (test, bottom, height, 3);

    bottom = cut (test, top, height, bands);
    for (int n = case_int (test, 1, MAX_CUTS), right = 0; n > 0; n--) {
      int left = case_one_in (test, 2) ? right : cut (test, right, width, 3);

      right = cut (test, left, width, n);
      if (left == right || top == bottom)
        continue;
      rects[area.n_rects++] = (CfRect){ left, top, right - left, bottom - top };
      area.n_pixels += (right - left) * (bottom - top);
      least_x = MIN (least_x, left);
      most_x = MAX (most_x, right);
      area.bounds = (CfRect){ least_x, rects[0].y, most_x - least_x,
        bottom - rects[0].y };
    }
  }
  return area;
}

static CfBlobsParams
pick_params (Case *test)
{
  static const double thresholds[] = { 0, 1, 128 / 255.0, 1e-9 };
  static const int lengths[] = { 0, 1, 2, 7, 100, 256, 256, 1000,
    CF_BLOBS_MAX_LISTED };
  CfBlobsParams params = { .threshold = 0.5 };

  if (case_one_in (test, 2))
    params.threshold = case_one_in (test, 4) ? CASE_PICK (test, thresholds)
                                             : case_double (test, 0, 1);
  params.invert = case_one_in (test, 3);
  params.connectivity = case_one_in (test, 2) ? 4 : 8;
  params.min_area = case_one_in (test, 3) ? case_int (test, 0, 12) : 1;
  params.max_area = case_one_in (test, 4) ? 1 << case_int (test, 0, 9) : 0;
  params.max_listed = CASE_PICK (test, lengths);
  case_tell (test,
      "threshold %.17g, invert %d, connectivity %d, areas %u to %u, %d listed",
      params.threshold, params.invert, params.connectivity, params.min_area,
      params.max_area, params.max_listed);
  return params;
}

void
check_blobs (Case *test)
{
  static unsigned serial;
  CfRect rects[1 + CF_BLOBS_MAX_ZONES][MAX_CUTS * MAX_CUTS];
  CfArea areas[1 + CF_BLOBS_MAX_ZONES];
  CfBlobsParams params = pick_params (test);
  int width, height;

  case_size (test, &width, &height);
  /* Several of the device's tiles each way. */
  if (case_one_in (test, 12)) {
    width = case_int (test, 250, 520);
    height = case_int (test, 120, 260);
  }

  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), width, height);
  draw (test, in);
  if (case_one_in (test, 4)) {
    areas[0] = pick_area (test, rects[0], width, height);
    params.within = &areas[0];
    params.serial = ++serial;
  }
  if (case_one_in (test, 3)) {
    params.n_zones =
        case_one_in (test, 8) ? CF_BLOBS_MAX_ZONES : case_int (test, 1, 4);
    params.cell_size = case_one_in (test, 3) ? case_int (test, 2, 4) : 1;
    for (int i = 1; i <= params.n_zones; i++)
      areas[i] = pick_area (
          test, rects[i], width * params.cell_size, height * params.cell_size);
    params.zones = &areas[1];
    params.serial = ++serial;
  }
  case_tell (test, "masked %d, %d zones, cells of %d", params.within != NULL,
      params.n_zones, params.cell_size);

  CfBlobs *expected = ref_blobs (in, &params);
  case_measure (
      test, cf_blobs (NULL, NULL, &params), in, expected, ref_blobs_compare);
  g_free (expected);
}
