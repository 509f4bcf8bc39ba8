/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Converts the mask to one box for each object. Where an object matches the
 * background, its mask breaks into pieces, which are joined again here. */
#include "kernels/ops/motion/plan.h"

#include <string.h>

static uint32_t
count_least_cells (const CfMotionPlan *plan, uint32_t min_area)
{
  if (min_area == 0)
    min_area = cf_motion_clamp (
        cf_motion_part (
            plan->reader.width * plan->reader.height, CF_MOTION_MIN_AREA_SHARE),
        CF_MOTION_MIN_AREA_LIMITS);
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

  self->least_cells = (int) MIN (search.min_area, count_least_cells (plan, 0));
  self->sliver_side = params->min_area
      ? 0
      : cf_motion_part (
            MAX (plan->columns, plan->rows), CF_MOTION_SLIVER_SHARE);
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

/* Takes the sides of two boxes along one axis, and that of their joint box. */
static gboolean
are_aligned (int one, int other, int both)
{
  return !cf_motion_below (
      one + other - both, MIN (one, other), CF_MOTION_ALIGNED_SHARE);
}

/* A piece belongs to an object if their boxes touch, or if it is much smaller
 * and nearby. They must also lie in line, and one box must fit both well, so
 * that objects that pass each other stay apart. */
static gboolean
belongs_to (const CfBlob *object, const CfBlob *piece)
{
  CfBlob both = *object;

  cf_blob_add (&both, piece);
  int gap = MAX (box_width (&both) - box_width (object) - box_width (piece),
      box_height (&both) - box_height (object) - box_height (piece));
  int reach =
      cf_motion_above (piece->area, object->area, CF_MOTION_SMALL_PIECE_SHARE)
      ? 0
      : cf_motion_part (MAX (box_width (object), box_height (object)),
            CF_MOTION_PIECE_REACH_SHARE);

  return gap <= reach &&
      (are_aligned (box_width (object), box_width (piece), box_width (&both)) ||
          are_aligned (
              box_height (object), box_height (piece), box_height (&both))) &&
      !cf_motion_above (box_area (&both), box_area (object) + box_area (piece),
          CF_MOTION_JOINED_BOX_RATIO);
}

/* Finds the first later piece that belongs to listed object @index, and joins
 * the two. Returns whether there was one. */
static gboolean
join_one (CfBackend *backend, CfBlobs *objects, guint index)
{
  CfBlob *object = &objects->listed[index];
  CfBlob *end = objects->listed + objects->n_listed;

  for (CfBlob *piece = object + 1; piece < end; piece++) {
    if (!belongs_to (object, piece))
      continue;

    cf_blobs_recount (backend, objects, object, -1);
    cf_blobs_recount (backend, objects, piece, -1);
    cf_blob_add (object, piece);
    cf_blobs_recount (backend, objects, object, 1);
    memmove (piece, piece + 1, (end - piece - 1) * sizeof *piece);
    objects->n_listed--;
    return TRUE;
  }
  return FALSE;
}

/* A camera mount that drifts brings new background in at the frame's edge. A
 * real object there soon grows, or leaves the edge. */
static gboolean
is_sliver (const CfMotionTask *self, const CfBlob *blob)
{
  return MAX (box_width (blob), box_height (blob)) <= self->sliver_side &&
      (blob->left == 0 || blob->top == 0 ||
          (int) blob->right == self->plan.columns - 1 ||
          (int) blob->bottom == self->plan.rows - 1);
}

static void
drop_slivers (const CfMotionTask *self, CfBlobs *objects)
{
  guint n_kept = 0;

  for (guint i = 0; i < objects->n_listed; i++) {
    if (is_sliver (self, &objects->listed[i]))
      cf_blobs_recount (self->task.backend, objects, &objects->listed[i], -1);
    else
      objects->listed[n_kept++] = objects->listed[i];
  }
  objects->n_listed = n_kept;
}

gconstpointer
cf_motion_collect (CfTask *task, GError **error)
{
  CfMotionTask *self = (CfMotionTask *) task;
  CfMotion *results = self->plan.results;
  CfBlobs *objects = &results->objects;

  if (self->plan.columns == 0) {
    *results = (CfMotion){ 1 << self->plan.cell_shift };
    return results;
  }

  /* This is the only wait, as the blob search is the last work queued for the
   * results. */
  const CfBlobs *pieces =
      cf_backend_collect (task->backend, &cf_blobs_operation, error);
  if (!pieces)
    return NULL;

  memcpy (
      objects, pieces, sizeof *objects + pieces->n_listed * sizeof (CfBlob));
  for (guint i = 0; i < objects->n_listed;)
    i += !join_one (task->backend, objects, i);
  drop_slivers (self, objects);
  cf_motion_confirm (
      self, objects, self->plan.restarts || results->scene_changed);
  cf_blobs_resort (task->backend, objects);
  results->cell_size = 1 << self->plan.cell_shift;
  return results;
}
