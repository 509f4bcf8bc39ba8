/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Judges each cell against the background, and then the scene as a whole. */
#pragma once

#include "kernels/ops/motion/explain.h"
#include "kernels/ops/motion/exposure.h"

/* Returns the difference in brightness that is usual for a cell, in levels. */
CF_INLINE int
cf_motion_usual_difference (const CfMotionCell *cell)
{
  return CF_MOTION_SPREADS * cell->spread / CF_MOTION_LEVEL;
}

/* Returns the seen and the expected colour of the cell at (@x, @y), which is
 * clamped to the grid. */
CF_INLINE CfMotionPair
cf_motion_pair (
    const CfMotionPlan *plan, const CfMotionExposure *exposure, int x, int y)
{
  int at = cf_motion_clamp (y, 0, plan->rows - 1) * plan->columns +
      cf_motion_clamp (x, 0, plan->columns - 1);
  CfMotionCell cell = plan->cells[at];
  CfMotionPair pair = { plan->seen[at], plan->seen[at], UINT8_MAX, 0 };

  if (plan->watched[at]) {
    for (int c = 0; c < CF_MOTION_CHANNELS; c++)
      pair.expected.level[c] =
          cf_motion_round (cf_motion_expose (exposure, &cell, pair.seen, c));
    pair.expected.moved = cell.cooldown == CF_MOTION_COOLDOWN;

    int usual = cf_motion_usual_difference (&cell);
    int most = CF_MOTION_ENVELOPE_LIMIT * usual, level = pair.expected.level[0];
    if (usual > CF_MOTION_DYNAMIC_DIFFERENCE) {
      pair.low = cf_motion_max (
          level - cf_motion_min (cell.envelope[0] / CF_MOTION_LEVEL, most), 0);
      pair.high = cf_motion_min (
          level + cf_motion_min (cell.envelope[1] / CF_MOTION_LEVEL, most),
          UINT8_MAX);
    }
  }
  return pair;
}

CF_INLINE int
cf_motion_contrast (CfMotionColor a, CfMotionColor b)
{
  return cf_motion_max (cf_motion_abs (a.level[0] - b.level[0]),
      2 *
          cf_motion_max (cf_motion_abs (a.level[1] - b.level[1]),
              cf_motion_abs (a.level[2] - b.level[2])));
}

/* Returns the cell's rim tallies as a set of bits. An object has its outline in
 * the frame. A ghost, which is left when an object in the background departs,
 * has its outline in the background. */
CF_INLINE uint32_t
cf_motion_judge_rim (const CfMotionPlan *plan, const CfMotionPair *at)
{
  int balance = 0;
  bool is_rim = false;

  for (int i = 0; i < 2; i++) {
    int step = i ? CF_MOTION_PATCH : 1;
    CfMotionPair a = at[-step], b = at[step];

    if (a.expected.moved && b.expected.moved)
      continue;
    is_rim = true;
    balance += cf_motion_contrast (a.seen, b.seen) -
        cf_motion_contrast (a.expected, b.expected);
  }
  return is_rim << CF_TALLY_RIM |
      (2 * balance > plan->threshold) << CF_TALLY_OUTLINE |
      (-2 * balance > plan->threshold) << CF_TALLY_GHOST;
}

/* Returns the cell's colour tallies as a set of bits. */
CF_INLINE uint32_t
cf_motion_judge_color (const CfMotionExposure *exposure,
    const CfMotionCell *cell, CfMotionColor seen)
{
  int before = 0, now = 0, noise = 0;

  for (int c = 1; c < CF_MOTION_CHANNELS; c++) {
    before += cf_motion_abs (cf_motion_round (cell->background[c]) - 128);
    now += cf_motion_abs (seen.level[c] - 128);
    noise += exposure->noise[c];
  }

  int least = cf_motion_min (before, now), most = cf_motion_max (before, now);
  return (least <= CF_MOTION_GRAY_SATURATION &&
             most >= cf_motion_max (CF_MOTION_COLOR_SATURATION, noise))
      << CF_TALLY_SWITCHED |
      (least > CF_MOTION_GRAY_SATURATION) << CF_TALLY_COLORED;
}

/* Gives the slope of the brightness around a cell. @which is seen or
 * expected. */
#define CF_MOTION_SLOPE(at, which) \
  cf_motion_max ( \
      cf_motion_abs ((at)[1].which.level[0] - (at)[-1].which.level[0]), \
      cf_motion_abs ((at)[CF_MOTION_PATCH].which.level[0] - \
          (at)[-CF_MOTION_PATCH].which.level[0]))

/* Writes the verdict of cell @index, and returns the set of its tallies. */
CF_INLINE uint32_t
cf_motion_compare (const CfMotionPlan *plan, const CfMotionExposure *exposure,
    const CfMotionPair *at, int index)
{
  CfMotionVerdict verdict = { 0 };

  if (!plan->watched[index]) {
    plan->verdicts[index] = verdict;
    return 0;
  }

  CfMotionCell cell = plan->cells[index];
  int seen = at->seen.level[0], expected = at->expected.level[0];
  int tolerance[CF_MOTION_CHANNELS], weak = 0, strong = 0;
  int usual = cf_motion_min (
      cf_motion_usual_difference (&cell), CF_MOTION_MAX_USUAL_DIFFERENCE);

  cf_motion_tolerate (
      plan, exposure, cf_motion_max (seen, expected), tolerance);
  /* Jitter raises the spread too, so the two allowances are not added. */
  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    if (cf_motion_abs (at->seen.level[c] - at->expected.level[c]) *
            (c ? 2 : 1) >
        usual)
      cf_motion_find_jitter (at, c, tolerance[c], &weak, &strong);
  }
  verdict.moved = at->expected.moved;
  if (weak > 0) {
    verdict.weak_below = weak;
    verdict.strong_below = strong;
    cf_motion_explain (at, tolerance, &verdict);
  }
  plan->verdicts[index] = verdict;

  int old_slope = CF_MOTION_SLOPE (at, expected);
  bool was_edge = old_slope > CF_MOTION_EDGE;
  bool is_strong = strong > 0 && !verdict.is_clutter;
  uint32_t tallies = 1 << CF_TALLY_WATCHED | is_strong << CF_TALLY_STRONG |
      (is_strong && !verdict.is_soft) << CF_TALLY_SHARP |
      cf_motion_judge_color (exposure, &cell, at->seen) |
      (weak > CF_MOTION_MAX_JITTER) << CF_TALLY_CHANGED |
      was_edge << CF_TALLY_EDGE |
      (old_slope > CF_MOTION_TEXTURE) << CF_TALLY_OLD_TEXTURE |
      (CF_MOTION_SLOPE (at, seen) > CF_MOTION_TEXTURE) << CF_TALLY_NEW_TEXTURE;

  if (verdict.moved)
    tallies |= 1 << CF_TALLY_MOVED | cf_motion_judge_rim (plan, at) |
        (cell.still + plan->elapsed < plan->history -
                cf_motion_part (plan->history, CF_MOTION_PARKED_SHARE))
            << CF_TALLY_FRESH;
  /* What differs in the wake of an object says nothing about the camera. */
  else if (was_edge && weak <= (cell.cooldown ? 0 : CF_MOTION_MAX_JITTER))
    tallies |= 1 << (CF_TALLY_JITTER + weak);
  return tallies;
}

/* Finishes one @tally of a tile's @counts. A local tally is stored in the tile.
 * For any other, it returns what the tile adds to the frame's total. */
CF_INLINE uint32_t
cf_motion_close_tile (
    const CfMotionPlan *plan, int tile, const uint32_t *counts, int tally)
{
  uint32_t watched = counts[CF_TALLY_WATCHED];
  bool is_changed =
      cf_motion_above (counts[CF_TALLY_CHANGED], watched, CF_MOTION_TILE_SHARE);
  bool has_edges =
      cf_motion_above (counts[CF_TALLY_EDGE], watched, CF_MOTION_TILE_SHARE);

  if (tally < CF_N_LOCAL_TALLIES) {
    plan->tiles[tile].count[tally] = counts[tally];
    return 0;
  }
  if (tally == CF_TALLY_IN_CHANGED_TILE)
    return is_changed * watched;
  if (tally == CF_TALLY_IN_EDGE_TILE)
    return has_edges * watched;
  return counts[tally];
}

/* Returns about twice the jitter that most edges of the background need, so
 * that the rest are covered too. A steady camera thus keeps its full
 * sensitivity near edges. */
CF_INLINE int
cf_motion_measure_jitter (const uint32_t *totals)
{
  uint32_t all = 0, covered = 0;
  int needed = 0;

  for (int i = 0; i <= CF_MOTION_MAX_JITTER; i++)
    all += totals[CF_TALLY_JITTER + i];
  for (int i = 0; i <= CF_MOTION_MAX_JITTER; i++) {
    covered += totals[CF_TALLY_JITTER + i];
    needed += all >= CF_MOTION_MIN_JITTER_EDGES &&
        cf_motion_below (covered, all, CF_MOTION_JITTER_SHARE);
  }
  return cf_motion_min (1 + 2 * needed, CF_MOTION_MAX_JITTER);
}

/* Rounds the scene's @jitter up to whole quarters of a cell. */
CF_INLINE int
cf_motion_jitter (int jitter)
{
  return (jitter + CF_MOTION_LEVEL - 1) / CF_MOTION_LEVEL;
}

/* Returns whether tally @one has lost most of the texture that tally @other
 * has. A covered lens may match much of a plain scene, but shows none of its
 * texture. */
CF_INLINE bool
cf_motion_lacks_texture (const uint32_t *totals, int one, int other)
{
  return cf_motion_above (totals[other], totals[CF_TALLY_WATCHED],
             CF_MOTION_TEXTURED_SHARE) &&
      cf_motion_below (totals[one], totals[other], CF_MOTION_COVERED_SHARE);
}

/* After the camera rotates, walls and sky look as they did, but most edges are
 * elsewhere. A large object hides edges too, but it changes most cells of the
 * tiles that it affects. */
CF_INLINE bool
cf_motion_edges_have_left (const CfMotionScene *scene)
{
  const uint32_t *totals = scene->totals;
  int jitter = cf_motion_max (cf_motion_jitter (scene->jitter), 1);
  uint32_t in_place = 0;

  for (int i = 0; i <= CF_MOTION_MAX_JITTER; i++)
    in_place += i <= jitter ? totals[CF_TALLY_JITTER + i] : 0;
  return cf_motion_above (totals[CF_TALLY_IN_EDGE_TILE],
             totals[CF_TALLY_WATCHED], CF_MOTION_ROTATION_EDGE_TILES_SHARE) &&
      cf_motion_below (
          in_place, totals[CF_TALLY_EDGE], CF_MOTION_ROTATION_EDGES_SHARE) &&
      cf_motion_below (totals[CF_TALLY_CHANGED],
          totals[CF_TALLY_IN_CHANGED_TILE], CF_MOTION_ROTATION_FILL_SHARE);
}

/* A camera that switches between colour and infrared shows other brightnesses.
 * Its exposure then takes a moment to settle, often after a flash. */
CF_INLINE bool
cf_motion_camera_switches (const CfMotionScene *scene)
{
  const uint32_t *totals = scene->totals;

  return (cf_motion_above (totals[CF_TALLY_SWITCHED], totals[CF_TALLY_WATCHED],
              CF_MOTION_SWITCHED_SHARE) &&
             cf_motion_below (totals[CF_TALLY_COLORED],
                 totals[CF_TALLY_SWITCHED], CF_MOTION_STILL_COLORED_SHARE)) ||
      (scene->follows_change && scene->age < CF_MOTION_SETTLING_TIME &&
          cf_motion_above (cf_motion_abs (scene->exposure.gain),
              CF_MOTION_WHOLE, CF_MOTION_SETTLING_GAIN));
}

/* @sudden is the share of the picture in changed tiles, less the usual
 * share. */
CF_INLINE bool
cf_motion_is_new_scene (const CfMotionScene *scene, int sudden)
{
  const uint32_t *totals = scene->totals;

  return scene->gain_leaps || cf_motion_camera_switches (scene) ||
      (scene->is_covered &&
          cf_motion_lacks_texture (
              totals, CF_TALLY_OLD_TEXTURE, CF_TALLY_NEW_TEXTURE)) ||
      (cf_motion_above (
           sudden, CF_MOTION_WHOLE, CF_MOTION_ROTATION_CHANGED_SHARE) &&
          cf_motion_edges_have_left (scene)) ||
      (cf_motion_above (sudden, CF_MOTION_WHOLE, CF_MOTION_CUT_TILES_SHARE) &&
          cf_motion_above (totals[CF_TALLY_CHANGED], totals[CF_TALLY_WATCHED],
              CF_MOTION_CUT_CELLS_SHARE));
}

/* A young background is the mean of all its frames. An older one adapts within
 * a fifth of the history, and faster while the exposure swings. */
CF_INLINE int
cf_motion_learning_rate (const CfMotionPlan *plan, int age, int swing)
{
  int lag = cf_motion_min (cf_motion_part (plan->history, CF_MOTION_LAG_SHARE),
                CF_MOTION_MAX_LAG) *
      CF_MOTION_WHOLE /
      (CF_MOTION_WHOLE + CF_MOTION_SWING_SPEEDUP * cf_motion_abs (swing));
  int elapsed = cf_motion_min (plan->elapsed, CF_MOTION_MAX_LEARNING_STEP);

  return elapsed * CF_MOTION_WHOLE /
      cf_motion_max (elapsed + cf_motion_min (lag, age), 1);
}

CF_INLINE void
cf_motion_judge_scene (const CfMotionPlan *plan)
{
  CfMotionScene *scene = plan->scene;
  const uint32_t *totals = scene->totals;
  int changed = totals[CF_TALLY_IN_CHANGED_TILE] * CF_MOTION_WHOLE /
      cf_motion_max (totals[CF_TALLY_WATCHED], 1);
  int sudden = changed - scene->usual_change, swing = scene->exposure.swing;
  int jitter =
      cf_motion_max (cf_motion_measure_jitter (totals) * CF_MOTION_LEVEL,
          scene->jitter - (int) plan->elapsed / CF_MOTION_JITTER_DECAY_TIME);
  int age = cf_motion_min (scene->age + plan->elapsed, CF_MOTION_MAX_HISTORY);
  bool covers = !plan->restarts &&
      cf_motion_lacks_texture (
          totals, CF_TALLY_NEW_TEXTURE, CF_TALLY_OLD_TEXTURE);
  bool restarts = plan->restarts || covers ||
      (plan->may_stretch && scene->stretch.has_changed) ||
      cf_motion_is_new_scene (scene, sudden);

  if (restarts) {
    scene->is_covered = covers;
    scene->follows_change = !plan->restarts;
  }
  scene->restarts = restarts;
  scene->usual_change =
      plan->restarts ? 0 : changed - cf_motion_fade (sudden, plan->elapsed);
  scene->jitter = restarts ? 0 : jitter;
  scene->age = restarts ? 0 : age;
  scene->exposure.swing = restarts ? 0 : swing;
  scene->learning_rate = cf_motion_learning_rate (plan, age, swing);
}
