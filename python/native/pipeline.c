/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/pipeline.h"

#include "gst/analysis/gstcforigin.h"

#define FIRST "cudafilters-first"
#define LAST "cudafilters-last"

/* What Python gets, unless the filters ask for something else. */
#define USUAL_CAPS "video/x-raw,format={RGB,GRAY8,GRAY16_LE}; other/tensors"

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

static int
decoder_precedence (const GValue *value)
{
  GstElementFactory *factory = g_value_get_object (value);

  if (!gst_element_factory_list_is_type (
          factory, GST_ELEMENT_FACTORY_TYPE_DECODER))
    return 0;
  return g_strcmp0 (plugin_of (factory), "nvcodec") == 0 &&
          gst_plugin_feature_get_rank (GST_PLUGIN_FEATURE (factory)) >=
              GST_RANK_PRIMARY
      ? 1
      : 2;
}

static gint
compare_decoders (gconstpointer a, gconstpointer b)
{
  return decoder_precedence (a) - decoder_precedence (b);
}

/* In GStreamer 1.22, NVDEC has libav's rank and loses the tie. The sort is
 * stable, and keeps parsers ahead of both. */
static GValueArray *
prefer_nvdec (GstElement *source, GstPad *pad, GstCaps *caps,
    GValueArray *factories, gpointer unused)
{
  if (!g_str_has_prefix (
          gst_structure_get_name (gst_caps_get_structure (caps, 0)), "video/"))
    return NULL;

  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  return g_value_array_sort (g_value_array_copy (factories), compare_decoders);
  G_GNUC_END_IGNORE_DEPRECATIONS
}

/* A decoder chooses its kind of memory before it is linked to the filters. */
static gboolean
answer_for_filters (GstElement *source, GstPad *pad, GstElement *asker,
    GstQuery *query, GstPad *filters)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_CAPS &&
      GST_IS_VIDEO_DECODER (asker) && gst_pad_query (filters, query);
}

static void
link_first_video (GstElement *source, GstPad *pad, GstPad *filters)
{
  if (gst_pad_is_linked (filters) ||
      GST_PAD_LINK_SUCCESSFUL (gst_pad_link (pad, filters)))
    return;

  g_autoptr (GstCaps) caps = gst_pad_query_caps (pad, NULL);
  g_autofree char *text = gst_caps_to_string (caps);
  GST_ELEMENT_ERROR (source, CORE, NEGOTIATION,
      ("The filters do not take the source's video, which is %s", text),
      (NULL));
}

static GstPadProbeReturn
mark_origin (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_add_custom_meta (info->data, GST_CF_ORIGIN_META);
  return GST_PAD_PROBE_OK;
}

static gboolean
add_source (Pipeline *self, const char *uri, GError **error)
{
  GstElement *source = add_element (self, "uridecodebin", error);
  g_autoptr (GstElement) first =
      gst_bin_get_by_name (GST_BIN (self->pipeline), FIRST);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (first, "sink");
  g_autoptr (GstCaps) video =
      gst_caps_from_string ("video/x-raw(ANY); video/x-bayer");

  if (!source)
    return FALSE;
  g_object_set (
      source, "uri", uri, "caps", video, "expose-all-streams", FALSE, NULL);
  g_signal_connect (source, "autoplug-sort", G_CALLBACK (prefer_nvdec), NULL);
  g_signal_connect (
      source, "autoplug-query", G_CALLBACK (answer_for_filters), pad);
  g_signal_connect (source, "pad-added", G_CALLBACK (link_first_video), pad);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, mark_origin, NULL, NULL);
  return TRUE;
}

/* Notes the untracked element, and returns whether any is ours. */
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
    Pipeline *self, const char *uri, const char *filters, GError **error)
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
      add_source (self, uri, error);
}
