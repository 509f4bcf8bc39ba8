/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The motion reference's way from its mask to a list. */
#include "tests/reference/blobs.h"
#include "tests/reference/motion-private.h"

#include <math.h>
#include <stdlib.h>

static int
overlap (int start, int length, int other_start, int other_length)
{
  return MIN (start + length, other_start + other_length) -
      MAX (start, other_start);
}

int
ref_motion_count_pixels (const CfArea *area, int x, int y, int size)
{
  int count = 0;

  for (int i = 0; i < area->n_rects; i++) {
    const CfRect *rect = &area->rects[i];

    count += MAX (overlap (x, size, rect->x, rect->width), 0) *
        MAX (overlap (y, size, rect->y, rect->height), 0);
  }
  return count;
}

static CfRect
box_of (const CfBlob *blob)
{
  return (CfRect){ blob->left, blob->top, blob->right - blob->left + 1,
    blob->bottom - blob->top + 1 };
}

static bool
join (CfBlob *thing, const CfBlob *piece)
{
  CfRect a = box_of (thing), b = box_of (piece);
  int across = overlap (a.x, a.width, b.x, b.width);
  int down = overlap (a.y, a.height, b.y, b.height);
  int reach = thing->area >= 3 * piece->area ? MAX (a.width, a.height) / 8 : 0;

  if (MIN (across, down) < -reach ||
      10 * (a.width + b.width - across) * (a.height + b.height - down) >
          13 * (a.width * a.height + b.width * b.height))
    return false;

  if (b.y < a.y || (b.y == a.y && piece->first_x < thing->first_x))
    thing->first_x = piece->first_x;
  *thing = (CfBlob){ MIN (a.x, b.x), MIN (a.y, b.y),
    MAX (thing->right, piece->right), MAX (thing->bottom, piece->bottom),
    thing->area + piece->area, thing->first_x, thing->sum_x + piece->sum_x,
    thing->sum_y + piece->sum_y };
  return true;
}

static bool
is_sliver (const RefWatcher *motion, CfRect box)
{
  bool is_inside = box.x > 0 && box.y > 0 &&
      box.x + box.width < motion->columns && box.y + box.height < motion->rows;

  return motion->params.min_area == 0 && !is_inside &&
      48 * MAX (box.width, box.height) <= MAX (motion->columns, motion->rows);
}

static int
compare_things (const void *first, const void *second)
{
  const CfBlob *a = first, *b = second;

  return a->area != b->area ? (int) (b->area - a->area)
      : a->top != b->top    ? (int) (a->top - b->top)
                            : (int) (a->first_x - b->first_x);
}

void
ref_motion_list_things (
    const RefWatcher *motion, const RefPicture *in, CfBlobs *things)
{
  const CfMotionParams *params = &motion->params;
  int size = motion->size, usual = in->info.width * in->info.height / 8000;
  double least =
      params->min_area ? (int) params->min_area : CLAMP (usual, 128, 512);
  g_autoptr (RefPicture) mask = ref_picture_new_format (
      GST_VIDEO_FORMAT_GRAY8, motion->columns, motion->rows);

  FOR_EACH_CELL (motion)
    REF_CODE (mask, 0, x, y) = 255 * cell_at (motion, x, y)->in[MOVES];

  CfBlobs *all = ref_blobs (mask,
      &(CfBlobsParams){ 0.5, false, 8, ceil (least / size / size),
          .max_listed = CF_BLOBS_MAX_LISTED });
  guint n_listed = MIN (all->count, CF_MOTION_MAX_LISTED);

  /* A piece that has been joined is left without an area. */
  for (guint i = 0; i < all->count; i++) {
    CfBlob *thing = &all->listed[i];

    for (guint k = i + 1; thing->area && k < n_listed; k++) {
      if (all->listed[k].area && join (thing, &all->listed[k])) {
        all->listed[k].area = 0;
        k = i;
      }
    }
    if (thing->area == 0 ||
        (i < n_listed && is_sliver (motion, box_of (thing))))
      continue;

    int x = ((double) thing->sum_x / thing->area + 0.5) * size;
    int y = ((double) thing->sum_y / thing->area + 0.5) * size;
    things->count++;
    for (int zone = 1; zone < params->n_areas; zone++)
      things->zone_counts[zone - 1] +=
          ref_motion_count_pixels (&params->areas[zone], x, y, 1);
    if (i < n_listed)
      things->listed[things->n_listed++] = *thing;
  }
  qsort (things->listed, things->n_listed, sizeof (CfBlob), compare_things);
  g_free (all);
}
