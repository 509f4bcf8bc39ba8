/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/picture.h"

#include "tests/support/gpu.h"

#include <stdlib.h>

static char *contents;
static const guint8 *pixels;
static gsize width, height;

void
picture_load (const char *path)
{
  GError *error = NULL;
  gsize size = 0;
  char *next = NULL;

  g_file_get_contents (path, &contents, &size, &error);
  exit_on_error (error);
  if (g_str_has_prefix (contents, "P5")) {
    width = strtoul (contents + 2, &next, 10);
    height = strtoul (next, &next, 10);
    if (strtoul (next, &next, 10) == UINT8_MAX && *next)
      pixels = (const guint8 *) next + 1;
  }
  if (!pixels || !width || !height ||
      (gsize) (contents + size - next - 1) / width < height) {
    g_printerr ("%s is no binary PGM of 8 bits without comments\n", path);
    exit (EXIT_FAILURE);
  }
}

void
picture_draw (RefPicture *frame)
{
  int colors = GST_VIDEO_INFO_IS_RGB (&frame->info) ? 3 : 1;
  int black = ref_picture_black (frame),
      span = ref_picture_white (frame) - black;

  if (!pixels) {
    scene_draw_shapes (frame);
    return;
  }
  for (int c = 0; c < colors; c++) {
    for (int y = 0; y < frame->info.height; y++) {
      for (int x = 0; x < frame->info.width; x++)
        REF_SAMPLE (frame, c, x, y) =
            black + pixels[y % height * width + x % width] * span / UINT8_MAX;
    }
  }
}
