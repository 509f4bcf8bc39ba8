/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/rig.h"

#include "gst/engine/gstcfformat.h"

Rig *
rig_prepare_without_context (const char *line, const char *out_caps)
{
  Rig *rig = g_new0 (Rig, 1);
  g_autoptr (GstBus) bus = gst_bus_new ();
  g_autoptr (GError) error = NULL;
  GstElement *bin = gst_parse_bin_from_description_full (
      line, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);

  fail_if (error, "%s: %s", line, error->message);
  gst_element_set_bus (gst_object_ref_sink (bin), bus);

  rig->harness = gst_harness_new_empty ();
  rig->inbox = inbox_new (bus);
  rig->line = g_strdup (line);
  rig->bin = bin;
  if (bin->sinkpads) {
    g_autoptr (GstPad) target = gst_ghost_pad_get_target (bin->sinkpads->data);

    rig->first = GST_PAD_PARENT (target);
  }
  if (out_caps)
    rig->out_caps = gst_caps_from_string (out_caps);
  return rig;
}

Rig *
rig_prepare (const char *line, const char *out_caps)
{
  Rig *rig = rig_prepare_without_context (line, out_caps);

  gpu_share_with (rig->bin);
  return rig;
}

gboolean
rig_start (Rig *rig)
{
  GstElement *bin = rig->bin;
  static GstStaticPadTemplate source = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);
  static GstStaticPadTemplate sink = GST_STATIC_PAD_TEMPLATE (
      "sink", GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS_ANY);

  /* The harness would abort on a failed state change. */
  if (gst_element_set_state (bin, GST_STATE_PAUSED) == GST_STATE_CHANGE_FAILURE)
    return FALSE;
  if (!rig->harness->element) {
    gst_harness_add_element_full (
        rig->harness, bin, &source, rig->first ? "sink" : NULL, &sink, "src");
    if (rig->out_caps)
      gst_harness_set_sink_caps (rig->harness, gst_caps_ref (rig->out_caps));
  }
  return gst_element_set_state (bin, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_SUCCESS;
}

Rig *
rig_new (const char *line, const char *out_caps)
{
  Rig *rig = rig_prepare (line, out_caps);

  fail_unless (rig_start (rig), "%s did not start: %s", line,
      inbox_error_text (rig->inbox));
  return rig;
}

void
rig_stop (Rig *rig)
{
  gst_element_set_state (rig->bin, GST_STATE_NULL);
}

void
rig_free (Rig *rig)
{
  rig_stop (rig);
  gst_harness_teardown (rig->harness);
  inbox_free (rig->inbox);
  gst_object_unref (rig->bin);
  gst_clear_caps (&rig->out_caps);
  g_free (rig->line);
  g_free (rig);
}

void
rig_take_video_meta (Rig *rig)
{
  gst_harness_add_propose_allocation_meta (
      rig->harness, GST_VIDEO_META_API_TYPE, NULL);
  rig->takes_video_meta = TRUE;
}

void
rig_set (Rig *rig, const char *properties)
{
  g_auto (GStrv) words = g_strsplit_set (properties, " =", -1);
  g_autofree char *line = rig->line;
  const char *next = strstr (line, " ! ");
  int length = next ? next - line : (int) strlen (line);

  for (char **word = words; *word; word += 2)
    gst_util_set_object_arg (G_OBJECT (rig->first), word[0], word[1]);
  rig->line =
      g_strdup_printf ("%.*s %s%s", length, line, properties, line + length);
}

void
rig_set_input (Rig *rig, const GstVideoInfo *info, const char *feature)
{
  GstCaps *caps = gst_video_info_to_caps (info);

  g_assert (info->finfo);
  if (gst_cf_format_is_bayer (info->finfo)) {
    gst_structure_set_name (gst_caps_get_structure (caps, 0), "video/x-bayer");
    gst_caps_set_simple (
        caps, "format", G_TYPE_STRING, info->finfo->name, NULL);
  }
  if (feature)
    gst_caps_set_features (caps, 0, gst_caps_features_new (feature, NULL));
  gst_harness_set_src_caps (rig->harness, caps);
  rig->in_info = *info;
}

void
rig_flush (Rig *rig)
{
  GstHarness *harness = rig->harness;
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  fail_unless (gst_harness_push_event (harness, gst_event_new_flush_start ()));
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE)));
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_segment (&segment)));
}

static GstFlowReturn
push_at (Rig *rig, const GstVideoInfo *info, GstBuffer *buffer,
    GstClockTime time, GstClockTime duration)
{
  if (rig->in_info.finfo != info->finfo ||
      !gst_video_info_is_equal (info, &rig->in_info))
    rig_set_input (rig, info, NULL);

  GST_BUFFER_PTS (buffer) = time;
  GST_BUFFER_DURATION (buffer) = duration;
  return gst_harness_push (rig->harness, buffer);
}

GstFlowReturn
rig_try_push (Rig *rig, const GstVideoInfo *info, GstBuffer *buffer)
{
  return push_at (
      rig, info, buffer, rig->n_frames++ * FRAME_DURATION, FRAME_DURATION);
}

GstFlowReturn
rig_push (Rig *rig, const RefPicture *picture)
{
  return rig_try_push (rig, &picture->info, ref_picture_to_buffer (picture));
}

GstFlowReturn
rig_push_flat (Rig *rig, int value)
{
  g_autoptr (RefPicture) flat = picture_new_flat (FORMAT (GRAY8), 8, 8, value);

  return rig_push (rig, flat);
}

GstBuffer *
rig_feed_at (Rig *rig, const RefPicture *picture, GstClockTime time,
    GstClockTime duration)
{
  fail_unless (push_at (rig, &picture->info, ref_picture_to_buffer (picture),
                   time, duration) == GST_FLOW_OK,
      "%s: %s", rig->line, inbox_error_text (rig->inbox));
  return rig_pull (rig);
}

GstBuffer *
rig_pull (Rig *rig)
{
  /* Only a queue may delay a frame. */
  GstBuffer *buffer = strstr (rig->line, "queue")
      ? gst_harness_pull (rig->harness)
      : gst_harness_try_pull (rig->harness);

  fail_unless (buffer, "%s put out no frame: %s", rig->line,
      inbox_error_text (rig->inbox));
  return buffer;
}

GstBuffer *
rig_convert (Rig *rig, const GstVideoInfo *info, GstBuffer *buffer)
{
  GstFlowReturn flow = rig_try_push (rig, info, buffer);

  fail_unless (flow == GST_FLOW_OK, "%s on %s %dx%d returned %s: %s", rig->line,
      GST_VIDEO_INFO_NAME (info), info->width, info->height,
      gst_flow_get_name (flow), inbox_error_text (rig->inbox));
  return rig_pull (rig);
}

GstBuffer *
rig_feed (Rig *rig, const RefPicture *picture)
{
  return rig_convert (rig, &picture->info, ref_picture_to_buffer (picture));
}

GstVideoInfo
rig_out_info (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;

  fail_unless (caps && gst_video_info_from_caps (&info, caps),
      "%s put out no video caps", rig->line);
  return info;
}

RefPicture *
rig_read (Rig *rig, GstBuffer *buffer)
{
  GstVideoInfo info = rig_out_info (rig);

  return rig->takes_video_meta ? ref_picture_from_buffer (&info, buffer)
                               : picture_from_default_layout (&info, buffer);
}

RefPicture *
rig_process (Rig *rig, const RefPicture *picture)
{
  g_autoptr (GstBuffer) out = rig_feed (rig, picture);

  return rig_read (rig, out);
}

char *
rig_checksum (Rig *rig, const RefPicture *picture)
{
  g_autoptr (GstBuffer) out = rig_feed (rig, picture);
  g_autofree gpointer bytes = NULL;
  gsize size;

  gst_buffer_extract_dup (out, 0, gst_buffer_get_size (out), &bytes, &size);
  return g_compute_checksum_for_data (G_CHECKSUM_MD5, bytes, size);
}

GstStructure *
rig_measure (Rig *rig, const RefPicture *picture)
{
  GstStructure *fields = NULL;

  gst_buffer_unref (rig_feed (rig, picture));
  for (int i = 0; i < N_FILTERS && !fields; i++)
    fields = inbox_take_named (rig->inbox, all_models[i]->name);
  fail_unless (fields, "%s posted no results", rig->line);
  return fields;
}

void
rig_check_results (
    Rig *rig, const RefPicture *picture, const RefPicture *previous)
{
  g_autoptr (GstStructure) fields = rig_measure (rig, picture);

  assert_statistics (rig->line, picture, previous, fields);
}

const char *
rig_assert_error (Rig *rig, const RefPicture *picture, GstFlowReturn flow,
    const char *pattern)
{
  assert_equals_int (rig_push (rig, picture), flow);
  assert_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
  return inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, pattern);
}

void
rig_check_buffer (Rig *rig, const RefPicture *picture, GstBuffer *buffer)
{
  g_autoptr (GstBuffer) out = rig_convert (rig, &picture->info, buffer);
  g_autoptr (RefPicture) actual = rig_read (rig, out);

  assert_modelled (rig->line, picture, actual);
  if (g_str_has_prefix (rig->line, "cudaminmax")) {
    g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);

    assert_statistics (rig->line, picture, NULL, fields);
  }
}

void
rig_check (Rig *rig, const RefPicture *picture)
{
  rig_check_buffer (rig, picture, ref_picture_to_buffer (picture));
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): g_autoptr frees the rigs */
void
check_line (const char *line, const RefPicture *in, const char *out_caps)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);

  rig_check (rig, in);
}

RefPicture *
process (const char *line, const RefPicture *in, const char *out_caps)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);
  return rig_process (rig, in);
}

void
check_odd_sizes (const char *line, GstVideoFormat in, GstVideoFormat out)
{
  g_autofree char *caps = raw_caps_string (out, 0, 0);
  g_autoptr (Rig) rig = rig_new (line, caps);

  for (int i = 0; i < N_SIZES; i++) {
    g_autoptr (RefPicture) picture =
        picture_new_noise (in, odd_sizes[i].width, odd_sizes[i].height, i);

    rig_check (rig, picture);
  }
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

void
check_format_kinds (const char *line, const char *out_caps)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);

  for (int i = 0; i < N_FORMAT_KINDS; i++) {
    g_autoptr (RefPicture) picture =
        picture_new_noise (all_formats[i], 53, 37, i);

    rig_check (rig, picture);
    ref_picture_fill (picture, REF_PATTERN_NARROW, i);
    rig_check (rig, picture);
  }
}
