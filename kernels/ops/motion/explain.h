/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests look for a cause of a cell's difference other than an object:
 * camera jitter, a change of light, a shadow, or a background that moves. */
#pragma once

#include "kernels/ops/motion/plan.h"

/* A tile is compared in a patch that has this many more cells on each side. */
#define CF_MOTION_MARGIN 2
#define CF_MOTION_PATCH (CF_MOTION_TILE + 2 * CF_MOTION_MARGIN)

typedef struct {
  CfMotionColor seen, expected;
  /* The range of brightness of a background that moves. It is empty if the
   * background is steady. */
  uint8_t low, high;
} CfMotionPair;

/* Returns the jitter that explains an @excess over the tolerance, if the
 * background changes in that direction by @near levels within one cell, and by
 * @far levels within two. */
CF_INLINE int
cf_motion_jitter_for (int excess, int near, int far)
{
  if (excess <= 0)
    return 0;
  if (excess > far)
    return CF_MOTION_MAX_JITTER + 1;

  int cells = excess > near, slope = cells ? far - near : near;
  int rest = 4 * (excess - cells * near);
  return 4 * cells + 1 + (rest > slope) + (rest > 2 * slope) +
      (rest > 3 * slope);
}

/* Here and below, @at points into a patch. */
CF_INLINE void
cf_motion_find_jitter (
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
  *weak = cf_motion_max (*weak, cf_motion_jitter_for (excess, near, far));
  *strong = cf_motion_max (
      *strong, cf_motion_jitter_for (excess - tolerance, near, far));
}

/* Returns whether the two cells @step to either side have been dimmed or
 * brightened by the same factor, to within @quarters quarters of a level. */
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

/* Dimming or brightening scales a colour's saturation, and no more. */
CF_INLINE bool
cf_motion_keeps_hue (const CfMotionPair *at, const int *tolerance)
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
  return true;
}

/* Returns whether the difference has no edge at the cell, along @step. A lamp
 * may add to the brightness, multiply it, or drive it to white. */
CF_INLINE bool
cf_motion_is_soft (const CfMotionPair *at, int step, int slack)
{
  CfMotionPair a = at[-step], b = at[step];

  return cf_motion_abs (a.seen.level[0] - a.expected.level[0] -
             b.seen.level[0] + b.expected.level[0]) <= slack ||
      cf_motion_lit_alike (at, step, 4 * slack) ||
      cf_motion_min (a.seen.level[0], b.seen.level[0]) >
      UINT8_MAX - CF_MOTION_CLIPPED;
}

/* Returns whether leaves or water within the margin have lately had the cell's
 * brightness. */
CF_INLINE bool
cf_motion_is_clutter (const CfMotionPair *at, const int *tolerance)
{
  int low = UINT8_MAX, high = 0, seen = at->seen.level[0];

  for (int y = -CF_MOTION_MARGIN; y <= CF_MOTION_MARGIN; y++) {
    for (int x = -CF_MOTION_MARGIN; x <= CF_MOTION_MARGIN; x++) {
      low = cf_motion_min (low, at[y * CF_MOTION_PATCH + x].low);
      high = cf_motion_max (high, at[y * CF_MOTION_PATCH + x].high);
    }
  }

  int width = high - low;
  int slack =
      cf_motion_min (cf_motion_part (width, CF_MOTION_ENVELOPE_SLACK_SHARE),
          CF_MOTION_MAX_ENVELOPE_SLACK);
  bool fits = width >= 0 &&
      cf_motion_max (seen - high, low - seen) <= tolerance[0] + slack;

  for (int c = 1; c < CF_MOTION_CHANNELS; c++)
    fits &= cf_motion_abs (at->seen.level[c] - at->expected.level[c]) <=
        tolerance[c] + cf_motion_part (width, CF_MOTION_ENVELOPE_COLOR_SHARE);
  return fits;
}

/* Notes in @verdict what could explain the difference of a cell. */
CF_INLINE void
cf_motion_explain (
    const CfMotionPair *at, const int *tolerance, CfMotionVerdict *verdict)
{
  int seen = at->seen.level[0] + CF_MOTION_PEDESTAL;
  int expected = at->expected.level[0] + CF_MOTION_PEDESTAL;
  int difference = cf_motion_abs (seen - expected);
  int slack = tolerance[0] + cf_motion_part (difference, CF_MOTION_SOFT_SHARE);
  bool keeps_hue = cf_motion_keeps_hue (at, tolerance);

  verdict->is_darker = seen < expected;
  /* Soft shadows and passing clouds keep the background's pattern and hue, and
   * neither halve nor double its brightness. */
  verdict->is_light = keeps_hue && 2 * seen > expected && 2 * expected > seen &&
      cf_motion_lit_evenly (at, 4 * tolerance[0]);
  verdict->is_even = cf_motion_lit_evenly (at, tolerance[0]);
  verdict->is_shade = keeps_hue && seen < expected &&
      cf_motion_above (seen, expected, CF_MOTION_DARKEST_SHADOW) &&
      cf_motion_lit_alike (at, 1, CF_MOTION_SHADE_QUARTERS * tolerance[0]);
  verdict->is_soft = difference > tolerance[0] &&
      cf_motion_is_soft (at, 1, slack) &&
      cf_motion_is_soft (at, CF_MOTION_PATCH, slack);
  verdict->is_clutter = cf_motion_is_clutter (at, tolerance);
}
