/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/draw/plan.h"

/* So many pixels of a row are passed over at once if a shape is far from them.
 */
#define STRETCH 16

static void
draw_row (const CfDrawPlan *plan, const CfPlacedShape *placed, int y)
{
  for (int left = placed->bounds.left; left < placed->bounds.right;
       left += STRETCH) {
    if (cf_draw_misses (
            &placed->shape, left + STRETCH / 2.0F, y + 1, STRETCH / 2.0F + 1))
      continue;

    for (int x = left; x < MIN (left + STRETCH, placed->bounds.right); x += 2) {
      CfSquare square = { x, y };

      cf_draw_load (&plan->image, &square);
      if (cf_draw_blend (plan, &placed->shape, &square))
        cf_draw_store (&plan->image, &square);
    }
  }
}

static void
copy_and_draw (const CfTask *task, const CfSlice *slice)
{
  const CfDrawPlan plan = ((const CfDrawTask *) task)->plan;

  for (int y = slice->top; y < slice->bottom; y++)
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
};
