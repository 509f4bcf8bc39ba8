/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Features and matches are compared with the reference.
 * tests/elements/match-estimates.c compares the estimate with known motions. */
#include "tests/reference/match.h"
#include "tests/reference/stats.h"
#include "tests/support/case.h"

#include <math.h>

#define MAX_PIXELS 100000
#define MAX_FRAMES 3

typedef struct {
  const GArray *features, *matches;
  CfRect frame, zone;
} Expected;

static gboolean
holds (CfRect rect, int x, int y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y &&
      y < rect.y + rect.height;
}

/* They must be the matches that lie near the estimate. */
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
  int zone_features = 0, zone_matches = 0;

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
    zone_features += holds (expected->zone, feature->x, feature->y);
  }
  for (int i = 0; i < n_matches; i++) {
    const CfMatchPair *pair =
        &g_array_index (expected->matches, CfMatchPair, i);

    if (memcmp (pair, &actual->matches[i], sizeof *pair) != 0)
      return g_strdup_printf ("match %d differs", i);
    zone_matches += holds (expected->zone, pair->to.x, pair->to.y);
  }

  if (actual->areas[1].n_features != zone_features ||
      actual->areas[1].n_matches != zone_matches)
    return g_strdup ("the zone's counts differ");
  return check_inliers (expected, actual);
}

/* The frame, or the frame less a hole, or nothing. */
static CfArea
pick_area (Case *test, CfRect frame, CfRect rects[4])
{
  CfRect hole = case_rect (test, frame.width, frame.height);
  int right = hole.x + hole.width, bottom = hole.y + hole.height;
  const CfRect around[] = { { 0, 0, frame.width, hole.y },
    { 0, hole.y, hole.x, hole.height },
    { right, hole.y, frame.width - right, hole.height },
    { 0, bottom, frame.width, frame.height - bottom } };
  CfArea area = { frame, .rects = rects };

  if (!case_one_in (test, 3)) {
    rects[area.n_rects++] = frame;
    return area;
  }
  for (int i = 0; i < 4; i++) {
    if (around[i].width > 0 && around[i].height > 0)
      rects[area.n_rects++] = around[i];
  }
  return area;
}

/* Shifts it round, and spoils some codes. */
static void
disturb (Case *test, RefPicture *picture)
{
  g_autoptr (RefPicture) before = ref_picture_copy (picture);
  int right = 2 * case_int (test, 0, 3), down = 2 * case_int (test, 0, 3);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *plane = &picture->component[c];

    for (int y = 0; y < plane->height; y++) {
      for (int x = 0; x < plane->width; x++)
        REF_CODE (picture, c, (x + right) % plane->width,
            (y + down) % plane->height) =
            REF_CODE (before, c, x, y) >> ((x + 7 * y) % 41 == right);
    }
  }
}

void
check_match (Case *test)
{
  static const int thresholds[] = { 1, 1, 2, 20, 20, 20, 20, 60, 254, 255 };
  static unsigned serial;
  CfRect frame = { 0 }, rects[4];
  int least_side = case_one_in (test, 2) ? 1 : 16;

  do
    case_size (test, &frame.width, &frame.height);
  while (frame.width * frame.height > MAX_PIXELS ||
      MIN (frame.width, frame.height) < least_side);

  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), frame.width, frame.height);
  g_autoptr (GArray) reference =
      g_array_new (FALSE, FALSE, sizeof (RefFeature));
  guint8 *inside = g_malloc0 ((gsize) frame.width * frame.height);
  CfRect zone = case_rect (test, frame.width, frame.height);
  const CfArea areas[] = { pick_area (test, frame, rects),
    { zone, .rects = &zone, .n_rects = 1 } };

  case_fill (test, in);
  serial++;
  for (int i = 0; i < areas[0].n_rects; i++)
    ref_mark_rect (inside, &in->info, rects[i]);

  for (int i = 0, n_frames = case_int (test, 1, MAX_FRAMES); i < n_frames;
       i++) {
    CfMatchParams params = { CASE_PICK (test, thresholds),
      case_int (test, 1, case_one_in (test, 50) ? 1200 : 60), i > 0,
      i == 0 || case_one_in (test, 2), areas, G_N_ELEMENTS (areas), serial };
    GArray *features = ref_find_features (in, inside, params.threshold,
        params.max_features, cf_match_get_pattern ());
    g_autoptr (GArray) matches = ref_match (reference, features);

    case_tell (test, "frame %d: threshold %d, at most %d features", i,
        params.threshold, params.max_features);
    case_measure (test, cf_match (NULL, NULL, &params), in,
        &(Expected){ features, matches, frame, zone }, compare);
    g_array_unref (params.becomes_reference ? reference : features);
    if (params.becomes_reference)
      reference = features;
    disturb (test, in);
  }
  g_free (inside);
}
