/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfdotfont.h"

#define GLYPH_WIDTH 5
#define GLYPH_HEIGHT 7
#define CELL_WIDTH (GLYPH_WIDTH + 1)
#define GLYPHS_PER_LINE 12
/* A capital is then about 0.7 of the font's size, as in most fonts. */
#define DOTS_PER_EM 10

/* The glyphs stand side by side, in the order of these characters. */
static const char characters[] =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ .,-+%:/_°()";
static const char *const glyphs[][GLYPH_HEIGHT] = {
  {
      " ###    #    ###  ####  #  #  #####  ###  #####  ###   ###    #   #### ",
      "#   #  ##   #   #     # #  #  #     #         # #   # #   #  # #  #   #",
      "#   # # #       #     # #  #  #     #        #  #   # #   # #   # #   #",
      "#   #   #     ##   ###  ##### ####  ####     #   ###   #### #   # #### ",
      "#   #   #    #        #    #      # #   #   #   #   #     # ##### #   #",
      "#   #   #   #         #    #      # #   #   #   #   #     # #   # #   #",
      " ###  ##### ##### ####     #  ####   ###    #    ###   ###  #   # #### ",
  },
  {
      " #### ####  ##### #####  #### #   #  ###      # #   # #     #   # #   #",
      "#     #   # #     #     #     #   #   #       # #  #  #     ## ## ##  #",
      "#     #   # #     #     #     #   #   #       # # #   #     # # # ##  #",
      "#     #   # ####  ####  #  ## #####   #       # ##    #     #   # # # #",
      "#     #   # #     #     #   # #   #   #       # # #   #     #   # #  ##",
      "#     #   # #     #     #   # #   #   #   #   # #  #  #     #   # #  ##",
      " #### ####  ##### #      #### #   #  ###   ###  #   # ##### #   # #   #",
  },
  {
      " ###  ####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####",
      "#   # #   # #   # #   # #       #   #   # #   # #   # #   # #   #     #",
      "#   # #   # #   # #   # #       #   #   # #   # #   #  # #   # #     # ",
      "#   # ####  #   # ####   ###    #   #   #  # #  #   #   #     #     #  ",
      "#   # #     # # # #  #      #   #   #   #  # #  # # #  # #    #    #   ",
      "#   # #     #  #  #   #     #   #   #   #   #   ## ## #   #   #   #    ",
      " ###  #      ## # #   # ####    #    ###    #   #   # #   #   #   #####",
  },
  {
      "                              ##  #           #        ##      #   #   ",
      "                          #   ##  #           #       #  #    #     #  ",
      "                          #      #    #      #        #  #   #       # ",
      "                   ###  #####   #           #          ##    #       # ",
      "                          #    #           #                 #       # ",
      "              #           #   #  ##   #   #                   #     #  ",
      "        #    #                #  ##       #     #####          #   #   ",
  },
};

/* A character without a glyph is drawn as an underscore. */
static gboolean
has_dot (gunichar character, int x, int y)
{
  const char *found =
      g_utf8_strchr (characters, -1, g_unichar_toupper (character));
  glong index = g_utf8_pointer_to_offset (
      characters, found ? found : strchr (characters, '_'));

  return x < GLYPH_WIDTH &&
      glyphs[index / GLYPHS_PER_LINE][y]
            [index % GLYPHS_PER_LINE * CELL_WIDTH + x] == '#';
}

const GstCfSprite *
gst_cf_dot_font_render (
    GstCfAtlas *atlas, const char *text, int size, int max_width)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  glong length;
  g_autofree gunichar *line = g_utf8_to_ucs4_fast (valid, -1, &length);
  int dot = MAX ((size + DOTS_PER_EM / 2) / DOTS_PER_EM, 1);
  int width = MIN (length * CELL_WIDTH * dot, max_width);
  int height = GLYPH_HEIGHT * dot;
  g_autofree guint8 *pixels = g_malloc ((gsize) width * height + 1);

  for (int i = 0; i < width * height; i++) {
    int x = i % width / dot;

    pixels[i] =
        255 * has_dot (line[x / CELL_WIDTH], x % CELL_WIDTH, i / width / dot);
  }
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
  return gst_cf_atlas_add (atlas, text,
      (GstCfSprite){ 0, width, height, 0, -height / 2, width }, 1, pixels,
      width);
}
