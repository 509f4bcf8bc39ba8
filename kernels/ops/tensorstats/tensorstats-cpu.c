/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The slices share out the pieces. The pieces' totals are then merged in order,
 * so that sums of floats do not depend on the number of slices. */
#include "kernels/core/cpu.h"
#include "kernels/ops/tensorstats/plan.h"

/* A piece's floats are summed in this many separate sums, one for each lane of
 * a vector. The number is the same on every processor, so the results are
 * too. */
#define LANES 16

CF_INLINE uint64_t
bits_at (CfTensorType type, const uint8_t *data, gsize index)
{
  gsize size = cf_tensor_sample_size (type);
  uint64_t wide;

  if (size == 1)
    return data[index];
  if (size == 2)
    return GUINT16_FROM_LE (((const CfSample16 *) data)[index]);
  if (size == 4)
    return GUINT32_FROM_LE (((const CfWord *) data)[index]);
  memcpy (&wide, data + index * size, size);
  return GUINT64_FROM_LE (wide);
}

CF_INLINE CfTensorTotals
total_wholes (CfTensorType type, const uint8_t *data, uint32_t count)
{
  int32_t min = INT32_MAX, max = INT32_MIN;
  CfTensorTotals totals = { .count = count };

  for (gsize i = 0; i < count; i++) {
    int32_t whole = cf_tensor_whole (type, bits_at (type, data, i));
    uint64_t square = type == CF_TENSOR_INT32 ? (int64_t) whole * whole
                                              : (uint32_t) whole * whole;

    min = MIN (min, whole);
    max = MAX (max, whole);
    totals.whole.sum += whole;
    totals.whole.low_squares += (uint32_t) square;
    totals.whole.high_squares += square >> 32;
  }
  totals.min = min;
  totals.max = max;
  return totals;
}

/* Adds @n_steps times LANES samples to @totals, which must already have a
 * pivot. */
CF_INLINE void
add_lanes (CfTensorTotals *totals, CfTensorType type, const uint8_t *data,
    gsize n_steps)
{
  double min[LANES], max[LANES], sum[LANES], squares[LANES], count[LANES];
  double pivot = totals->real.pivot;

  for (int i = 0; i < LANES; i++) {
    min[i] = max[i] = pivot;
    sum[i] = squares[i] = count[i] = 0;
  }
  for (gsize step = 0; step < n_steps; step++) {
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
      double number =
          cf_tensor_number (type, bits_at (type, data, step * LANES + i));
      double distance = isnan (number) ? 0 : number - pivot;

      min[i] = number < min[i] ? number : min[i];
      max[i] = number > max[i] ? number : max[i];
      sum[i] += distance;
      squares[i] += distance * distance;
      count[i] += isnan (number) ? 0 : 1;
    }
  }
  for (int i = 0; i < LANES; i++) {
    totals->min = MIN (totals->min, min[i]);
    totals->max = MAX (totals->max, max[i]);
    totals->real.sum += sum[i];
    totals->real.squares += squares[i];
    totals->count += (uint32_t) count[i];
    totals->nan_count += n_steps - (uint32_t) count[i];
  }
}

CF_INLINE CfTensorTotals
total_reals (CfTensorType type, const uint8_t *data, uint32_t count)
{
  CfTensorTotals totals = { 0 };
  uint32_t i = 0;

  /* Samples are added one at a time until there is a pivot and a multiple of
   * LANES is left. */
  for (; i < count && (totals.count == 0 || (count - i) % LANES); i++)
    cf_tensor_totals_add (&totals, type, bits_at (type, data, i), 0);
  if (i < count)
    add_lanes (&totals, type, data + i * cf_tensor_sample_size (type),
        (count - i) / LANES);
  return totals;
}

/* Returns the totals of @piece, without the positions of the extremes. */
static CF_VECTORIZED CfTensorTotals
total_piece (CfTensorType type, const uint8_t *data, CfTensorPiece piece)
{
  data += (gsize) piece.start * cf_tensor_sample_size (type);

#define TOTAL_AS(TYPE) \
  case TYPE: \
    return cf_tensor_is_float (TYPE) \
        ? total_reals (TYPE, data, piece.length) \
        : total_wholes (TYPE, data, piece.length);

  switch (type) {
    CF_FOR_EACH_TENSOR_TYPE (TOTAL_AS)
    default:
      g_assert_not_reached ();
  }
}

/* Returns the index of the first sample of @piece that equals @extreme. It also
 * stores that sample in @extreme, because +0.0 and -0.0 count as equal. */
static uint32_t
locate (const CfTensorStatsTask *self, uint32_t piece, double *extreme)
{
  CfTensorType type = self->params.type;
  const uint8_t *data = self->task.call.in->plane[0].data;
  uint32_t at = ((const CfTensorPiece *) self->pieces.data)[piece].start;

  while (cf_tensor_number (type, bits_at (type, data, at)) != *extreme)
    at++;
  *extreme = cf_tensor_number (type, bits_at (type, data, at));
  return at;
}

static void
total_pieces (const CfTask *task, const CfSlice *slice)
{
  const CfTensorStatsTask *self = (const CfTensorStatsTask *) task;
  const CfTensorPiece *pieces = self->pieces.data;
  CfTensorTotals *totals = self->piece_totals.data;
  gint64 n_pieces = self->first_piece[self->params.n_areas];

  for (gint64 i = n_pieces * slice->index / task->n_slices;
       i < n_pieces * (slice->index + 1) / task->n_slices; i++) {
    totals[i] = total_piece (
        self->params.type, task->call.in->plane[0].data, pieces[i]);
    /* Pieces are in raster order, so merging finds the first piece that has
     * each extreme. */
    totals[i].min_at = totals[i].max_at = i;
  }
}

static gboolean
measure (CfTask *task, GError **error)
{
  CfTensorStatsTask *self = (CfTensorStatsTask *) task;
  const int *first = self->first_piece;
  const CfTensorTotals *of_pieces = cf_task_reserve (task, &self->piece_totals,
      CF_MEMORY_HOST, first[self->params.n_areas] * sizeof *of_pieces, error);

  if (!of_pieces || !cf_task_run_slices (task, total_pieces, error))
    return FALSE;

  for (int area = 0; area < self->params.n_areas; area++) {
    CfTensorTotals totals = { 0 };

    for (int i = first[area]; i < first[area + 1]; i++)
      totals = cf_tensor_totals_merge (
          cf_tensor_is_float (self->params.type), totals, of_pieces[i]);
    if (totals.count > 0) {
      totals.min_at = locate (self, totals.min_at, &totals.min);
      totals.max_at = locate (self, totals.max_at, &totals.max);
    } else {
      totals.min_at = totals.max_at = 0;
    }
    ((CfTensorTotals *) self->totals.data)[area] = totals;
  }
  return TRUE;
}

const CfImplementation cf_tensorstats_cpu = {
  .paths = { { "general", .launch = measure } },
  .collect = cf_tensorstats_finish,
};
