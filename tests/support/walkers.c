/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/walkers.h"

Walk *
walk_new (const char *line)
{
  Walk walk = { rig_new (line, NULL), { 640, 360 }, .period = GST_SECOND / 25 };

  return g_memdup2 (&walk, sizeof walk);
}

void
walk_free (Walk *walk)
{
  gst_clear_buffer (&walk->out);
  gst_clear_structure (&walk->results);
  rig_free (walk->rig);
  g_free (walk->events);
  g_free (walk);
}

/* Takes @buffer. */
static void
feed (Walk *walk, GstBuffer *buffer)
{
  Rig *rig = walk->rig;
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, FORMAT (GRAY8), walk->size.width, walk->size.height);
  info.fps_n = 25;
  if (!rig->in_info.finfo || !gst_video_info_is_equal (&info, &rig->in_info))
    rig_set_input (rig, &info, NULL);
  if (!walk->lacks_timestamps)
    GST_BUFFER_PTS (buffer) = walk->time;
  walk->time += walk->period;

  gst_clear_buffer (&walk->out);
  gst_clear_structure (&walk->results);
  fail_unless (gst_harness_push (rig->harness, buffer) == GST_FLOW_OK, "%s",
      inbox_error_text (rig->inbox));
  walk->out = rig_pull (rig);
  walk->results = inbox_take_named (rig->inbox, "cudatrack");
}

static GstBuffer *
new_frame (const Walk *walk)
{
  gsize size = (gsize) walk->size.width * walk->size.height;

  return gst_buffer_new_wrapped (g_malloc0 (size), size);
}

void
walk_step (Walk *walk, const Walker *walkers, int count)
{
  GstBuffer *buffer = new_frame (walk);

  for (const Walker *walker = walkers; walker < walkers + count; walker++) {
    const CfRect *box = &walker->box;

    if (!box->width)
      continue;

    GstVideoRegionOfInterestMeta *meta =
        gst_buffer_add_video_region_of_interest_meta (buffer,
            walker->label ? walker->label : "person", box->x, box->y,
            box->width, box->height);
    if (walker->score != 0)
      gst_video_region_of_interest_meta_add_param (meta,
          gst_structure_new (
              "detection", "confidence", G_TYPE_DOUBLE, walker->score, NULL));
  }
  feed (walk, buffer);
}

void
walk_paint (Walk *walk, const Walker *walkers, int count)
{
  GstBuffer *buffer = new_frame (walk);

  for (int i = 0; i < count; i++) {
    CfRect box = walkers[i].box;

    if (!cf_rect_clip (&box, walk->size.width, walk->size.height))
      continue;
    for (int y = box.y; y < box.y + box.height; y++)
      gst_buffer_memset (buffer, y * walk->size.width + box.x, 255, box.width);
  }
  feed (walk, buffer);
}

void
walk_along (Walk *walk, int n_frames, int x, int y, int dx, int dy)
{
  for (int i = 0; i < n_frames; i++)
    walk_step (walk,
        &(Walker){ { x + i * dx - 20, y + i * dy - 80, 40, 80 }, 0.9 }, 1);
}

void
walk_wait (Walk *walk, int n_frames)
{
  for (int i = 0; i < n_frames; i++)
    feed (walk, new_frame (walk));
}

int
walk_id (Walk *walk, int index)
{
  gpointer state = NULL;
  GstMeta *meta;

  do {
    meta = gst_buffer_iterate_meta_filtered (
        walk->out, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
    fail_unless (meta, "the frame has too few regions");
  } while (index-- > 0);
  return ((GstVideoRegionOfInterestMeta *) meta)->id;
}

const char *
walk_take_events (Walk *walk)
{
  GString *text = g_string_new (NULL);
  GstStructure *event;

  while ((event = inbox_take_named (walk->rig->inbox, "cudaevent"))) {
    g_string_append_printf (text, "%s %s %d;",
        gst_structure_get_string (event, "event"),
        gst_structure_get_string (event, "name"), int_field (event, "id"));
    gst_structure_free (event);
  }
  g_free (walk->events);
  return walk->events = g_string_free (text, FALSE);
}
