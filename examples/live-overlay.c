/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws edges and statistics on a camera, a file, a URI or a test pattern.
 *
 *   live-overlay [--output FILE.webm] [CAMERA|FILE|URI]
 */

#include <glib-unix.h>
#include <gst/video/video.h>
#include <locale.h>
#include <stdlib.h>

#define PATTERN \
  "videotestsrc name=source horizontal-speed=2 ! " \
  "video/x-raw,format=I420,width=1280,height=720"
#define SOURCE "cudasrc name=source"
/* cudarescale passes the usual formats through untouched. It is there for gray,
 * which could not show the edges in colour. textoverlay only
 * attaches its text, and cudaoverlay blends it on the GPU. */
#define FILTERS \
  "cudarescale name=input ! " \
  "video/x-raw,format={NV12,I420,YUY2,UYVY,P010_10LE,BGRx} ! " \
  "cudaminmax name=statistics histogram-bins=64 sharpness=true ! " \
  "cudacanny name=edges output=overlay ! " \
  "textoverlay name=status halignment=right valignment=bottom " \
  "auto-resize=false " \
  "line-alignment=right xpad=8 ypad=8 ! " \
  "cudaoverlay name=overlay ! queue max-size-buffers=2"
#define WINDOW "autovideosink name=sink"
#define RECORDER \
  "vp8enc deadline=1 cpu-used=8 target-bitrate=4000000 ! webmmux ! " \
  "filesink name=sink"

#define RECORDED_PATTERN_FRAMES 150
#define THRESHOLD_STEP 10
#define SIGMA_STEP 0.2
#define ZEBRA_LEVEL 0.95
/* The font size and the thickness of the edges are the frame's height divided
 * by these numbers. */
#define TEXT_LINES 44
#define EDGE_LINES 1000

typedef struct {
  GMainLoop *loop;
  GstElement *pipeline, *statistics, *edges, *status, *overlay;
  GstPad *input;
  GTimer *since_report;
  guint frames_since_report;
  int height;
  gboolean recording;
  int exit_status;
} App;

/* Returns the short name of an enum property's value. */
static const char *
get_nick (GstElement *element, const char *property)
{
  GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), property);
  int value;

  g_object_get (element, property, &value, NULL);
  return g_enum_get_value (G_PARAM_SPEC_ENUM (spec)->enum_class, value)
      ->value_nick;
}

static void
suit_height (App *app, int height)
{
  g_autofree char *font =
      g_strdup_printf ("Sans Bold %dpx", MAX (height / TEXT_LINES, 9));

  app->height = height;
  g_object_set (app->status, "font-desc", font, NULL);
  g_object_set (
      app->edges, "thickness", CLAMP (height / EDGE_LINES, 1, 7), NULL);
}

static void
on_statistics (App *app, const GstStructure *statistics)
{
  double seconds = g_timer_elapsed (app->since_report, NULL);
  double mean, sigma, low, high;
  int min, max, height;

  gst_structure_get (statistics, "min", G_TYPE_INT, &min, "max", G_TYPE_INT,
      &max, "mean", G_TYPE_DOUBLE, &mean, "height", G_TYPE_INT, &height, NULL);
  if (height != app->height)
    suit_height (app, height);
  app->frames_since_report++;
  if (seconds < 1)
    return;

  g_object_get (app->edges, "sigma", &sigma, "low-threshold", &low,
      "high-threshold", &high, NULL);
  g_autofree char *speed =
      g_strdup_printf ("%.1f fps on %s", app->frames_since_report / seconds,
          get_nick (app->edges, "active-backend"));
  g_autofree char *settings = g_strdup_printf (
      "sigma %.1f, thresholds %.0f and %.0f", sigma, low, high);
  g_autofree char *status = g_strjoin ("\n", speed, settings, NULL);
  g_object_set (app->status, "text", status, NULL);
  g_print (
      "%s | %s | min %d, max %d, mean %.1f\n", speed, settings, min, max, mean);

  app->frames_since_report = 0;
  g_timer_start (app->since_report);
}

static void
on_error (App *app, GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  gst_message_parse_error (message, &error, NULL);
  /* This is how a video sink says that its window was closed. */
  if (!GST_IS_VIDEO_SINK (message->src) ||
      !g_error_matches (
          error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND)) {
    g_printerr ("Error: %s\n", error->message);
    app->exit_status = EXIT_FAILURE;
  }
  g_main_loop_quit (app->loop);
}

static gboolean
on_message (GstBus *bus, GstMessage *message, gpointer user_data)
{
  App *app = user_data;
  g_autoptr (GError) warning = NULL;

  switch (GST_MESSAGE_TYPE (message)) {
    case GST_MESSAGE_ELEMENT:
      if (gst_message_has_name (message, "cudaminmax"))
        on_statistics (app, gst_message_get_structure (message));
      break;
    case GST_MESSAGE_NEW_CLOCK: /* The pipeline is starting to play. */
      g_timer_start (app->since_report);
      break;
    case GST_MESSAGE_WARNING:
      gst_message_parse_warning (message, &warning, NULL);
      g_printerr ("Warning: %s\n", warning->message);
      break;
    case GST_MESSAGE_ERROR:
      on_error (app, message);
      break;
    case GST_MESSAGE_EOS:
      g_main_loop_quit (app->loop);
      break;
    default:
      break;
  }
  return G_SOURCE_CONTINUE;
}

/* Runs once: a second Ctrl-C kills the program. */
static gboolean
on_interrupt (gpointer user_data)
{
  App *app = user_data;

  /* A file is complete only when its muxer has seen the end of the stream. */
  if (app->recording)
    gst_pad_send_event (app->input, gst_event_new_eos ());
  else
    g_main_loop_quit (app->loop);
  return G_SOURCE_REMOVE;
}

static void
toggle_output (GstElement *edges)
{
  gst_util_set_object_arg (G_OBJECT (edges), "output",
      g_str_equal (get_nick (edges, "output"), "mask") ? "overlay" : "mask");
}

static void
toggle_scope (GstElement *statistics, const char *nick)
{
  GParamSpecFlags *spec = G_PARAM_SPEC_FLAGS (
      g_object_class_find_property (G_OBJECT_GET_CLASS (statistics), "scopes"));
  guint scopes;

  g_object_get (statistics, "scopes", &scopes, NULL);
  g_object_set (statistics, "scopes",
      scopes ^ g_flags_get_value_by_nick (spec->flags_class, nick)->value,
      NULL);
}

static void
toggle_zebra (GstElement *overlay)
{
  double level;

  g_object_get (overlay, "zebra-level", &level, NULL);
  g_object_set (overlay, "zebra-level", level < 0 ? ZEBRA_LEVEL : -1.0, NULL);
}

static void
change (GstElement *edges, const char *property, double step)
{
  GParamSpecDouble *spec = G_PARAM_SPEC_DOUBLE (
      g_object_class_find_property (G_OBJECT_GET_CLASS (edges), property));
  double value;

  g_object_get (edges, property, &value, NULL);
  g_object_set (edges, property,
      CLAMP (value + step, spec->minimum, spec->maximum), NULL);
}

/* The high threshold stays three times the low one. */
static void
change_thresholds (GstElement *edges, double step)
{
  change (edges, "low-threshold", step);
  change (edges, "high-threshold", 3 * step);
}

/* The window's keys travel upstream as events. Properties may be set from any
 * thread, and take effect between two frames. */
static GstPadProbeReturn
on_upstream_event (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  App *app = user_data;
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);
  const char *key;

  if (gst_navigation_event_get_type (event) != GST_NAVIGATION_EVENT_KEY_PRESS ||
      !gst_navigation_event_parse_key_event (event, &key))
    return GST_PAD_PROBE_OK;

  if (g_str_equal (key, "o"))
    toggle_output (app->edges);
  else if (g_str_equal (key, "w"))
    toggle_scope (app->statistics, "waveform");
  else if (g_str_equal (key, "p"))
    toggle_scope (app->statistics, "parade");
  else if (g_str_equal (key, "v"))
    toggle_scope (app->statistics, "vectorscope");
  else if (g_str_equal (key, "z"))
    toggle_zebra (app->overlay);
  else if (g_str_equal (key, "Up"))
    change_thresholds (app->edges, THRESHOLD_STEP);
  else if (g_str_equal (key, "Down"))
    change_thresholds (app->edges, -THRESHOLD_STEP);
  else if (g_str_equal (key, "Right"))
    change (app->edges, "sigma", SIGMA_STEP);
  else if (g_str_equal (key, "Left"))
    change (app->edges, "sigma", -SIGMA_STEP);
  else if (g_str_equal (key, "q"))
    g_main_loop_quit (app->loop);
  return GST_PAD_PROBE_OK;
}

/* A mistyped name should neither open a window nor overwrite the output. */
static gboolean
check_exists (GstChildProxy *pipeline, const char *source, GError **error)
{
  g_autofree char *name = NULL;

  if (strstr (source, "://") || g_file_test (source, G_FILE_TEST_EXISTS))
    return TRUE;
  gst_child_proxy_get (pipeline, "source::safe-location", &name, NULL);
  g_set_error (error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
      "There is no camera or file at %s. "
      "\"ls /dev/video*\" lists the cameras that are plugged in.",
      name);
  return FALSE;
}

/* The user's text goes into properties, never into the description, where a
 * space or a '!' would have a meaning. */
static gboolean
build_pipeline (
    App *app, const char *source, const char *output, GError **error)
{
  g_autofree char *description = g_strjoin (" ! ", source ? SOURCE : PATTERN,
      FILTERS, output ? RECORDER : WINDOW, NULL);

  app->pipeline = gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!app->pipeline)
    return FALSE;

  GstChildProxy *children = GST_CHILD_PROXY (app->pipeline);
  if (source)
    gst_child_proxy_set (children, "source::location", source, NULL);
  else if (output)
    gst_child_proxy_set (
        children, "source::num-buffers", RECORDED_PATTERN_FRAMES, NULL);
  if (output)
    gst_child_proxy_set (children, "sink::location", output, NULL);

  g_autoptr (GstElement) input =
      gst_bin_get_by_name (GST_BIN (app->pipeline), "input");
  app->input = gst_element_get_static_pad (input, "sink");
  app->statistics = gst_bin_get_by_name (GST_BIN (app->pipeline), "statistics");
  app->overlay = gst_bin_get_by_name (GST_BIN (app->pipeline), "overlay");
  app->edges = gst_bin_get_by_name (GST_BIN (app->pipeline), "edges");
  app->status = gst_bin_get_by_name (GST_BIN (app->pipeline), "status");
  app->recording = output != NULL;
  return !source || check_exists (children, source, error);
}

static void
play (App *app)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (app->pipeline);

  app->loop = g_main_loop_new (NULL, FALSE);
  app->since_report = g_timer_new ();
  gst_bus_add_watch (bus, on_message, app);
  gst_pad_add_probe (app->input, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
      on_upstream_event, app, NULL);
  g_unix_signal_add (SIGINT, on_interrupt, app);

  g_print (app->recording
          ? "Recording until the video ends, or Ctrl-C.\n"
          : "In the window: Up and Down change the thresholds, Left and Right "
            "the smoothing, o shows only the edges, and q quits.\n"
            "w shows a waveform, p an RGB parade, v a vectorscope, and z "
            "zebras.\n");
  /* A failure to start arrives on the bus, with its reason. */
  gst_element_set_state (app->pipeline, GST_STATE_PLAYING);
  g_main_loop_run (app->loop);
  gst_element_set_state (app->pipeline, GST_STATE_NULL);

  gst_bus_remove_watch (bus);
  g_timer_destroy (app->since_report);
  g_main_loop_unref (app->loop);
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) options = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *output = NULL;
  g_auto (GStrv) sources = NULL;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
        "Record to a WebM file instead of opening a window", "FILE" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &sources },
    { NULL },
  };
  App app = { .exit_status = EXIT_SUCCESS };

  setlocale (LC_ALL, "");
  options = g_option_context_new ("[CAMERA|FILE|URI]");
  g_option_context_add_main_entries (options, entries, NULL);
  g_option_context_add_group (options, gst_init_get_option_group ());
  if (!g_option_context_parse (options, &argc, &argv, &error) ||
      !build_pipeline (&app, sources ? sources[0] : NULL, output, &error)) {
    g_printerr ("Error: %s\n", error->message);
    return EXIT_FAILURE;
  }

  play (&app);

  gst_object_unref (app.input);
  gst_object_unref (app.statistics);
  gst_object_unref (app.overlay);
  gst_object_unref (app.edges);
  gst_object_unref (app.status);
  gst_object_unref (app.pipeline);
  return app.exit_status;
}
