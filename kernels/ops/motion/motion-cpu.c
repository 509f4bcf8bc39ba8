/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/bands.h"
#include "kernels/ops/motion/cells.h"
#include "kernels/ops/motion/compare.h"
#include "kernels/ops/motion/group.h"
#include "kernels/ops/motion/learn.h"
#include "kernels/ops/motion/range.h"

#include <string.h>

#define N_PROBES (CF_MOTION_LATTICE * CF_MOTION_LATTICE)

/* This is a slice's scratch memory. A row of gray follows the sums. */
typedef struct {
  uint32_t totals[CF_N_TALLIES];
  uint32_t column_sums[];
} Scratch;

static const CfMotionPlan *
plan_of (const CfTask *task)
{
  return &((const CfMotionTask *) task)->plan;
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = sizeof (Scratch) +
      task->call.in->width * (sizeof (uint32_t) + sizeof (uint16_t));
  return TRUE;
}

static void
measure_range (const CfMotionPlan *plan)
{
  int samples[CF_MOTION_RANGE_SAMPLES];

  for (int i = 0; i < CF_MOTION_RANGE_SAMPLES; i++)
    samples[i] = cf_motion_range_sample (plan, i);
  cf_motion_update_stretch (plan, samples);
}

static CF_VECTORIZED void
add_row_to_cells (
    const uint8_t *restrict gray, int size, int count, uint32_t *restrict sums)
{
  if (size == 1) {
    for (int x = 0; x < count; x++)
      sums[x] += gray[x];
  } else {
    for (int x = 0; x < count; x++)
      sums[x] += cf_sample_get (gray, x, 2);
  }
}

/* A slice handles the rows of cells that start in it. Rows of tiles are shared
 * out in the same way. */
static CF_VECTORIZED void
reduce_slice (const CfTask *task, const CfSlice *slice)
{
  const CfMotionPlan plan = *plan_of (task);
  int size = 1 << plan.cell_shift, width = plan.columns * size;
  int end = MIN (cf_ceil_div (slice->bottom, size), plan.rows);
  uint32_t *sums = ((Scratch *) slice->scratch)->column_sums;
  CfMotionStretch stretch = cf_motion_get_stretch (&plan, plan.reader.packing);

  for (int row = cf_ceil_div (slice->top, size); row < end; row++) {
    memset (sums, 0, width * sizeof *sums);
    for (int y = row * size; y < (row + 1) * size; y++)
      add_row_to_cells (cf_gray_peek_row (&plan.reader, 0, y, width,
                            (uint8_t *) (sums + width)),
          task->call.in->format.sample_size, width, sums);

    for (int column = 0; column < plan.columns; column++) {
      uint32_t sum = 0;

      for (int x = column * size; x < (column + 1) * size; x += 4)
        sum += sums[x] + sums[x + 1] + sums[x + 2] + sums[x + 3];
      plan.seen[row * plan.columns + column] =
          cf_motion_color (&plan, stretch, column, row, sum);
    }
  }
}

static int
find_median (const uint16_t *votes, int measure)
{
  const uint16_t *bins = votes + (ptrdiff_t) measure * CF_MOTION_BINS;
  int all = 0, bin = 0;

  for (int i = 0; i < CF_MOTION_BINS; i++)
    all += bins[i];
  if (all < cf_motion_least_votes (measure))
    return 0;
  for (int so_far = bins[0]; 2 * so_far < all;)
    so_far += bins[++bin];
  return bin - CF_MOTION_BINS / 2;
}

static void
measure_exposure (const CfMotionPlan *plan)
{
  uint16_t votes[CF_N_MEASURES * CF_MOTION_BINS] = { 0 };
  int medians[CF_N_MEASURES];

  for (int i = 0; i < N_PROBES; i++) {
    CfMotionProbe probe = cf_motion_probe (plan, i);

    for (int k = 0; probe.counts && k < CF_N_FIRST_MEASURES; k++) {
      int vote = cf_motion_first_vote (&probe, k);

      if (vote != CF_MOTION_NO_VOTE)
        votes[vote]++;
    }
  }
  medians[CF_MEASURE_GAIN] = find_median (votes, CF_MEASURE_GAIN);

  int gain = cf_motion_gain (medians);
  for (int i = 0; i < N_PROBES; i++) {
    CfMotionProbe probe = cf_motion_probe (plan, i);

    for (int c = 0; probe.counts && c < CF_MOTION_CHANNELS; c++)
      votes[cf_motion_second_vote (&probe, gain, c)]++;
  }
  for (int k = CF_MEASURE_GAIN + 1; k < CF_N_MEASURES; k++)
    medians[k] = find_median (votes, k);
  cf_motion_set_exposure (plan, medians);
}

/* Returns the rectangle of cells that a tile covers. */
static CfRect
find_tile (const CfMotionPlan *plan, int column, int row)
{
  int x = column * CF_MOTION_TILE, y = row * CF_MOTION_TILE;

  return (CfRect){ x, y, MIN (plan->columns - x, CF_MOTION_TILE),
    MIN (plan->rows - y, CF_MOTION_TILE) };
}

static CF_VECTORIZED void
compare_tile (CfMotionPlan plan, int column, int row, Scratch *scratch)
{
  const CfMotionExposure exposure = plan.scene->exposure;
  CfRect tile = find_tile (&plan, column, row);
  CfMotionPair patch[CF_MOTION_PATCH * CF_MOTION_PATCH];
  uint32_t tallies[CF_MOTION_TILE * CF_MOTION_TILE] = { 0 };
  uint32_t counts[CF_N_TALLIES] = { 0 };

  for (int y = 0; y < tile.height + 2 * CF_MOTION_MARGIN; y++) {
    for (int x = 0; x < tile.width + 2 * CF_MOTION_MARGIN; x++)
      patch[y * CF_MOTION_PATCH + x] = cf_motion_pair (&plan, &exposure,
          tile.x + x - CF_MOTION_MARGIN, tile.y + y - CF_MOTION_MARGIN);
  }
  for (int y = 0; y < tile.height; y++) {
    for (int x = 0; x < tile.width; x++) {
      tallies[y * CF_MOTION_TILE + x] = cf_motion_compare (&plan, &exposure,
          &patch[(y + CF_MOTION_MARGIN) * CF_MOTION_PATCH + x +
              CF_MOTION_MARGIN],
          (tile.y + y) * plan.columns + tile.x + x);
    }
  }
  for (int i = 0; i < CF_N_TALLIES; i++) {
    for (gsize k = 0; k < G_N_ELEMENTS (tallies); k++)
      counts[i] += tallies[k] >> i & 1;
  }
  for (int i = 0; i < CF_N_TALLIES; i++)
    scratch->totals[i] += cf_motion_close_tile (
        &plan, row * plan.tile_columns + column, counts, i);
}

static CF_VECTORIZED void
fill_window (const CfMotionPlan *plan, CfRect tile, bool is_lighting,
    CfMotionWindow *window)
{
  int jitter = cf_motion_jitter (plan->scene->jitter);

  for (int y = 0; y < CF_MOTION_WINDOW; y++) {
    for (int x = 0; x < CF_MOTION_WINDOW; x++) {
      uint32_t layers = cf_motion_layers_at (plan, jitter, is_lighting,
          tile.x + x - CF_MOTION_RIM, tile.y + y - CF_MOTION_RIM);

      for (; layers; layers &= layers - 1)
        window->rows[__builtin_ctz (layers)][y] |= 1ULL << x;
    }
  }
  for (int layer = CF_N_GIVEN_LAYERS; layer < CF_N_LAYERS; layer++) {
    for (int y = 0; y < CF_MOTION_WINDOW; y++)
      cf_motion_make_row (plan, window, layer, y);
  }
}

static CF_VECTORIZED void
finish_tile (CfMotionPlan plan, int column, int row, Scratch *scratch)
{
  const CfMotionScene scene = *plan.scene;
  CfRect tile = find_tile (&plan, column, row);
  CfMotionWindow window = { 0 };
  uint32_t around[CF_N_LOCAL_TALLIES];

  for (int i = 0; i < CF_N_LOCAL_TALLIES; i++)
    around[i] = cf_motion_sum_around (&plan, column, row, i);
  if (cf_motion_may_move (&scene, around))
    fill_window (&plan, tile, cf_motion_is_lighting (around), &window);

  CfMotionTimeouts timeouts = cf_motion_timeouts (
      &plan, &scene, plan.tiles[row * plan.tile_columns + column], around);
  for (int y = 0; y < tile.height; y++) {
    for (int x = 0; x < tile.width; x++)
      cf_motion_learn (&plan, &scene, tile.x + x, tile.y + y,
          cf_motion_window_holds (&window, x, y), timeouts);
  }
}

/* @visit gets a copy of the plan, so that the compiler knows that no store can
 * change it. */
static void
visit_tiles (const CfTask *task, const CfSlice *slice,
    void (*visit) (CfMotionPlan plan, int column, int row, Scratch *scratch))
{
  const CfMotionPlan *plan = plan_of (task);
  int size = CF_MOTION_TILE << plan->cell_shift;
  int end = MIN (cf_ceil_div (slice->bottom, size), plan->tile_rows);

  for (int row = cf_ceil_div (slice->top, size); row < end; row++) {
    for (int column = 0; column < plan->tile_columns; column++)
      visit (*plan, column, row, slice->scratch);
  }
}

static void
compare_slice (const CfTask *task, const CfSlice *slice)
{
  *(Scratch *) slice->scratch = (Scratch){ 0 };
  visit_tiles (task, slice, compare_tile);
}

static void
finish_slice (const CfTask *task, const CfSlice *slice)
{
  visit_tiles (task, slice, finish_tile);
}

static void
judge_scene (const CfTask *task)
{
  uint32_t *totals = plan_of (task)->scene->totals;

  memset (totals, 0, CF_N_TALLIES * sizeof *totals);
  for (int i = 0; i < task->n_slices; i++) {
    const Scratch *scratch = cf_task_slice_scratch (task, i);

    for (int k = 0; k < CF_N_TALLIES; k++)
      totals[k] += scratch->totals[k];
  }
  cf_motion_judge_scene (plan_of (task));
}

static CF_VECTORIZED void
count_moving (const CfMotionPlan *plan)
{
  *plan->results =
      (CfMotion){ .scene_changed = plan->scene->restarts && !plan->restarts };
  for (int i = 0; i < plan->n_spans; i++) {
    CfMotionSpan span = plan->spans[i];
    const uint8_t *mask = plan->mask.data + span.first;
    uint32_t count = 0;

    for (uint32_t x = 0; x < span.n_cells; x++)
      count += mask[x] & 1;
    plan->results->moving[span.area] += count * span.n_pixels;
  }
}

static void
draw_slice (const CfTask *task, const CfSlice *slice)
{
  const CfMotionPlan *plan = plan_of (task);
  int width = plan->reader.width, size = 1 << plan->cell_shift;
  gsize bytes = task->call.in->format.sample_size;
  uint8_t *gray = slice->scratch;

  for (int y = slice->top; y < slice->bottom; y++) {
    memset (gray, 0, width * bytes);
    for (int x = 0; x < width; x += size) {
      if (cf_motion_mask_at (plan, x, y))
        memset (gray + x * bytes, UINT8_MAX, size * bytes);
    }
    cf_gray_write_row (&plan->writer, y, gray);
  }
}

static gboolean
detect (CfTask *task, GError **error)
{
  if (plan_of (task)->may_stretch)
    measure_range (plan_of (task));
  if (!cf_task_run_slices (task, reduce_slice, error))
    return FALSE;
  measure_exposure (plan_of (task));
  if (!cf_task_run_slices (task, compare_slice, error))
    return FALSE;
  judge_scene (task);
  if (!cf_task_run_slices (task, finish_slice, error))
    return FALSE;
  count_moving (plan_of (task));
  return cf_motion_find_pieces ((CfMotionTask *) task, error);
}

static gboolean
run (CfTask *task, GError **error)
{
  return (plan_of (task)->columns == 0 || detect (task, error)) &&
      (!task->call.out || cf_task_run_slices (task, draw_slice, error));
}

const CfImplementation cf_motion_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = run } },
  .collect = cf_motion_collect,
};
