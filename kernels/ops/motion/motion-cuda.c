/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/motion/exposure.h"
#include "kernels/ops/motion/range.h"

extern const unsigned long long cf_motion_fatbin[];

#define REDUCER_NAME(PACKING) \
  [CF_PACKING_##PACKING] = "cf_motion_reduce_" #PACKING,
static const char *const reducers[] = { CF_FOR_EACH_PACKING (REDUCER_NAME) };

static gboolean
configure (CfTask *task, GError **error)
{
  CfMotionTask *self = (CfMotionTask *) task;
  CfMotionPlan *plan = &self->plan;

  if (plan->columns > 0 &&
      !(plan->watched =
              cf_table_upload (task, &self->device_watched, plan->watched,
                  (gsize) plan->columns * plan->rows, self->serial, error)))
    return FALSE;
  return plan->n_spans == 0 ||
      (plan->spans = cf_table_upload (task, &self->device_spans, plan->spans,
           plan->n_spans * sizeof (CfMotionSpan), self->serial, error));
}

static gboolean
launch (CfTask *task, CfLaunch description, GError **error)
{
  description.fatbin = cf_motion_fatbin;
  return cf_stream_launch (CF_TASK_STREAM (task), &description,
      &((CfMotionTask *) task)->plan, error);
}

/* Describes a launch with a thread for every @step pixels of @width, in each of
 * @rows rows. */
static CfLaunch
over_rows (const char *kernel, int width, int step, int rows)
{
  return (CfLaunch){
    .kernel = kernel,
    .grid = { cf_ceil_div (width, CF_MOTION_BLOCK_RUNS * step),
        cf_ceil_div (rows, CF_MOTION_BLOCK_ROWS) },
    .block = { CF_MOTION_BLOCK_RUNS, CF_MOTION_BLOCK_ROWS },
  };
}

static CfLaunch
over_tiles (const char *kernel, const CfMotionPlan *plan)
{
  return (CfLaunch){
    .kernel = kernel,
    .grid = { plan->tile_columns, plan->tile_rows },
    .block = { CF_MOTION_TILE * CF_MOTION_TILE },
    .starts_early = TRUE,
  };
}

static gboolean
detect (CfTask *task, const CfMotionPlan *plan, GError **error)
{
  const CfLaunch steps[] = {
    { .kernel = "cf_motion_measure_range",
        .grid = { 1 },
        .block = { CF_MOTION_RANGE_SAMPLES } },
    over_rows (reducers[plan->reader.packing],
        plan->columns << plan->cell_shift, MAX (1 << plan->cell_shift, CF_RUN),
        plan->rows),
    { .kernel = "cf_motion_measure_exposure",
        .grid = { 1 },
        .block = { CF_MOTION_LATTICE * CF_MOTION_LATTICE },
        .starts_early = TRUE },
    over_tiles ("cf_motion_compare_tiles", plan),
    over_tiles ("cf_motion_finish_tiles", plan),
    { .kernel = "cf_motion_count_moving",
        .grid = { cf_ceil_div (
            MAX (plan->n_spans, 1), CF_MOTION_SPANS_PER_BLOCK) },
        .block = { CF_MOTION_SPANS_PER_BLOCK * WARP },
        .starts_early = TRUE },
  };

  for (gsize i = plan->may_stretch ? 0 : 1; i < G_N_ELEMENTS (steps); i++) {
    if (!launch (task, steps[i], error))
      return FALSE;
  }
  return cf_motion_find_pieces ((CfMotionTask *) task, error);
}

static gboolean
run (CfTask *task, GError **error)
{
  const CfMotionPlan *plan = &((CfMotionTask *) task)->plan;
  const CfImage *out = task->call.out;

  return (plan->columns == 0 || detect (task, plan, error)) &&
      (!out ||
          launch (task,
              over_rows (out->format.sample_size == 1 ? "cf_motion_draw_8"
                                                      : "cf_motion_draw_16",
                  out->width, CF_RUN, out->height),
              error));
}

/* A frame without cells has no blob search to wait for, but the caller relies
 * on all reads of the frame having finished. */
static gconstpointer
collect (CfTask *task, GError **error)
{
  if (((CfMotionTask *) task)->plan.columns == 0 &&
      !cf_stream_finish (CF_TASK_STREAM (task), error))
    return NULL;
  return cf_motion_collect (task, error);
}

const CfImplementation cf_motion_cuda = {
  .configure = configure,
  .paths = { { "general", .launch = run } },
  .collect = collect,
};
