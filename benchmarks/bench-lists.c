/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times the host's work on long lists of results. The time of a frame includes
 * its message, its metas and its events, and freeing all of them. */
#include "benchmarks/report.h"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>
#include <math.h>

#define N_FRAMES 400
#define PER_ROW 40

/* The first crowd's target is in microseconds, and the second's is a multiple
 * of the first one's time. */
#define CROWD_TARGET 150
#define CROWD_FACTOR 15
#define BLOBS_TARGET 80

typedef struct {
  const char *line;
  int width, height;
  int n_objects; /* The last element must count this many. */
  int n_regions;
} Job;

static GstBusSyncReply
note_count (GstBus *bus, GstMessage *message, gpointer count)
{
  if (message->type == GST_MESSAGE_ELEMENT)
    gst_structure_get_int (gst_message_get_structure (message), "count", count);
  gst_message_unref (message);
  return GST_BUS_DROP;
}

/* Each square of 2x2 pixels has one white pixel, which is a blob. */
static GstBuffer *
new_dots (int width, int height)
{
  guint8 *pixels = g_malloc ((gsize) width * height);

  for (int i = 0; i < width * height; i++)
    pixels[i] = i % 2 && i / width % 2 ? G_MAXUINT8 : 0;
  return gst_buffer_new_wrapped (pixels, (gsize) width * height);
}

/* Each row of the crowd sways from side to side, out of step with the next. */
static GstBuffer *
new_frame (GstBuffer *pixels, int index, int n_regions)
{
  GstBuffer *buffer = gst_buffer_copy (pixels);

  GST_BUFFER_PTS (buffer) = index * GST_SECOND / 30;
  for (int i = 0; i < n_regions; i++) {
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

/* Returns the median time of a frame, in microseconds. */
static double
measure (Job job)
{
  GstHarness *harness = gst_harness_new_parse (job.line);
  g_autoptr (GstBuffer) pixels = new_dots (job.width, job.height);
  g_autoptr (GstBus) bus = gst_bus_new ();
  double times[N_FRAMES];
  int count = 0;

  if (!harness)
    g_error ("There is no %s; set GST_PLUGIN_PATH", job.line);
  gst_bus_set_sync_handler (bus, note_count, &count, NULL);
  gst_element_set_bus (harness->element, bus);
  gst_harness_set_src_caps (harness,
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "GRAY8",
          "width", G_TYPE_INT, job.width, "height", G_TYPE_INT, job.height,
          "framerate", GST_TYPE_FRACTION, 30, 1, NULL));
  for (int i = 0; i < N_FRAMES; i++) {
    GstBuffer *in = new_frame (pixels, i, job.n_regions);
    GstClockTime start = gst_util_get_timestamp ();

    gst_buffer_unref (gst_harness_push_and_pull (harness, in));
    times[i] = (double) (gst_util_get_timestamp () - start) / GST_USECOND;
  }
  gst_harness_teardown (harness);

  if (count != job.n_objects)
    g_error ("%d of %d objects were counted", count, job.n_objects);
  return report_percentile (times, N_FRAMES, 0.5);
}

static double
measure_crowd (int n_objects)
{
  g_autoptr (GString) line = g_string_new ("cudatrack lines=");

  for (int i = 1; i <= 8; i++)
    g_string_append_printf (
        line, "l%d,points=<%d%%,0,%d%%,100%%>;", i, 11 * i, 11 * i);
  return measure ((Job){ line->str, 3840, 2160, n_objects, n_objects });
}

/* The frame is so small that its pixels take next to no time. */
static double
measure_blobs (const char *line)
{
  return measure ((Job){ line, 32, 32, 256 });
}

static void
add_row (const char *name, double microseconds, double target)
{
  report_add_row (
      (ReportCell[]){ { name }, { NULL, microseconds }, { NULL, target },
          { isnan (target)                ? "-"
                  : microseconds > target ? "MISSED"
                                          : "met" } });
}

int
main (int argc, char **argv)
{
  static const ReportColumn columns[] = { { "list", -36 }, { "us", 8 },
    { "target_us", 10 }, { "target", -7 } };

  g_setenv ("GST_CUDAFILTERS_BACKEND", "cpu", TRUE);
  gst_init (&argc, &argv);
  report_start (columns, G_N_ELEMENTS (columns));

  double few = measure_crowd (100);
  add_row ("100 objects and 8 lines", few, CROWD_TARGET);
  add_row (
      "1000 objects and 8 lines", measure_crowd (1000), CROWD_FACTOR * few);
  add_row ("256 blobs", measure_blobs ("cudablobs min-area=1"), BLOBS_TARGET);
  add_row ("256 blobs, through two more filters",
      measure_blobs ("cudablobs min-area=1 ! cudabox ! cudasobel"), NAN);
  report_finish (NULL);
  return EXIT_SUCCESS;
}
