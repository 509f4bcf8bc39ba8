/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/match.h"

#include "tests/reference/common.h"
#include "tests/reference/gray.h"

#include <math.h>

static int
gray_at (const RefPicture *gray, int x, int y)
{
  int value = REF_SAMPLE (gray, 0, CLAMP (x, 0, gray->info.width - 1),
      CLAMP (y, 0, gray->info.height - 1));

  return value >> (gray->info.finfo->depth[0] - 8);
}

/* Returns the largest threshold at which the pixel is a corner, or -1 if there
 * is none. */
static int
find_score (const RefPicture *gray, int x, int y)
{
  static const int sines[16] = { 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3,
    -2, -1 };
  int differences[16 + 8], best = 0;

  for (int i = 0; i < 16 + 8; i++)
    differences[i] = i >= 16
        ? differences[i - 16]
        : gray_at (gray, x + sines[i], y + sines[(i + 4) % 16]) -
            gray_at (gray, x, y);
  for (int first = 0; first < 16; first++) {
    int least = G_MAXINT, most = G_MININT;

    for (int i = first; i < first + 9; i++) {
      least = MIN (least, differences[i]);
      most = MAX (most, differences[i]);
    }
    best = MAX (best, MAX (least, -most));
  }
  return best - 1;
}

static GArray *
find_corners (const RefPicture *gray, const guint8 *inside, int threshold)
{
  int width = gray->info.width, height = gray->info.height;
  int *scores = g_new0 (int, (gsize) width *height);
  GArray *corners = g_array_new (FALSE, FALSE, sizeof (RefFeature));

  for (int y = 3; y < height - 3; y++) {
    for (int x = 3; x < width - 3; x++)
      scores[y * width + x] = find_score (gray, x, y);
  }
  for (int y = 3; y < height - 3; y++) {
    for (int x = 3; x < width - 3; x++) {
      RefFeature corner = { x, y, scores[y * width + x] };
      int beaten = 0;

      for (int i = 0; i < 9; i++)
        beaten +=
            corner.score > scores[(y - 1 + i / 3) * width + x - 1 + i % 3];
      if (corner.score >= threshold && beaten == 8 &&
          (!inside || inside[y * width + x]))
        g_array_append_val (corners, corner);
    }
  }
  g_free (scores);
  return corners;
}

static int
in_raster_order (gconstpointer a, gconstpointer b)
{
  const RefFeature *first = a, *second = b;

  return first->y != second->y ? first->y - second->y : first->x - second->x;
}

/* The sort is stable, so corners of one priority stay in raster order. */
static int
highest_priority_first (gconstpointer a, gconstpointer b)
{
  return ((const RefFeature *) b)->priority -
      ((const RefFeature *) a)->priority;
}

/* Each octave has eight steps of equal length. */
static int
eighths_of_octaves (int value)
{
  int exponent;
  double fraction = frexp (value, &exponent);

  return 8 * exponent + (int) (16 * fraction);
}

/* A sector has the smallest multiple of 64 by 32 pixels with which 8 by 8
 * sectors cover the frame. */
static int
find_sector (const RefPicture *gray, const RefFeature *corner)
{
  int width = 64, height = 32;

  while (8 * width < gray->info.width)
    width += 64;
  while (8 * height < gray->info.height)
    height += 32;
  return corner->y / height * 8 + corner->x / width;
}

static void
set_priorities (const RefPicture *gray, GArray *corners)
{
  int at_least[64][256] = { 0 };

  for (guint i = 0; i < corners->len; i++) {
    const RefFeature *corner = &g_array_index (corners, RefFeature, i);
    int *counts = at_least[find_sector (gray, corner)];

    for (int score = 0; score <= corner->score; score++)
      counts[score]++;
  }
  for (guint i = 0; i < corners->len; i++) {
    RefFeature *corner = &g_array_index (corners, RefFeature, i);
    int rivals = at_least[find_sector (gray, corner)][corner->score];

    corner->priority = eighths_of_octaves (corner->score) -
        2 * eighths_of_octaves (MIN (rivals, 4095));
  }
}

static void
describe (
    const RefPicture *gray, const CfMatchPattern *pattern, RefFeature *feature)
{
  const int radius = CF_MATCH_DISC_RADIUS;
  double means[CF_MATCH_SPOTS];
  int moment_x = 0, moment_y = 0;

  for (int y = -radius; y <= radius; y++) {
    for (int x = -radius; x <= radius; x++) {
      if (x * x + y * y <= radius * radius) {
        moment_x += x * gray_at (gray, feature->x + x, feature->y + y);
        moment_y += y * gray_at (gray, feature->x + x, feature->y + y);
      }
    }
  }

  /* The kernels rotate the spots in single precision, and round each product.
   */
  float across = moment_x || moment_y ? moment_x : 1, down = moment_y;
  volatile float squares[] = { across * across, down * down };
  float length = sqrtf (squares[0] + squares[1]);
  float cosine = across / length, sine = down / length;
  for (int i = 0; i < CF_MATCH_SPOTS; i++) {
    CfMatchSpot spot = pattern->spots[i];
    volatile float terms[] = { cosine * spot.x, -sine * spot.y, sine * spot.x,
      cosine * spot.y };
    int x = feature->x + (int) lrintf (terms[0] + terms[1]);
    int y = feature->y + (int) lrintf (terms[2] + terms[3]);
    int side = 2 * spot.radius + 1, sum = 0;

    for (int k = 0; k < side * side; k++)
      sum += gray_at (
          gray, x - spot.radius + k % side, y - spot.radius + k / side);
    means[i] = (double) sum / (side * side);
  }
  for (int i = 0; i < CF_MATCH_BITS; i++)
    feature->bits[i] =
        means[pattern->compared[i][0]] > means[pattern->compared[i][1]];
}

GArray *
ref_find_features (const RefPicture *in, const guint8 *inside, int threshold,
    int max_features, const CfMatchPattern *pattern)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  GArray *features = find_corners (gray, inside, threshold);

  set_priorities (gray, features);
  g_array_sort (features, highest_priority_first);
  g_array_set_size (features, MIN ((int) features->len, max_features));
  g_array_sort (features, in_raster_order);
  for (guint i = 0; i < features->len; i++)
    describe (gray, pattern, &g_array_index (features, RefFeature, i));
  return features;
}

int
ref_count_corners (const RefPicture *in, const guint8 *inside, int threshold)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  g_autoptr (GArray) corners = find_corners (gray, inside, threshold);

  return corners->len;
}

/* Returns NULL unless the distance to the nearest is less than 7/8 of that to
 * the second nearest. */
static const RefFeature *
find_nearest (const RefFeature *feature, const GArray *others, int *distance)
{
  const RefFeature *nearest = NULL;
  int next = *distance = CF_MATCH_BITS;

  for (guint i = 0; i < others->len; i++) {
    const RefFeature *other = &g_array_index (others, RefFeature, i);
    int differing = 0;

    for (int bit = 0; bit < CF_MATCH_BITS; bit++)
      differing += feature->bits[bit] != other->bits[bit];
    next = MIN (next, MAX (differing, *distance));
    if (differing < *distance) {
      *distance = differing;
      nearest = other;
    }
  }
  return *distance < next * 0.875 ? nearest : NULL;
}

GArray *
ref_match (const GArray *reference, const GArray *frame)
{
  GArray *pairs = g_array_new (FALSE, FALSE, sizeof (CfMatchPair));

  for (guint i = 0; i < frame->len; i++) {
    const RefFeature *to = &g_array_index (frame, RefFeature, i);
    int distance;
    const RefFeature *from = find_nearest (to, reference, &distance);

    if (from && find_nearest (from, frame, &distance) == to) {
      CfMatchPair pair = { { from->x, from->y }, { to->x, to->y }, distance };

      g_array_append_val (pairs, pair);
    }
  }
  return pairs;
}

CfMatchSummary
ref_count_in_area (
    const GArray *features, const GArray *matches, const CfArea *area)
{
  CfMatchSummary counts = { 0 };

  for (guint i = 0; i < features->len; i++) {
    const RefFeature *feature = &g_array_index (features, RefFeature, i);

    counts.n_features += ref_area_holds (area, feature->x, feature->y);
  }
  for (guint i = 0; matches && i < matches->len; i++) {
    const CfMatchPair *pair = &g_array_index (matches, CfMatchPair, i);

    counts.n_matches += ref_area_holds (area, pair->to.x, pair->to.y);
  }
  return counts;
}

void
ref_move_point (const RefMotion *motion, CfRect bounds, double point[2])
{
  double centre_x = bounds.x + (bounds.width - 1) / 2.0;
  double centre_y = bounds.y + (bounds.height - 1) / 2.0;
  double x = point[0] - centre_x, y = point[1] - centre_y;
  double angle = motion->angle * G_PI / 180;

  point[0] = centre_x + motion->scale * (x * cos (angle) - y * sin (angle)) +
      motion->shift_x;
  point[1] = centre_y + motion->scale * (x * sin (angle) + y * cos (angle)) +
      motion->shift_y;
}

static double
interpolate (const RefPicture *in, int component, const double point[2])
{
  int left = floor (point[0]), top = floor (point[1]);
  double sum = 0;

  for (int i = 0; i < 4; i++) {
    int x = left + i % 2, y = top + i / 2;
    gboolean is_inside =
        x >= 0 && x < in->info.width && y >= 0 && y < in->info.height;

    sum += (1 - fabs (point[0] - x)) * (1 - fabs (point[1] - y)) *
        (is_inside ? REF_SAMPLE (in, component, x, y)
                   : ref_picture_neutral (in));
  }
  return sum;
}

RefPicture *
ref_move_picture (const RefPicture *in, const RefMotion *motion)
{
  const RefMotion back = { -motion->angle, 1 / motion->scale };
  CfRect frame = { 0, 0, in->info.width, in->info.height };
  RefPicture *out = ref_picture_new (&in->info);

  for (int y = 0; y < frame.height; y++) {
    for (int x = 0; x < frame.width; x++) {
      double point[] = { x - motion->shift_x, y - motion->shift_y };

      ref_move_point (&back, frame, point);
      for (int c = 0; c < in->n_components; c++)
        REF_SAMPLE (out, c, x, y) = lrint (interpolate (in, c, point));
    }
  }
  return out;
}
