/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check how the scopes get from cudaminmax to cudaoverlay.
 * tests/ops/scopes.c checks their counts, and tests/examples/test_scopes.py
 * reads them against their graticules. */
#include "tests/support/rig.h"

#define ALL "scopes=waveform+parade+vectorscope"
#define RGB_OUT "video/x-raw,format=RGB"
#define WIDTH 352
#define HEIGHT 240
#define N_FRAMES 4

/* Returns the mean row of the waveform's green trace, or -1 if there is none.
 */
static double
find_trace (const RefPicture *picture)
{
  double rows = 0, weights = 0;

  for (int y = HEIGHT / 2; y < picture->info.height; y++) {
    int green = REF_SAMPLE (picture, 1, 80, y) - REF_SAMPLE (picture, 0, 80, y);

    rows += green > 8 ? green * y : 0;
    weights += green > 8 ? green : 0;
  }
  return weights > 0 ? rows / weights : -1;
}

static double
trace_of_flat (const char *line, GstVideoFormat format, double share)
{
  g_autoptr (RefPicture) blank = picture_new_flat (format, 1, 1, 0);
  g_autoptr (RefPicture) in = picture_new_flat (
      format, WIDTH, HEIGHT, share * ref_picture_max_value (blank));
  g_autoptr (RefPicture) out = process (line, in, RGB_OUT);

  return find_trace (out);
}

#define WAVEFORM "cudaminmax scopes=waveform ! cudaoverlay show=scopes"

/* Deep gray has a range of its own. */
TEST_EACH (test_every_format_has_the_same_waveform, format, all_formats)
{
  const GstVideoFormatInfo *finfo = gst_video_format_get_info (format);
  double row = trace_of_flat (WAVEFORM, format, 0.6);

  fail_unless (row > 0.7 * HEIGHT);
  if (!GST_VIDEO_FORMAT_INFO_IS_GRAY (finfo) || finfo->depth[0] == 8)
    fail_unless (
        ABS (row - trace_of_flat (WAVEFORM, FORMAT (GRAY8), 0.6)) < 0.5,
        "the trace of %s is in row %g", finfo->name, row);
}

TEST (test_scopes_are_counted_before_anything_is_painted)
{
  double plain = trace_of_flat (WAVEFORM, FORMAT (RGB), 0.25);

  fail_unless (trace_of_flat (WAVEFORM, FORMAT (RGB), 0.75) < plain - 10);
  fail_unless (
      ABS (plain -
          trace_of_flat ("cudaminmax scopes=waveform overlay=true ! "
                         "cudarescale gain=3 ! cudaoverlay show=scopes",
              FORMAT (RGB), 0.25)) < 0.5);
}

static const char *const lines_without_scopes[] = {
  "cudaminmax ! cudaoverlay show=scopes",
  "cudaminmax " ALL " ! cudaoverlay show=zones",
  "cudaminmax attach-meta=false " ALL " ! cudaoverlay",
  "cudaminmax " ALL " ! cudaminmax name=b ! cudaoverlay show=scopes sources=b",
  "cudaminmax " ALL " ! cudarescale",
};

TEST_EACH (test_scopes_are_drawn_only_if_asked_for, line, lines_without_scopes)
{
  g_autoptr (RefPicture) in =
      picture_new_noise (FORMAT (NV12), WIDTH, HEIGHT, 1);
  g_autoptr (RefPicture) out = process (line, in, NULL);

  assert_picture (in, out, 0, line);
}

TEST (test_sources_picks_among_two_sets_of_scopes)
{
#define TWO \
  "cudaminmax name=before scopes=waveform ! cudarescale gain=3 ! " \
  "cudaminmax scopes=waveform ! cudaoverlay show=scopes"
  double dark = trace_of_flat (WAVEFORM, FORMAT (RGB), 0.25);

  fail_unless (trace_of_flat (TWO, FORMAT (RGB), 0.25) < dark - 10);
  fail_unless (ABS (trace_of_flat (TWO " sources=before", FORMAT (RGB), 0.25) -
                   dark) < 0.5);
}

TEST (test_scopes_stay_up_between_measured_frames)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax scopes=waveform interval=250000000"
                                 " ! cudaoverlay show=scopes",
      RGB_OUT);
  double rows[4];

  for (int i = 0; i < 4; i++) {
    g_autoptr (RefPicture) in =
        picture_new_flat (FORMAT (RGB), WIDTH, HEIGHT, 60 + 40 * i);
    g_autoptr (RefPicture) out = rig_process (rig, in);

    rows[i] = find_trace (out);
  }
  fail_unless (ABS (rows[2] - rows[0]) < 0.5 && rows[3] < rows[0] - 10);
}

TEST (test_scopes_follow_their_property_and_the_size)
{
  static const Size sizes[] = { { WIDTH, HEIGHT }, { 1, 1 }, { 701, 333 },
    { 3, 500 }, { 2000, 2 } };
  static const char *const settings[] = { ALL, "scopes=0", "scopes=parade" };
  g_autoptr (Rig) rig = rig_new ("cudaminmax ! cudaoverlay", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (sizes) * 3; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (
        FORMAT (I420), sizes[i / 3].width, sizes[i / 3].height, i);
    g_autofree char *line = g_strdup_printf (
        "cudaminmax backend=cpu %s ! cudaoverlay backend=cpu", settings[i % 3]);
    g_autoptr (RefPicture) expected = process (line, in, NULL);

    rig_set (rig, settings[i % 3]);
    g_autoptr (RefPicture) out = rig_process (rig, in);
    assert_picture (expected, out, 0, line);
  }
}

static const struct {
  const char *counter, *painter;
} backends[] = { { "auto", "auto" }, { "auto", "cpu" }, { "cpu", "auto" } };

/* The frames are drawn in reverse, after their analyser has been freed. */
TEST_EACH (test_each_frame_keeps_its_own_scopes, pair, backends)
{
  g_autofree char *counter =
      g_strdup_printf ("cudaminmax " ALL " backend=%s", pair.counter);
  g_autofree char *painter =
      g_strdup_printf ("cudaoverlay backend=%s", pair.painter);
  Rig *first = rig_new (counter, NULL);
  g_autoptr (Rig) second = rig_new (painter, NULL);
  RefPicture *in[N_FRAMES];
  GstBuffer *counted[N_FRAMES];

  for (int i = 0; i < N_FRAMES; i++) {
    in[i] = picture_new_noise (FORMAT (NV12), 2 * WIDTH, HEIGHT, i);
    counted[i] = rig_feed (first, in[i]);
  }
  rig_free (first);

  for (int i = N_FRAMES - 1; i >= 0; i--) {
    g_autoptr (GstBuffer) drawn =
        rig_convert (second, &in[i]->info, counted[i]);
    g_autoptr (RefPicture) out = rig_read (second, drawn);
    g_autoptr (RefPicture) expected =
        process ("cudaminmax " ALL " backend=cpu ! cudaoverlay backend=cpu",
            in[i], NULL);

    assert_picture (expected, out, 0, painter);
    ref_picture_free (in[i]);
  }
}

static GstPadProbeReturn
add_checksum (GstPad *pad, GstPadProbeInfo *info, gpointer checksum)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (info->data, &map, GST_MAP_READ));
  g_checksum_update (checksum, map.data, map.size);
  gst_buffer_unmap (info->data, &map);
  return GST_PAD_PROBE_OK;
}

/* Returns a checksum of all that reaches each of the sinks a, b and so on. */
static GStrv
play_pattern (const char *filters, int n_sinks)
{
  g_autofree char *line =
      g_strconcat ("videotestsrc num-buffers=24 horizontal-speed=9 ! "
                   "video/x-raw,format=NV12,width=704,height=240 ! ",
          filters, NULL);
  g_autoptr (Pipeline) pipeline = pipeline_new (line);
  g_autoptr (GPtrArray) sums =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_checksum_free);
  GStrv texts = g_new0 (char *, n_sinks + 1);

  for (int i = 0; i < n_sinks; i++) {
    g_ptr_array_add (sums, g_checksum_new (G_CHECKSUM_MD5));
    gst_pad_add_probe (
        pipeline_get (pipeline, (char[]){ 'a' + i, 0 })->sinkpads->data,
        GST_PAD_PROBE_TYPE_BUFFER, add_checksum, sums->pdata[i], NULL);
  }
  pipeline_run_to_end (pipeline);
  for (int i = 0; i < n_sinks; i++)
    texts[i] = g_strdup (g_checksum_get_string (sums->pdata[i]));
  return texts;
}

TEST_IF (test_branches_share_the_scopes, CAN_PLAY)
{
  GStrv expected =
      play_pattern ("cudaminmax " ALL
                    " backend=cpu ! cudaoverlay backend=cpu ! fakesink name=a",
          1);
  GStrv sums = play_pattern (
      "cudaminmax " ALL " ! tee name=t "
      "t. ! queue max-size-buffers=2 ! cudaoverlay ! fakesink name=a "
      "t. ! queue max-size-buffers=5 ! cudaoverlay ! queue ! fakesink name=b "
      "t. ! queue max-size-buffers=3 ! cudaoverlay backend=cpu ! fakesink "
      "name=c",
      3);

  for (int i = 0; i < 3; i++)
    assert_equals_string (sums[i], expected[0]);
  g_strfreev (sums);
  g_strfreev (expected);
}
