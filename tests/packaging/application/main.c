/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An application with the plugin linked in. It runs the pipeline that its
 * arguments describe, to its end. */

#include <gst/gst.h>
#include <stdlib.h>

GST_PLUGIN_STATIC_DECLARE (cudafilters);

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  gst_init (&argc, &argv);
  GST_PLUGIN_STATIC_REGISTER (cudafilters);

  g_autoptr (GstElement) pipeline =
      gst_parse_launchv ((const char **) argv + 1, &error);
  if (error) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
          GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state (pipeline, GST_STATE_NULL);

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
