/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests run whole pipelines on real footage. */
#include "tests/support/footage.h"

#include <math.h>

/* Returns a checksum of all frames. */
static char *
run_main_job (const char *backend)
{
  g_autofree char *line = g_strdup_printf (
      "cudagray backend=%s ! cudabox backend=%s ! cudasobel backend=%s ! "
      "cudarescale backend=%s ! video/x-raw,width=384,height=216 ! "
      "cudaminmax backend=%s",
      backend, backend, backend, backend, backend);
  g_autoptr (Watch) watch = watch_cars (line);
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
    g_checksum_update (checksum, (guchar *) watch->out->component[0].samples,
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
  g_autoptr (Watch) watch = watch_cars (line);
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
  g_autoptr (Rig) rig = rig_new (
      "cudaminmax clip=0.01 ! cudarescale auto-range=true method=lanczos",
      "video/x-raw,format=GRAY8,width=1280,height=960");
  g_autoptr (RefPicture) in = read_thermal_frame ();
  g_autoptr (RefPicture) out = rig_process (rig, in);
  g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);
  assert_has (fields,
      "cudaminmax,min=17899,min-x=315,min-y=239,max=19192,max-x=172,max-y=128,"
      "low=17963,high=18109");
  fail_unless (fabs (double_field (fields, "mean") - 18020.69) < 0.005);
  fail_unless (fabs (double_field (fields, "stddev") - 37.946) < 0.0005);

  CfScaleParams params = { CF_SCALE_LANCZOS, .stretch = true, .low = 17963,
    .high = 18109 };
  assert_scaled (in, out, &params);
}
