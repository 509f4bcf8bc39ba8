/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Feeds frames from the application through two pipelines that share the
 * application's CUDA context, and reads each result's statistics from its
 * meta. Without a GPU, the same code runs on the CPU back end. */

#include <gst/app/app.h>
#include <stdlib.h>

#ifdef HAVE_GST_CUDA
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>
#endif

#define WIDTH 320
#define HEIGHT 240
#define FRAMES 5

typedef struct {
  const char *name, *filters;
  GstElement *pipeline, *source, *sink;
} Chain;

/* Returns NULL where there is no GPU. */
static GstContext *
create_cuda_context (void)
{
#ifdef HAVE_GST_CUDA
  GstCudaContext *cuda;

  if (gst_cuda_load_library () && (cuda = gst_cuda_context_new (0))) {
    GstContext *context = gst_context_new_cuda_context (cuda);

    gst_object_unref (cuda);
    return context;
  }
#endif
  return NULL;
}

/* Returns FALSE if there was an error on the bus. */
static gboolean
drain_bus (const Chain *chain)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (chain->pipeline);
  GstMessage *message;
  gboolean ok = TRUE;

  while ((message = gst_bus_pop_filtered (
              bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING))) {
    g_autoptr (GError) error = NULL;

    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
      gst_message_parse_error (message, &error, NULL);
      ok = FALSE;
    } else {
      gst_message_parse_warning (message, &error, NULL);
    }
    g_printerr ("%s: %s\n", chain->name, error->message);
    gst_message_unref (message);
  }
  return ok;
}

static gboolean
start (Chain *chain, GstContext *context)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *description = g_strdup_printf (
      "appsrc name=source format=time "
      "caps=video/x-raw,format=GRAY8,width=%d,height=%d,framerate=30/1 ! "
      "%s ! cudaminmax post-messages=false ! appsink name=sink sync=false",
      WIDTH, HEIGHT, chain->filters);

  chain->pipeline = gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!chain->pipeline) {
    g_printerr ("%s: %s\n", chain->name, error->message);
    return FALSE;
  }
  chain->source = gst_bin_get_by_name (GST_BIN (chain->pipeline), "source");
  chain->sink = gst_bin_get_by_name (GST_BIN (chain->pipeline), "sink");

  /* The context must be set before the pipeline starts. Otherwise the elements
   * use the device's primary context. */
  if (context)
    gst_element_set_context (chain->pipeline, context);
  gst_element_set_state (chain->pipeline, GST_STATE_PLAYING);
  return drain_bus (chain);
}

static void
stop (Chain *chain)
{
  if (chain->pipeline)
    gst_element_set_state (chain->pipeline, GST_STATE_NULL);
  gst_clear_object (&chain->source);
  gst_clear_object (&chain->sink);
  gst_clear_object (&chain->pipeline);
}

/* The frame is black, with one bright pixel that moves. */
static GstBuffer *
draw_frame (int number)
{
  guint8 *pixels = g_malloc0 (WIDTH * HEIGHT);
  GstBuffer *frame = gst_buffer_new_wrapped (pixels, WIDTH * HEIGHT);

  pixels[100 * WIDTH + 50 + 10 * number] = 90;
  GST_BUFFER_PTS (frame) = gst_util_uint64_scale (number, GST_SECOND, 30);
  return frame;
}

/* Reading the meta maps nothing, so the result stays on the device. */
static gboolean
process (const Chain *chain, int number)
{
  g_autoptr (GstSample) sample = NULL;
  int max, x, y;

  gst_app_src_push_buffer (GST_APP_SRC (chain->source), draw_frame (number));
  while (!sample) {
    sample = gst_app_sink_try_pull_sample (
        GST_APP_SINK (chain->sink), 100 * GST_MSECOND);
    if (!drain_bus (chain))
      return FALSE;
  }

  GstCustomMeta *meta = gst_buffer_get_custom_meta (
      gst_sample_get_buffer (sample), "GstCudaMinMaxMeta");
  gst_structure_get (gst_custom_meta_get_structure (meta), "max", G_TYPE_INT,
      &max, "max-x", G_TYPE_INT, &x, "max-y", G_TYPE_INT, &y, NULL);
  g_print (
      "%s, frame %d: max %d at (%d, %d)\n", chain->name, number, max, x, y);
  return TRUE;
}

/* Asks the elements, as a neighbour would, which context they work in. */
static gboolean
uses_context (const Chain *chain, const GstContext *context)
{
  const char *type = gst_context_get_context_type (context);
  g_autoptr (GstQuery) query = gst_query_new_context (type);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (chain->sink, "sink");
  GstContext *answer;

  if (!gst_pad_peer_query (pad, query))
    return FALSE;
  gst_query_parse_context (query, &answer);
  return gst_structure_is_equal (
      gst_context_get_structure (answer), gst_context_get_structure (context));
}

int
main (int argc, char **argv)
{
  Chain chains[] = {
    { "blur", "cudabox radius=1" },
    { "edges", "cudasobel direction=x" },
  };
  const int n_chains = G_N_ELEMENTS (chains);
  gboolean ok = TRUE;

  gst_init (&argc, &argv);
  g_autoptr (GstContext) context = create_cuda_context ();

  for (int i = 0; ok && i < n_chains; i++)
    ok = start (&chains[i], context);

  for (int number = 0; number < FRAMES; number++)
    for (int i = 0; ok && i < n_chains; i++)
      ok = process (&chains[i], number);

  for (int i = 0; i < n_chains; i++) {
    if (ok)
      g_print ("%s ran %s the application's CUDA context\n", chains[i].name,
          context && uses_context (&chains[i], context) ? "in" : "without");
    stop (&chains[i]);
  }
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
