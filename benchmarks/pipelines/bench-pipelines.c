/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times whole pipelines, and compares them with nvcodec, videoscale and plain
 * copies from and to pinned memory. */
#include "benchmarks/pipelines/table.h"
#include "benchmarks/report.h"
#include "tests/support/gpu.h"

#include <math.h>

#define CAMERA_PERIOD (GST_SECOND / 30)
#define WEBCAM \
  "cudaminmax histogram-bins=64 sharpness=true ! cudacanny output=overlay ! " \
  "cudaoverlay"
#define QUEUE "queue max-size-buffers=2"
#define CHAIN "cudagray ! cudabox ! cudasobel"
#define MEASURED_CHAIN CHAIN " ! cudaminmax"

static char *json_path;
static gboolean have_nvcodec;

static void
measure_resize (const char *job, Race race)
{
  gboolean on_device = race.source == CAMERA_CUDA;
  g_autofree char *caps = g_strdup_printf ("video/x-raw%s,width=%d,height=%d",
      on_device ? "(memory:CUDAMemory)" : "", race.info.width * 2 / 3,
      race.info.height * 2 / 3);
  g_autofree char *ours = g_strconcat ("cudarescale ! ", caps, NULL);
  g_autofree char *queued = g_strconcat (ours, " ! " QUEUE, NULL);
  g_autofree char *videoscale = g_strconcat ("videoscale ! ", caps, NULL);
  g_autofree char *nvcodec = g_strconcat (
      on_device ? "cudascale ! " : "cudaupload ! cudascale ! cudadownload ! ",
      caps, NULL);

  table_add_race (job, race, "cudafilters", ours);
  if (have_nvcodec)
    table_add_race (job, race, "nvcodec", nvcodec);
  if (race.source == CAMERA_POOL && race.streams == 1) {
    table_add_race (job, race, "queued", queued);
    table_add_race (job, race, "videoscale", videoscale);
  }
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

  table_add_race ("convert", race, "cudafilters", ours);
  if (have_nvcodec)
    table_add_race ("convert", race, "nvcodec", nvcodec);
}

/* Measures @filters twice: on their own, and with a queue before the sink,
 * which lets successive frames overlap. */
static void
measure_both_ways (const char *job, const GstVideoInfo *info,
    const char *filters, gsize in_size, gsize out_size)
{
  Race race = { CAMERA_POOL, *info, .streams = 1 };
  g_autofree char *queued = g_strconcat (filters, " ! " QUEUE, NULL);

  table_add_copies (job, &race, in_size, out_size);
  table_add_race (job, race, "cudafilters", filters);
  table_add_race (job, race, "queued", queued);
}

static void
measure_one_stream (const GstVideoInfo *info)
{
  Race race = { CAMERA_POOL, *info, .streams = 1 };
  gboolean is_yuv = GST_VIDEO_INFO_IS_YUV (info);
  gsize pixels = (gsize) info->width * info->height;
  gsize gray_source = is_yuv ? pixels : info->size;

  table_add_copies ("resize", &race, info->size, info->size * 4 / 9);
  measure_resize ("resize", race);
  table_add_copies (
      "convert", &race, info->size, is_yuv ? 4 * pixels : pixels * 3 / 2);
  measure_conversion (race);
  measure_both_ways ("sobel", info, "cudasobel", gray_source, pixels);
  measure_both_ways ("box", info, "cudabox radius=1", info->size, info->size);
  measure_both_ways ("chain", info, CHAIN, gray_source, pixels);
  table_add_race ("chain", race, "measured", MEASURED_CHAIN);
}

static void
measure_other_sources (const GstVideoInfo *info)
{
  Race race = { CAMERA_OWN, *info, .streams = 1 };

  measure_resize ("resize", race);
  race.source = CAMERA_WRAPPED;
  table_add_staging ("resize", &race);
  measure_resize ("resize", race);
  race.source = CAMERA_CUDA;
  measure_resize ("resize", race);
  measure_conversion (race);
}

/* The two sources differ in CPU time by what the staging costs. */
static void
measure_staging (GstVideoFormat format, int width, int height)
{
  Race race = { CAMERA_WRAPPED, .streams = 1, .period = CAMERA_PERIOD };

  gst_video_info_set_format (&race.info, format, width, height);
  table_add_staging ("paced", &race);
  table_add_race ("paced", race, "cudafilters", "cudaminmax");
  race.source = CAMERA_POOL;
  table_add_race ("paced", race, "cudafilters", "cudaminmax");
}

/* In these rows, an element needs only a part of each frame. */
static void
measure_parts (const GstVideoInfo *ultra_hd)
{
  Race race = { CAMERA_POOL, *ultra_hd, .streams = 1 };

  table_add_race ("minmax", race, "cudafilters", "cudaminmax");
  table_add_race ("minmax-region", race, "cudafilters",
      "cudaminmax roi-x=1000 roi-y=1000 roi-width=256 roi-height=256");
  gst_video_info_set_format (&race.info, GST_VIDEO_FORMAT_GRAY8, 1920, 1080);
  table_add_race ("sobel", race, "cudafilters", "cudasobel");
}

/* The frames are so small that the GPU never falls behind the host. */
static void
measure_host_cost (void)
{
  Race race = { CAMERA_CUDA, .streams = 1 };

  gst_video_info_set_format (&race.info, GST_VIDEO_FORMAT_NV12, 320, 240);
  table_add_race ("five-elements", race, "cudafilters",
      "cudabox radius=1 ! cudagray ! cudarescale gain=2 ! cudabox radius=1 ! "
      "cudasobel");
}

static void
measure_cameras (const GstVideoInfo *info)
{
  Race race = { CAMERA_CUDA, *info, NULL, 32, CAMERA_PERIOD };

  table_add_race ("cameras", race, "cudafilters", "cudaminmax");
}

static void
measure_webcam (void)
{
  Race race = { CAMERA_POOL, .streams = 1 };

  gst_video_info_set_format (&race.info, GST_VIDEO_FORMAT_YUY2, 1920, 1080);
  table_add_copies ("webcam", &race, race.info.size, 2 * race.info.size);
  table_add_race (
      "webcam", race, "cudafilters", WEBCAM " ! video/x-raw,format=BGRx");
  table_add_race ("webcam", race, "videoconvert",
      WEBCAM " ! videoconvert ! video/x-raw,format=BGRx");
}

/* nvcodec can only output 8-bit samples, so it downloads a quarter as many
 * bytes as we do. */
static void
measure_tensor (const GstVideoInfo *info)
{
  Race race = { CAMERA_OWN, *info, .streams = 1 };

  table_add_copies (
      "tensor", &race, info->size, sizeof (float) * 3 * 640 * 640);
  table_add_race ("tensor", race, "cudafilters", "cudatensor");
  if (have_nvcodec)
    table_add_race ("tensor", race, "nvcodec",
        "cudaupload ! cudaconvertscale add-borders=true ! cudadownload ! "
        "video/x-raw,format=RGBP,width=640,height=640,pixel-aspect-ratio=1/1");
}

/* With CUDAMemory, a frame's latency is the time spent on the host. The
 * interval of cudaminmax is so long that its time does not count. Of the 28
 * zones, 20 stand in for a detector's boxes. */
static void
measure_overlay (const GstVideoInfo *info)
{
  g_autoptr (GString) line =
      g_string_new ("cudaminmax interval=100000000000 zones=");

  for (int i = 0; i < 8 + 20; i++)
    g_string_append_printf (line, "zone%d,x=%d,y=%d,width=150,height=100;", i,
        40 + i % 7 * 260, 260 + i / 7 * 200);
  g_string_append (line, " ! cudaoverlay ! video/x-raw(memory:CUDAMemory)");
  table_add_race ("overlay", (Race){ CAMERA_CUDA, *info, NULL, 1 },
      "cudafilters", line->str);
}

/* The camera repeats one frame of noise, so every feature is an inlier. */
static void
measure_match (const GstVideoInfo *info)
{
  table_add_race ("match", (Race){ CAMERA_CUDA, *info, NULL, 1 }, "cudafilters",
      "cudamatch ! video/x-raw(memory:CUDAMemory)");
}

/* This must run first, while the context has not loaded any kernel. */
static void
measure_first_frame (const GstVideoInfo *info)
{
  Race race = { CAMERA_POOL, *info,
    MEASURED_CHAIN " ! cudarescale ! video/x-raw,width=1280,height=720", 1 };

  if (table_wants ("first-frame", &race, "cudafilters"))
    table_add_row ("first-frame", &race, "cudafilters",
        (RaceResult){
            NAN, race_run (&race, 0.05).first_frame, NAN, NAN, NAN, NAN });
}

static const struct {
  GstVideoFormat format;
  int width, height;
} frames[] = {
  { GST_VIDEO_FORMAT_NV12, 1920, 1080 },
  { GST_VIDEO_FORMAT_NV12, 3840, 2160 },
  { GST_VIDEO_FORMAT_RGBA, 1920, 1080 },
  { GST_VIDEO_FORMAT_RGBA, 3840, 2160 },
};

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
    { "seconds", 0, 0, G_OPTION_ARG_DOUBLE, &table_options.seconds,
        "Time for each row" },
    { "only", 0, 0, G_OPTION_ARG_STRING, &table_options.only,
        "Rows whose \"job format source by\" matches this", "REGEX" },
    { "json", 0, 0, G_OPTION_ARG_FILENAME, &json_path, "Results file", "FILE" },
    { NULL },
  };
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autofree char *version = gst_version_string ();
  GstVideoInfo full_hd, ultra_hd;
  char gpu[256];

  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  g_option_context_parse (options, &argc, &argv, &error);
  exit_on_error (error);

  gpu_open ();
  load_plugins ();
  GPU_CALL (cuDeviceGetName, gpu, sizeof gpu, 0);
  g_setenv ("GST_CUDAFILTERS_BACKEND", "cuda", TRUE);
  gst_video_info_set_format (&full_hd, GST_VIDEO_FORMAT_NV12, 1920, 1080);
  gst_video_info_set_format (&ultra_hd, GST_VIDEO_FORMAT_RGBA, 3840, 2160);

  table_start ();
  report_add_fact ("gpu", gpu);
  report_add_fact ("gstreamer", version);

  measure_first_frame (&full_hd);
  for (gsize i = 0; i < G_N_ELEMENTS (frames); i++) {
    GstVideoInfo info;

    gst_video_info_set_format (
        &info, frames[i].format, frames[i].width, frames[i].height);
    measure_one_stream (&info);
  }
  measure_other_sources (&full_hd);
  measure_other_sources (&ultra_hd);
  measure_staging (GST_VIDEO_FORMAT_YUY2, 1920, 1080);
  measure_staging (GST_VIDEO_FORMAT_RGBA, 3840, 2160);
  measure_parts (&ultra_hd);
  measure_host_cost ();
  measure_webcam ();
  measure_overlay (&full_hd);
  measure_match (&full_hd);
  measure_tensor (&full_hd);
  for (int streams = 8; streams <= 32; streams *= 4)
    measure_resize ("streams", (Race){ CAMERA_POOL, full_hd, NULL, streams });
  measure_cameras (&full_hd);

  report_finish (json_path);
  gpu_close ();
  return EXIT_SUCCESS;
}
