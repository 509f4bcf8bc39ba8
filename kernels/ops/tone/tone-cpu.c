/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/tone/plan.h"

static gsize
line_length (const CfTask *task)
{
  return (task->call.in->width + 16) & -16;
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = CF_ROW_WRITER_LINES * line_length (task) * sizeof (float);
  return TRUE;
}

static CF_VECTORIZED void
repeat_each (const float *restrict values, int count, float *restrict pairs)
{
  for (ptrdiff_t i = 0; i < count; i++)
    pairs[2 * i] = pairs[2 * i + 1] = values[i];
}

static void
read_row (const CfTonePlan *plan, int y, const CfPixelRow *row, float *spare)
{
  for (int c = 0; c < 4; c++) {
    const CfComponent *place = &plan->in.format.component[c];
    int count = cf_subsampled (plan->in.width, place->x_shift);

    if (c < 3 ? c >= plan->n_colors : plan->writer.alpha_gain == 0) {
      memset (row->value[c], 0, plan->in.width * sizeof (float));
      continue;
    }
    cf_view_read_row (&plan->view[c], 0, y >> place->y_shift, count,
        place->x_shift ? spare : row->value[c]);
    if (place->x_shift)
      repeat_each (spare, count, row->value[c]);
  }
}

/* Each step gets a loop of its own, which the compiler vectorises. Step -1 is
 * the conversion to R'G'B'. */
static CF_VECTORIZED_FMA void
apply_tone_steps (const CfToneTask *restrict self,
    const uint8_t *restrict table, float *restrict red, float *restrict green,
    float *restrict blue)
{
  const CfToneSteps *steps = &self->plan.steps;

#pragma GCC unroll 8
  for (int step = -1; step < CF_TONE_N_STEPS; step++) {
    int count = step < 0 || steps->steps >> step & 1 ? self->plan.in.width : 0;

    for (int x = 0; x < count; x++) {
      float pixel[3] = { red[x], green[x], blue[x] };

      if (step < 0)
        cf_tone_normalize (steps, pixel);
      else
        cf_tone_apply (step, steps, &self->curves, table, pixel);
      red[x] = pixel[0];
      green[x] = pixel[1];
      blue[x] = pixel[2];
    }
  }
}

static void
run_slice (const CfTask *task, const CfSlice *slice)
{
  const CfToneTask *self = (const CfToneTask *) task;
  const CfImage *out = task->call.out;
  CfRowWriter writer = cf_row_writer_new (
      &self->plan.writer, slice->scratch, line_length (task));
  int spare = cf_image_spare_byte (out);

  for (int top = slice->top; top < slice->bottom; top += 2) {
    for (int i = 0; i < 2; i++) {
      float *const *rgb = writer.rows[i].value;

      read_row (&self->plan, MIN (top + i, out->height - 1), &writer.rows[i],
          writer.spare);
      apply_tone_steps (self, self->table.data, rgb[0], rgb[1], rgb[2]);
    }
    for (int y = top; y < MIN (top + 2, out->height); y++) {
      cf_row_writer_write (&writer, y);
      if (spare >= 0)
        memset (out->plane[0].data + y * out->plane[0].stride + spare, 0,
            out->format.sample_size);
    }
  }
}

const CfImplementation cf_tone_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = run_slice } },
  .slices_per_thread = 4,
};
