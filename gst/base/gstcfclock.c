/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfclock.h"

/* A gap between frames is sudden if it is longer than one second, and more than
 * this many times as long as the previous gap. */
#define SUDDEN_FACTOR 10
#define USUAL_DURATION (GST_SECOND / 30)

/* Returns how long @buffer lasts, or 0 if neither it nor the caps say. Carrying
 * the remainder makes 30 frames at 30 a second last exactly a second. */
static GstClockTime
find_duration (GstCfClock *clock, const GstVideoInfo *info, GstBuffer *buffer)
{
  GstClockTime stated =
      GST_BUFFER_DURATION_IS_VALID (buffer) ? GST_BUFFER_DURATION (buffer) : 0;

  if (info->fps_n <= 0)
    return stated;

  guint64 dividend = GST_SECOND * info->fps_d + clock->remainder;
  guint64 rate = (guint64) info->fps_n *
      (info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2 : 1);
  GstClockTime period = dividend / rate;

  clock->remainder = dividend % rate;
  return stated && ABS (GST_CLOCK_DIFF (stated, period)) > 1 ? stated : period;
}

static void
find_step (GstCfClock *clock, GstClockTime gap)
{
  GstClockTime usual = clock->duration ? clock->duration : USUAL_DURATION;
  gboolean is_sudden =
      gap > MAX (GST_SECOND, usual) && gap / SUDDEN_FACTOR > clock->gap;

  clock->step = gap == 0 || is_sudden ? usual : gap;
  if (!clock->has_jumped)
    clock->step += clock->doubted;
  clock->doubted = is_sudden ? gap - usual : 0;
  clock->gap = gap;
  clock->elapsed += clock->step;
}

void
gst_cf_clock_tick (GstCfClock *clock, const GstSegment *segment,
    const GstVideoInfo *info, GstBuffer *buffer)
{
  GstClockTime real_time = gst_util_get_timestamp (), before = clock->now;
  GstClockTime stamp = segment->format == GST_FORMAT_TIME
      ? gst_segment_to_running_time (
            segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer))
      : GST_CLOCK_TIME_NONE;

  clock->is_first = !clock->has_ticked;
  if (GST_CLOCK_TIME_IS_VALID (stamp))
    clock->now = stamp;
  else if (!clock->is_first)
    clock->now +=
        clock->duration ? clock->duration : real_time - clock->real_time;

  clock->has_jumped = clock->now < before ||
      (clock->interrupted && clock->now > clock->interrupted);
  clock->interrupted = clock->now < before ? before : 0;
  find_step (
      clock, clock->is_first || clock->has_jumped ? 0 : clock->now - before);
  clock->has_ticked = TRUE;
  clock->real_time = real_time;
  clock->duration = find_duration (clock, info, buffer);
}
