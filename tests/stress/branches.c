/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a frame costs on its way through a tee into several elements. */
#include "tests/reference/box.h"
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/support/card.h"
#include "tests/support/source.h"

#include <gst/app/gstappsink.h>

#define N_BRANCHES 3
#define WARM_UP 8

typedef struct {
  const char *before_tee, *joint, *last_joint;
} Layout;

static void
check_sinks (GstElement *pipeline, const RefPicture *in, int n_sinks)
{
  for (int i = 0; i < n_sinks; i++) {
    g_autofree char *name = g_strdup_printf ("sink%d", i);
    g_autoptr (GstElement) sink =
        gst_bin_get_by_name (GST_BIN (pipeline), name);
    g_autoptr (GstSample) sample =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 20 * GST_SECOND);

    g_assert_nonnull (sample);
    g_autoptr (RefPicture) out =
        ref_picture_from_buffer (&in->info, gst_sample_get_buffer (sample));
    g_autoptr (RefPicture) expected =
        ref_box (in, &(CfBoxParams){ i + 1, i + 1 });
    g_autofree char *wrong = ref_picture_compare (expected, out, 0);
    if (wrong)
      stress_fail ("branch %d: %s", i, wrong);
  }
}

static void
check_layout (const Layout *layout, SourceKind kind)
{
  g_autofree char *line = g_strdup_printf (
      "%s name=entry ! tee name=t "
      "t. ! %s cudabox radius=1 ! appsink name=sink0 sync=false async=false "
      "t. ! %s cudaminmax ! cudabox radius=2 ! appsink name=sink1 sync=false "
      "async=false "
      "t. ! %s cudabox radius=3 ! appsink name=sink2 sync=false async=false",
      layout->before_tee, layout->joint, layout->joint, layout->last_joint);
  g_autoptr (GstElement) pipeline =
      gst_object_ref_sink (gst_parse_launch (line, NULL));
  g_autoptr (GstElement) entry =
      gst_bin_get_by_name (GST_BIN (pipeline), "entry");
  g_autoptr (GstElement) valve =
      gst_bin_get_by_name (GST_BIN (pipeline), "valve");
  g_autoptr (GstPad) pad =
      gst_object_ref_sink (gst_pad_new ("src", GST_PAD_SRC));
  g_autoptr (RefPicture) in =
      ref_picture_new_format (GST_VIDEO_FORMAT_I420, 128, 72);
  Source source = { .kind = kind, .pad = pad };
  SpyBooks before = { 0 };

  card_share_with (pipeline);
  gst_pad_link_full (pad, entry->sinkpads->data, GST_PAD_LINK_CHECK_NOTHING);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  source_start (&source);
  g_assert_true (source_negotiate (&source, &in->info));

  for (int i = 0; i < WARM_UP + stress.count; i++) {
    if (i == WARM_UP)
      before = spy_read ();
    if (valve && i == 1)
      g_object_set (valve, "drop", TRUE, NULL);
    ref_picture_fill (in, REF_PATTERN_RANDOM, i);
    g_assert_cmpint (
        gst_pad_push (pad, source_fill (&source, in)), ==, GST_FLOW_OK);
    check_sinks (pipeline, in, N_BRANCHES - (valve && i > 0));
  }

  SpyBooks after = spy_read ();
  gint64 uploads =
      (after.uploaded_bytes - before.uploaded_bytes) / in->info.size;
  gint64 creations = after.creations - before.creations;
  /* With queues, a branch that lags behind the check may take one more frame.
   */
  if (uploads != stress.count || creations > stress.count / 4)
    stress_fail (
        "%d uploads and %d allocations for %d frames from source %d: %s",
        (int) uploads, (int) creations, stress.count, kind, line);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  source_stop (&source);
}

void
stress_branches (void)
{
  static const Layout layouts[] = {
    { "identity", "", "" },
    { "identity", "queue !", "queue !" },
    { "identity", "", "valve name=valve !" },
    { "cudaminmax", "queue !", "queue !" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++) {
    check_layout (&layouts[i], SOURCE_FRESH_MEMORY);
    check_layout (&layouts[i], SOURCE_FOREIGN_POOL);
  }
}
