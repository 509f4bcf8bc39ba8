/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfending.h"

/* A server's duration is approximate, and RTP carries no frame's duration. */
#define TIME_TOLERANCE (2 * GST_SECOND)

static gboolean
get_segment (GstPad *pad, GstFormat format, GstSegment *segment)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);

  if (event)
    gst_event_copy_segment (event, segment);
  return event && segment->format == format;
}

static GstPadProbeReturn
note_bytes (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstCfEnding *self = user_data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  const GstSegment *segment;
  GstMapInfo map;

  if (info->type & GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM) {
    if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEGMENT) {
      gst_event_parse_segment (info->data, &segment);
      self->offset = segment->format == GST_FORMAT_BYTES ? segment->start : 0;
    }
  } else if (gst_buffer_map (info->data, &map, GST_MAP_READ)) {
    gst_cf_extent_feed (&self->extent, self->offset, map.data, map.size);
    self->offset += map.size;
    self->furthest_offset = MAX (self->furthest_offset, self->offset);
    gst_buffer_unmap (info->data, &map);
  }
  return GST_PAD_PROBE_OK;
}

void
gst_cf_ending_watch_bytes (GstCfEnding *self, GstPad *pad)
{
  gst_pad_add_probe (pad,
      GST_PAD_PROBE_TYPE_PUSH | GST_PAD_PROBE_TYPE_BUFFER |
          GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      note_bytes, self, NULL);
}

/* Matroska gives only decoding times for the codecs of Video for Windows. */
static GstClockTime
end_of (GstBuffer *buffer)
{
  GstClockTime start =
      GST_BUFFER_PTS_IS_VALID (buffer) ? buffer->pts : buffer->dts;

  return GST_CLOCK_TIME_IS_VALID (start)
      ? start + (GST_BUFFER_DURATION_IS_VALID (buffer) ? buffer->duration : 0)
      : 0;
}

static GstPadProbeReturn
note_frame (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstCfEnding *self = user_data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  GstBuffer *frame = info->data;
  GstClockTime duration =
      GST_BUFFER_DURATION_IS_VALID (frame) ? frame->duration : 0;

  self->video_end = MAX (self->video_end, end_of (frame));
  self->longest_frame = MAX (self->longest_frame, duration);
  self->ends_on_keyframe =
      !GST_BUFFER_FLAG_IS_SET (frame, GST_BUFFER_FLAG_DELTA_UNIT);
  return GST_PAD_PROBE_OK;
}

void
gst_cf_ending_watch_video (GstCfEnding *self, GstPad *pad)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_frame, self, NULL);
}

static GstPadProbeReturn
note_packet (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstCfEnding *self = user_data;
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);

  self->tracks_end = MAX (self->tracks_end, end_of (info->data));
  return GST_PAD_PROBE_OK;
}

void
gst_cf_ending_watch_track (GstCfEnding *self, GstPad *pad)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, note_packet, self, NULL);
}

gboolean
gst_cf_ending_has_data (GstCfEnding *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);

  return self->furthest_offset > 0;
}

gboolean
gst_cf_ending_has_size (GstCfEnding *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);

  return self->extent.declared_size > 0 && !self->extent.is_open_ended;
}

GError *
gst_cf_ending_check_size (GstCfEnding *self, const char *path, guint64 size)
{
  g_mutex_lock (&self->lock);
  GstCfExtent extent = self->extent;
  /* A demuxer that has all frames need not read to the end. */
  size = MAX (size, self->furthest_offset);
  g_mutex_unlock (&self->lock);

  if (path)
    size = gst_cf_extent_read_file (&extent, path);
  if (size >= extent.declared_size)
    return NULL;
  return g_error_new (GST_STREAM_ERROR, GST_STREAM_ERROR_DEMUX,
      "The file is truncated: it ends after %" G_GUINT64_FORMAT
      " bytes, and its headers announce %" G_GUINT64_FORMAT ".",
      size, extent.declared_size);
}

GError *
gst_cf_ending_check_time (GstCfEnding *self, GstPad *pad, GstClockTime duration)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  GstClockTime end = MAX (self->video_end, self->tracks_end);
  GstSegment segment;
  GstClockTime time = get_segment (pad, GST_FORMAT_TIME, &segment)
      ? gst_segment_to_stream_time (&segment, GST_FORMAT_TIME, end)
      : GST_CLOCK_TIME_NONE;

  /* A seek may have asked for less, and a file's times need not start at 0. */
  if (!GST_CLOCK_TIME_IS_VALID (time) || segment.rate < 0 ||
      end + TIME_TOLERANCE >= segment.stop ||
      MAX (time, self->tracks_end) + TIME_TOLERANCE >= duration)
    return NULL;
  return g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
      "The stream ends early, after %.1f of its %.1f seconds.",
      (gdouble) time / GST_SECOND, (gdouble) duration / GST_SECOND);
}

/* Before 1.28, qtdemux compares a position in the media with the duration of
 * the edited movie, and stops at the first key frame beyond that. */
GError *
gst_cf_ending_check_edit_list (GstCfEnding *self, GstPad *pad)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  GstClockTime tolerance =
      self->ends_on_keyframe ? self->longest_frame / 2 : self->longest_frame;
  guint major, minor, micro, nano;
  GstSegment segment;

  gst_version (&major, &minor, &micro, &nano);
  if (minor >= 28 || !get_segment (pad, GST_FORMAT_TIME, &segment) ||
      segment.rate < 0 || segment.start <= segment.time ||
      !GST_CLOCK_TIME_IS_VALID (segment.stop) ||
      self->video_end + tolerance >= segment.stop)
    return NULL;

  /* An edit list may also just be longer than its media. */
  GstClockTime skipped = segment.start - segment.time;
  if (self->video_end + skipped < segment.stop && self->video_end > skipped)
    return NULL;
  return g_error_new (GST_STREAM_ERROR, GST_STREAM_ERROR_DEMUX,
      "The file was trimmed with an edit list, and qtdemux of GStreamer %u.%u "
      "stops before its last frame. Use GStreamer 1.28, or encode the file "
      "again.",
      major, minor);
}
