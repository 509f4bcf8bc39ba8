/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"
#include "tests/ops/choices.h"
#include "tests/support/scenes.h"

/* The range of densities includes the one at which blobs start to span the
 * frame. */
static void
draw_dots (Case *test, RefPicture *picture)
{
  double density = case_double (test, 0, 0.7);

  case_tell (test, "dots of density %g", density);
  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++) {
      bool is_set = case_double (test, 0, 1) < density;

      ref_picture_set_gray (
          picture, x, y, is_set * ref_picture_max_value (picture));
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
  CfBlobsParams params = pick_params (test);
  int width, height;

  case_size (test, &width, &height);
  /* These sizes span several of the GPU kernel's tiles in each direction. */
  if (case_one_in (test, 12)) {
    width = case_int (test, 250, 520);
    height = case_int (test, 120, 260);
  }

  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), width, height);
  draw (test, in);
  if (case_one_in (test, 4)) {
    params.within = case_areas (test, 1, width, height);
    params.serial = case_new_serial ();
  }
  if (case_one_in (test, 3)) {
    params.n_zones =
        case_one_in (test, 8) ? CF_BLOBS_MAX_ZONES : case_int (test, 1, 4);
    params.cell_size = case_one_in (test, 3) ? case_int (test, 2, 4) : 1;
    params.zones = case_areas (test, params.n_zones, width * params.cell_size,
        height * params.cell_size);
    params.serial = case_new_serial ();
  }
  case_tell (test, "masked %d, %d zones, cells of %d", params.within != NULL,
      params.n_zones, params.cell_size);

  CfBlobs *expected = ref_blobs (in, &params);
  case_measure (
      test, cf_blobs (NULL, NULL, &params), in, expected, ref_blobs_compare);
  g_free (expected);
}
