/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Features and matches are compared with the reference.
 * tests/elements/match-estimates.c compares the estimate with known motions. */
#include "tests/reference/match.h"
#include "tests/ops/choices.h"

#include <math.h>

#define MAX_PIXELS 100000
#define MAX_FRAMES 3

typedef struct {
  const GArray *features, *matches;
  CfRect frame;
  const CfArea *areas; /* The first is searched, and the second is a zone. */
  const CfMatchParams *params;
  int n_strong_corners;
  bool *became_reference; /* The comparison stores the outcome here. */
} Expected;

/* The inliers must be exactly the matches that agree with the estimated motion.
 */
static char *
check_inliers (const Expected *expected, const CfMatchResults *actual)
{
  const CfMatchSummary *summary = &actual->areas[0];
  RefMotion motion = { summary->angle, summary->scale, summary->shift_x,
    summary->shift_y };
  double tolerance =
      MAX (2, hypot (expected->frame.width, expected->frame.height) / 800);
  int count = 0;

  for (int i = 0; summary->n_inliers > 0 && i < summary->n_matches; i++) {
    const CfMatchPair *pair = &actual->matches[i];
    double point[] = { pair->from.x, pair->from.y };

    ref_move_point (&motion, expected->frame, point);

    double off = hypot (point[0] - pair->to.x, point[1] - pair->to.y);
    gboolean is_listed = count < summary->n_inliers &&
        memcmp (pair, &actual->inliers[count], sizeof *pair) == 0;
    if (is_listed != (off < tolerance) && fabs (off - tolerance) > 1e-6)
      return g_strdup_printf ("match %d is off by %g", i, off);
    count += is_listed;
  }
  return count == summary->n_inliers ? NULL
                                     : g_strdup ("an inlier is no match");
}

static char *
compare (gconstpointer data, gconstpointer results)
{
  const Expected *expected = data;
  const CfMatchResults *actual = results;
  int n_features = expected->features->len, n_matches = expected->matches->len;
  CfMatchSummary zone = ref_count_in_area (
      expected->features, expected->matches, &expected->areas[1]);
  bool is_unmatched =
      actual->areas[0].n_inliers == 0 && actual->areas[1].n_inliers == 0;

  *expected->became_reference = expected->params->becomes_reference ||
      (expected->params->replaces_unmatched_reference && is_unmatched);
  if (actual->became_reference != *expected->became_reference)
    return g_strdup ("the wrong frame is the reference");
  if (actual->n_strong_corners != expected->n_strong_corners)
    return g_strdup_printf ("%d strong corners, not %d",
        actual->n_strong_corners, expected->n_strong_corners);
  if (actual->areas[0].n_features != n_features ||
      actual->areas[0].n_matches != n_matches)
    return g_strdup_printf ("%d features and %d matches, not %d and %d",
        actual->areas[0].n_features, actual->areas[0].n_matches, n_features,
        n_matches);

  for (int i = 0; i < n_features; i++) {
    const RefFeature *feature =
        &g_array_index (expected->features, RefFeature, i);

    if (actual->features[i].x != feature->x ||
        actual->features[i].y != feature->y)
      return g_strdup_printf (
          "feature %d is not at %d, %d", i, feature->x, feature->y);
  }
  for (int i = 0; i < n_matches; i++) {
    const CfMatchPair *pair =
        &g_array_index (expected->matches, CfMatchPair, i);

    if (memcmp (pair, &actual->matches[i], sizeof *pair) != 0)
      return g_strdup_printf ("match %d differs", i);
  }

  if (actual->areas[1].n_features != zone.n_features ||
      actual->areas[1].n_matches != zone.n_matches)
    return g_strdup ("the zone's counts differ");
  return check_inliers (expected, actual);
}

/* Shifts the picture with wrap-around, and halves a few sample values. */
static void
disturb (Case *test, RefPicture *picture)
{
  g_autoptr (RefPicture) before = ref_picture_copy (picture);
  int right = 2 * case_int (test, 0, 3), down = 2 * case_int (test, 0, 3);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *plane = &picture->component[c];

    for (int y = 0; y < plane->height; y++) {
      for (int x = 0; x < plane->width; x++)
        REF_SAMPLE (picture, c, (x + right) % plane->width,
            (y + down) % plane->height) =
            REF_SAMPLE (before, c, x, y) >> ((x + 7 * y) % 41 == right);
    }
  }
}

/* Lowers the contrast of the top left part, so that sectors differ. */
static void
shade (Case *test, RefPicture *picture)
{
  int across = case_int (test, 1, 4), down = case_int (test, 1, 4);
  int bits = case_int (test, 1, 4);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *plane = &picture->component[c];

    for (int y = 0; y < plane->height * down / 4; y++) {
      for (int x = 0; x < plane->width * across / 4; x++)
        REF_SAMPLE (picture, c, x, y) >>= bits;
    }
  }
}

void
check_match (Case *test)
{
  static const int thresholds[] = { 1, 1, 2, 5, 5, 5, 20, 20, 60, 254, 255 };
  const unsigned serial = case_new_serial ();
  CfRect frame = { 0 };
  int least_side = case_one_in (test, 2) ? 1 : 16;

  do
    case_size_up_to (test, MAX_PIXELS, &frame.width, &frame.height);
  while (MIN (frame.width, frame.height) < least_side);

  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), frame.width, frame.height);
  g_autoptr (GArray) reference =
      g_array_new (FALSE, FALSE, sizeof (RefFeature));
  CfArea *areas = case_areas (test, 2, frame.width, frame.height);

  case_fill (test, in);
  if (case_one_in (test, 3))
    shade (test, in);
  if (case_one_in (test, 2))
    areas[0] = ref_rect_area (&frame);

  g_autofree guint8 *inside =
      ref_area_mask (&areas[0], frame.width, frame.height);

  for (int i = 0, n_frames = case_int (test, 1, MAX_FRAMES); i < n_frames;
       i++) {
    CfMatchParams params = { CASE_PICK (test, thresholds),
      case_int (test, 1, case_one_in (test, 50) ? 1200 : 60), i > 0,
      i == 0 || case_one_in (test, 2), areas, 2, serial,
      case_one_in (test, 2) };
    bool became_reference = false;
    GArray *features = ref_find_features (in, inside, params.threshold,
        params.max_features, cf_match_get_pattern ());
    g_autoptr (GArray) matches = ref_match (reference, features);
    int n_strong_corners =
        ref_count_corners (in, inside, MAX (params.threshold, 20));

    case_tell (test, "frame %d: threshold %d, at most %d features", i,
        params.threshold, params.max_features);
    case_measure (test, cf_match (NULL, NULL, &params), in,
        &(Expected){ features, matches, frame, areas, &params, n_strong_corners,
            &became_reference },
        compare);
    g_array_unref (became_reference ? reference : features);
    if (became_reference)
      reference = features;
    disturb (test, in);
  }
}
