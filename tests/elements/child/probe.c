/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This program reports how the plugin behaves in a process of its own.
 *
 *   probe list                 makes each element
 *   probe run PROPERTIES       plays all of them, each with these properties
 *   probe clash FIRST SECOND   loads two plugins that both have a cudascale */
#include "config.h"

#include <dlfcn.h>
#include <gst/gst.h>
#include <stdlib.h>
#include <unistd.h>

#define ELEMENT_NAME(name) "cuda" #name,
static const char *const names[] = { CF_FOR_EACH_FILTER (ELEMENT_NAME) };

static GstElement *
make (const char *name)
{
  GstElement *element = gst_element_factory_make (name, NULL);

  if (!element)
    g_error ("There is no %s", name);
  return gst_object_ref_sink (element);
}

static void
list (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    gst_object_unref (make (names[i]));
  g_print ("listed, driver %s\n",
      dlopen ("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) ? "loaded"
                                                       : "untouched");
}

/* Returns whether more will follow. */
static gboolean
print_message (GstMessage *message)
{
  GstMessageType type = GST_MESSAGE_TYPE (message);
  g_autoptr (GError) error = NULL;

  if (type == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  else if (type == GST_MESSAGE_WARNING)
    gst_message_parse_warning (message, &error, NULL);
  g_print ("%s: %s\n", gst_message_type_get_name (type),
      error ? error->message : "reached");
  gst_message_unref (message);
  return type == GST_MESSAGE_WARNING;
}

static void
run (const char *properties)
{
  g_autoptr (GString) line = g_string_new ("videotestsrc num-buffers=2 ! ");

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    g_string_append_printf (
        line, "%s name=%s %s ! ", names[i], names[i], properties);
  g_string_append (line, "fakesink");

  g_autoptr (GstElement) pipeline =
      gst_object_ref_sink (gst_parse_launch (line->str, NULL));
  if (gst_element_set_state (pipeline, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE)
    g_print ("refused\n");
  while (print_message (gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline),
      GST_CLOCK_TIME_NONE,
      GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_EOS)))
    continue;

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autoptr (GstElement) element =
        gst_bin_get_by_name (GST_BIN (pipeline), names[i]);
    g_auto (GValue) backend = G_VALUE_INIT;

    g_object_get_property (G_OBJECT (element), "active-backend", &backend);

    g_autofree char *nick = gst_value_serialize (&backend);
    g_print ("%s ", nick);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_bus_set_flushing (GST_ELEMENT_BUS (pipeline), TRUE);
}

static void
clash (char **plugins)
{
  GstElement *scalers[2];
  static gpointer factories[2];

  for (int i = 0; i < 2; i++) {
    g_autoptr (GstPlugin) plugin = gst_plugin_load_by_name (plugins[i]);

    if (!plugin)
      g_error ("The plugin %s does not load", plugins[i]);
    scalers[i] = make ("cudascale");
    factories[i] = gst_element_get_factory (scalers[i]);
    if (factories[i])
      g_object_add_weak_pointer (factories[i], &factories[i]);
  }

  for (int i = 0; i < 2; i++) {
    g_print ("%s\n", factories[i] ? GST_OBJECT_NAME (factories[i]) : "freed");
    gst_object_unref (scalers[i]);
  }

  g_autoptr (GstElement) ours = make ("cudarescale");
  GstElementFactory *factory = gst_element_get_factory (ours);
  g_print ("%s from %s\n", GST_OBJECT_NAME (factory),
      gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory)));
}

int
main (int argc, char **argv)
{
  /* A hang or a GLib warning ends the process with a signal. */
  alarm (60);
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  gst_init (NULL, NULL);

  if (argc == 2 && g_str_equal (argv[1], "list"))
    list ();
  else if (argc == 3 && g_str_equal (argv[1], "run"))
    run (argv[2]);
  else if (argc == 4 && g_str_equal (argv[1], "clash"))
    clash (argv + 2);
  else
    return EXIT_FAILURE;
  return EXIT_SUCCESS;
}
