/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfcolortags.h"

#include "gst/source/gstcfsps.h"

/* Only the decodebin's streaming thread uses this. */
typedef struct {
  GstVideoColorimetry container;
  GstVideoColorRange sps_range;
} Tags;

static GstCaps *
peek_caps (GstPadProbeInfo *info)
{
  GstCaps *caps = NULL;

  if (GST_EVENT_TYPE (info->data) == GST_EVENT_CAPS)
    gst_event_parse_caps (info->data, &caps);
  return caps;
}

static GstVideoColorimetry
read_colorimetry (const GstCaps *caps)
{
  const char *text = gst_structure_get_string (
      gst_caps_get_structure (caps, 0), "colorimetry");
  GstVideoColorimetry colorimetry = { 0 };

  if (text)
    gst_video_colorimetry_from_string (&colorimetry, text);
  return colorimetry;
}

static void
replace_colorimetry (GstPadProbeInfo *info, GstVideoColorimetry colorimetry)
{
  g_autofree char *text = gst_video_colorimetry_to_string (&colorimetry);
  g_autoptr (GstCaps) caps = gst_caps_copy (peek_caps (info));

  if (text)
    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING, text, NULL);
  else
    gst_structure_remove_field (
        gst_caps_get_structure (caps, 0), "colorimetry");
  gst_event_take ((GstEvent **) &info->data, gst_event_new_caps (caps));
}

/* Without the container's tags, the parser puts the stream's into its caps. */
static GstPadProbeReturn
take_container_tags (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Tags *tags = user_data;
  GstCaps *caps = peek_caps (info);

  if (caps &&
      !gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "video/x-raw")) {
    tags->container = read_colorimetry (caps);
    replace_colorimetry (info, (GstVideoColorimetry){ 0 });
  }
  return GST_PAD_PROBE_OK;
}

/* Each member of GstVideoColorimetry is 0 if it is unknown. */
static int
first_known (int a, int b)
{
  return a ? a : b;
}

/* The range comes from the stream, but the container's other tags take
 * precedence. A VP9 stream, for example, cannot state its transfer function. */
static GstPadProbeReturn
merge_tags (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Tags *tags = user_data;
  GstCaps *caps = peek_caps (info);

  if (!caps)
    return GST_PAD_PROBE_OK;

  GstVideoColorimetry stream = read_colorimetry (caps);
  tags->sps_range =
      first_known (gst_cf_sps_find_range (caps, NULL), tags->sps_range);
  replace_colorimetry (info,
      (GstVideoColorimetry){
          first_known (tags->sps_range,
              first_known (stream.range, tags->container.range)),
          first_known (tags->container.matrix, stream.matrix),
          first_known (tags->container.transfer, stream.transfer),
          first_known (tags->container.primaries, stream.primaries),
      });
  return GST_PAD_PROBE_OK;
}

/* A byte stream has its SPS in its key frames, and not in its caps. */
static GstPadProbeReturn
follow_keyframes (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  Tags *tags = user_data;

  if (GST_BUFFER_FLAG_IS_SET (info->data, GST_BUFFER_FLAG_DELTA_UNIT))
    return GST_PAD_PROBE_OK;

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoColorRange range = caps ? gst_cf_sps_find_range (caps, info->data)
                                  : GST_VIDEO_COLOR_RANGE_UNKNOWN;
  if (range && range != read_colorimetry (caps).range) {
    tags->sps_range = range;
    gst_pad_send_event (pad, gst_event_new_caps (caps));
  }
  return GST_PAD_PROBE_OK;
}

static void
watch_decoder (GstBin *decodebin, GstElement *element, Tags *tags)
{
  GstElementFactory *factory = gst_element_get_factory (element);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, "sink");

  if (!pad ||
      !gst_element_factory_list_is_type (
          factory, GST_ELEMENT_FACTORY_TYPE_DECODER))
    return;
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, merge_tags, tags, NULL);
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, follow_keyframes, tags, NULL);
}

void
gst_cf_color_tags_correct (GstElement *decodebin)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (decodebin, "sink");
  Tags *tags = g_new0 (Tags, 1);

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      take_container_tags, tags, g_free);
  g_signal_connect (
      decodebin, "element-added", G_CALLBACK (watch_decoder), tags);
}
