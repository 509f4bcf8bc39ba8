/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/clahe/plan.h"

/* These are a slice's lines, each with an entry for every column. */
typedef struct {
  int *values, *levels, *changes;
  int *left, *right; /* These are the offsets of curves in a row of tiles. */
  float *weights;
  uint8_t *gray;
} Lines;

#define N_LINES 7

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = N_LINES * sizeof (int) * task->call.in->width;
  return TRUE;
}

static Lines
find_lines (const CfClahePlan *plan, int *scratch)
{
  ptrdiff_t n = plan->in.width;

  return (Lines){ scratch, scratch + n, scratch + 2 * n, scratch + 3 * n,
    scratch + 4 * n, (float *) (scratch + 5 * n),
    (uint8_t *) (scratch + 6 * n) };
}

static CF_VECTORIZED void
read_levels (const CfClahePlan *restrict plan, int y, const Lines *lines)
{
  int width = plan->in.width;
  const uint8_t *restrict gray =
      cf_gray_peek_row (&plan->reader, 0, y, width, lines->gray);
  int *restrict values = lines->values, *restrict levels = lines->levels;

  if (plan->in.format.sample_size == 1) {
    for (int x = 0; x < width; x++)
      values[x] = cf_sample_get (gray, x, 1);
  } else {
    for (int x = 0; x < width; x++)
      values[x] = cf_sample_get (gray, x, 2);
  }
  for (int x = 0; x < width; x++)
    levels[x] = cf_clahe_level (plan, values[x]);
}

static void
count_row (const CfClahePlan *plan, const int *levels, uint32_t *counts)
{
  int width = plan->in.width, size = plan->across.size;

  for (int tile = 0, x = 0; tile < plan->tiles; tile++) {
    for (int end = MIN ((tile + 1) * size, width); x < end; x++)
      counts[levels[x]]++;
    for (; x < (tile + 1) * size; x++)
      counts[levels[cf_border_index (x, width, CF_BORDER_REFLECT101)]]++;
    counts += plan->n_bins;
  }
}

static void
make_curve (const CfClahePlan *restrict plan, uint32_t *counts, uint16_t *curve)
{
  uint32_t kept = 0;

  for (int bin = 0; bin < plan->n_bins; bin++)
    counts[bin] = kept += MIN (counts[bin], plan->limit);

  CfClaheExcess excess = cf_clahe_share_out (plan, kept);
  for (int bin = 0; bin < plan->n_bins; bin++)
    curve[bin] = cf_clahe_curve (plan, excess, bin, counts[bin]);
  memset (counts, 0, plan->n_bins * sizeof *counts);
}

/* The slices share out the rows of tiles, whatever their own rows are. */
static void
make_curves (const CfTask *task, const CfSlice *slice)
{
  const CfClahePlan *plan = &((const CfClaheTask *) task)->plan;
  Lines lines = find_lines (plan, slice->scratch);

  for (int row = slice->index; row < plan->tiles; row += task->n_slices) {
    gsize first = (gsize) row * plan->tiles * plan->n_bins;

    for (int y = row * plan->down.size; y < (row + 1) * plan->down.size; y++) {
      read_levels (plan,
          cf_border_index (y, plan->in.height, CF_BORDER_REFLECT101), &lines);
      count_row (plan, lines.levels, plan->counts + first);
    }
    for (int i = 0; i < plan->tiles; i++, first += plan->n_bins)
      make_curve (plan, plan->counts + first, plan->curves + first);
  }
}

static CF_VECTORIZED_FMA void
find_changes (
    const CfClahePlan *restrict plan, int y, Lines lines, int *restrict changes)
{
  CfClahePlace down = cf_clahe_place (plan->down, y);
  const uint16_t *above =
      plan->curves + cf_clahe_corner (plan, 0, down.cell, 0);
  const uint16_t *below =
      plan->curves + cf_clahe_corner (plan, 0, down.cell, 2);

  for (int x = 0, width = plan->in.width; x < width; x++) {
    int left = lines.left[x] + lines.levels[x];
    int right = lines.right[x] + lines.levels[x];
    const float levels[] = { above[left], above[right], below[left],
      below[right] };

    changes[x] = cf_clahe_blend (plan, levels, lines.weights[x], down.weight) -
        lines.values[x];
  }
}

/* With constant sizes, the compiler vectorises this loop. */
CF_INLINE void
change_samples (const uint8_t *restrict from, uint8_t *restrict to, int size,
    ptrdiff_t step, const CfFormat *format, const int *restrict changes,
    int count)
{
  int shift = format->shift, max_value = cf_format_max_value (format);

  for (ptrdiff_t x = 0; x < count; x++) {
    int value = cf_sample_get (from, x * step, size) >> shift & max_value;

    cf_sample_set (to, x * step, size,
        cf_clahe_add (value, changes ? changes[x] : 0, max_value) << shift);
  }
}

/* @changes is NULL for a component that is only copied. */
static CF_VECTORIZED void
change_component (const CfClahePlan *plan, int c, int y, const int *changes)
{
  const CfFormat *format = &plan->in.format;
  const CfComponent *place = &format->component[c];
  const uint8_t *from = cf_component_row (&plan->in, c, y >> place->y_shift);
  uint8_t *to = cf_component_row (&plan->out, c, y >> place->y_shift);
  int count = cf_subsampled (plan->in.width, place->x_shift);

  if (place->step == 1)
    change_samples (from, to, 1, 1, format, changes, count);
  else if (format->sample_size == 1)
    change_samples (from, to, 1, place->step, format, changes, count);
  else if (place->step == 2)
    change_samples (from, to, 2, 1, format, changes, count);
  else
    change_samples (from, to, 2, place->step / 2, format, changes, count);
}

static void
apply_curves (const CfTask *task, const CfSlice *slice)
{
  const CfClahePlan *plan = &((const CfClaheTask *) task)->plan;
  const CfFormat *format = &plan->in.format;
  int n_changed = format->family == CF_FAMILY_RGB ? 3 : 1;
  Lines lines = find_lines (plan, slice->scratch);

  for (int x = 0; x < plan->in.width; x++) {
    CfClahePlace across = cf_clahe_place (plan->across, x);

    lines.left[x] = cf_clahe_corner (plan, across.cell, 0, 0);
    lines.right[x] = cf_clahe_corner (plan, across.cell, 0, 1);
    lines.weights[x] = across.weight;
  }
  for (int y = slice->top; y < slice->bottom; y++) {
    read_levels (plan, y, &lines);
    find_changes (plan, y, lines, lines.changes);
    for (int c = 0; c < format->n_components; c++) {
      if (!(y & format->component[c].y_shift))
        change_component (plan, c, y, c < n_changed ? lines.changes : NULL);
    }
    if (plan->spare_byte >= 0)
      plan->out.plane[0]
          .data[y * plan->out.plane[0].stride + plan->spare_byte] = 0;
  }
}

static gboolean
run_passes (CfTask *task, GError **error)
{
  return cf_task_run_slices (task, make_curves, error) &&
      cf_task_run_slices (task, apply_curves, error);
}

const CfImplementation cf_clahe_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = run_passes } },
};
