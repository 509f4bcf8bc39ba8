/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/footage.h"

gboolean
can_play_cars (void)
{
  g_autoptr (GstCaps) h264 = gst_caps_new_empty_simple ("video/x-h264");
  GList *decoders = gst_element_factory_list_get_elements (
      GST_ELEMENT_FACTORY_TYPE_DECODER, GST_RANK_MARGINAL);
  GList *able =
      gst_element_factory_list_filter (decoders, h264, GST_PAD_SINK, FALSE);
  gboolean have_decoder = able != NULL;

  gst_plugin_feature_list_free (able);
  gst_plugin_feature_list_free (decoders);
  if (!have_decoder)
    check_report_missing ("an H.264 decoder");
  return check_have_media (CARS) && have_decoder &&
      check_have_elements ("decodebin qtdemux h264parse appsink");
}

Watch *
watch_cars (const char *line)
{
  g_autofree char *path = check_media_path (CARS);
  Watch *watch = watch_prepare ("filesrc name=file ! decodebin", line);

  g_object_set (pipeline_get (watch->pipeline, "file"), "location", path, NULL);
  watch_set_caps (watch, "out", "video/x-raw");
  pipeline_set_state (watch->pipeline, GST_STATE_PLAYING);
  return watch;
}

RefPicture *
read_car_frame (int index)
{
  g_autoptr (Watch) watch = watch_cars ("cudagray ! video/x-raw,format=GRAY8");

  for (int i = 0; i <= index; i++)
    fail_unless (watch_pull (watch));
  return g_steal_pointer (&watch->out);
}

RefPicture *
read_thermal_frame (void)
{
  g_autofree char *path = check_media_path (THERMAL);
  GstVideoInfo info;
  char *bytes;
  gsize size;

  gst_video_info_set_format (&info, FORMAT (GRAY16_LE), 320, 240);
  fail_unless (g_file_get_contents (path, &bytes, &size, NULL));

  g_autoptr (GstBuffer) file = gst_buffer_new_wrapped (bytes, size);
  return picture_from_default_layout (&info, file);
}
