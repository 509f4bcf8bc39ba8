/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/pipelines/race.h"

#include "benchmarks/report.h"
#include "tests/support/gpu.h"

#include <math.h>
#include <time.h>

#define WARM_UP_FRAMES 16
#define WARM_UP_MICROSECONDS 50000
#define PATIENCE (2 * GST_SECOND)
/* Cameras are not in step, so neither are their frames nor their key frames.
 * Paced streams start one after another, over this many frames. */
#define STAGGER_FRAMES 61

typedef struct {
  GstElement *pipeline;
  gboolean maps;
  const gint *measuring; /* It is atomic. */
  gint frames; /* It is atomic. */
  GstClockTime first_frame;
  GArray *latencies;

  /* The current frame is due at @due, which is 0 unless pace() is called. */
  GstClockTime period, due;
  /* These are seconds of the thread's CPU time. */
  double cpu_at_entry, own_cpu;
} Stream;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec + (double) now.tv_nsec / 1e9;
}

/* Holds each frame until it is due. Lost time is made up only while the race is
 * measured, so that a slow start makes no frame late. Without a period, a frame
 * is due when it comes. */
static GstPadProbeReturn
pace (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;
  GstClockTime now = gst_util_get_timestamp ();

  stream->due += stream->period;
  if (!stream->period || !g_atomic_int_get (stream->measuring))
    stream->due = MAX (stream->due, now);
  g_usleep (MAX (GST_CLOCK_DIFF (now, stream->due), 0) / GST_USECOND);
  stream->cpu_at_entry = read_clock (CLOCK_THREAD_CPUTIME_ID);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
on_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  GstMapInfo map;

  if (stream->maps) {
    if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
      g_error ("cannot map an output frame");
    gst_buffer_unmap (buffer, &map);
  }

  GstClockTime now = gst_util_get_timestamp ();
  GstClockTime ready = stream->due ? stream->due : GST_BUFFER_OFFSET (buffer);
  double latency = (double) GST_CLOCK_DIFF (ready, now) / GST_USECOND;
  if (g_atomic_int_add (&stream->frames, 1) == 0)
    stream->first_frame = now;
  if (!g_atomic_int_get (stream->measuring))
    return GST_PAD_PROBE_OK;

  g_array_append_val (stream->latencies, latency);
  if (stream->due)
    stream->own_cpu +=
        read_clock (CLOCK_THREAD_CPUTIME_ID) - stream->cpu_at_entry;
  return GST_PAD_PROBE_OK;
}

static GstBusSyncReply
on_message (GstBus *bus, GstMessage *message, gpointer unused)
{
  GError *error;
  char *details;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, &details);
    g_error ("%s (%s)", error->message, details ? details : "no details");
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

static void
stream_build (Stream *stream, const Race *race)
{
  GError *error = NULL;
  gboolean is_real = race->source == CAMERA_CUDASRC;
  g_autofree char *description = g_strdup_printf (
      "%s%s ! fakesink name=sink sync=false enable-last-sample=false",
      is_real ? "cudasrc name=source ! " : "", race->filters);
  GstElement *bin = gst_parse_bin_from_description (description, TRUE, &error);

  exit_on_error (error);

  g_autoptr (GstElement) source = is_real
      ? gst_bin_get_by_name (GST_BIN (bin), "source")
      : gst_object_ref_sink (camera_new (race->source, &race->info));
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (bin), "sink");

  stream->pipeline = gst_pipeline_new (NULL);
  stream->maps = race->is_shown || race->source < CAMERA_CUDA;
  stream->period = race->period;
  stream->latencies = g_array_new (FALSE, FALSE, sizeof (double));
  gst_bin_add (GST_BIN (stream->pipeline), bin);
  if (is_real)
    g_object_set (source, "location", race->location, NULL);
  else if (!gst_bin_add (GST_BIN (stream->pipeline), source) ||
      !gst_element_link (source, bin))
    g_error ("cannot link to %s", race->filters);
  gpu_share_with (stream->pipeline);
  gst_pad_add_probe (
      sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, on_frame, stream, NULL);
  if (race->period || is_real)
    gst_pad_add_probe (
        source->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, pace, stream, NULL);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (stream->pipeline), on_message, NULL, NULL);
}

RaceResult
race_run (const Race *race, double seconds)
{
  Stream *streams = g_newa0 (Stream, race->streams);
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (double));
  gint measuring = FALSE;
  double own_cpu = 0, gpu_bytes = -(double) gpu_used_bytes ();
  int n_late = 0;

  for (int i = 0; i < race->streams; i++) {
    streams[i].measuring = &measuring;
    stream_build (&streams[i], race);
  }

  GstClockTime start = gst_util_get_timestamp ();
  /* The streams are set up one by one, because running streams can starve the
   * set-up of another. */
  for (int i = 0; i < race->streams; i++) {
    gst_element_set_state (streams[i].pipeline, GST_STATE_PAUSED);
    gst_element_get_state (streams[i].pipeline, NULL, NULL, PATIENCE);
  }
  for (int i = 0; i < race->streams; i++) {
    if (i > 0)
      g_usleep (STAGGER_FRAMES * race->period / race->streams / GST_USECOND);
    gst_element_set_state (streams[i].pipeline, GST_STATE_PLAYING);
  }

  GstClockTime deadline = gst_util_get_timestamp () + PATIENCE;
  for (int i = 0; i < race->streams; i++) {
    while (g_atomic_int_get (&streams[i].frames) < WARM_UP_FRAMES &&
        gst_util_get_timestamp () < deadline)
      g_usleep (1000);
  }
  g_usleep (WARM_UP_MICROSECONDS);

  double wall = -read_clock (CLOCK_MONOTONIC);
  double cpu = -read_clock (CLOCK_PROCESS_CPUTIME_ID);
  g_atomic_int_set (&measuring, TRUE);
  g_usleep (seconds * G_USEC_PER_SEC);
  g_atomic_int_set (&measuring, FALSE);
  wall += read_clock (CLOCK_MONOTONIC);
  cpu += read_clock (CLOCK_PROCESS_CPUTIME_ID);
  gpu_bytes += gpu_used_bytes ();

  /* Freeing device memory waits for the GPU, so all streams are paused
   * first. */
  for (int i = 0; i < race->streams; i++)
    gst_element_set_state (streams[i].pipeline, GST_STATE_PAUSED);
  for (int i = 0; i < race->streams; i++) {
    gst_element_set_state (streams[i].pipeline, GST_STATE_NULL);
    gst_object_unref (streams[i].pipeline);
    g_array_append_vals (
        all, streams[i].latencies->data, streams[i].latencies->len);
    g_array_unref (streams[i].latencies);
    own_cpu += streams[i].own_cpu;
  }
  if (all->len == 0)
    g_error ("no frame came through %s in time", race->filters);

  double *latencies = &g_array_index (all, double, 0);
  for (guint i = 0; race->period && i < all->len; i++)
    n_late += latencies[i] * GST_USECOND > race->period;
  return (RaceResult){
    .frames_per_second = all->len / wall,
    .latency = report_percentile (latencies, all->len, 0.5),
    .latency_99 = report_percentile (latencies, all->len, 0.99),
    .latency_max = report_percentile (latencies, all->len, 1),
    .cores = cpu / wall,
    .own_cores = streams->due ? own_cpu / wall : NAN,
    .first_frame = (double) (streams[0].first_frame - start) / GST_USECOND,
    .n_late = n_late,
    .gpu_bytes = gpu_bytes,
  };
}
