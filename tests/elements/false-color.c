/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check cudarescale's exposure bands, and their legend. */
#include "tests/support/rig.h"

#define RGB_OUT "video/x-raw,format=RGB"

/* These are the manual's bands as 8-bit gray, from the top down. */
static const struct {
  int first, last, color;
} bands[] = {
  { 253, 255, 0xff0000 },
  { 248, 252, 0xffff00 },
  { 133, 142, 0xff80c0 },
  { 97, 107, 0x00c000 },
  { 7, 10, 0x0060ff },
  { 0, 6, 0x9000c0 },
};

static int
color_of (int gray)
{
  for (gsize i = 0; i < G_N_ELEMENTS (bands); i++) {
    if (gray >= bands[i].first && gray <= bands[i].last)
      return bands[i].color;
  }
  return gray * 0x010101;
}

static const GstVideoFormat formats[] = { FORMAT (GRAY8), FORMAT (GRAY16_LE),
  FORMAT (NV12), FORMAT (P010_10LE), FORMAT (RGBA) };

/* The ramp also has the values below black and above white. */
TEST_EACH (test_bands_follow_the_range, format, formats)
{
  g_autoptr (RefPicture) in = picture_new_flat (format, 256, 2, 0);
  int black = ref_picture_black (in), span = ref_picture_white (in) - black;
  int step = ref_picture_max_value (in) / 255;

  for (int x = 0; x < 256; x++)
    ref_picture_set_gray (in, x, 0, x * step);

  g_autoptr (RefPicture) out =
      process ("cudarescale palette=false-color", in, RGB_OUT);
  for (int x = 0; x < 256; x++) {
    int gray = (510 * (x * step - black) + span) / (2 * span);

    /* Either neighbour is right for a gray that lies exactly between two. */
    if ((510 * (x * step - black) + span) % (2 * span) != 0)
      fail_unless_equals_int_hex (
          picture_color_at (out, x, 0), color_of (CLAMP (gray, 0, 255)));
  }
}

/* Returns the first row that has @color, or -1. */
static int
find_row (const RefPicture *picture, int color)
{
  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++) {
      if (picture_color_at (picture, x, y) == color)
        return y;
    }
  }
  return -1;
}

TEST (test_legend_lists_the_bands_in_order)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 70);
  g_autoptr (RefPicture) out =
      process ("cudarescale palette=false-color ! cudaoverlay", in, RGB_OUT);
  g_autoptr (RefPicture) hidden = process (
      "cudarescale palette=false-color ! cudaoverlay show=zones", in, RGB_OUT);
  int last = -1;

  for (gsize i = 0; i < G_N_ELEMENTS (bands); i++) {
    fail_unless (find_row (out, bands[i].color) > last);
    last = find_row (out, bands[i].color);
  }
  assert_flat (hidden, 1, 70);
}

/* The legend is in percent of the picture, whatever unit an analyser has. */
TEST (test_legend_ignores_units)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 640, 360, 70);
  g_autoptr (RefPicture) plain =
      process ("cudarescale palette=false-color ! cudaoverlay", in, RGB_OUT);
  g_autoptr (RefPicture) measured =
      process ("cudaminmax value-scale=3 unit=K"
               " ! cudarescale palette=false-color ! cudaoverlay show=scale",
          in, RGB_OUT);

  assert_picture (plain, measured, 0, "the legend");
}
