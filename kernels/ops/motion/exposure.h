/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracks the camera's exposure, white balance and noise, using medians over a
 * lattice of cells. The first round finds the gain and the noise. The second
 * measures what the gain leaves unexplained. */
#pragma once

#include "kernels/ops/motion/plan.h"

#define CF_MOTION_LATTICE 32
#define CF_MOTION_BINS 256

/* Each measure has a histogram, in which the middle bin stands for 0. */
enum {
  CF_MEASURE_GAIN,
  CF_MEASURE_NOISE, /* There is one for each channel. */
  CF_N_FIRST_MEASURES = CF_MEASURE_NOISE + CF_MOTION_CHANNELS,
  /* There is one for each of the two colour channels. */
  CF_MEASURE_TINT = CF_N_FIRST_MEASURES,
  CF_MEASURE_RANGE = CF_MEASURE_TINT + 2,
  CF_N_MEASURES = CF_MEASURE_RANGE + CF_MOTION_RANGES,
};

typedef struct {
  /* The cell is watched, and was not in the last mask. Cells that are cooling
   * down count too, as a busy road has few others. */
  bool counts;
  int before[CF_MOTION_CHANNELS], now[CF_MOTION_CHANNELS];
  /* This is how much the cell's change differs from its neighbour's. Light
   * changes two neighbours alike, and noise does not. */
  int unlike_neighbour[CF_MOTION_CHANNELS];
} CfMotionProbe;

CF_INLINE int
cf_motion_round (int level)
{
  return (level + CF_MOTION_LEVEL / 2) / CF_MOTION_LEVEL;
}

CF_INLINE CfMotionProbe
cf_motion_probe (const CfMotionPlan *plan, int index)
{
  int x = (index % CF_MOTION_LATTICE * 2 + 1) * plan->columns /
      (2 * CF_MOTION_LATTICE);
  int y = (index / CF_MOTION_LATTICE * 2 + 1) * plan->rows /
      (2 * CF_MOTION_LATTICE);
  int at = y * plan->columns + x, beside = at - (x > 0);
  CfMotionCell cell = plan->cells[at], neighbour = plan->cells[beside];
  CfMotionColor seen = plan->seen[at], seen_beside = plan->seen[beside];
  bool watched = plan->watched[at] & plan->watched[beside];
  CfMotionProbe probe = { watched && cell.cooldown < CF_MOTION_COOLDOWN &&
    !plan->restarts };

  for (int c = 0; c < CF_MOTION_CHANNELS; c++) {
    probe.before[c] = cf_motion_round (cell.background[c]);
    probe.now[c] = seen.level[c];
    probe.unlike_neighbour[c] = cf_motion_abs (probe.now[c] - probe.before[c] -
        seen_beside.level[c] + cf_motion_round (neighbour.background[c]));
  }
  return probe;
}

/* A vote is an index into the concatenated histograms of all measures. */
#define CF_MOTION_NO_VOTE (-1)

CF_INLINE int
cf_motion_vote (int measure, int value)
{
  return measure * CF_MOTION_BINS +
      cf_motion_clamp (value + CF_MOTION_BINS / 2, 0, CF_MOTION_BINS - 1);
}

CF_INLINE int
cf_motion_first_vote (const CfMotionProbe *probe, int measure)
{
  int before = probe->before[0], now = probe->now[0];

  if (measure != CF_MEASURE_GAIN)
    return cf_motion_vote (
        measure, probe->unlike_neighbour[measure - CF_MEASURE_NOISE]);
  /* Black bars and a burnt-out sky do not follow the gain. */
  if (before < CF_MOTION_CLIPPED || before > UINT8_MAX - CF_MOTION_CLIPPED)
    return CF_MOTION_NO_VOTE;
  /* This ratio is symmetric for a gain and its inverse. A gain of 3 gives
   * 128. */
  return cf_motion_vote (
      measure, 256 * (now - before) / (now + before + 2 * CF_MOTION_PEDESTAL));
}

/* Returns how many votes a measure needs. With fewer, its median is taken to be
 * 0. */
CF_INLINE int
cf_motion_least_votes (int measure)
{
  return measure < CF_MEASURE_RANGE ? CF_MOTION_MIN_VOTES
                                    : CF_MOTION_MIN_RANGE_VOTES;
}

CF_INLINE int
cf_motion_gain (const int *medians)
{
  int contrast = medians[CF_MEASURE_GAIN];

  return 2 * CF_MOTION_WHOLE * contrast / (256 - contrast);
}

/* Returns what @gain adds to @level of a channel, in 256ths of a level. */
CF_INLINE int
cf_motion_gained (int gain, int channel, int level)
{
  return (channel ? level - 128 : level + CF_MOTION_PEDESTAL) * gain /
      (CF_MOTION_WHOLE / CF_MOTION_LEVEL);
}

CF_INLINE int
cf_motion_second_vote (const CfMotionProbe *probe, int gain, int channel)
{
  int before = probe->before[channel];

  return cf_motion_vote (channel ? CF_MEASURE_TINT + channel - 1
                                 : CF_MEASURE_RANGE + (before + 16) / 32,
      probe->now[channel] - before -
          cf_motion_gained (gain, channel, before) / CF_MOTION_LEVEL);
}

CF_INLINE void
cf_motion_set_exposure (const CfMotionPlan *plan, const int *medians)
{
  CfMotionScene *scene = plan->scene;
  int gain = cf_motion_gain (medians);
  bool is_tinted = medians[CF_MEASURE_TINT] || medians[CF_MEASURE_TINT + 1];
  CfMotionExposure exposure = { gain == 0 && !is_tinted, gain };
  /* A tone curve bends only while the exposure changes. Without this limit, an
   * object that hides the only white door would look like a darkening of all
   * whites. */
  int most_bend =
      cf_motion_abs (cf_motion_gained (gain, 0, CF_MOTION_BEND_LEVEL));

  for (int range = 0; range < CF_MOTION_RANGES; range++)
    exposure.shift[range] = cf_motion_gained (gain, 0, 32 * range) +
        cf_motion_clamp (medians[CF_MEASURE_RANGE + range] * CF_MOTION_LEVEL,
            -most_bend, most_bend);
  for (int i = 0; i < 2; i++)
    exposure.tint[i] = medians[CF_MEASURE_TINT + i] * CF_MOTION_LEVEL;
  for (int c = 0; c < CF_MOTION_CHANNELS; c++)
    exposure.noise[c] =
        cf_motion_min (CF_MOTION_NOISE_MEDIANS * medians[CF_MEASURE_NOISE + c],
            CF_MOTION_MAX_NOISE);
  exposure.swing = cf_motion_clamp (
      cf_motion_fade (scene->exposure.swing, plan->elapsed) + gain,
      -CF_MOTION_WHOLE, CF_MOTION_WHOLE);

  scene->exposure = exposure;
  scene->gain_leaps =
      cf_motion_abs (medians[CF_MEASURE_GAIN]) >= CF_MOTION_BINS / 2 - 1;
}

/* Returns a channel of a cell's background at this frame's exposure, in 256ths
 * of a level. */
CF_INLINE int
cf_motion_expose (const CfMotionExposure *exposure, const CfMotionCell *cell,
    CfMotionColor seen, int channel)
{
  int before = cell->background[channel], level = before / CF_MOTION_LEVEL;

  if (exposure->is_steady)
    return before;

  const int *ends = &exposure->shift[level / 32];
  int shift = channel ? exposure->tint[channel - 1] +
          cf_motion_gained (exposure->gain, channel, level)
                      : ends[0] + (ends[1] - ends[0]) * (level % 32) / 32;
  int after = cf_motion_clamp (before + shift, 0, 255 * CF_MOTION_LEVEL);

  if (cell->cooldown > 0 || (channel == 0 && after > before))
    return after;

  /* Lamps and highlights follow a falling exposure only in part, and colours
   * follow any change only in part. So a cell that clearly lags may stay
   * behind. */
  int now = seen.level[channel] * CF_MOTION_LEVEL,
      slack = CF_MOTION_LAG_SLACK * CF_MOTION_LEVEL;
  return cf_motion_clamp (cf_motion_clamp (after, now - slack, now + slack),
      cf_motion_min (before, after), cf_motion_max (before, after));
}

/* Stores in @tolerance how many levels each channel of a cell may differ by
 * without counting as a change. */
CF_INLINE void
cf_motion_tolerate (const CfMotionPlan *plan, const CfMotionExposure *exposure,
    int brightness, int *tolerance)
{
  /* Cameras change exposure unevenly, so a swing raises the tolerance for a
   * while. */
  int margin = cf_motion_part (cf_motion_abs (exposure->swing) * brightness,
                   CF_MOTION_SWING_MARGIN) /
      CF_MOTION_WHOLE;
  int least = (plan->threshold + 1) / 2;

  /* Colour has half the range of brightness. */
  for (int c = 0; c < CF_MOTION_CHANNELS; c++)
    tolerance[c] = c
        ? cf_motion_max ((least + 1) / 2, exposure->noise[c]) + margin / 2
        : cf_motion_max (least, exposure->noise[c]) + margin;
}
