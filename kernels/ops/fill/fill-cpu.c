/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cpu.h"
#include "kernels/ops/fill/plan.h"

/* @colors and @alphas have an item for each sample. */
static CF_VECTORIZED void
paint_row (uint8_t *restrict to, const uint8_t *from, const uint16_t *colors,
    const uint8_t *alphas, int length, int sample_size, int shift)
{
  if (sample_size == 1) {
    for (int i = 0; i < length; i++)
      to[i] = cf_paint_blend (from[i], (uint8_t) colors[i], alphas[i]);
    return;
  }

  for (int i = 0; i < length; i++) {
    uint32_t value = cf_sample_get (from, i, 2) >> shift;

    cf_sample_set (
        to, i, 2, cf_paint_blend (value, colors[i], alphas[i]) << shift);
  }
}

static void
paint_rows (const CfWindowRows *rows)
{
  const CfFillPlan *plan = &((const CfFillTask *) rows->task)->plan;
  const CfFillPattern *pattern = &plan->pattern[rows->index];
  const CfWindowPlane *plane = rows->plane;
  int size = rows->sample_size;
  uint16_t *colors = rows->scratch;
  uint8_t *alphas = (uint8_t *) (colors + plane->length);

  for (int i = 0; i < plane->length; i++) {
    int byte = i * size % CF_FILL_PERIOD;

    colors[i] =
        cf_sample_get ((const uint8_t *) pattern->samples + byte, 0, size);
    alphas[i] = plan->alpha & ((const uint8_t *) pattern->painted)[byte];
  }
  for (int y = rows->top; y < rows->bottom; y++)
    paint_row (cf_window_output_row (plane, y), cf_window_input_row (plane, y),
        colors, alphas, plane->length, size, plane->shift);
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (task,
      cf_window_padded_length (task) * (sizeof (uint16_t) + sizeof (uint8_t)));
  return TRUE;
}

const CfImplementation cf_fill_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = cf_window_run_slice,
      .data = paint_rows } },
};
