/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"

#include "tests/reference/gray.h"
#include "tests/reference/stats.h"

typedef struct {
  int x, y;
} Pixel;

/* A byte for each pixel, to free. */
static guint8 *
find_set_pixels (const RefPicture *in, const CfBlobsParams *params)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  gsize size = (gsize) in->info.width * in->info.height;
  guint8 *is_set = memset (g_malloc (size), !params->within, size);
  double least = params->threshold * ref_picture_max_code (gray);

  for (int i = 0; params->within && i < params->within->n_rects; i++)
    ref_mark_rect (is_set, &in->info, params->within->rects[i]);
  for (gsize i = 0; i < size; i++)
    is_set[i] &= (gray->component[0].codes[i] >= least) != params->invert;
  return is_set;
}

/* Clears the blob that holds @first, and measures it. @pending is empty. */
static CfBlob
flood (guint8 *is_set, const GstVideoInfo *info, int connectivity, Pixel first,
    GArray *pending)
{
  static const Pixel steps[] = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 },
    { 1, 1 }, { 1, -1 }, { -1, 1 }, { -1, -1 } };
  CfBlob blob = { .left = first.x, .top = first.y, .first_x = first.x };

  is_set[first.y * info->width + first.x] = FALSE;
  g_array_append_val (pending, first);
  while (pending->len > 0) {
    Pixel at = g_array_index (pending, Pixel, pending->len - 1);

    g_array_set_size (pending, pending->len - 1);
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
        g_array_append_val (pending, next);
      }
    }
  }
  return blob;
}

static gboolean
holds_center (const CfArea *zone, const CfBlob *blob, int cell_size)
{
  /* One division, so that a centre on a zone's edge is exactly there. */
  double x = (blob->sum_x + 0.5 * blob->area) * cell_size / blob->area;
  double y = (blob->sum_y + 0.5 * blob->area) * cell_size / blob->area;

  for (int i = 0; i < zone->n_rects; i++) {
    const CfRect *rect = &zone->rects[i];

    if (x >= rect->x && x < rect->x + rect->width && y >= rect->y &&
        y < rect->y + rect->height)
      return TRUE;
  }
  return FALSE;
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
  g_autoptr (GArray) pending = g_array_new (FALSE, FALSE, sizeof (Pixel));
  guint8 *is_set = find_set_pixels (in, params);

  for (int i = 0; i < info->width * info->height; i++) {
    if (!is_set[i])
      continue;

    CfBlob blob = flood (is_set, info, params->connectivity,
        (Pixel){ i % info->width, i / info->width }, pending);
    if (blob.area >= params->min_area &&
        (params->max_area == 0 || blob.area <= params->max_area))
      g_array_append_val (found, blob);
  }
  g_free (is_set);
  g_array_sort (found, by_falling_area); /* which is stable */

  guint n_listed = MIN (found->len, (guint) params->max_listed);
  CfBlobs *blobs = g_malloc0 (sizeof (CfBlobs) + n_listed * sizeof (CfBlob));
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
  return blobs;
}

static void
describe (GString *text, const CfBlob *blob)
{
  g_string_append_printf (text,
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

    GString *text = g_string_new (NULL);
    g_string_printf (text, "blob %u is ", i);
    describe (text, &found->listed[i]);
    describe (g_string_append (text, ", not "), &right->listed[i]);
    return g_string_free (text, FALSE);
  }
  return NULL;
}
