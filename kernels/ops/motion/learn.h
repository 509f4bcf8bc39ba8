/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Updates the background. It learns nothing under the mask, so that things
 * leave no trails; what has come to rest there is taken in at once. */
#pragma once

#include "kernels/ops/motion/exposure.h"

/* Milliseconds for which a ghost must be still, as a thing may look like one;
 * and for which a background may well hold things that were passing. */
#define CF_MOTION_GHOST_TIME 400
#define CF_MOTION_YOUTH 5000

/* How long a cell of the mask must be still to become background. */
typedef struct {
  uint32_t with_ghost, with_thing;
  bool is_ghost, lacks_outline; /* the mask as a whole, near the cell */
} CfMotionPatience;

/* From the tallies of the cell's @own tile, and those @around that. */
CF_INLINE CfMotionPatience
cf_motion_patience (const CfMotionPlan *plan, const CfMotionScene *scene,
    CfMotionTile own, const uint32_t *around)
{
  uint32_t rim = around[CF_TALLY_RIM], outline = around[CF_TALLY_OUTLINE];
  CfMotionPatience patience = { 0 };

  patience.with_ghost =
      cf_motion_min (cf_motion_min (CF_MOTION_GHOST_TIME, plan->history),
          100 + scene->age / 8);
  /* Someone who stands and moves an arm should not fall into pieces. */
  patience.with_thing = 4 * around[CF_TALLY_FRESH] > around[CF_TALLY_MOVED]
      ? 3 * plan->history
      : plan->history;
  patience.is_ghost = around[CF_TALLY_GHOST] > 3 * outline + rim / 8 ||
      (scene->age < CF_MOTION_YOUTH &&
          own.count[CF_TALLY_GHOST] > 3 * own.count[CF_TALLY_OUTLINE] + 4);
  patience.lacks_outline = rim > 10 * outline;
  return patience;
}

CF_INLINE void
cf_motion_take_in (CfMotionCell *cell, CfMotionColor seen)
{
  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    cell->background[c] = seen.level[c] * CF_MOTION_LEVEL;
    cell->look[c] = 0;
  }
}

/* For a cell that is still in the mask: whether it is now background. */
CF_INLINE bool
cf_motion_settle (const CfMotionPlan *plan, int index, const CfMotionCell *cell,
    CfMotionColor seen, const int *tolerance, CfMotionPatience patience)
{
  CfMotionHidden hidden = plan->hidden[index], behind = { { 0 }, true };
  bool is_uncovered = hidden.is_known;

  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    is_uncovered &=
        cf_motion_abs (seen.level[c] - hidden.level[c]) <= 2 * tolerance[c];
    behind.level[c] = cf_motion_round (cell->background[c]);
  }

  bool is_ghost = is_uncovered || patience.is_ghost ||
      (patience.lacks_outline && plan->verdicts[index].is_light);
  if (cell->still < (is_ghost ? patience.with_ghost : patience.with_thing))
    return false;

  /* Only what has stood for a while is likely to have hidden anything. */
  if (is_uncovered)
    plan->hidden[index].is_known = false;
  else if (!hidden.is_known && cell->still >= plan->history / 8)
    plan->hidden[index] = behind;
  return true;
}

/* Leaves and water keep changing a little, and a cell's tolerance rises until
 * they do so in only one frame of nine. A great change is more likely a thing.
 */
CF_INLINE int
cf_motion_unrest (
    const CfMotionPlan *plan, int unrest, bool changes, bool changes_greatly)
{
  int step = cf_motion_min (plan->elapsed, 500);

  if (!changes_greatly)
    unrest += changes ? 2 * step : -(step + 3) / 4;
  return cf_motion_clamp (
      unrest, 0, cf_motion_min (2 * plan->threshold, 255) * CF_MOTION_LEVEL);
}

/* Finishes the cell at (@x, @y), which the tile's mask may hold. */
CF_INLINE void
cf_motion_learn (const CfMotionPlan *plan, const CfMotionScene *scene, int x,
    int y, bool moves, CfMotionPatience patience)
{
  int index = y * plan->columns + x;
  CfMotionColor seen = plan->seen[index];
  CfMotionCell cell = plan->cells[index], next = { { 0 } };
  CfMotionVerdict verdict = plan->verdicts[index];

  if (scene->restarts || !plan->watched[index]) {
    cf_motion_take_in (&next, seen);
    plan->cells[index] = next;
    plan->hidden[index].is_known = false;
    plan->mask.data[y * plan->mask.stride + x] = 0;
    return;
  }

  if (moves)
    cell.warmth = CF_MOTION_WARM;

  int background[CF_MOTION_CHANNELS], difference[CF_MOTION_CHANNELS];
  int tolerance[CF_MOTION_CHANNELS];
  /* A shadow will pass, so it is learnt slowly. */
  int rate = cell.warmth > 0
      ? 0
      : scene->learning_rate / (verdict.weak_below > 1 ? 4 : 1);
  bool changes = false, changes_greatly = false;

  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    background[c] = cf_motion_expose (&scene->exposure, &cell, seen, c);
    difference[c] = seen.level[c] - cf_motion_round (background[c]);
  }
  cf_motion_tolerate (plan, &scene->exposure, &cell,
      seen.level[0] - cf_motion_min (difference[0], 0), tolerance);
  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    int change = cf_motion_abs (difference[c] - 2 * cell.look[c]);

    changes |= change > tolerance[c];
    changes_greatly |= change > 3 * tolerance[c];
  }

  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    next.background[c] = background[c] +
        (seen.level[c] * CF_MOTION_LEVEL - background[c]) * rate /
            CF_MOTION_WHOLE;
    next.look[c] = changes ? difference[c] / 2 : cell.look[c];
  }
  next.unrest = cf_motion_unrest (plan, cell.unrest, changes, changes_greatly);
  next.warmth = moves
      ? CF_MOTION_WARM
      : cf_motion_max (cell.warmth - 1 - (int) plan->elapsed / 2, 0);
  if (moves && !changes) {
    next.still =
        cf_motion_min (cell.still + plan->elapsed, 3 * CF_MOTION_MAX_HISTORY);
    if (verdict.weak_below > 0 &&
        cf_motion_settle (plan, index, &next, seen, tolerance, patience))
      cf_motion_take_in (&next, seen);
  }
  plan->cells[index] = next;
  plan->mask.data[y * plan->mask.stride + x] = moves ? UINT8_MAX : 0;
}
