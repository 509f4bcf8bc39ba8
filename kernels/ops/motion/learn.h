/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Updates the background. Nothing is learnt under the mask, so that objects
 * leave no trails. An object that has been still for long enough becomes
 * background in one step. */
#pragma once

#include "kernels/ops/motion/exposure.h"

/* A cell of the mask must be still for this many milliseconds to become
 * background. */
typedef struct {
  uint32_t with_ghost, with_object;
  /* These describe the mask as a whole near the cell. */
  bool is_ghost, is_object, lacks_outline;
} CfMotionTimeouts;

/* Derives the timeouts from the tallies of the cell's @own tile, and from those
 * summed @around it. */
CF_INLINE CfMotionTimeouts
cf_motion_timeouts (const CfMotionPlan *plan, const CfMotionScene *scene,
    CfMotionTile own, const uint32_t *around)
{
  uint32_t rim = around[CF_TALLY_RIM], outline = around[CF_TALLY_OUTLINE];
  CfMotionTimeouts timeouts = { 0 };

  timeouts.with_ghost =
      cf_motion_min (cf_motion_min (CF_MOTION_GHOST_TIME, plan->history),
          CF_MOTION_MIN_GHOST_TIME +
              cf_motion_part (scene->age, CF_MOTION_GHOST_AGE_SHARE));
  /* A person who stands still but moves an arm should not break into pieces. */
  timeouts.with_object = cf_motion_above (around[CF_TALLY_FRESH],
                             around[CF_TALLY_MOVED], CF_MOTION_ACTIVE_SHARE)
      ? CF_MOTION_ACTIVE_HISTORIES * plan->history
      : plan->history;
  timeouts.is_ghost =
      around[CF_TALLY_GHOST] > CF_MOTION_GHOST_OUTLINES * outline +
              cf_motion_part (rim, CF_MOTION_GHOST_RIM_SHARE) ||
      (scene->age < CF_MOTION_BOOTSTRAP_TIME &&
          own.count[CF_TALLY_GHOST] >
              CF_MOTION_GHOST_OUTLINES * own.count[CF_TALLY_OUTLINE] +
                  CF_MOTION_GHOST_CELLS);
  timeouts.is_object =
      outline > CF_MOTION_GHOST_OUTLINES * around[CF_TALLY_GHOST];
  timeouts.lacks_outline =
      cf_motion_below (outline, rim, CF_MOTION_OUTLINE_SHARE);
  return timeouts;
}

CF_INLINE void
cf_motion_absorb (CfMotionCell *cell, CfMotionPast *past, CfMotionColor seen)
{
  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    cell->background[c] = seen.level[c] * CF_MOTION_LEVEL;
    past->candidate[c] = 0;
  }
}

/* Makes the candidate the background, if it has been still for long enough. */
CF_INLINE void
cf_motion_settle (const CfMotionPlan *plan, CfMotionCell *cell,
    CfMotionPast *past, CfMotionColor seen, CfMotionVerdict verdict,
    const int *tolerance, CfMotionTimeouts timeouts)
{
  int still = cell->still;
  bool is_uncovered = past->has_hidden;

  for (int c = 0; c < CF_MOTION_CHANNELS; c++)
    is_uncovered &=
        cf_motion_abs (seen.level[c] - past->hidden[c]) <= 2 * tolerance[c];

  bool is_ghost = is_uncovered || timeouts.is_ghost ||
      (timeouts.lacks_outline && verdict.is_light);
  /* A background that was seen only briefly may be an object that was passing.
   * Unless the outline says otherwise, the colour seen for longer wins. */
  bool is_outvoted = past->support < CF_MOTION_BOOTSTRAP_TIME &&
      still > past->support + CF_MOTION_VOTE_MARGIN &&
      !(timeouts.is_object && verdict.moved);
  if (!is_outvoted &&
      still < (int) (is_ghost ? timeouts.with_ghost : timeouts.with_object))
    return;

  /* Only an object that has stood for a while is likely to have hidden real
   * background. */
  if (is_uncovered) {
    past->has_hidden = false;
  } else if (!past->has_hidden &&
      still >= cf_motion_part (plan->history, CF_MOTION_PARKED_SHARE)) {
    past->has_hidden = true;
    for (int c = 0; c < CF_MOTION_CHANNELS; c++)
      past->hidden[c] = cf_motion_round (cell->background[c]);
  }
  past->support = is_uncovered
      ? CF_MOTION_BOOTSTRAP_TIME
      : cf_motion_min (still, CF_MOTION_BOOTSTRAP_TIME);
  cf_motion_absorb (cell, past, seen);
}

/* Returns the share of @value that @step is of @time, rounded up so that even
 * a small value keeps moving. */
CF_INLINE int
cf_motion_step (int value, int step, int time)
{
  return (value * cf_motion_min (step, time) + time - 1) / time;
}

/* The spread follows a high quantile of the cell's change. The change is the
 * lesser of the differences from the background and from the last frame, so a
 * parked object adds nothing. Traffic does add to it, but a road is quiet in
 * between, and leaves are not. */
CF_INLINE void
cf_motion_learn_spread (
    CfMotionCell *cell, CfMotionPast *past, int difference, int step)
{
  int clamped = cf_motion_clamp (difference, INT8_MIN, INT8_MAX);
  int change = CF_MOTION_LEVEL *
      cf_motion_min (cf_motion_abs (difference),
          CF_MOTION_FRAME_CHANGE_WEIGHT *
              cf_motion_abs (clamped - past->last_difference));
  int spread = cell->spread;
  int unit = spread + CF_MOTION_SPREAD_OFFSET * CF_MOTION_LEVEL;
  int8_t last = past->last_difference;
  bool is_quiet = change <= CF_MOTION_QUIET_CHANGE * CF_MOTION_LEVEL &&
      cell->cooldown < CF_MOTION_COOLDOWN;
  /* Leaves swing through the background. What stays on one side of it is a slow
   * object, which must not be learnt as clutter before it is found. Known
   * leaves are exempt, as a gust may hold them aside. */
  bool is_one_sided = cell->cooldown == 0 &&
      CF_MOTION_SPREADS * spread <
          CF_MOTION_KNOWN_CLUTTER_DIFFERENCE * CF_MOTION_LEVEL &&
      (cf_motion_min (clamped, last) > CF_MOTION_ONE_SIDED_DIFFERENCE ||
          cf_motion_max (clamped, last) < -CF_MOTION_ONE_SIDED_DIFFERENCE);

  past->last_difference = clamped;
  past->quiet = is_quiet || is_one_sided
      ? cf_motion_min (past->quiet + step, CF_MOTION_QUIET_TIME)
      : 0;
  if (change > spread && past->quiet < CF_MOTION_MAX_SWING_TIME)
    spread += cell->cooldown
        ? cf_motion_step (unit, step, CF_MOTION_MASKED_SPREAD_RISE_TIME)
        : cf_motion_step (unit, step, CF_MOTION_SPREAD_RISE_TIME);
  else
    spread -= past->quiet == CF_MOTION_QUIET_TIME
        ? cf_motion_step (unit, step, CF_MOTION_QUIET_SPREAD_FALL_TIME)
        : cf_motion_step (unit, step, CF_MOTION_SPREAD_FALL_TIME);
  cell->spread =
      cf_motion_clamp (spread, 0, cf_motion_max (change, cell->spread));
}

CF_INLINE void
cf_motion_learn_envelope (CfMotionCell *cell, int difference, int step)
{
  for (int i = 0; i < 2; i++) {
    int extent = cell->envelope[i];
    int excess = (i ? difference : -difference) * CF_MOTION_LEVEL - extent;

    if (excess <= 0)
      extent -= cf_motion_step (extent, step, CF_MOTION_ENVELOPE_FALL_TIME);
    else if (cell->cooldown)
      extent +=
          cf_motion_step (excess, step, CF_MOTION_MASKED_ENVELOPE_RISE_TIME);
    else
      extent += cf_motion_step (excess, step, CF_MOTION_ENVELOPE_RISE_TIME);
    cell->envelope[i] = extent;
  }
}

/* Updates the model of a watched cell. */
CF_INLINE void
cf_motion_update (const CfMotionPlan *plan, const CfMotionScene *scene,
    CfMotionCell *cell, CfMotionPast *past, CfMotionColor seen,
    CfMotionVerdict verdict, bool moves, CfMotionTimeouts timeouts)
{
  int elapsed = plan->elapsed;
  int difference[CF_MOTION_CHANNELS], tolerance[CF_MOTION_CHANNELS];
  bool changes = false;

  if (moves)
    cell->cooldown = CF_MOTION_COOLDOWN;

  /* A shadow will pass, so it is learnt slowly. */
  int rate = cell->cooldown > 0 ? 0
                                : scene->learning_rate /
          (verdict.weak_below > 1 ? CF_MOTION_SHADOW_SLOWDOWN : 1);
  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    int exposed = cf_motion_expose (&scene->exposure, cell, seen, c);

    difference[c] = seen.level[c] - cf_motion_round (exposed);
    cell->background[c] = exposed +
        (seen.level[c] * CF_MOTION_LEVEL - exposed) * rate / CF_MOTION_WHOLE;
  }
  cf_motion_tolerate (plan, &scene->exposure,
      seen.level[0] - cf_motion_min (difference[0], 0), tolerance);
  for (int c = 0; c < CF_MOTION_CHANNELS; c++)
    changes |=
        cf_motion_abs (difference[c] - 2 * past->candidate[c]) > tolerance[c];
  for (int c = 0; c < CF_MOTION_CHANNELS; c++)
    past->candidate[c] = changes ? difference[c] / 2 : past->candidate[c];

  int step = cf_motion_min (elapsed, CF_MOTION_MAX_STATISTICS_STEP);
  cf_motion_learn_spread (cell, past, difference[0], step);
  cf_motion_learn_envelope (cell, difference[0], step);
  if (!moves)
    cell->cooldown = cf_motion_max ((int) cell->cooldown - 1 - elapsed / 2, 0);

  bool matches = cf_motion_abs (difference[0]) <= tolerance[0];
  if (matches)
    past->support =
        cf_motion_min (past->support + elapsed, CF_MOTION_BOOTSTRAP_TIME);

  /* A weakly supported background is also challenged outside the mask, where a
   * ghost may pass for a shadow or for clutter. */
  bool has_candidate = !changes &&
      (moves || (!matches && past->support < CF_MOTION_BOOTSTRAP_TIME));
  cell->still = has_candidate
      ? cf_motion_min (cell->still + elapsed,
            CF_MOTION_ACTIVE_HISTORIES * CF_MOTION_MAX_HISTORY)
      : 0;
  if (has_candidate && (verdict.weak_below > 0 || !moves))
    cf_motion_settle (plan, cell, past, seen, verdict, tolerance, timeouts);
}

/* Updates the background and the mask for the cell at (@x, @y). @moves says
 * whether the tile's mask holds it. */
CF_INLINE void
cf_motion_learn (const CfMotionPlan *plan, const CfMotionScene *scene, int x,
    int y, bool moves, CfMotionTimeouts timeouts)
{
  int index = y * plan->columns + x;
  CfMotionColor seen = plan->seen[index];
  CfMotionCell cell = plan->cells[index];
  CfMotionPast past = plan->past[index];
  CfMotionVerdict verdict = plan->verdicts[index];

  if (scene->restarts || !plan->watched[index]) {
    CfMotionCell new_cell = { { 0 } };
    CfMotionPast no_past = { { 0 } };

    cell = new_cell;
    past = no_past;
    cf_motion_absorb (&cell, &past, seen);
    moves = false;
  } else {
    cf_motion_update (
        plan, scene, &cell, &past, seen, verdict, moves, timeouts);
  }
  plan->cells[index] = cell;
  plan->past[index] = past;
  plan->mask.data[y * plan->mask.stride + x] = moves ? UINT8_MAX : 0;
}
