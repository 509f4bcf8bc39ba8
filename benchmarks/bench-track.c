/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times cudatrack on crowds that walk across eight lines. The time of a frame
 * includes its message, its metas and its events, and freeing all of them. */
#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <math.h>

#define WIDTH 3840
#define HEIGHT 2160
#define N_FRAMES 400
#define PER_ROW 40
/* The first crowd's target is in microseconds, and the second's is a multiple
 * of the first one's time. */
#define TARGET 150
#define TARGET_FACTOR 15

static GstBusSyncReply
note_count (GstBus *bus, GstMessage *message, gpointer count)
{
  if (gst_message_has_name (message, "cudatrack"))
    gst_structure_get_int (gst_message_get_structure (message), "count", count);
  gst_message_unref (message);
  return GST_BUS_DROP;
}

/* Each row of the crowd sways from side to side, out of step with the next. */
static GstBuffer *
new_frame (GstBuffer *pixels, int index, int n_objects)
{
  GstBuffer *buffer = gst_buffer_copy (pixels);

  GST_BUFFER_PTS (buffer) = index * GST_SECOND / 30;
  for (int i = 0; i < n_objects; i++) {
    int row = i / PER_ROW;
    int x = 200 + i % PER_ROW * 85 + lrint (150 * sin (index / 50.0 + row));

    gst_video_region_of_interest_meta_add_param (
        gst_buffer_add_video_region_of_interest_meta (
            buffer, "person", x, row * 85, 30, 70),
        gst_structure_new (
            "detection", "confidence", G_TYPE_DOUBLE, 0.9, NULL));
  }
  return buffer;
}

static int
compare_times (gconstpointer a, gconstpointer b)
{
  GstClockTimeDiff difference =
      GST_CLOCK_DIFF (*(const GstClockTime *) b, *(const GstClockTime *) a);

  return (difference > 0) - (difference < 0);
}

/* Returns the median time of a frame, in microseconds. */
static double
measure (int n_objects)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("cudatrack", NULL);
  g_autoptr (GstBuffer) pixels =
      gst_buffer_new_allocate (NULL, (gsize) WIDTH * HEIGHT, NULL);
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (GstBus) bus = gst_bus_new ();
  GstClockTime times[N_FRAMES];
  int count = 0;

  if (!element)
    g_error ("There is no cudatrack; set GST_PLUGIN_PATH");
  for (int i = 1; i <= 8; i++)
    g_string_append_printf (
        lines, "l%d,points=<%d%%,0,%d%%,100%%>;", i, 11 * i, 11 * i);
  g_object_set (gst_object_ref_sink (element), "lines", lines->str, NULL);
  gst_bus_set_sync_handler (bus, note_count, &count, NULL);
  gst_element_set_bus (element, bus);

  GstHarness *harness = gst_harness_new_with_element (element, "sink", "src");
  gst_harness_set_src_caps (harness,
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "GRAY8",
          "width", G_TYPE_INT, WIDTH, "height", G_TYPE_INT, HEIGHT, "framerate",
          GST_TYPE_FRACTION, 30, 1, NULL));
  for (int i = 0; i < N_FRAMES; i++) {
    GstBuffer *in = new_frame (pixels, i, n_objects);
    GstClockTime start = gst_util_get_timestamp ();

    gst_buffer_unref (gst_harness_push_and_pull (harness, in));
    times[i] = gst_util_get_timestamp () - start;
  }
  gst_harness_teardown (harness);

  if (count != n_objects)
    g_error ("%d of %d objects were followed", count, n_objects);
  qsort (times, N_FRAMES, sizeof *times, compare_times);
  GstClockTime median = times[N_FRAMES / 2];
  return (double) median / GST_USECOND;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  double few = measure (100), many = measure (1000);
  g_print ("| cudatrack with 8 lines | Microseconds | Target | Met "
           "|\n|---|---|---|---|\n");
  g_print ("| 100 objects | %.0f | %d | %s |\n", few, TARGET,
      few <= TARGET ? "yes" : "no");
  g_print ("| 1000 objects | %.0f | %.0f | %s |\n", many, TARGET_FACTOR * few,
      many <= TARGET_FACTOR * few ? "yes" : "no");
  return 0;
}
