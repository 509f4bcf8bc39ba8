/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/tensorstats/plan.h"

/* Divides @area into pieces, and returns their number. If @pieces is NULL, it
 * only counts them. */
static int
cut_area (const CfTensorStatsParams *params, const CfArea *area,
    CfTensorPiece *pieces)
{
  uint32_t most =
      CF_TENSORSTATS_PIECE_BYTES / cf_tensor_sample_size (params->type);
  int count = 0;

  /* The rectangles come in bands that share the same rows. A band is visited
   * row by row, which gives raster order. */
  for (int band = 0, next = 0; band < area->n_rects; band = next) {
    const CfRect *first = &area->rects[band];
    int rows_at_once = first->width == params->width ? first->height : 1;

    while (next < area->n_rects && area->rects[next].y == first->y)
      next++;
    for (int y = first->y; y < first->y + first->height; y += rows_at_once) {
      for (const CfRect *rect = first; rect < area->rects + next; rect++) {
        uint32_t start = y * params->width + rect->x,
                 end = start + rect->width * rows_at_once;

        for (uint32_t length; start < end; start += length, count++) {
          length = MIN (end - start, most - start % most);
          if (pieces)
            pieces[count] = (CfTensorPiece){ start, length };
        }
      }
    }
  }
  return count;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfTensorStatsTask *self = (CfTensorStatsTask *) task;
  const CfTensorStatsParams *params = task->call.params;
  int *first = self->first_piece;

  if (params->serial == self->params.serial)
    return TRUE;

  self->params.serial = 0;
  for (int i = 0; i < params->n_areas; i++)
    first[i + 1] = first[i] + cut_area (params, &params->areas[i], NULL);

  CfTensorPiece *pieces = cf_task_reserve (task, &self->pieces, CF_MEMORY_HOST,
      (first[params->n_areas] + 1) * sizeof *pieces, error);
  if (!pieces ||
      !cf_task_reserve (task, &self->totals, CF_MEMORY_PINNED,
          params->n_areas * sizeof (CfTensorTotals), error))
    return FALSE;

  for (int i = 0; i < params->n_areas; i++)
    cut_area (params, &params->areas[i], pieces + first[i]);
  self->params = *params;
  return TRUE;
}

static void
find_moments (
    CfTensorType type, const CfTensorTotals *totals, CfTensorStats *stats)
{
  double count = totals->count;

  if (isinf (totals->min) || isinf (totals->max)) {
    stats->mean = totals->min + totals->max;
    stats->stddev = NAN;
  } else if (cf_tensor_is_float (type)) {
    double shift = totals->real.sum / count,
           variance = totals->real.squares / count - shift * shift;

    stats->mean = totals->real.pivot + shift;
    stats->stddev = variance < 0 ? 0 : sqrt (variance);
  } else {
    __int128 squares = ((__int128) totals->whole.high_squares << 32) +
        totals->whole.low_squares;
    __int128 sum = totals->whole.sum;

    stats->mean = totals->whole.sum / count;
    stats->stddev = sqrt (squares * totals->count - sum * sum) / count;
  }
}

gconstpointer
cf_tensorstats_finish (CfTask *task, GError **error)
{
  CfTensorStatsTask *self = (CfTensorStatsTask *) task;
  const CfTensorTotals *totals = self->totals.data;
  int width = self->params.width;

  for (int i = 0; i < self->params.n_areas; i++, totals++) {
    self->results[i] = (CfTensorStats){ totals->min, totals->max,
      totals->min_at % width, totals->min_at / width, totals->max_at % width,
      totals->max_at / width, totals->count, totals->nan_count };
    if (totals->count > 0)
      find_moments (self->params.type, totals, &self->results[i]);
  }
  return self->results;
}

const CfOperation cf_tensorstats_operation = { "tensorstats",
  sizeof (CfTensorStatsTask), configure, &cf_tensorstats_cpu,
  CF_IF_CUDA (&cf_tensorstats_cuda) };
