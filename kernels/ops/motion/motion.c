/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/ops/motion/group.h"

#include <math.h>

/* Cells are 4 pixels wide up to 1080p, and 8 up to 4K. */
#define MIN_CELL_SHIFT 2
#define MAX_CELLS 150000

static void
plan_grid (CfMotionPlan *plan, const CfImage *in)
{
  int shift = MIN_CELL_SHIFT;

  while ((in->width >> shift) * (in->height >> shift) > MAX_CELLS)
    shift++;
  plan->cell_shift = shift;
  plan->columns = in->width >> shift;
  plan->rows = in->height >> shift;
  if (plan->columns == 0 || plan->rows == 0)
    plan->columns = plan->rows = 0;
  plan->tile_columns = cf_ceil_div (plan->columns, CF_MOTION_TILE);
  plan->tile_rows = cf_ceil_div (plan->rows, CF_MOTION_TILE);
  plan->mask.stride = (ptrdiff_t) plan->tile_columns * CF_MOTION_TILE;

  int side = sqrt (plan->columns * plan->rows);
  plan->closing = CLAMP (
      (side + CF_MOTION_CELLS_PER_CLOSING / 2) / CF_MOTION_CELLS_PER_CLOSING, 1,
      CF_MOTION_MAX_CLOSING);
}

static void
plan_reading (CfMotionPlan *plan, const CfImage *in)
{
  const CfFormat *format = &in->format;
  CfRect frame = { 0, 0, in->width, in->height };

  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, false);
  plan->black = cf_image_black (in);
  plan->white = cf_image_white (in);
  plan->family = format->family;
  plan->depth = format->depth;
  plan->may_stretch = format->family == CF_FAMILY_GRAY && format->depth == 16;
  for (int c = 0; c < cf_format_colors (format); c++)
    plan->views[c] = cf_view_new (in, c, &frame, (CfOrientation){ 0 });
  plan->chroma_shift_x = format->component[1].x_shift;
  plan->chroma_shift_y = format->component[1].y_shift;
}

static gboolean
reserve_memory (CfMotionTask *self, GError **error)
{
  CfMotionPlan *plan = &self->plan;
  gsize n_cells = (gsize) plan->columns * plan->rows;
  gsize n_tiles = (gsize) plan->tile_columns * plan->tile_rows;

#define RESERVE(name, count) \
  (plan->name = cf_task_reserve (&self->task, &self->name, CF_MEMORY_DEVICE, \
       (count) * sizeof *plan->name, error))
  return RESERVE (scene, 1) && RESERVE (seen, n_cells) &&
      RESERVE (cells, n_cells) && RESERVE (past, n_cells) &&
      RESERVE (verdicts, n_cells) && RESERVE (tiles, n_tiles) &&
      (plan->results =
              cf_task_reserve (&self->task, &self->results, CF_MEMORY_PINNED,
                  sizeof (CfMotion) + CF_MOTION_MAX_LISTED * sizeof (CfBlob),
                  error)) &&
      (plan->mask.data = cf_task_reserve (&self->task, &self->mask,
           CF_MEMORY_DEVICE, plan->mask.stride * plan->rows, error));
#undef RESERVE
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfMotionTask *self = (CfMotionTask *) task;
  CfMotionPlan *plan = &self->plan;
  const CfImage *in = task->call.in;
  const CfMotionParams *params = task->call.params;
  bool continues = self->has_history && !params->restarts &&
      in->width == plan->reader.width && in->height == plan->reader.height;

  self->has_history = FALSE;
  *plan = (CfMotionPlan){
    .threshold = params->threshold,
    .history = params->history,
    .elapsed = MIN (
        params->elapsed, CF_MOTION_ACTIVE_HISTORIES * CF_MOTION_MAX_HISTORY),
    .restarts = !continues,
  };
  plan_grid (plan, in);
  plan_reading (plan, in);
  if (task->call.out)
    cf_gray_writer_init (&plan->writer, in, task->call.out);
  if (!reserve_memory (self, error) || !cf_motion_map_areas (self, error))
    return FALSE;
  plan->watched = self->watched.data;
  plan->spans = self->spans.data;
  plan->n_spans = self->n_spans;
  return TRUE;
}

const CfOperation cf_motion_operation = { "motion", sizeof (CfMotionTask),
  configure, &cf_motion_cpu, CF_IF_CUDA (&cf_motion_cuda) };
