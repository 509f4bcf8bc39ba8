/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/draw.h"
#include "tests/ops/choices.h"

#include <math.h>

/* The reference visits every pixel for every shape. */
#define MAX_WORK 400000
#define MAX_SPRITE_SIDE 40
#define COUNTS_SIDE 16
#define ATLAS_BYTES (8 * 4 * MAX_SPRITE_SIDE * MAX_SPRITE_SIDE)

/* Coordinates are multiples of 1/8 pixel, which a float holds exactly. */
static float
pick_place (Case *test, int size)
{
  return case_int (test, -80, 8 * size + 80) / 8.0F;
}

static CfDrawShape
pick_shape (Case *test, const RefPicture *in, const CfAtlas *atlas,
    gboolean is_first, gboolean has_traces)
{
  CfDrawShape shape = { case_int (
      test, CF_DRAW_BOX, is_first ? CF_DRAW_STRIPES : CF_DRAW_TRACE) };
  float width = case_int (test, 1, MAX_SPRITE_SIDE),
        height = case_int (test, 1, MAX_SPRITE_SIDE);

  if (shape.kind == CF_DRAW_TRACE && !has_traces)
    shape.kind = CF_DRAW_BOX;
  shape.color =
      g_rand_int (test->random) | (case_one_in (test, 2) ? 0xff000000 : 0);
  shape.x0 = pick_place (test, in->info.width);
  shape.y0 = pick_place (test, in->info.height);
  shape.radius = case_int (test, 0, 4 * MIN (width, height)) / 8.0F;
  if (shape.kind >= CF_DRAW_MASK) {
    shape.x0 = floorf (shape.x0);
    shape.y0 = floorf (shape.y0);
    shape.data = 4 * case_int (test, 0, atlas->size / 4.0 - width * height);
  } else if (case_one_in (test, 2)) {
    width *= 8;
    height *= shape.kind == CF_DRAW_LINE ? case_int (test, -4, 4) : 3;
  }
  shape.x1 = shape.x0 + width;
  shape.y1 = shape.y0 + (shape.kind == CF_DRAW_RING ? width : height);

  if (shape.kind == CF_DRAW_TRACE) {
    int first = case_int (test, 0, COUNTS_SIDE - 1);
    int n_rows = case_int (test, 1, COUNTS_SIDE - first);

    shape.data = cf_draw_trace (first, n_rows, case_int (test, 1, COUNTS_SIDE));
    shape.radius = case_int (test, 1, 100000);
  }

  /* Stripes only come first, because their threshold would magnify the rounding
   * error of a shape below them. */
  if (shape.kind == CF_DRAW_STRIPES)
    return (CfDrawShape){ shape.kind, shape.color, 0, 0, in->info.width,
      in->info.height, case_int (test, 1, 9),
      case_int (test, 0, ref_picture_max_value (in)) };
  return shape;
}

/* Sometimes adds to the atlas, and sometimes starts it anew. */
static void
change_atlas (Case *test, CfAtlas *atlas)
{
  gsize step = ATLAS_BYTES / 8;

  if (atlas->size > 0 && case_one_in (test, 2))
    return;
  if (atlas->size == atlas->capacity || case_one_in (test, 4)) {
    atlas->size = 0;
    atlas->serial++;
  }
  for (gsize i = 0; i < step; i++)
    atlas->bytes[atlas->size++] = case_int (test, 0, 255);
}

void
check_draw (Case *test)
{
  static guint32 bytes[ATLAS_BYTES / 4];
  static CfAtlas atlas = { (uint8_t *) bytes, 0, sizeof bytes, 1 };
  gboolean has_traces = case_one_in (test, 3);
  int width, height;

  case_size_up_to (test, MAX_WORK, &width, &height);

  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), width, height);
  int most =
      MIN (case_one_in (test, 20) ? 1500 : 8, MAX_WORK / (width * height));
  int n_shapes = case_int (test, 0, most);
  CfDrawShape *shapes = case_allocate (n_shapes * sizeof (CfDrawShape));
  g_autoptr (RefPicture) counts = ref_picture_new_format (
      GST_VIDEO_FORMAT_GRAY16_LE, COUNTS_SIDE, COUNTS_SIDE);

  ref_picture_fill (counts, REF_PATTERN_RANDOM, g_rand_int (test->random));
  case_fill (test, in);
  change_atlas (test, &atlas);
  for (int i = 0; i < n_shapes; i++)
    shapes[i] = pick_shape (test, in, &atlas, i == 0, has_traces);
  test->side = has_traces ? counts : NULL;
  case_tell (test, "%d shapes", n_shapes);

  /* Each shape adds a rounding error, and at 16 bits the error of single
   * precision shows too. */
  CfDrawParams params = { shapes, n_shapes, atlas,
    n_shapes % 2 ? case_new_serial () : 0 };
  int tolerance = MIN (n_shapes, 3) * (1 + ref_picture_max_value (in) / 8192);
  g_autoptr (RefPicture) expected = ref_draw (in, &params, counts);
  G_GNUC_UNUSED g_autoptr (RefPicture) result = case_filter (
      test, cf_draw (NULL, NULL, &params), in, expected, tolerance);
  test->side = NULL;
}
