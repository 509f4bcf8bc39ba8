/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"

#include "tests/reference/common.h"
#include "tests/reference/foreground.h"

#include <math.h>

typedef struct {
  int x, y;
} Pixel;

/* Clears the blob that holds @first, and measures it. Its pixels are left in
 * @pixels. */
static CfBlob
flood (guint8 *is_set, const GstVideoInfo *info, int connectivity, Pixel first,
    GArray *pixels)
{
  static const Pixel steps[] = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 },
    { 1, 1 }, { 1, -1 }, { -1, 1 }, { -1, -1 } };
  CfBlob blob = { .left = first.x, .top = first.y, .first_x = first.x };

  is_set[first.y * info->width + first.x] = FALSE;
  g_array_set_size (pixels, 0);
  g_array_append_val (pixels, first);
  for (guint k = 0; k < pixels->len; k++) {
    Pixel at = g_array_index (pixels, Pixel, k);

    blob.left = MIN ((int) blob.left, at.x);
    blob.right = MAX ((int) blob.right, at.x);
    blob.bottom = MAX ((int) blob.bottom, at.y);
    blob.area++;
    blob.sum_x += at.x;
    blob.sum_y += at.y;
    for (int i = 0; i < (connectivity == 8 ? 8 : 4); i++) {
      Pixel next = { at.x + steps[i].x, at.y + steps[i].y };

      if (next.x >= 0 && next.x < info->width && next.y >= 0 &&
          next.y < info->height && is_set[next.y * info->width + next.x]) {
        is_set[next.y * info->width + next.x] = FALSE;
        g_array_append_val (pixels, next);
      }
    }
  }
  return blob;
}

/* The holes are the blobs of all other pixels that the outside does not reach.
 * Those are connected in the other way. */
static guint32
count_holes (const CfBlob *blob, const GArray *pixels, int connectivity)
{
  GstVideoInfo box = { .width = blob->right - blob->left + 3,
    .height = blob->bottom - blob->top + 3 };
  gsize size = (gsize) box.width * box.height;
  guint8 *is_other = memset (g_malloc (size), TRUE, size);
  g_autoptr (GArray) others = g_array_new (FALSE, FALSE, sizeof (Pixel));
  guint32 count = 0;

  for (guint i = 0; i < pixels->len; i++) {
    Pixel at = g_array_index (pixels, Pixel, i);

    is_other[(at.y - blob->top + 1) * box.width + at.x - blob->left + 1] =
        FALSE;
  }
  for (gsize i = 0; i < size; i++) {
    if (is_other[i]) {
      flood (is_other, &box, connectivity == 8 ? 4 : 8,
          (Pixel){ i % box.width, i / box.width }, others);
      count++;
    }
  }
  g_free (is_other);
  return count - 1;
}

/* The moments are exact, so that a blob without an axis is recognised. */
static double
find_angle (const CfBlob *blob, const GArray *pixels)
{
  __int128 area = blob->area, spread = 0, slant = 0;

  for (guint i = 0; i < pixels->len; i++) {
    __int128 x = area * g_array_index (pixels, Pixel, i).x - blob->sum_x;
    __int128 y = area * g_array_index (pixels, Pixel, i).y - blob->sum_y;

    spread += x * x - y * y;
    slant += 2 * x * y;
  }
  return atan2 (slant, spread) / 2;
}

static CfBlobShape
measure_shape (const RefPicture *in, const CfBlob *blob, const GArray *pixels,
    int connectivity)
{
  double angle = find_angle (blob, pixels), c = cos (angle), s = sin (angle);
  double low[2] = { INFINITY, INFINITY }, high[2] = { -INFINITY, -INFINITY };
  double sums[3] = { 0 };

  for (guint i = 0; i < pixels->len; i++) {
    Pixel at = g_array_index (pixels, Pixel, i);
    double place[2] = { at.x * c + at.y * s, at.y * c - at.x * s }, rgb[3];

    for (int k = 0; k < 2; k++) {
      low[k] = MIN (low[k], place[k]);
      high[k] = MAX (high[k], place[k]);
    }
    ref_pixel_rgb (in, at.x, at.y, rgb);
    for (int k = 0; k < 3; k++)
      sums[k] += rgb[k];
  }

  double along = (low[0] + high[0]) / 2, across = (low[1] + high[1]) / 2;
  CfBlobShape shape = { angle * 180 / G_PI, high[0] - low[0] + 1,
    high[1] - low[1] + 1, along * c - across * s, along * s + across * c,
    .holes = count_holes (blob, pixels, connectivity) };
  for (int k = 0; k < 3; k++)
    shape.color[k] = CLAMP (sums[k] / blob->area, 0, 255);
  return shape;
}

static gboolean
holds_center (const CfArea *zone, const CfBlob *blob, int cell_size)
{
  /* There is only one division, so a centre on a zone's edge is computed
   * exactly. */
  double x = (blob->sum_x + 0.5 * blob->area) * cell_size / blob->area;
  double y = (blob->sum_y + 0.5 * blob->area) * cell_size / blob->area;

  return ref_area_holds (zone, x, y);
}

static int
by_falling_area (gconstpointer a, gconstpointer b)
{
  return (int) ((const CfBlob *) b)->area - (int) ((const CfBlob *) a)->area;
}

CfBlobs *
ref_blobs (const RefPicture *in, const CfBlobsParams *params)
{
  const GstVideoInfo *info = &in->info;
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (CfBlob));
  g_autoptr (GArray) pixels = g_array_new (FALSE, FALSE, sizeof (Pixel));
  guint8 *is_set = ref_foreground (in, params);
  g_autofree guint8 *is_untraced =
      g_memdup2 (is_set, (gsize) info->width * info->height);

  for (int i = 0; i < info->width * info->height; i++) {
    if (!is_set[i])
      continue;

    CfBlob blob = flood (is_set, info, params->connectivity,
        (Pixel){ i % info->width, i / info->width }, pixels);
    if (blob.area >= params->min_area &&
        (params->max_area == 0 || blob.area <= params->max_area))
      g_array_append_val (found, blob);
  }
  g_free (is_set);
  g_array_sort (found, by_falling_area); /* This sort is stable. */

  guint n_listed = MIN (found->len, (guint) params->max_listed);
  CfBlobs *blobs = g_malloc0 (
      sizeof (CfBlobs) + n_listed * (sizeof (CfBlob) + sizeof (CfBlobShape)));
  blobs->count = found->len;
  blobs->n_listed = n_listed;
  for (guint i = 0; i < found->len; i++) {
    const CfBlob *blob = &g_array_index (found, CfBlob, i);

    if (i < n_listed)
      blobs->listed[i] = *blob;
    for (int k = 0; k < params->n_zones; k++)
      blobs->zone_counts[k] +=
          holds_center (&params->zones[k], blob, MAX (params->cell_size, 1));
  }
  for (guint i = 0; params->measures_shapes && i < n_listed; i++) {
    const CfBlob *blob = &blobs->listed[i];

    flood (is_untraced, info, params->connectivity,
        (Pixel){ blob->first_x, blob->top }, pixels);
    ((CfBlobShape *) cf_blobs_get_shapes (blobs))[i] =
        measure_shape (in, blob, pixels, params->connectivity);
  }
  return blobs;
}

static char *
describe (const CfBlob *blob)
{
  return g_strdup_printf (
      "(%u, %u) to (%u, %u), area %u, first x %u, sums %" G_GUINT64_FORMAT
      " and %" G_GUINT64_FORMAT,
      blob->left, blob->top, blob->right, blob->bottom, blob->area,
      blob->first_x, blob->sum_x, blob->sum_y);
}

char *
ref_blobs_compare (gconstpointer expected, gconstpointer actual)
{
  const CfBlobs *right = expected, *found = actual;

  if (found->count != right->count || found->n_listed != right->n_listed)
    return g_strdup_printf ("it lists %u of %u blobs, not %u of %u",
        found->n_listed, found->count, right->n_listed, right->count);
  for (int i = 0; i < CF_BLOBS_MAX_ZONES; i++) {
    if (found->zone_counts[i] != right->zone_counts[i])
      return g_strdup_printf ("zone %d counts %u, not %u", i,
          found->zone_counts[i], right->zone_counts[i]);
  }
  for (guint i = 0; i < right->n_listed; i++) {
    if (memcmp (&found->listed[i], &right->listed[i], sizeof (CfBlob)) == 0)
      continue;

    g_autofree char *is = describe (&found->listed[i]);
    g_autofree char *should_be = describe (&right->listed[i]);
    return g_strdup_printf ("blob %u is %s, not %s", i, is, should_be);
  }
  return NULL;
}

static char *
describe_shape (const CfBlobShape *shape)
{
  return g_strdup_printf ("%.6f x %.6f at %.6f degrees around (%.6f, %.6f), "
                          "with %u holes and the colour %.4f, %.4f, %.4f",
      shape->length, shape->breadth, shape->angle, shape->middle_x,
      shape->middle_y, shape->holes, shape->color[0], shape->color[1],
      shape->color[2]);
}

/* The operation's axis has 23 bits, so its errors grow with the coordinates. */
static gboolean
shapes_agree (const CfBlobShape *a, const CfBlobShape *b)
{
  double slack = 1e-6 * (a->length + fabs (a->middle_x) + fabs (a->middle_y));
  gboolean agree = a->holes == b->holes && fabs (a->angle - b->angle) < 1e-6 &&
      fabs (a->length - b->length) < slack &&
      fabs (a->breadth - b->breadth) < slack &&
      hypot (a->middle_x - b->middle_x, a->middle_y - b->middle_y) < slack;

  for (int c = 0; c < 3; c++)
    agree &= fabs (a->color[c] - b->color[c]) < 1e-4;
  return agree;
}

char *
ref_blobs_compare_shapes (gconstpointer expected, gconstpointer actual)
{
  const CfBlobShape *right = cf_blobs_get_shapes (expected);
  const CfBlobShape *found = cf_blobs_get_shapes (actual);
  char *problem = ref_blobs_compare (expected, actual);

  for (guint i = 0; !problem && i < ((CfBlobs *) expected)->n_listed; i++) {
    if (shapes_agree (&right[i], &found[i]))
      continue;

    g_autofree char *is = describe_shape (&found[i]);
    g_autofree char *should_be = describe_shape (&right[i]);
    problem = g_strdup_printf ("blob %u is %s, not %s", i, is, should_be);
  }
  return problem;
}
