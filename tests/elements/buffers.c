/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check what every element keeps of an input buffer, and how long
 * its own buffers last. */
#include "tests/support/rig.h"

static const char *const neutral_lines[] = { "cudagray", "cudabox radius=0",
  "cudabox radius=9 regions=roi-meta", "cudarescale method=lanczos",
  "cudaoverlay", "cudaminmax post-messages=false attach-meta=false" };

static const char *const yuv_lines[] = { "cudagray", "cudasobel gain=0",
  "cudasobel gain=0.5", "cudasobel gain=2", "cudabox", "cudarescale gain=0",
  "cudarescale gain=0.5", "cudarescale gain=2 offset=9", "cudaminmax",
  "cudaminmax ! cudarescale auto-range=true" };

/* An analyser may add regions of its own type. */
static int
count_regions (GstBuffer *buffer, const char *type)
{
  gpointer state = NULL;
  GstMeta *meta;
  int count = 0;

  while ((meta = gst_buffer_iterate_meta_filtered (buffer, &state, ROI_META)))
    count += ((GstVideoRegionOfInterestMeta *) meta)->roi_type ==
        g_quark_from_string (type);
  return count;
}

TEST_EACH (test_times_flags_and_metas_survive, filter, all_filters)
{
  const GstBufferFlags flags = GST_BUFFER_FLAG_DISCONT |
      GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_CORRUPTED |
      GST_BUFFER_FLAG_DELTA_UNIT;
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 32, 16, 1);
  g_autoptr (GstCaps) clock = gst_caps_new_empty_simple ("timestamp/x-ntp");

  /* A recycled buffer must carry only its own frame's flags and metas. */
  for (int i = 0; i < 6; i++) {
    GstBuffer *buffer = ref_picture_to_buffer (in);
    gboolean marked = i % 3 == 0;

    GST_BUFFER_DTS (buffer) = 1000 + i;
    GST_BUFFER_OFFSET (buffer) = 50 + i;
    GST_BUFFER_OFFSET_END (buffer) = 51 + i;
    gst_buffer_add_reference_timestamp_meta (buffer, clock, i, 0);
    if (marked) {
      GST_BUFFER_FLAG_SET (buffer, flags);
      gst_buffer_add_video_region_of_interest_meta (buffer, "car", 11, 6, 3, 4);
    }

    g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
    GstReferenceTimestampMeta *reference =
        gst_buffer_get_reference_timestamp_meta (out, clock);
    assert_equals_uint64 (GST_BUFFER_PTS (out), i * FRAME_DURATION);
    assert_equals_uint64 (GST_BUFFER_DURATION (out), FRAME_DURATION);
    assert_equals_uint64 (GST_BUFFER_DTS (out), 1000 + i);
    assert_equals_uint64 (GST_BUFFER_OFFSET (out), 50 + i);
    assert_equals_uint64 (GST_BUFFER_OFFSET_END (out), 51 + i);
    assert_equals_int_hex (GST_BUFFER_FLAGS (out) & flags, marked ? flags : 0);
    fail_unless (reference && reference->timestamp == (GstClockTime) i);
    assert_equals_int (count_regions (out, "car"), marked);
  }
}

TEST_EACH (test_latency_and_other_fields_of_caps_stay, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 32, 16, 1);

  in->info.fps_n = 25;
  in->info.par_n = 4;
  in->info.par_d = 3;
  gst_harness_set_upstream_latency (rig->harness, GST_MSECOND);
  rig_check (rig, in);
  assert_equals_uint64 (gst_harness_query_latency (rig->harness), GST_MSECOND);

  GstVideoInfo out = rig_out_info (rig);
  fail_unless (out.fps_n == 25 && out.par_n == 4 && out.par_d == 3);
  if (GST_VIDEO_INFO_IS_GRAY (&out))
    fail_unless (out.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255);
  else
    fail_unless (gst_video_colorimetry_is_equal (
        &out.colorimetry, &in->info.colorimetry));
}

TEST_EACH (test_neutral_settings_are_passthrough, line, neutral_lines)
{
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 33, 17, 1);
  g_autoptr (GstBuffer) buffer = ref_picture_to_buffer (in);
  g_autoptr (GstBuffer) out =
      rig_convert (rig, &in->info, gst_buffer_ref (buffer));

  fail_unless_equals_pointer (out, buffer);
}

TEST_EACH (test_neutral_chroma_stays_neutral, line, yuv_lines)
{
  static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (P010_10LE) };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autofree char *caps = raw_caps_string (formats[i], 0, 0);
    g_autoptr (RefPicture) in = picture_new_noise (formats[i], 33, 17, 1);
    int neutral = ref_picture_neutral (in);

    ref_picture_fill_component (in, 1, neutral);
    ref_picture_fill_component (in, 2, neutral);

    g_autoptr (RefPicture) out = process (line, in, caps);
    assert_flat (out, 1, neutral);
    assert_flat (out, 2, neutral);
  }
}

/* Returns a buffer of @size bytes from the pool that the element offers. */
static GstBuffer *
acquire_offered (Rig *rig, const GstVideoInfo *info, guint size)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  GstBuffer *buffer;

  rig_set_input (rig, info, NULL);
  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  fail_unless (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  fail_unless (pool);

  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, size, 0, 0);
  fail_unless (gst_buffer_pool_set_config (pool, config));
  fail_unless (gst_buffer_pool_set_active (pool, TRUE));
  assert_equals_int (
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
  fail_unless (gst_buffer_pool_set_active (pool, FALSE));
  return buffer;
}

TEST_EACH (test_other_element_writes_between_two_of_ours, filter, all_filters)
{
  g_autoptr (Rig) first = rig_new ("cudabox", NULL);
  g_autoptr (Rig) second = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 45, 21, 1);
  GstVideoFrame frame;

  for (int i = 0; i < 3; i++) {
    GstBuffer *buffer = gst_buffer_make_writable (rig_feed (first, in));

    fail_unless (
        gst_video_frame_map (&frame, &in->info, buffer, GST_MAP_READWRITE));
    ref_picture_unpack (in, &frame);
    REF_SAMPLE (in, 1, 7 * i, 9) ^= 0x80;
    ref_picture_pack (in, &frame);
    gst_video_frame_unmap (&frame);
    rig_check_buffer (second, in, buffer);
  }
}

static gpointer
copy_and_release (gpointer buffer)
{
  g_autoptr (GstBuffer) taken = buffer;
  gpointer bytes;
  gsize size;

  gst_buffer_extract_dup (taken, 0, G_MAXSSIZE, &bytes, &size);
  return gst_buffer_new_wrapped (bytes, size);
}

TEST_EACH (test_late_reader, filter, all_filters)
{
  g_autofree char *line = g_strconcat ("cudabox ! ", filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 321, 181, 1);
  Rig *rig = rig_new (line, NULL);
  GstBuffer *kept = rig_feed (rig, in);
  GstVideoInfo info = rig_out_info (rig);

  rig_free (rig);

  g_autoptr (GstBuffer) copy =
      g_thread_join (g_thread_new ("reader", copy_and_release, kept));
  g_autoptr (RefPicture) out = picture_from_default_layout (&info, copy);
  assert_modelled (line, in, out);
}

static int
count_metas (GstBuffer *buffer)
{
  gpointer state = NULL;
  int count = 0;

  while (gst_buffer_iterate_meta (buffer, &state))
    count++;
  return count;
}

TEST_EACH (test_output_fed_back_does_not_grow, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, "video/x-raw,format=GRAY8");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 32, 16, 1);
  GstBuffer *buffer = acquire_offered (rig, &in->info, in->info.size);
  int settled = 0;

  for (int round = 0; round < 20; round++) {
    /* The application keeps its reference, so the buffer is not writable. */
    g_autoptr (GstBuffer) kept = buffer;

    buffer = rig_convert (rig, &in->info, gst_buffer_ref (kept));
    if (round == 1)
      settled = count_metas (buffer);
  }
  assert_equals_int (count_metas (buffer), settled);
  gst_buffer_unref (buffer);
}

/* A V4L2 camera asks for this size if its frames have 1088 rows. */
TEST_EACH (test_offered_pool_gives_the_size_asked_for, filter, all_filters)
{
  const guint size = 3133440;
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 1920, 1080, 1);
  GstBuffer *buffer = acquire_offered (rig, &in->info, size);

  assert_equals_uint64 (gst_buffer_memset (buffer, 0, 0xff, size), size);
  ref_picture_write (in, buffer);
  rig_check_buffer (rig, in, buffer);
}
