/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/pipeline.h"

#include "include/gstcudafilters.h"

#define FIRST "cudafilters-first"
#define LAST "cudafilters-last"

/* Python gets these formats, unless the filters ask for something else. */
#define USUAL_CAPS "video/x-raw,format={RGB,GRAY8,GRAY16_LE}; other/tensors"

/* The appsink queues this many frames. A file is decoded ahead of its reader,
 * and a live source has a shorter queue to keep its latency low. */
#define QUEUED_OF_FILE 4
#define QUEUED_OF_LIVE 2

static const char *
plugin_of (GstElementFactory *factory)
{
  return factory
      ? gst_plugin_feature_get_plugin_name (GST_PLUGIN_FEATURE (factory))
      : NULL;
}

gboolean
pipeline_element_is_ours (GstElement *element)
{
  return g_strcmp0 (
             plugin_of (gst_element_get_factory (element)), "cudafilters") == 0;
}

/* The pipeline owns the result. */
static GstElement *
add_element (Pipeline *self, const char *name, GError **error)
{
  GstElement *element = gst_element_factory_make (name, NULL);

  if (element)
    gst_bin_add (GST_BIN (self->pipeline), element);
  else
    g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN,
        "GStreamer has no element \"%s\"", name);
  return element;
}

static GstPadProbeReturn
mark_origin (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_add_custom_meta (info->data, GST_CUDAFILTERS_ORIGIN_META);
  return GST_PAD_PROBE_OK;
}

/* Whether a network stream is live is known only at its first frame. */
static GstPadProbeReturn
size_queue (GstPad *pad, GstPadProbeInfo *info, gpointer sink)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;

  if (gst_pad_query (pad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);
  g_object_set (sink, "drop", is_live, "max-buffers",
      is_live ? QUEUED_OF_LIVE : QUEUED_OF_FILE, NULL);
  return GST_PAD_PROBE_REMOVE;
}

static gboolean
add_source (Pipeline *self, const char *location, GError **error)
{
  GstElement *source = add_element (self, "cudasrc", error);
  g_autoptr (GstElement) first =
      gst_bin_get_by_name (GST_BIN (self->pipeline), FIRST);

  if (!source)
    return FALSE;

  GstPad *pad = source->srcpads->data;
  g_object_set (source, "location", location, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, mark_origin, NULL, NULL);
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, size_queue, self->sink, NULL);
  if (gst_element_link (source, first))
    return TRUE;
  g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The filters do not take video");
  return FALSE;
}

/* Sets self->untracked, and returns whether any of the filters is ours. */
static gboolean
survey_filters (Pipeline *self)
{
  static const char *const untracked[] = { "aspectratiocrop", "videobox",
    "videocrop", "videoflip", NULL };
  gboolean has_ours = FALSE;

  for (GList *item = GST_BIN_CHILDREN (self->pipeline); item;
       item = item->next) {
    GstElementFactory *factory = gst_element_get_factory (item->data);

    has_ours |= pipeline_element_is_ours (item->data);
    if (factory && g_strv_contains (untracked, GST_OBJECT_NAME (factory)))
      self->untracked = g_intern_string (GST_OBJECT_NAME (factory));
  }
  return has_ours;
}

/* Each of our elements converts its own output, if it is asked to. */
static gboolean
add_sink (Pipeline *self, gboolean filters_convert, GError **error)
{
  g_autoptr (GstElement) last =
      gst_bin_get_by_name (GST_BIN (self->pipeline), LAST);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (last, "src");
  g_autoptr (GstCaps) usual = gst_caps_from_string (USUAL_CAPS);
  g_autoptr (GstCaps) possible = gst_pad_query_caps (pad, usual);
  GstElement *sink = add_element (self, "appsink", error), *before = last;

  if (!sink)
    return FALSE;
  if (!gst_caps_is_empty (possible) && !filters_convert) {
    before = add_element (self, "cudarescale", error);
    if (!before)
      return FALSE;
    gst_element_link (last, before);
  }

  g_object_set (sink, "sync", FALSE, "enable-last-sample", FALSE, "caps",
      gst_caps_is_empty (possible) ? NULL : usual, NULL);
  self->sink = GST_APP_SINK (sink);
  if (gst_element_link (before, sink))
    return TRUE;
  g_set_error_literal (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The filters put out nothing that can be read");
  return FALSE;
}

gboolean
pipeline_init (
    Pipeline *self, const char *location, const char *filters, GError **error)
{
  /* With an element at each end, the filters may begin and end with caps. */
  g_autofree char *description = g_strconcat ("identity name=" FIRST " ! ",
      filters, *filters ? " ! " : "", "identity name=" LAST, NULL);

  self->pipeline = gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!self->pipeline) {
    g_prefix_error (error, "In the filters \"%s\": ", filters);
    return FALSE;
  }

  gst_object_ref_sink (self->pipeline);
  return add_sink (self, survey_filters (self), error) &&
      add_source (self, location, error);
}
