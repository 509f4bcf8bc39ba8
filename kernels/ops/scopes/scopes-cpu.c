/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each slice counts some of the waveform's columns, from the top of the frame
 * to the bottom. The slices then only have to add up their vectorscopes. */
#include "kernels/ops/scopes/plan.h"

#include <string.h>

/* A slice has a multiple of this many columns, so that it starts at a chroma
 * sample. */
#define COLUMN_MULTIPLE 4
/* This many pixels of a row are converted at a time. */
#define STRETCH 512

typedef struct {
  float read[STRETCH];
  int sample[3][STRETCH];
  /* Each pixel has an index into the counts of its slice. */
  uint32_t index[CF_N_TRACES][STRETCH];
  uint32_t bins[CF_SCOPES_ALL_BINS];
  uint32_t levels[];
} Scratch;

static int
count_slice_columns (const CfTask *task)
{
  int n_columns = ((const CfScopesTask *) task)->plan.n_columns;

  return ((n_columns - 1) / (task->n_slices * COLUMN_MULTIPLE) + 1) *
      COLUMN_MULTIPLE;
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = sizeof (Scratch) +
      count_slice_columns (task) * CF_SCOPES_COLUMN_COUNTS * sizeof (uint32_t);
  return TRUE;
}

/* Reads component @c for each of @count pixels. */
CF_INLINE void
read_samples (
    const CfScopesPlan *plan, Scratch *scratch, int c, int x, int y, int count)
{
  const CfComponent *place = &plan->in.format.component[c];
  int shift = place->x_shift, n_samples = cf_subsampled (count, shift);
  int *samples = scratch->sample[c];

  cf_view_read_row (&plan->view[c], x >> shift, y >> place->y_shift, n_samples,
      scratch->read);
  if (shift == 1) {
    for (int i = 0; i < n_samples; i++)
      samples[2 * i] = samples[2 * i + 1] = scratch->read[i];
  } else if (shift == 0) {
    for (int i = 0; i < count; i++)
      samples[i] = scratch->read[i];
  } else {
    for (int i = 0; i < count; i++)
      samples[i] = scratch->read[i >> shift];
  }
}

/* The first pixel lies @left pixels into the slice. */
CF_INLINE void
find_levels (const CfScopesPlan *plan, Scratch *scratch, bool is_rgb,
    CfTrace trace, int left, int count)
{
  for (int i = 0; i < count; i++) {
    int a = scratch->sample[0][i], b = scratch->sample[1][i],
        c = scratch->sample[2][i], value;

    if (trace == CF_TRACE_LUMA)
      value = is_rgb ? (int) cf_gray_bt601 (a, b, c) : a;
    else
      value = is_rgb ? scratch->sample[trace - 1][i]
                     : a + cf_scopes_difference (plan, trace - 1, b, c);
    scratch->index[trace][i] =
        ((left + i) >> plan->column_shift) * CF_SCOPES_COLUMN_COUNTS +
        trace * CF_SCOPES_LEVELS + cf_scopes_level (&plan->params, value);
  }
}

CF_INLINE void
count_stretch (const CfScopesPlan *plan, Scratch *scratch, bool is_rgb,
    int left, int y, int count)
{
  const CfComponent *chroma = &plan->in.format.component[1];
  CfScopes scopes = plan->params.scopes;

  if (scopes & CF_SCOPE_WAVEFORM) {
    find_levels (plan, scratch, is_rgb, CF_TRACE_LUMA, left, count);
    for (int i = 0; i < count; i++)
      scratch->levels[scratch->index[CF_TRACE_LUMA][i]]++;
  }
  if (scopes & CF_SCOPE_PARADE) {
    find_levels (plan, scratch, is_rgb, CF_TRACE_RED, left, count);
    find_levels (plan, scratch, is_rgb, CF_TRACE_GREEN, left, count);
    find_levels (plan, scratch, is_rgb, CF_TRACE_BLUE, left, count);
    for (int i = 0; i < count; i++) {
      for (int trace = CF_TRACE_RED; trace < CF_N_TRACES; trace++)
        scratch->levels[scratch->index[trace][i]]++;
    }
  }
  if (scopes & CF_SCOPE_VECTORSCOPE && y % (1 << chroma->y_shift) == 0) {
    for (int i = 0; i < count; i++)
      scratch->index[0][i] = cf_scopes_bin (plan, is_rgb, scratch->sample[0][i],
          scratch->sample[1][i], scratch->sample[2][i]);
    for (int i = 0; i < count; i += 1 << chroma->x_shift)
      scratch->bins[scratch->index[0][i]]++;
  }
}

static CF_VECTORIZED void
count_columns (const CfTask *task, const CfSlice *slice)
{
  const CfScopesPlan plan = ((const CfScopesTask *) task)->plan;
  const CfFormat *format = &plan.in.format;
  bool is_rgb = format->family == CF_FAMILY_RGB;
  int n_read = !is_rgb && plan.params.scopes == CF_SCOPE_WAVEFORM
      ? 1
      : cf_format_colors (format);
  int first = slice->index * count_slice_columns (task);
  int end = MIN (first + count_slice_columns (task), plan.n_columns);
  int left = first << plan.column_shift;
  int right = first < end ? MIN (end << plan.column_shift, plan.in.width) : 0;
  Scratch *scratch = memset (slice->scratch, 0, task->slice_bytes);

  for (int y = 0; y < plan.in.height; y++) {
    for (int x = left; x < right; x += STRETCH) {
      int count = MIN (STRETCH, right - x);

      for (int c = 0; c < n_read; c++)
        read_samples (&plan, scratch, c, x, y, count);
      if (is_rgb)
        count_stretch (&plan, scratch, true, x - left, y, count);
      else
        count_stretch (&plan, scratch, false, x - left, y, count);
    }
  }

  for (int column = first; column < end; column++) {
    for (int i = 0; i < CF_SCOPES_COLUMN_COUNTS; i++)
      cf_scopes_store_level (&plan, column, i,
          scratch->levels[(column - first) * CF_SCOPES_COLUMN_COUNTS + i]);
  }
}

static gboolean
count_and_add_up (CfTask *task, GError **error)
{
  const CfScopesPlan *plan = &((CfScopesTask *) task)->plan;

  if (!cf_task_run_slices (task, count_columns, error))
    return FALSE;

  uint32_t *bins = ((Scratch *) cf_task_slice_scratch (task, 0))->bins;
  for (int slice = 1; slice < task->n_slices; slice++) {
    const Scratch *other = cf_task_slice_scratch (task, slice);

    for (int i = 0; i < CF_SCOPES_ALL_BINS; i++)
      bins[i] += other->bins[i];
  }
  for (int u = 0; u < CF_SCOPES_BINS; u++) {
    for (int v = 0; v < CF_SCOPES_LEVELS; v++)
      cf_scopes_store (plan, CF_N_TRACES * plan->n_columns + u, v,
          v < CF_SCOPES_BINS ? bins[u * CF_SCOPES_BINS + v] : 0);
  }
  return TRUE;
}

const CfImplementation cf_scopes_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = count_and_add_up } },
};
