/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudaoverlay blends the overlays that other elements attach. */
#include "tests/support/rig.h"

#include <math.h>

#define RGB_OUT "video/x-raw,format=RGB"

static const struct {
  GstVideoOverlayFormatFlags flags;
  float alpha;
} blends[] = { { 0, 1 },
  { GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA, 1 },
  { GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA, 0.5F } };

TEST_EACH (test_compositions, blend, blends)
{
  g_autoptr (Rig) rig = rig_new ("cudaoverlay", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 64, 48, 1);
  g_autoptr (RefPicture) patch = picture_new_noise (FORMAT (BGRA), 30, 20, 2);
  g_autoptr (RefPicture) expected = ref_picture_copy (in);
  gboolean premultiplied =
      blend.flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA;

  /* The patch hangs over the left edge. */
  for (int i = 0; i < 3 * 30 * 20; i++) {
    int c = i % 3, x = i / 3 % 30, y = i / 3 / 30;
    double alpha = REF_SAMPLE (patch, 3, x, y) / 255.0 * blend.alpha,
           ink = REF_SAMPLE (patch, c, x, y) * alpha;

    if (premultiplied)
      ink = REF_SAMPLE (patch, c, x, y) = ink;
    if (x >= 5)
      REF_SAMPLE (expected, c, x - 5, y + 7) =
          lrint (ink + REF_SAMPLE (in, c, x - 5, y + 7) * (1 - alpha));
  }

  g_autoptr (GstBuffer) pixels = ref_picture_to_buffer (patch);
  gst_buffer_add_video_meta (pixels, 0, FORMAT (BGRA), 30, 20);
  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (pixels, -5, 7, 30, 20, blend.flags);
  gst_video_overlay_rectangle_set_global_alpha (rectangle, blend.alpha);
  g_autoptr (GstVideoOverlayComposition) composition =
      gst_video_overlay_composition_new (rectangle);
  GstBuffer *buffer = ref_picture_to_buffer (in);
  gst_buffer_add_video_overlay_composition_meta (buffer, composition);

  g_autoptr (GstBuffer) drawn = rig_convert (rig, &in->info, buffer);
  g_autoptr (RefPicture) out = rig_read (rig, drawn);
  assert_picture (expected, out, 2, "the blend");
  fail_if (gst_buffer_get_video_overlay_composition_meta (drawn));
}

static GstPadProbeReturn
count_compositions (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(int *) count += gst_buffer_get_video_overlay_composition_meta (
                        GST_PAD_PROBE_INFO_BUFFER (info)) != NULL;
  return GST_PAD_PROBE_OK;
}

TEST_IF (test_clockoverlay_leaves_blending_to_it,
    check_have_elements ("clockoverlay"))
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (RGB), 640, 360, 100);
  g_autoptr (RefPicture) expected =
      process ("clockoverlay time-format=Gate", in, RGB_OUT);
  g_autoptr (Rig) rig = rig_new (
      "cudabox ! clockoverlay time-format=Gate ! cudaoverlay name=last",
      RGB_OUT);
  g_autoptr (GstElement) last =
      gst_bin_get_by_name (GST_BIN (rig->bin), "last");
  int n_compositions = 0;

  gst_pad_add_probe (last->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      count_compositions, &n_compositions, NULL);
  g_autoptr (RefPicture) out = rig_process (rig, in);
  assert_equals_int (n_compositions, 1);
  fail_unless (pictures_differ (in, out), "nothing was drawn");
  assert_picture (expected, out, 2, rig->line);
}
