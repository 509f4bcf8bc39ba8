/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/blobs.h"

#include "tests/reference/common.h"
#include "tests/reference/gray.h"

typedef struct {
  int x, y;
} Pixel;

/* Returns one byte for each pixel, which the caller frees. */
static guint8 *
find_set_pixels (const RefPicture *in, const CfBlobsParams *params)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  int width = in->info.width, height = in->info.height;
  CfArea frame = ref_rect_area (&(CfRect){ 0, 0, width, height });
  guint8 *is_set =
      ref_area_mask (params->within ? params->within : &frame, width, height);
  double least = params->threshold * ref_picture_max_value (gray);

  for (int i = 0; i < width * height; i++)
    is_set[i] &= (gray->component[0].samples[i] >= least) != params->invert;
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
  g_array_sort (found, by_falling_area); /* This sort is stable. */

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
