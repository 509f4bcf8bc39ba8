/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels and the reference each describe the layout of a format. This test
 * compares both with GStreamer's own unpacking. */
#include "gst/engine/gstcfformat.h"
#include "kernels/pixel/view.h"
#include "tests/reference/picture.h"

/* The size is even, because some versions of GStreamer unpack an odd last pixel
 * wrongly. */
#define WIDTH 6
#define HEIGHT 4

static int
read_as_kernels_do (const CfImage *image, int c, int x, int y)
{
  const CfComponent *component = &image->format.component[c];
  CfView view = cf_view_new (
      image, c, &(CfRect){ 0, 0, WIDTH, HEIGHT }, (CfOrientation){ 0 });

  return cf_view_get (&view, x >> component->x_shift, y >> component->y_shift);
}

static int
read_as_gstreamer_does (const GstVideoFrame *frame, int c, int x, int y)
{
  const GstVideoFormatInfo *finfo = frame->info.finfo;
  guint16 line[4 * WIDTH];
  int index = 4 * x + (c + 1) % 4; /* Alpha comes first. */

  finfo->unpack_func (finfo, GST_VIDEO_PACK_FLAG_NONE, line,
      (gpointer *) frame->data, frame->info.stride, 0, y, WIDTH);
  return finfo->depth[0] == 8 ? ((guint8 *) line)[index]
                              : line[index] >> (16 - finfo->depth[c]);
}

static void
test_format (gconstpointer name)
{
  g_autoptr (RefPicture) picture = ref_picture_new_format (
      gst_video_format_from_string (name), WIDTH, HEIGHT);
  GstVideoFrame frame = { .info = picture->info };
  g_autofree guint8 *data = g_malloc0 (frame.info.size);
  CfImage image;

  for (guint p = 0; p < GST_VIDEO_FRAME_N_PLANES (&frame); p++)
    frame.data[p] = data + frame.info.offset[p];
  ref_picture_fill (picture, REF_PATTERN_RANDOM, 1);
  ref_picture_pack (picture, &frame);
  gst_cf_image_init (&image, &frame.info, data);
  g_assert_cmpint (image.format.n_components, ==, picture->n_components);

  for (int c = 0; c < picture->n_components; c++) {
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
      int x = i % WIDTH, y = i / WIDTH;
      int value = REF_SAMPLE (picture, c, x >> picture->component[c].x_shift,
          y >> picture->component[c].y_shift);

      if (c < (int) GST_VIDEO_FRAME_N_COMPONENTS (&frame))
        g_assert_cmpint (read_as_gstreamer_does (&frame, c, x, y), ==, value);
      g_assert_cmpint (read_as_kernels_do (&image, c, x, y), ==, value);
    }
  }
}

int
main (int argc, char **argv)
{
  g_auto (GStrv) names =
      g_strsplit (GST_CF_FORMATS ", " GST_CF_RGB10_FORMATS, ", ", -1);

  g_test_init (&argc, &argv, NULL);
  for (char **name = names; *name; name++) {
    g_autofree char *path = g_strconcat ("/formats/", *name, NULL);

    g_test_add_data_func (path, *name, test_format);
  }
  return g_test_run ();
}
