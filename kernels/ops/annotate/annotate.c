/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/annotate/plan.h"

#include <string.h>

/* A dot grows by a pixel for each step of the frame's shorter side. */
#define PIXELS_PER_DOT_STEP 256

/* Glyphs stand side by side, a cell apart. The last two are the markers. */
static const char digit_names[] = "0123456789.";
static const char *const digits[CF_GLYPH_HEIGHT] = {
  " ###    #    ###  ####  #  #  #####  ###  #####  ###   ###       ",
  "#   #  ##   #   #     # #  #  #     #         # #   # #   #      ",
  "#   # # #       #     # #  #  #     #        #  #   # #   #      ",
  "#   #   #     ##   ###  ##### ####  ####     #   ###   ####      ",
  "#   #   #    #        #    #      # #   #   #   #   #     #      ",
  "#   #   #   #         #    #      # #   #   #   #   #     #      ",
  " ###  ##### ##### ####     #  ####   ###    #    ###   ###    #  ",
};

static const char letter_names[] = "AEIMNXds";
static const char *const letters[CF_GLYPH_HEIGHT] = {
  "  #   #####  ###  #   # #   # #   #            ",
  " # #  #       #   ## ## ##  # #   #   #   #####",
  "#   # #       #   # # # ##  #  # #   # #  #   #",
  "#   # ####    #   #   # # # #   #   #   # #   #",
  "##### #       #   #   # #  ##  # #   # #  #   #",
  "#   # #       #   #   # #  ## #   #   #   #####",
  "#   # #####  ###  #   # #   # #   #            ",
};

/* Leaves @glyph as it is for a character that the font lacks. */
static void
find_glyph (char character, uint8_t glyph[CF_GLYPH_HEIGHT])
{
  gboolean is_digit = strchr (digit_names, character) != NULL;
  const char *names = is_digit ? digit_names : letter_names;
  const char *name = strchr (names, character);

  for (int row = 0; name && row < CF_GLYPH_HEIGHT; row++) {
    const char *dots =
        (is_digit ? digits : letters)[row] + (name - names) * CF_CELL_WIDTH;

    for (int i = 0; i < CF_GLYPH_WIDTH; i++)
      glyph[row] = glyph[row] << 1 | (dots[i] == '#');
  }
}

/* The readout's size depends on the depth alone, so that it stays still. A
 * frame that it would mostly hide goes without. */
static void
lay_out_readout (CfDrawing *drawing, const CfStats *stats)
{
  const CfImage *image = &drawing->image;
  int places = g_snprintf (NULL, 0, "%d", cf_format_max_code (&image->format));
  uint64_t tenths =
      (10 * stats->sum + stats->count / 2) / MAX (stats->count, 1);
  char lines[CF_READOUT_LINES][CF_READOUT_COLUMNS + 1];

  g_snprintf (lines[0], sizeof lines[0], "MIN  %*d d", places, stats->min);
  g_snprintf (lines[1], sizeof lines[1], "MAX  %*d s", places, stats->max);
  g_snprintf (lines[2], sizeof lines[2], "MEAN %*d.%d", places,
      (int) (tenths / 10), (int) (tenths % 10));
  for (int line = 0; line < CF_READOUT_LINES; line++) {
    for (int i = 0; lines[line][i]; i++)
      find_glyph (lines[line][i], drawing->text[line][i]);
  }

  int dot = drawing->dot_size, margins = 2 * CF_READOUT_MARGIN;
  int across = ((int) strlen (lines[2]) - 1) * CF_CELL_WIDTH + CF_GLYPH_WIDTH;
  int down = (CF_READOUT_LINES - 1) * CF_CELL_HEIGHT + CF_GLYPH_HEIGHT;
  int width = ((across + margins) * dot + 1) & ~1;
  int top = (image->height - (down + margins) * dot) & ~1;

  if (width <= image->width && top >= image->height / 2)
    drawing->bounds[CF_SHAPE_READOUT] =
        (CfRect){ 0, top, width, image->height - top };
}

static CfRect
marker_bounds (const CfDrawing *drawing, int x, int y)
{
  int reach = (CF_DIAMOND_RADIUS + 4) * drawing->dot_size;
  CfRect bounds = { (x - reach) & ~1, (y - reach) & ~1, 2 * reach + 2,
    2 * reach + 2 };

  cf_image_clip_rect (&drawing->image, &bounds);
  return bounds;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfAnnotateTask *self = (CfAnnotateTask *) task;
  CfDrawing *drawing = &self->drawing;
  const CfImage *image = task->call.out;
  const CfStats *stats = task->call.params;
  static const uint32_t colors[CF_N_INKS] = {
    [CF_INK_BLACK] = 0x000000,
    [CF_INK_WHITE] = 0xffffff,
    [CF_INK_MIN] = 0x50f0ff,
    [CF_INK_MAX] = 0xffe020,
  };

  cf_gray_writer_init (&self->writer, task->call.in, image);
  *drawing = (CfDrawing){
    .image = *image,
    .dot_size = 1 + MIN (image->width, image->height) / PIXELS_PER_DOT_STEP,
    .min_x = stats->min_x,
    .min_y = stats->min_y,
    .max_x = stats->max_x,
    .max_y = stats->max_y,
  };
  for (int ink = CF_INK_BLACK; ink < CF_N_INKS; ink++)
    cf_image_color_codes (image, colors[ink], drawing->codes[ink]);

  lay_out_readout (drawing, stats);
  drawing->bounds[CF_SHAPE_MIN] =
      marker_bounds (drawing, stats->min_x, stats->min_y);
  drawing->bounds[CF_SHAPE_MAX] =
      marker_bounds (drawing, stats->max_x, stats->max_y);
  return TRUE;
}

const CfOperation cf_annotate_operation = { "annotate", sizeof (CfAnnotateTask),
  configure, &cf_annotate_cpu, CF_IF_CUDA (&cf_annotate_cuda) };
