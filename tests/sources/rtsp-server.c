/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Usage: rtsp-server PORT tcp|udp PIPELINE [USER PASSWORD]
 * Serves PIPELINE at rtsp://127.0.0.1:PORT/video, and prints its port. */
#include <gst/rtsp-server/rtsp-server.h>
#include <stdlib.h>

static void
require_password (GstRTSPServer *server, GstRTSPMediaFactory *factory,
    const char *user, const char *password)
{
  g_autoptr (GstRTSPAuth) auth = gst_rtsp_auth_new ();
  g_autoptr (GstRTSPToken) token = gst_rtsp_token_new (
      GST_RTSP_TOKEN_MEDIA_FACTORY_ROLE, G_TYPE_STRING, "viewer", NULL);
  g_autofree char *basic = gst_rtsp_auth_make_basic (user, password);

  gst_rtsp_auth_add_basic (auth, basic, token);
  gst_rtsp_server_set_auth (server, auth);
  gst_rtsp_media_factory_add_role (factory, "viewer",
      GST_RTSP_PERM_MEDIA_FACTORY_ACCESS, G_TYPE_BOOLEAN, TRUE,
      GST_RTSP_PERM_MEDIA_FACTORY_CONSTRUCT, G_TYPE_BOOLEAN, TRUE, NULL);
}

static GstPadProbeReturn
fill_timestamp (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (!GST_BUFFER_PTS_IS_VALID (info->data)) {
    info->data = gst_buffer_make_writable (info->data);
    GST_BUFFER_PTS (info->data) = GST_BUFFER_DTS (info->data);
  }
  return GST_PAD_PROBE_OK;
}

/* A looped byte stream has only decoding times. */
static void
configure (GstRTSPMediaFactory *factory, GstRTSPMedia *media, gpointer unused)
{
  g_autoptr (GstElement) bin = gst_rtsp_media_get_element (media);
  g_autoptr (GstElement) payloader =
      gst_bin_get_by_name (GST_BIN (bin), "pay0");

  gst_pad_add_probe (payloader->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      fill_timestamp, NULL, NULL);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  g_assert (argc == 4 || argc == 6);

  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);
  g_autoptr (GstRTSPServer) server = gst_rtsp_server_new ();
  g_autoptr (GstRTSPMountPoints) mounts =
      gst_rtsp_server_get_mount_points (server);
  GstRTSPMediaFactory *factory = gst_rtsp_media_factory_new ();

  gst_rtsp_media_factory_set_launch (factory, argv[3]);
  gst_rtsp_media_factory_set_protocols (factory,
      g_str_equal (argv[2], "tcp") ? GST_RTSP_LOWER_TRANS_TCP
                                   : GST_RTSP_LOWER_TRANS_UDP);
  g_signal_connect (factory, "media-configure", G_CALLBACK (configure), NULL);
  if (argc == 6)
    require_password (server, factory, argv[4], argv[5]);
  gst_rtsp_mount_points_add_factory (mounts, "/video", factory);

  gst_rtsp_server_set_address (server, "127.0.0.1");
  gst_rtsp_server_set_service (server, argv[1]);
  if (!gst_rtsp_server_attach (server, NULL))
    return EXIT_FAILURE;
  g_print ("%d\n", gst_rtsp_server_get_bound_port (server));
  g_main_loop_run (loop);
  return EXIT_SUCCESS;
}
