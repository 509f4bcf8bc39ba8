/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"
#include "tests/ops/choices.h"
#include "tests/reference/foreground.h"
#include "tests/reference/gray.h"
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
  /* The scenes are gray, and so leave this chroma as it is. */
  ref_picture_fill (picture, REF_PATTERN_RANDOM, g_rand_int (test->random));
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

/* The limits are whole hundredths or degrees, which many colours lie on. */
static void
pick_range (Case *test, int steps, int scale, double range[2])
{
  int low = case_one_in (test, 3) ? 0 : case_int (test, 0, steps);
  int high = case_one_in (test, 3)
      ? steps
      : case_int (test, scale > 1 ? 0 : low, steps);

  range[0] = (double) low * scale / steps;
  range[1] = (double) high * scale / steps;
  case_tell (test, "range %g to %g", range[0], range[1]);
}

static void
pick_method (Case *test, CfBlobsParams *params)
{
  static const int radii[] = { 0, 1, 2, 15, 16, CF_BLOBS_MAX_RADIUS };
  static const double contrasts[] = { 10, 10, 0, 0.3, -2, -255, 255 };

  params->method = case_int (test, CF_BLOBS_FIXED, CF_BLOBS_COLOR);
  params->radius = case_one_in (test, 3)
      ? case_int (test, 1, CF_BLOBS_MAX_RADIUS)
      : CASE_PICK (test, radii);
  params->contrast = CASE_PICK (test, contrasts);
  params->measures_shapes = case_one_in (test, 2);
  case_tell (test, "method %d, radius %d, contrast %g, shapes %d",
      params->method, params->radius, params->contrast,
      params->measures_shapes);
  if (params->method == CF_BLOBS_COLOR) {
    pick_range (test, 360, 360, params->hue);
    pick_range (test, 100, 1, params->saturation);
    pick_range (test, 100, 1, params->value);
  }
}

/* Gives new colours to the pixels that single precision may put on either side
 * of a limit. */
static void
remove_doubts (Case *test, RefPicture *in, const CfBlobsParams *params)
{
  for (gboolean has_changed = TRUE; has_changed;) {
    has_changed = FALSE;
    for (int i = 0; i < in->info.width * in->info.height; i++) {
      int x = i % in->info.width, y = i / in->info.width;

      if (!ref_color_is_doubtful (in, x, y, params))
        continue;
      has_changed = TRUE;
      for (int c = 0; c < MIN (in->n_components, 3); c++)
        REF_SAMPLE (in, c, x >> in->component[c].x_shift,
            y >> in->component[c].y_shift) =
            case_int (test, 0, ref_picture_max_value (in));
    }
  }
}

static void
check_mask (Case *test, const RefPicture *in, const CfBlobsParams *params)
{
  GstVideoFormat format =
      case_gray_output (test, GST_VIDEO_INFO_FORMAT (&in->info));
  g_autoptr (RefPicture) mask = ref_foreground_mask (in, params);

  case_filter_exactly (test, cf_blobs (NULL, NULL, params), in,
      ref_show_gray (mask, in, format));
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
  pick_method (test, &params);
  if (params.method == CF_BLOBS_COLOR)
    remove_doubts (test, in, &params);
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
  case_measure (test, cf_blobs (NULL, NULL, &params), in, expected,
      params.measures_shapes ? ref_blobs_compare_shapes : ref_blobs_compare);
  g_free (expected);
  if (case_one_in (test, 3))
    check_mask (test, in, &params);
}
