/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfpng.h"

#include <gst/video/video.h>

#define COLOR_TYPE_OFFSET 25
#define COLOR_TYPE_RGB 2

G_DEFINE_QUARK (gst_cf_png_alpha_comes_first, alpha_comes_first)

static GstPadProbeReturn
read_header (GstPad *pad, GstPadProbeInfo *info, gpointer pngdec)
{
  GstPluginFeature *factory =
      GST_PLUGIN_FEATURE (gst_element_get_factory (pngdec));
  guint8 type = 0;

  gst_buffer_extract (info->data, COLOR_TYPE_OFFSET, &type, 1);
  g_object_set_qdata (pngdec, alpha_comes_first_quark (),
      GINT_TO_POINTER (type == COLOR_TYPE_RGB &&
          !gst_plugin_feature_check_version (factory, 1, 22, 4)));
  return GST_PAD_PROBE_OK;
}

/* pngdec writes its last sample just past the end of the frame. */
static GstPadProbeReturn
ask_for_padding (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_QUERY_TYPE (info->data) == GST_QUERY_ALLOCATION)
    gst_query_add_allocation_param (info->data, NULL,
        &(GstAllocationParams){ .padding = sizeof (guint16) });
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
shift_back (GstPad *pad, GstPadProbeInfo *info, gpointer pngdec)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  gsize step = g_object_get_qdata (pngdec, alpha_comes_first_quark ()) ? 1 : 4;
  GstVideoInfo video;
  GstMapInfo map;

  if (!gst_video_info_from_caps (&video, caps) ||
      video.finfo->format != GST_VIDEO_FORMAT_ARGB64 ||
      !gst_buffer_map (info->data, &map, GST_MAP_READWRITE))
    return GST_PAD_PROBE_OK;

  guint16 *samples = (guint16 *) map.data;
  gsize count = MIN (map.size + sizeof *samples, map.maxsize) / sizeof *samples;
  for (gsize i = 0; i + step < count; i += step)
    samples[i] = samples[i + step];
  gst_buffer_unmap (info->data, &map);
  return GST_PAD_PROBE_OK;
}

void
gst_cf_png_repair (GstElement *pngdec)
{
  GstPad *srcpad = GST_VIDEO_DECODER_SRC_PAD (pngdec);

  gst_pad_add_probe (GST_VIDEO_DECODER_SINK_PAD (pngdec),
      GST_PAD_PROBE_TYPE_BUFFER, read_header, pngdec, NULL);
  gst_pad_add_probe (srcpad,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
      ask_for_padding, NULL, NULL);
  gst_pad_add_probe (
      srcpad, GST_PAD_PROBE_TYPE_BUFFER, shift_back, pngdec, NULL);
}
