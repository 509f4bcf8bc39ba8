/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Judges each cell against the background, and then the scene as a whole. */
#pragma once

#include "kernels/ops/motion/exposure.h"

/* A tile is compared in a patch that has this many more cells on each side. */
#define CF_MOTION_MARGIN 2
#define CF_MOTION_PATCH (CF_MOTION_TILE + 2 * CF_MOTION_MARGIN)

/* The slopes, in levels over two cells, beyond which there is an edge or any
 * grain at all. */
#define CF_MOTION_EDGE 24
#define CF_MOTION_GRAIN 2

typedef struct {
  CfMotionColor seen, expected;
} CfMotionPair;

/* The cell at (@x, @y), or else the nearest. */
CF_INLINE CfMotionPair
cf_motion_pair (
    const CfMotionPlan *plan, const CfMotionExposure *exposure, int x, int y)
{
  int at = cf_motion_clamp (y, 0, plan->rows - 1) * plan->columns +
      cf_motion_clamp (x, 0, plan->columns - 1);
  CfMotionCell cell = plan->cells[at];
  CfMotionPair pair = { plan->seen[at], plan->seen[at] };

  if (plan->watched[at]) {
    for (int c = 0; c < CF_MOTION_CHANNELS; c++)
      pair.expected.level[c] =
          cf_motion_round (cf_motion_expose (exposure, &cell, pair.seen, c));
    pair.expected.moved = cell.warmth == CF_MOTION_WARM;
  }
  return pair;
}

/* The sway that explains an @excess, if the background goes @near levels that
 * way within one cell, and @far within two. */
CF_INLINE int
cf_motion_sway_for (int excess, int near, int far)
{
  if (excess <= 0)
    return 0;
  if (excess > far)
    return CF_MOTION_MAX_SWAY + 1;

  int cells = excess > near, slope = cells ? far - near : near;
  int rest = 4 * (excess - cells * near);
  return 4 * cells + 1 + (rest > slope) + (rest > 2 * slope) +
      (rest > 3 * slope);
}

/* Here and below, @at points into a patch. */
CF_INLINE void
cf_motion_find_sway (
    const CfMotionPair *at, int c, int tolerance, int *weak, int *strong)
{
  int expected = at->expected.level[c];
  int difference = at->seen.level[c] - expected, way = difference < 0 ? -1 : 1;
  int excess = way * difference - tolerance, near = 0, far = 0;

  if (excess <= 0)
    return;
  for (int y = -CF_MOTION_MARGIN; y <= CF_MOTION_MARGIN; y++) {
    for (int x = -CF_MOTION_MARGIN; x <= CF_MOTION_MARGIN; x++) {
      int rise =
          way * (at[y * CF_MOTION_PATCH + x].expected.level[c] - expected);

      far = cf_motion_max (far, rise);
      if (x * x + y * y <= 2)
        near = cf_motion_max (near, rise);
    }
  }
  *weak = cf_motion_max (*weak, cf_motion_sway_for (excess, near, far));
  *strong = cf_motion_max (
      *strong, cf_motion_sway_for (excess - tolerance, near, far));
}

/* Whether the cells @step to either side have been dimmed or brightened by one
 * factor, to within @quarters of a level. */
CF_INLINE bool
cf_motion_lit_alike (const CfMotionPair *at, int step, int quarters)
{
  int seen[2], expected[2];

  for (int i = 0; i < 2; i++) {
    seen[i] = at[i ? step : -step].seen.level[0] + CF_MOTION_PEDESTAL;
    expected[i] = at[i ? step : -step].expected.level[0] + CF_MOTION_PEDESTAL;
  }
  return 4 * cf_motion_abs (seen[0] * expected[1] - seen[1] * expected[0]) <=
      quarters * cf_motion_max (expected[0], expected[1]);
}

CF_INLINE bool
cf_motion_lit_evenly (const CfMotionPair *at, int quarters)
{
  return cf_motion_lit_alike (at, 1, quarters) &&
      cf_motion_lit_alike (at, CF_MOTION_PATCH, quarters);
}

/* Soft shadows and passing clouds keep the background's pattern and hue, and
 * neither halve nor double its brightness. */
CF_INLINE bool
cf_motion_is_light (const CfMotionPair *at, const int *tolerance)
{
  int seen = at->seen.level[0] + CF_MOTION_PEDESTAL;
  int expected = at->expected.level[0] + CF_MOTION_PEDESTAL;

  for (int c = 1; c < CF_MOTION_CHANNELS; c++) {
    int excess = cf_motion_abs (at->seen.level[c] - at->expected.level[c]) -
        tolerance[c];

    if (excess * expected >
        cf_motion_abs ((at->expected.level[c] - 128) * (seen - expected)))
      return false;
  }
  return 2 * seen > expected && 2 * expected > seen &&
      cf_motion_lit_evenly (at, 4 * tolerance[0]);
}

CF_INLINE int
cf_motion_contrast (CfMotionColor a, CfMotionColor b)
{
  return cf_motion_max (cf_motion_abs (a.level[0] - b.level[0]),
      2 *
          cf_motion_max (cf_motion_abs (a.level[1] - b.level[1]),
              cf_motion_abs (a.level[2] - b.level[2])));
}

/* A thing has its outline in the frame. The ghost of one that has left, having
 * been part of the background, has it there. Returns a set of tallies. */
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

/* Of the brightness that is seen or expected, as @which says. */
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

  cf_motion_tolerate (
      plan, exposure, &cell, cf_motion_max (seen, expected), tolerance);
  for (int c = 0; c < CF_MOTION_CHANNELS; c++)
    cf_motion_find_sway (at, c, tolerance[c], &weak, &strong);
  verdict.moved = at->expected.moved;
  if (weak > 0) {
    verdict.weak_below = weak;
    verdict.strong_below = strong;
    verdict.is_light = cf_motion_is_light (at, tolerance);
    verdict.is_darker = seen < expected;
    verdict.is_even = cf_motion_lit_evenly (at, tolerance[0]);
  }
  plan->verdicts[index] = verdict;

  int old_slope = CF_MOTION_SLOPE (at, expected);
  bool was_edge = old_slope > CF_MOTION_EDGE;
  uint32_t tallies = 1 << CF_TALLY_WATCHED | (strong > 0) << CF_TALLY_STRONG |
      (weak > CF_MOTION_MAX_SWAY) << CF_TALLY_CHANGED |
      was_edge << CF_TALLY_EDGE |
      (old_slope > CF_MOTION_GRAIN) << CF_TALLY_OLD_GRAIN |
      (CF_MOTION_SLOPE (at, seen) > CF_MOTION_GRAIN) << CF_TALLY_NEW_GRAIN;

  if (verdict.moved)
    tallies |= 1 << CF_TALLY_MOVED | cf_motion_judge_rim (plan, at) |
        (cell.still + plan->elapsed < plan->history - plan->history / 8)
            << CF_TALLY_FRESH;
  else if (was_edge && weak <= CF_MOTION_MAX_SWAY)
    tallies |= 1 << (CF_TALLY_SWAY + weak);
  return tallies;
}

/* Takes one of a tile's @counts. Returns what it adds to the frame's total. */
CF_INLINE uint32_t
cf_motion_close_tile (
    const CfMotionPlan *plan, int tile, const uint32_t *counts, int tally)
{
  uint32_t watched = counts[CF_TALLY_WATCHED];
  bool is_upset = 16 * counts[CF_TALLY_CHANGED] > watched;
  bool is_landmark = 16 * counts[CF_TALLY_EDGE] > watched;

  if (tally < CF_N_LOCAL_TALLIES) {
    plan->tiles[tile].count[tally] = counts[tally];
    return 0;
  }
  if (tally == CF_TALLY_UPSET)
    return is_upset * watched;
  if (tally == CF_TALLY_LANDMARK)
    return is_landmark * watched;
  return counts[tally];
}

/* Twice what most edges of the background need, so that the rest are covered
 * too. A steady camera thus keeps its full sensitivity near edges. */
CF_INLINE int
cf_motion_measure_sway (const uint32_t *totals)
{
  uint32_t all = 0, covered = 0;
  int needed = 0;

  for (int i = 0; i <= CF_MOTION_MAX_SWAY; i++)
    all += totals[CF_TALLY_SWAY + i];
  for (int i = 0; i <= CF_MOTION_MAX_SWAY; i++) {
    covered += totals[CF_TALLY_SWAY + i];
    needed += all >= 16 && 20 * covered < 17 * all;
  }
  return cf_motion_min (1 + 2 * needed, CF_MOTION_MAX_SWAY);
}

/* In whole quarters of a cell. */
CF_INLINE int
cf_motion_sway (int sway)
{
  return (sway + CF_MOTION_LEVEL - 1) / CF_MOTION_LEVEL;
}

/* A cover may match much of a plain scene, but it has none of its grain. */
CF_INLINE bool
cf_motion_lacks_grain (const uint32_t *totals, int one, int other)
{
  return 16 * totals[other] > totals[CF_TALLY_WATCHED] &&
      8 * totals[one] < totals[other];
}

/* After a turn, walls and sky look as they did, but most edges are elsewhere.
 * A large thing hides edges too, but it fills the tiles that it upsets. */
CF_INLINE bool
cf_motion_edges_have_left (const CfMotionScene *scene)
{
  const uint32_t *totals = scene->totals;
  int sway = cf_motion_max (cf_motion_sway (scene->sway), 1);
  uint32_t in_place = 0;

  for (int i = 0; i <= CF_MOTION_MAX_SWAY; i++)
    in_place += i <= sway ? totals[CF_TALLY_SWAY + i] : 0;
  return 3 * totals[CF_TALLY_LANDMARK] > totals[CF_TALLY_WATCHED] &&
      2 * in_place < totals[CF_TALLY_EDGE] &&
      5 * totals[CF_TALLY_CHANGED] < 2 * totals[CF_TALLY_UPSET];
}

/* @sudden is the share of the picture that is upset beyond the usual. */
CF_INLINE bool
cf_motion_is_new_scene (const CfMotionScene *scene, int sudden)
{
  const uint32_t *totals = scene->totals;

  return scene->gain_leaps ||
      (scene->is_covered &&
          cf_motion_lacks_grain (
              totals, CF_TALLY_OLD_GRAIN, CF_TALLY_NEW_GRAIN)) ||
      (sudden > CF_MOTION_WHOLE / 5 && cf_motion_edges_have_left (scene)) ||
      (sudden > CF_MOTION_WHOLE * 2 / 3 &&
          5 * totals[CF_TALLY_CHANGED] > totals[CF_TALLY_WATCHED]);
}

/* A young background is the mean of all its frames. An older one follows in a
 * fifth of the history, and faster while the exposure swings. */
CF_INLINE int
cf_motion_learning_rate (const CfMotionPlan *plan, int age, int swing)
{
  int lag = cf_motion_min (plan->history / 5, 4000) * CF_MOTION_WHOLE /
      (CF_MOTION_WHOLE + 10 * cf_motion_abs (swing));
  int elapsed = cf_motion_min (plan->elapsed, 60000);

  return elapsed * CF_MOTION_WHOLE /
      cf_motion_max (elapsed + cf_motion_min (lag, age), 1);
}

CF_INLINE void
cf_motion_judge_scene (const CfMotionPlan *plan)
{
  CfMotionScene *scene = plan->scene;
  const uint32_t *totals = scene->totals;
  int upset = totals[CF_TALLY_UPSET] * CF_MOTION_WHOLE /
      cf_motion_max (totals[CF_TALLY_WATCHED], 1);
  int sudden = upset - scene->usually_upset, swing = scene->exposure.swing;
  /* It dies away by half a cell a second. */
  int sway = cf_motion_max (cf_motion_measure_sway (totals) * CF_MOTION_LEVEL,
      scene->sway - (int) plan->elapsed / 2);
  int age = cf_motion_min (scene->age + plan->elapsed, CF_MOTION_MAX_HISTORY);
  bool covers = !plan->restarts &&
      cf_motion_lacks_grain (totals, CF_TALLY_NEW_GRAIN, CF_TALLY_OLD_GRAIN);
  bool restarts =
      plan->restarts || covers || cf_motion_is_new_scene (scene, sudden);

  if (restarts)
    scene->is_covered = covers;
  scene->restarts = restarts;
  scene->usually_upset =
      plan->restarts ? 0 : upset - cf_motion_fade (sudden, plan->elapsed);
  scene->sway = restarts ? 0 : sway;
  scene->age = restarts ? 0 : age;
  scene->exposure.swing = restarts ? 0 : swing;
  scene->learning_rate = cf_motion_learning_rate (plan, age, swing);
}
