/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/selection.h"

#include <math.h>

#define TINY 1e-6

/* Matroska rounds times to milliseconds, so at 30 frames a second it stores the
 * frame of 1/3 s under 0.333. */
static double
find_rounding (GstClockTime time, double frame_rate)
{
  return time % GST_MSECOND == 0 && frame_rate > 0 &&
          fabs (remainder (1000 / frame_rate, 1)) > TINY
      ? 0.0005
      : TINY;
}

SelectionVerdict
selection_judge (Selection *self, GstClockTime time, double frame_rate)
{
  if (!GST_CLOCK_TIME_IS_VALID (time))
    return SELECTION_EARLY;

  double seconds =
      (double) time / GST_SECOND + find_rounding (time, frame_rate);
  if (seconds < self->start)
    return SELECTION_EARLY;
  if (seconds >= self->stop)
    return SELECTION_LATE;

  double period = floor ((seconds - self->start) * self->rate);
  if (self->rate > 0 && period < self->next)
    return SELECTION_SKIPPED;
  self->next = period + 1;
  return SELECTION_TAKEN;
}
