/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file lays a LUT out as one table: its curves, and then its cube. */
#include "kernels/ops/tone/plan.h"

/* If a cube's values span no more than this, packing them changes a result by
 * at most a quarter of an 8-bit sample value. */
#define MAX_PACKED_SPAN 2

static CfLutAxes
describe_axes (const CfLutPart *part, gsize offset)
{
  CfLutAxes axes = { part->size, offset };

  for (int c = 0; c < 3 && part->size; c++) {
    double span = (double) part->high[c] - part->low[c];

    axes.gain[c] = 1 / span;
    axes.bias[c] = -part->low[c] / span;
  }
  return axes;
}

static void
lay_out_curves (const CfLutPart *part, CfSegment *segments)
{
  for (int c = 0; c < 3; c++) {
    for (int i = 0; i < part->size; i++) {
      double y = part->values[3 * i + c];
      double rise = part->values[3 * MIN (i + 1, part->size - 1) + c] - y;

      *segments++ = (CfSegment){ y - rise * i, rise * (part->size - 1) };
    }
  }
}

/* Returns whether the cube's values suit the packed form. */
static bool
plan_packing (CfLutPlan *plan, const float *values, gsize n_points)
{
  float lowest = 0, highest = 1;

  for (gsize i = 0; i < 3 * n_points; i++) {
    lowest = MIN (lowest, values[i]);
    highest = MAX (highest, values[i]);
  }
  plan->lowest = lowest;
  plan->unit = (highest - lowest) / ((1 << CF_PACKED_BITS) - 1);
  return highest - lowest <= MAX_PACKED_SPAN;
}

static int32_t
pack_point (const CfLutPlan *plan, const float point[3])
{
  int32_t word = 0;

  for (int c = 0; c < 3; c++)
    word |= (int32_t) lrintf ((point[c] - plan->lowest) / plan->unit)
        << c * CF_PACKED_BITS;
  return word;
}

/* A packed cube of 33 points fits into a GPU's shared memory, but is exact
 * enough only for 8-bit output. */
static gboolean
lay_out (CfToneTask *self, const CfLut *lut, bool for_bytes, GError **error)
{
  CfLutPlan *plan = &self->plan.steps.lut;
  gsize side = lut->cube.size, n_points = side * side * side;
  bool packs = for_bytes && plan_packing (plan, lut->cube.values, n_points);
  gsize offset = (3 * sizeof (CfSegment) * lut->curves.size + 15) & -16;
  /* A colour on the cube's far faces reads beyond them, with a weight of 0. */
  gsize cube_bytes = (n_points + side * side + side + 1) *
      (packs ? sizeof (int32_t) : sizeof (CfCubePoint));

  self->table_bytes = (offset + cube_bytes + 15) & -16;
  guint8 *table = cf_task_reserve (
      &self->task, &self->table, CF_MEMORY_HOST, self->table_bytes, error);
  if (!table)
    return FALSE;

  memset (table, 0, self->table_bytes);
  lay_out_curves (&lut->curves, (CfSegment *) table);
  for (gsize i = 0; i < n_points; i++) {
    const float *point = lut->cube.values + 3 * i;

    if (packs)
      ((int32_t *) (table + offset))[i] = pack_point (plan, point);
    else
      ((CfCubePoint *) (table + offset))[i] =
          (CfCubePoint){ { point[0], point[1], point[2] } };
  }

  plan->curves = describe_axes (&lut->curves, 0);
  plan->cube = describe_axes (&lut->cube, offset);
  self->lut_steps = (lut->curves.size > 0) << CF_TONE_LUT_1D |
      (side > 0) << (packs ? CF_TONE_PACKED_CUBE : CF_TONE_FLOAT_CUBE);
  return TRUE;
}

gboolean
cf_tone_plan_lut (CfToneTask *self, const CfLut *lut, GError **error)
{
  bool for_bytes = self->task.call.out->format.depth == 8;

  if (lut->serial != self->lut_serial || for_bytes != self->is_for_bytes) {
    self->lut_serial = 0;
    if (!lay_out (self, lut, for_bytes, error))
      return FALSE;
    self->lut_serial = lut->serial;
    self->is_for_bytes = for_bytes;
    self->table_serial++;
  }
  self->plan.steps.steps |= self->lut_steps;
  return TRUE;
}
