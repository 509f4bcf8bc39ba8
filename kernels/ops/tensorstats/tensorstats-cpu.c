/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/tensorstats/plan.h"

CF_INLINE CfTensorTotals
add_samples (CfTensorType type, const uint8_t *data, CfTensorPiece piece)
{
  gsize size = cf_tensor_sample_size (type);
  CfTensorTotals totals = { 0 };

  for (uint32_t i = piece.start; i < piece.start + piece.length; i++) {
    uint64_t bits = 0;

    memcpy (&bits, data + i * size, size);
    cf_tensor_totals_add (&totals, type, GUINT64_FROM_LE (bits), i);
  }
  return totals;
}

static CfTensorTotals
add_piece (CfTensorType type, const uint8_t *data, CfTensorPiece piece)
{
#define ADD_AS(TYPE) \
  case TYPE: \
    return add_samples (TYPE, data, piece);

  switch (type) {
    CF_FOR_EACH_TENSOR_TYPE (ADD_AS)
    default:
      g_assert_not_reached ();
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->n_slices = 1;
  return TRUE;
}

static void
measure (const CfTask *task, const CfSlice *slice)
{
  const CfTensorStatsTask *self = (const CfTensorStatsTask *) task;
  const CfTensorPiece *pieces = self->pieces.data;
  CfTensorType type = self->params.type;

  for (int area = 0; area < self->params.n_areas; area++) {
    CfTensorTotals totals = { 0 };

    for (int i = self->first_piece[area]; i < self->first_piece[area + 1]; i++)
      totals = cf_tensor_totals_merge (cf_tensor_is_float (type), totals,
          add_piece (type, task->call.in->plane[0].data, pieces[i]));
    ((CfTensorTotals *) self->totals.data)[area] = totals;
  }
}

const CfImplementation cf_tensorstats_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = measure } },
  .collect = cf_tensorstats_finish,
};
