/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes a cell's colour. Averaging hides noise and compression artefacts,
 * and leaves the later steps with little to do at any frame size. */
#pragma once

#include "kernels/ops/motion/plan.h"

/* @packing is the reader's. It is a separate argument so that the kernels of
 * other packings compile without the stretch. */
CF_INLINE CfMotionStretch
cf_motion_get_stretch (const CfMotionPlan *plan, CfPacking packing)
{
  CfMotionStretch stretch = { 0 };

  if (packing == CF_PACKING_PLANE16 && plan->may_stretch)
    stretch = plan->scene->stretch;
  return stretch;
}

/* Returns the mean level of a cell whose gray sample values add up to @sum. */
CF_INLINE uint8_t
cf_motion_brightness (
    const CfMotionPlan *plan, CfMotionStretch stretch, uint32_t sum)
{
  int sixteenths = sum >> (2 * plan->cell_shift - 4);

  if (stretch.step > 0) {
    int unit = stretch.step * CF_MOTION_LEVEL;

    return cf_motion_clamp (
        (16 * sixteenths - stretch.center + CF_MOTION_STRETCH_CENTER * unit) /
            unit,
        0, 255);
  }

  uint32_t above_black = cf_motion_max (sixteenths - 16 * plan->black, 0);
  uint32_t span = 16 * (plan->white - plan->black);

  return cf_motion_min ((above_black * 255 + span / 2) / span, 255);
}

/* Returns the sum of four sample values, scaled to 8 bits, from the middles of
 * a cell's quarters. Colour has little detail, so those four are enough. */
CF_INLINE int
cf_motion_sample (const CfMotionPlan *plan, int component, int column, int row)
{
  const CfView *view = &plan->views[component];
  int across = plan->cell_shift - plan->chroma_shift_x;
  int down = plan->cell_shift - plan->chroma_shift_y;
  const uint8_t *first = view->origin +
      (((4 * column + 1) << across) >> 2) * view->x_step +
      (((4 * row + 1) << down) >> 2) * view->y_step;
  int sum = 0;

  for (int i = 0; i < 4; i++) {
    const uint8_t *sample = first + (i % 2 * view->x_step << (across - 1)) +
        (i / 2 * view->y_step << (down - 1));

    sum += plan->depth == 8 ? *sample : cf_view_value (view, sample);
  }
  return sum >> (plan->depth - 8);
}

CF_INLINE CfMotionColor
cf_motion_color (const CfMotionPlan *plan, CfMotionStretch stretch, int column,
    int row, uint32_t sum)
{
  CfMotionColor color = { { cf_motion_brightness (plan, stretch, sum), 128,
      128 } };

  if (plan->family == CF_FAMILY_YUV) {
    color.level[1] = cf_motion_sample (plan, 1, column, row) / 4;
    color.level[2] = cf_motion_sample (plan, 2, column, row) / 4;
  } else if (plan->family == CF_FAMILY_RGB) {
    int red = cf_motion_sample (plan, 0, column, row);
    int green = cf_motion_sample (plan, 1, column, row);
    int blue = cf_motion_sample (plan, 2, column, row);

    /* These approximate Cb and Cr. */
    color.level[1] = 128 + (3 * blue - 2 * green - red) / 24;
    color.level[2] = 128 + (6 * red - 5 * green - blue) / 48;
  }
  return color;
}
