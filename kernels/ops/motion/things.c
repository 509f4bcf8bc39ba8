/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the mask to one box for each thing. Where a thing matches the background
 * its mask falls into pieces, and these are joined again. */
#include "kernels/ops/blobs/plan.h"
#include "kernels/ops/motion/plan.h"

#include <string.h>

/* Of the frame's longer side. */
#define SLIVER_DIVISOR 48

static uint32_t
count_least_cells (const CfMotionPlan *plan, uint32_t min_area)
{
  if (min_area == 0)
    min_area =
        CLAMP (plan->reader.width * plan->reader.height / 8000, 128, 512);
  return ((min_area - 1) >> 2 * plan->cell_shift) + 1;
}

gboolean
cf_motion_find_pieces (CfMotionTask *self, GError **error)
{
  const CfMotionParams *params = self->task.call.params;
  const CfMotionPlan *plan = &self->plan;
  CfImage mask = {
    .format = cf_format_gray (&(CfFormat){ .sample_size = 1 }),
    .width = plan->columns,
    .height = plan->rows,
    .plane = { plan->mask },
  };
  CfBlobsParams search = {
    .threshold = 0.5,
    .connectivity = 8,
    .min_area = count_least_cells (plan, params->min_area),
    .max_listed = CF_MOTION_MAX_LISTED,
    .zones = params->areas + 1,
    .n_zones = params->n_areas - 1,
    .cell_size = 1 << plan->cell_shift,
    .serial = params->serial,
  };
  CfCall call = cf_blobs (&mask, NULL, &search);

  self->sliver_side =
      params->min_area ? 0 : MAX (plan->columns, plan->rows) / SLIVER_DIVISOR;
  self->has_history = cf_backend_run (self->task.backend, &call, error);
  return self->has_history;
}

static int
box_width (const CfBlob *blob)
{
  return blob->right - blob->left + 1;
}

static int
box_height (const CfBlob *blob)
{
  return blob->bottom - blob->top + 1;
}

static int
box_area (const CfBlob *blob)
{
  return box_width (blob) * box_height (blob);
}

static gboolean
starts_before (const CfBlob *a, const CfBlob *b)
{
  return a->top != b->top ? a->top < b->top : a->first_x < b->first_x;
}

static CfBlob
unite (const CfBlob *a, const CfBlob *b)
{
  return (CfBlob){
    .left = MIN (a->left, b->left),
    .top = MIN (a->top, b->top),
    .right = MAX (a->right, b->right),
    .bottom = MAX (a->bottom, b->bottom),
    .area = a->area + b->area,
    .first_x = starts_before (a, b) ? a->first_x : b->first_x,
    .sum_x = a->sum_x + b->sum_x,
    .sum_y = a->sum_y + b->sum_y,
  };
}

/* Their boxes must touch, unless the piece is much smaller and near, and one
 * box must fit them well. Things that pass each other thus stay apart. */
static gboolean
belongs_to (const CfBlob *thing, const CfBlob *piece)
{
  CfBlob both = unite (thing, piece);
  int gap = MAX (box_width (&both) - box_width (thing) - box_width (piece),
      box_height (&both) - box_height (thing) - box_height (piece));
  int reach = 3 * piece->area <= thing->area
      ? MAX (box_width (thing), box_height (thing)) / 8
      : 0;

  return gap <= reach &&
      10 * box_area (&both) <= 13 * (box_area (thing) + box_area (piece));
}

static void
count_in_zones (
    const CfBlobsTask *search, CfBlobs *things, const CfBlob *blob, int change)
{
  int x = cf_blobs_center (&search->plan, blob->sum_x, blob->area);
  int y = cf_blobs_center (&search->plan, blob->sum_y, blob->area);

  things->count += change;
  for (int i = 0; i < search->plan.n_zones; i++) {
    if (cf_blobs_zone_holds (search->zones, i, x, y))
      things->zone_counts[i] += change;
  }
}

/* Joins to listed thing @index the first later one that belongs to it. */
static gboolean
join_one (const CfBlobsTask *search, CfBlobs *things, guint index)
{
  CfBlob *thing = &things->listed[index];
  CfBlob *end = things->listed + things->n_listed;

  for (CfBlob *piece = thing + 1; piece < end; piece++) {
    if (!belongs_to (thing, piece))
      continue;

    count_in_zones (search, things, thing, -1);
    count_in_zones (search, things, piece, -1);
    *thing = unite (thing, piece);
    count_in_zones (search, things, thing, 1);
    memmove (piece, piece + 1, (end - piece - 1) * sizeof *piece);
    things->n_listed--;
    return TRUE;
  }
  return FALSE;
}

/* A mount that drifts brings new background in at the frame's edge. A real
 * thing there soon grows, or leaves the edge. */
static gboolean
is_sliver (const CfMotionTask *self, const CfBlob *blob)
{
  return MAX (box_width (blob), box_height (blob)) <= self->sliver_side &&
      (blob->left == 0 || blob->top == 0 ||
          (int) blob->right == self->plan.columns - 1 ||
          (int) blob->bottom == self->plan.rows - 1);
}

static void
drop_slivers (
    const CfMotionTask *self, const CfBlobsTask *search, CfBlobs *things)
{
  guint n_kept = 0;

  for (guint i = 0; i < things->n_listed; i++) {
    if (is_sliver (self, &things->listed[i]))
      count_in_zones (search, things, &things->listed[i], -1);
    else
      things->listed[n_kept++] = things->listed[i];
  }
  things->n_listed = n_kept;
}

gconstpointer
cf_motion_collect (CfTask *task, GError **error)
{
  CfMotionTask *self = (CfMotionTask *) task;
  CfMotion *results = self->plan.results;
  CfBlobs *things = &results->things;

  if (self->plan.columns == 0) {
    *results = (CfMotion){ 1 << self->plan.cell_shift };
    return results;
  }

  /* This is the only wait, as the search is the last thing queued. */
  const CfBlobs *pieces =
      cf_backend_collect (task->backend, &cf_blobs_operation, error);
  const CfBlobsTask *search =
      (CfBlobsTask *) cf_backend_get_task (task->backend, &cf_blobs_operation);
  if (!pieces)
    return NULL;

  memcpy (things, pieces, sizeof *things + pieces->n_listed * sizeof (CfBlob));
  for (guint i = 0; i < things->n_listed;)
    i += !join_one (search, things, i);
  drop_slivers (self, search, things);
  cf_blobs_sort (&search->plan, things);
  results->cell_size = 1 << self->plan.cell_shift;
  return results;
}
