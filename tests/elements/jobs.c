/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whole jobs, on real footage. */
#include "tests/reference/scale.h"
#include "tests/support/watch.h"

#include <math.h>

static gboolean
can_play_cars (void)
{
  g_autoptr (GstCaps) h264 = gst_caps_new_empty_simple ("video/x-h264");
  GList *decoders = gst_element_factory_list_get_elements (
      GST_ELEMENT_FACTORY_TYPE_DECODER, GST_RANK_MARGINAL);
  GList *able =
      gst_element_factory_list_filter (decoders, h264, GST_PAD_SINK, FALSE);
  gboolean have_decoder = able != NULL;

  gst_plugin_feature_list_free (able);
  gst_plugin_feature_list_free (decoders);
  if (!have_decoder)
    check_report_missing ("an H.264 decoder");
  return check_have_media (CARS) && have_decoder &&
      check_have_elements ("decodebin qtdemux h264parse appsink");
}

static Watch *
play_cars (const char *line)
{
  g_autofree char *path = check_media_path (CARS);
  Watch *watch = watch_prepare ("filesrc name=file ! decodebin", line);

  g_object_set (pipeline_get (watch->pipeline, "file"), "location", path, NULL);
  watch_set_caps (watch, "out", "video/x-raw");
  pipeline_set_state (watch->pipeline, GST_STATE_PLAYING);
  return watch;
}

/* Returns a checksum of all frames. */
static char *
run_main_job (const char *backend)
{
  g_autofree char *line = g_strdup_printf (
      "cudagray backend=%s ! cudabox backend=%s ! cudasobel backend=%s ! "
      "cudarescale backend=%s ! video/x-raw,width=384,height=216 ! "
      "cudaminmax backend=%s",
      backend, backend, backend, backend, backend);
  g_autoptr (Watch) watch = play_cars (line);
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  int n_frames = 0;

  for (; watch_pull (watch); n_frames++) {
    g_autoptr (GstStructure) fields =
        inbox_take_statistics (watch->pipeline->inbox);

    assert_equals_int (
        GST_VIDEO_INFO_FORMAT (&watch->out->info), FORMAT (GRAY8));
    assert_statistics ("cudaminmax", watch->out, NULL, fields);
    if (n_frames % 25 == 0)
      assert_modelled (line, watch->in, watch->out);
    g_checksum_update (checksum, (guchar *) watch->out->component[0].codes,
        sizeof (guint16) * 384 * 216);
  }
  assert_equals_int (n_frames, N_CAR_FRAMES);
  fail_if (inbox_take_statistics (watch->pipeline->inbox));
  return g_strdup (g_checksum_get_string (checksum));
}

TEST_IF (test_main_job, can_play_cars ())
{
  g_autofree char *checksum = run_main_job (check_backend ());

  if (check_on_cuda ()) {
    g_autofree char *on_cpu = run_main_job ("cpu");

    fail_unless_equals_string (checksum, on_cpu);
  }
}

TEST_IF (test_camera_wall, can_play_cars ())
{
  const char *line =
      "cudaminmax interval=1000000000 dark-threshold=32 difference=true "
      "roi-y=40";
  g_autoptr (Watch) watch = play_cars (line);
  g_autoptr (RefPicture) previous = NULL;
  int n_reports = 0;

  while (watch_pull (watch)) {
    const GstStructure *fields = statistics_meta (watch->buffer);

    if (!fields)
      continue;
    assert_statistics (line, watch->in, previous, fields);
    fail_unless (double_field (fields, "dark-fraction") < 0.5);
    fail_unless (!previous || double_field (fields, "difference") > 0);
    g_clear_pointer (&previous, ref_picture_free);
    previous = g_steal_pointer (&watch->in);
    n_reports++;
  }
  /* The clip lasts 30.2 s, and a second is 12.5 frames. */
  fail_unless (n_reports >= 29 && n_reports <= 31, "%d reports", n_reports);
}

TEST_IF (test_thermal_camera, check_have_media (THERMAL))
{
  g_autofree char *path = check_media_path (THERMAL);
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax clip=0.01 ! cudarescale auto-range=true method=lanczos",
      "video/x-raw,format=GRAY8,width=1280,height=960");
  GstVideoInfo info;
  char *bytes;
  gsize size;

  gst_video_info_set_format (&info, FORMAT (GRAY16_LE), 320, 240);
  fail_unless (g_file_get_contents (path, &bytes, &size, NULL));

  g_autoptr (GstBuffer) file = gst_buffer_new_wrapped (bytes, size);
  g_autoptr (RefPicture) in = picture_from_default_layout (&info, file);
  g_autoptr (RefPicture) out = rig_process (rig, in);
  g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);
  g_autoptr (GstStructure) known = gst_structure_from_string (
      "cudaminmax,min=17899,min-x=315,min-y=239,max=19192,max-x=172,max-y=128,"
      "low=17963,high=18109",
      NULL);
  fail_unless (fields && gst_structure_is_subset (fields, known));
  fail_unless (fabs (double_field (fields, "mean") - 18020.69) < 0.005);
  fail_unless (fabs (double_field (fields, "stddev") - 37.946) < 0.0005);

  CfScaleParams params = { CF_SCALE_LANCZOS, .stretch = true, .low = 17963,
    .high = 18109 };
  g_autoptr (RefPicture) expected =
      ref_scale (in, FORMAT (GRAY8), 1280, 960, &params);
  assert_picture (
      expected, out, ref_scale_tolerance (in, expected, &params), rig->line);
}
