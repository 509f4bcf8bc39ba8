/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses how 16-bit gray maps to levels. A thermal camera uses so little of
 * the range that a person would differ from the scene by a few levels only. */
#pragma once

#include "kernels/ops/motion/plan.h"

#define CF_MOTION_RANGE_LATTICE 8
#define CF_MOTION_RANGE_SAMPLES \
  (CF_MOTION_RANGE_LATTICE * CF_MOTION_RANGE_LATTICE)

CF_INLINE int
cf_motion_range_sample (const CfMotionPlan *plan, int index)
{
  const int side = CF_MOTION_RANGE_LATTICE;

  return cf_gray_value_at (&plan->reader, CF_PACKING_PLANE16, &plan->reader.mix,
      (index % side * 2 + 1) * plan->reader.width / (2 * side),
      (index / side * 2 + 1) * plan->reader.height / (2 * side));
}

CF_INLINE CfMotionStretch
cf_motion_choose_stretch (const int *samples)
{
  int mean = 0, deviation = 0;

  for (int i = 0; i < CF_MOTION_RANGE_SAMPLES; i++)
    mean += samples[i];
  mean /= CF_MOTION_RANGE_SAMPLES;
  for (int i = 0; i < CF_MOTION_RANGE_SAMPLES; i++)
    deviation += cf_motion_abs (samples[i] - mean);
  deviation /= CF_MOTION_RANGE_SAMPLES;

  CfMotionStretch stretch = { mean * CF_MOTION_LEVEL };
  if (deviation < CF_MOTION_NARROW_DEVIATION)
    stretch.step = cf_motion_max (
        deviation / CF_MOTION_STRETCHED_DEVIATION, CF_MOTION_MIN_STRETCH_STEP);
  return stretch;
}

/* The stretch is kept while it suits most of the picture, so that a hot object
 * does not change it. Its centre follows the median, as the sensor drifts. */
CF_INLINE void
cf_motion_update_stretch (const CfMotionPlan *plan, const int *samples)
{
  CfMotionStretch old = plan->scene->stretch, next = old;
  int center = old.center / CF_MOTION_LEVEL, balance = 0, n_outside = 0;

  for (int i = 0; i < CF_MOTION_RANGE_SAMPLES; i++) {
    balance += (samples[i] > center) - (samples[i] < center);
    n_outside += cf_motion_abs (samples[i] - center) >
        CF_MOTION_STRETCH_REACH * old.step;
  }
  if (plan->restarts ||
      (old.step ? 2 * n_outside > CF_MOTION_RANGE_SAMPLES
                : plan->scene->restarts)) {
    next = cf_motion_choose_stretch (samples);
    next.has_changed = old.step || next.step;
  } else {
    next.center += cf_motion_clamp (balance, -1, 1) * CF_MOTION_STRETCH_DRIFT *
        cf_motion_min (plan->elapsed, CF_MOTION_MAX_STATISTICS_STEP);
    next.has_changed = false;
  }
  plan->scene->stretch = next;
}
