/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whole pipelines, beside nvcodec, videoscale and bare pinned copies. */
#include "benchmarks/pipelines/race.h"
#include "benchmarks/report.h"
#include "tests/support/card.h"

#include <math.h>

#define COPY_ROUNDS 50
#define CAMERA_PERIOD (GST_SECOND / 30)
#define WEBCAM \
  "cudaminmax histogram-bins=64 sharpness=true ! cudacanny output=overlay ! " \
  "cudaoverlay"
#define CHAIN "cudagray ! cudabox ! cudasobel ! cudaminmax"

static const ReportColumn columns[] = {
  { "job", -12 },
  { "frame", -14 },
  { "source", -8 },
  { "streams", 7 },
  { "by", -12 },
  { "fps", 8 },
  { "us", 8, 1 },
  { "median_us", 9 },
  { "p99_us", 8 },
  { "max_us", 8 },
  { "cpu_us", 8, 1 },
  { "cores", 6, 2 },
};

static const char *const source_names[] = { "pool", "own", "wrapped", "cuda" };

static double seconds = 1;
static char *only, *json_path;
static gboolean have_nvcodec;

static void
add_row (const char *job, const Race *race, const char *by, RaceResult result)
{
  g_autofree char *frame = g_strdup_printf (
      "%dx%d %s", race->info.width, race->info.height, race->info.finfo->name);
  double microseconds = 1e6 / result.frames_per_second;

  report_add_row (
      (ReportCell[]){ { job }, { frame }, { source_names[race->source] },
          { NULL, race->streams }, { by }, { NULL, result.frames_per_second },
          { NULL, microseconds }, { NULL, result.latency },
          { NULL, result.latency_99 }, { NULL, result.latency_max },
          { NULL, result.cores * microseconds }, { NULL, result.cores } });
}

static gboolean
is_selected (const char *job, const Race *race, const char *by)
{
  g_autofree char *name = g_strjoin (
      " ", job, race->info.finfo->name, source_names[race->source], by, NULL);

  return !only || g_regex_match_simple (only, name, 0, 0);
}

static void
measure (const char *job, Race race, const char *by, const char *filters)
{
  race.filters = filters;
  if (is_selected (job, &race, by))
    add_row (
        job, &race, by, race_run (&race, race.period ? 4 * seconds : seconds));
}

/* One upload, one download and a spinning wait. */
static void
measure_copies (const char *job, const Race *race, gsize out_size)
{
  CfBackend *backend = card_open_stream ();
  CfStream *stream = (CfStream *) backend;
  gsize size = race->info.size;
  double times[COPY_ROUNDS];
  GError *error = NULL;
  gpointer device = backend_allocate (backend, MAX (size, out_size));
  gpointer host = cf_stream_allocate (
      stream, CF_MEMORY_PINNED, MAX (size, out_size), &error);

  exit_on_error (error);
  for (int i = 0; i < COPY_ROUNDS; i++) {
    GstClockTime start = gst_util_get_timestamp ();

    if (!CF_CUDA (&error, cuMemcpyHtoDAsync, (CUdeviceptr) device, host, size,
            stream->handle) ||
        !CF_CUDA (&error, cuMemcpyDtoHAsync, host, (CUdeviceptr) device,
            out_size, stream->handle) ||
        !CF_CUDA (&error, cuStreamSynchronize, stream->handle))
      exit_on_error (error);
    times[i] = (double) (gst_util_get_timestamp () - start) / GST_USECOND;
  }

  cf_driver_free (CF_MEMORY_PINNED, host);
  cf_driver_free (CF_MEMORY_DEVICE, device);
  card_close_stream (backend);

  double median = report_percentile (times, COPY_ROUNDS, 0.5);
  if (is_selected (job, race, "copies"))
    add_row (job, race, "copies",
        (RaceResult){ 1e6 / median, median, NAN, NAN, NAN });
}

static void
measure_resize (const char *job, Race race)
{
  gboolean on_device = race.source == CAMERA_CUDA;
  g_autofree char *caps = g_strdup_printf ("video/x-raw%s,width=%d,height=%d",
      on_device ? "(memory:CUDAMemory)" : "", race.info.width * 2 / 3,
      race.info.height * 2 / 3);
  g_autofree char *ours = g_strconcat ("cudarescale ! ", caps, NULL);
  g_autofree char *videoscale = g_strconcat ("videoscale ! ", caps, NULL);
  g_autofree char *nvcodec = g_strconcat (
      on_device ? "cudascale ! " : "cudaupload ! cudascale ! cudadownload ! ",
      caps, NULL);

  measure (job, race, "cudafilters", ours);
  if (have_nvcodec)
    measure (job, race, "nvcodec", nvcodec);
  if (race.source == CAMERA_POOL)
    measure (job, race, "videoscale", videoscale);
}

static void
measure_conversion (Race race)
{
  gboolean on_device = race.source == CAMERA_CUDA;
  g_autofree char *caps = g_strdup_printf ("video/x-raw%s,format=%s",
      on_device ? "(memory:CUDAMemory)" : "",
      GST_VIDEO_INFO_IS_YUV (&race.info) ? "BGRx" : "NV12");
  g_autofree char *ours = g_strconcat ("cudarescale ! ", caps, NULL);
  g_autofree char *nvcodec = g_strconcat (on_device
          ? "cudaconvertscale ! "
          : "cudaupload ! cudaconvertscale ! cudadownload ! ",
      caps, NULL);

  measure ("convert", race, "cudafilters", ours);
  if (have_nvcodec)
    measure ("convert", race, "nvcodec", nvcodec);
}

static void
measure_one_stream (const GstVideoInfo *info)
{
  Race race = { CAMERA_POOL, *info, .streams = 1 };

  measure_copies ("resize", &race, info->size * 4 / 9);
  for (race.source = CAMERA_POOL; race.source <= CAMERA_CUDA; race.source++)
    measure_resize ("resize", race);

  race.source = CAMERA_CUDA;
  measure_conversion (race);
  race.source = CAMERA_POOL;
  measure_conversion (race);
  measure_copies ("chain", &race, (gsize) info->width * info->height);
  for (; race.source <= CAMERA_WRAPPED; race.source++)
    measure ("chain", race, "cudafilters", CHAIN);
}

static void
measure_webcam (void)
{
  Race race = { CAMERA_POOL, .streams = 1 };

  gst_video_info_set_format (&race.info, GST_VIDEO_FORMAT_YUY2, 1920, 1080);
  measure_copies ("webcam", &race, 2 * race.info.size);
  measure ("webcam", race, "cudafilters", WEBCAM " ! video/x-raw,format=BGRx");
  measure ("webcam", race, "videoconvert",
      WEBCAM " ! videoconvert ! video/x-raw,format=BGRx");
}

/* nvcodec can make only bytes, a quarter of what we bring down. */
static void
measure_tensor (const GstVideoInfo *info)
{
  Race race = { CAMERA_OWN, *info, .streams = 1 };

  measure_copies ("tensor", &race, sizeof (float) * 3 * 640 * 640);
  measure ("tensor", race, "cudafilters", "cudatensor");
  if (have_nvcodec)
    measure ("tensor", race, "nvcodec",
        "cudaupload ! cudaconvertscale add-borders=true ! cudadownload ! "
        "video/x-raw,format=RGBP,width=640,height=640,pixel-aspect-ratio=1/1");
}

/* With CUDAMemory a frame's latency is the host's time, and the meter runs too
 * seldom to count. The zones also stand for a detector's boxes. */
static void
measure_overlay (const GstVideoInfo *info)
{
  g_autoptr (GString) line =
      g_string_new ("cudaminmax interval=100000000000 zones=");

  for (int i = 0; i < 8 + 20; i++)
    g_string_append_printf (line, "zone%d,x=%d,y=%d,width=150,height=100;", i,
        40 + i % 7 * 260, 260 + i / 7 * 200);
  g_string_append (line, " ! cudaoverlay ! video/x-raw(memory:CUDAMemory)");
  measure ("overlay", (Race){ CAMERA_CUDA, *info, NULL, 1 }, "cudafilters",
      line->str);
}

/* In a context that has loaded no kernel yet. */
static void
measure_first_frame (const GstVideoInfo *info)
{
  Race race = { CAMERA_POOL, *info,
    CHAIN " ! cudarescale ! video/x-raw,width=1280,height=720", 1 };

  if (is_selected ("first-frame", &race, "cudafilters"))
    add_row ("first-frame", &race, "cudafilters",
        (RaceResult){ NAN, race_run (&race, 0.05).first_frame, NAN, NAN, NAN });
}

/* Loading nvcodec last gives it the name cudascale. */
static void
load_plugins (void)
{
  g_autoptr (GstPlugin) ours = gst_plugin_load_by_name ("cudafilters");
  g_autoptr (GstPlugin) theirs = gst_plugin_load_by_name ("nvcodec");
  g_autoptr (GstElementFactory) factory =
      gst_element_factory_find ("cudascale");

  if (!ours)
    g_error ("the plugin is not in GST_PLUGIN_PATH");
  have_nvcodec = theirs && factory &&
      g_str_equal (
          gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory)),
          "nvcodec");
  if (!have_nvcodec)
    g_print ("nvcodec has no cudascale here, so its rows are left out\n");
}

int
main (int argc, char **argv)
{
  const GOptionEntry entries[] = {
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds, "Time for each row" },
    { "only", 0, 0, G_OPTION_ARG_STRING, &only,
        "Rows whose \"job format source by\" matches this", "REGEX" },
    { "json", 0, 0, G_OPTION_ARG_FILENAME, &json_path, "Results file", "FILE" },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *version = gst_version_string ();
  GstVideoInfo full_hd, ultra_hd;
  char card[256];

  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  g_option_context_parse (options, &argc, &argv, &error);
  exit_on_error (error);

  card_open ();
  load_plugins ();
  CARD_CALL (cuDeviceGetName, card, sizeof card, 0);
  g_setenv ("GST_CUDAFILTERS_BACKEND", "cuda", TRUE);
  gst_video_info_set_format (&full_hd, GST_VIDEO_FORMAT_NV12, 1920, 1080);
  gst_video_info_set_format (&ultra_hd, GST_VIDEO_FORMAT_RGBA, 3840, 2160);

  report_start (columns, G_N_ELEMENTS (columns));
  report_add_fact ("card", card);
  report_add_fact ("gstreamer", version);

  measure_first_frame (&full_hd);
  measure_one_stream (&full_hd);
  measure_one_stream (&ultra_hd);
  measure_webcam ();
  measure_overlay (&full_hd);
  measure_tensor (&full_hd);
  for (int streams = 8; streams <= 32; streams *= 4)
    measure_resize ("streams", (Race){ CAMERA_POOL, full_hd, NULL, streams });
  measure ("cameras", (Race){ CAMERA_CUDA, full_hd, NULL, 32, CAMERA_PERIOD },
      "cudafilters", "cudaminmax");

  report_finish (json_path);
  card_close ();
  return EXIT_SUCCESS;
}
