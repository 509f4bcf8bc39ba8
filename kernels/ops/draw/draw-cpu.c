/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/draw/plan.h"

/* This many pixels of a row are skipped at once if a shape is far from them. */
#define STRETCH 16

/* No pixel of a stretch lies more than this many pixels from its centre. */
#define REACH (STRETCH / 2.0F + 1)

CF_INLINE void
tint_samples (uint8_t *row, int step, int size, int shift, int count,
    float target, float opacity)
{
  float values[STRETCH] = { 0 };

  for (int i = 0; i < count; i++)
    values[i] = (int) (cf_sample_get (row + i * step, 0, size) >> shift);
#pragma GCC unroll 1
  for (int i = 0; i < STRETCH; i++)
    values[i] = cf_draw_round (
        fmaf (opacity, target, fmaf (-opacity, values[i], values[i])));
  for (int i = 0; i < count; i++)
    cf_sample_set (row + i * step, 0, size, (int) values[i] << shift);
}

/* Does what cf_draw_blend() does, for a stretch of squares that the shape
 * covers completely. */
CF_INLINE void
tint_stretch (
    const CfDrawPlan *plan, const CfPlacedShape *placed, int left, int y)
{
  const CfImage *image = &plan->writer.image;
  const CfFormat *format = &image->format;

  for (int c = 0; c < (format->has_alpha ? 4 : cf_format_colors (format));
       c++) {
    const CfComponent *place = &format->component[c];
    float target = c < 3 ? placed->value[c] : cf_format_max_value (format);

    for (int r = y >> place->y_shift; r <= (y + 1) >> place->y_shift; r++)
      tint_samples (cf_component_row (image, c, r) +
              (left >> place->x_shift) * place->step,
          place->step, format->sample_size, format->shift,
          STRETCH >> place->x_shift, target, placed->opacity);
  }
}

CF_INLINE bool
covers_stretch (
    const CfDrawPlan *plan, const CfPlacedShape *placed, int left, int y)
{
  const CfImage *image = &plan->writer.image;

  return placed->shape.kind < CF_DRAW_MASK && left + STRETCH <= image->width &&
      y + 1 < image->height &&
      cf_draw_distance (placed, left + STRETCH / 2.0F, y + 1) < -REACH - 1;
}

static CF_VECTORIZED_FMA void
draw_row (const CfDrawPlan *plan, const CfPlacedShape *placed, int y)
{
  for (int left = placed->bounds.left; left < placed->bounds.right;
       left += STRETCH) {
    if (cf_draw_misses (placed, left + STRETCH / 2.0F, y + 1, REACH))
      continue;
    if (covers_stretch (plan, placed, left, y)) {
      tint_stretch (plan, placed, left, y);
      continue;
    }

    for (int x = left; x < MIN (left + STRETCH, placed->bounds.right); x += 2) {
      CfSquare square = { x, y };

      cf_draw_load (&plan->image, &square);
      if (cf_draw_blend (plan, placed, &square))
        cf_draw_store (&plan->image, &square);
    }
  }
}

static void
copy_and_draw (const CfTask *task, const CfSlice *slice)
{
  const CfDrawPlan plan = ((const CfDrawTask *) task)->plan;

  for (int y = slice->top; y < slice->bottom && !plan.is_in_place; y++)
    cf_gray_copy_row (&plan.writer, y);

  for (int i = 0; i < plan.n_shapes; i++) {
    const CfPlacedShape placed = plan.shapes[i];

    for (int y = MAX (placed.bounds.top, slice->top);
         y < MIN (placed.bounds.bottom, slice->bottom); y += 2)
      draw_row (&plan, &placed, y);
  }
}

const CfImplementation cf_draw_cpu = {
  .paths = { { "general", .run_slice = copy_and_draw } },
  .slices_per_thread = 4,
};
