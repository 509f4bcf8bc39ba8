/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/scenes.h"

#include "tests/support/pictures.h"
#include "tests/support/random.h"

#include <math.h>

#define PIXELS_PER_SHAPE 4000
#define MAX_SHAPE_RADIUS 90

#define SPIRAL_WIDTH 8 /* The gaps are as wide as the stripe. */
#define SPIRAL_GROUND 60
/* Less contrast leaves gaps at the corners, and more makes strong edges
 * there. */
#define SPIRAL_FAINT 25
#define SPIRAL_BRIGHT 100

#define SQUARE_SIDE 3

#define PIXELS_PER_PART 19650
#define MAX_PART_RADIUS 30

RefPicture *
scene_new (GstVideoFormat format, int width, int height, SceneFunc *draw)
{
  RefPicture *picture = picture_new_flat (format, width, height, 0);

  draw (picture);
  return picture;
}

static void
put (RefPicture *picture, int x, int y, double value)
{
  int colors = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;
  int scaled =
      lrint (CLAMP (value, 0, 255) * ref_picture_max_value (picture) / 255);

  if (x < 0 || x >= picture->info.width || y < 0 || y >= picture->info.height)
    return;
  for (int c = 0; c < colors; c++)
    REF_SAMPLE (picture, c, x, y) = scaled;
}

static void
fill (RefPicture *picture, int value)
{
  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++)
      put (picture, x, y, value);
  }
}

static void
draw_shape (RefPicture *picture, GRand *random)
{
  int centre_x = random_int (random, 0, picture->info.width);
  int centre_y = random_int (random, 0, picture->info.height);
  int radius = random_int (random, 3, MAX_SHAPE_RADIUS);
  int value = random_int (random, 70, 170);
  double shading = g_rand_double_range (random, -30, 30) / radius;
  gboolean is_disc = one_in (random, 2);

  for (int y = -radius; y <= radius; y++) {
    for (int x = -radius; x <= radius; x++) {
      if (!is_disc || x * x + y * y <= radius * radius)
        put (picture, centre_x + x, centre_y + y,
            value + shading * (x + y) + random_int (random, -3, 3));
    }
  }
}

void
scene_draw_shapes (RefPicture *picture)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int count = 4 + picture->info.width * picture->info.height / PIXELS_PER_SHAPE;

  fill (picture, 120);
  for (int i = 0; i < count; i++)
    draw_shape (picture, random);
}

/* A square brush goes round clockwise, and fades from @contrast. */
static void
draw_spiral (RefPicture *picture, int contrast)
{
  static const int steps[][2] = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } };
  int lengths[] = { picture->info.width - 3 * SPIRAL_WIDTH,
    picture->info.height - 3 * SPIRAL_WIDTH };
  int x = SPIRAL_WIDTH, y = SPIRAL_WIDTH;

  fill (picture, SPIRAL_GROUND);
  for (int side = 0; lengths[side % 2] >= 2 * SPIRAL_WIDTH; side++) {
    for (int i = 0; i < lengths[side % 2]; i++) {
      for (int k = 0; k < SPIRAL_WIDTH * SPIRAL_WIDTH; k++)
        put (picture, x + k % SPIRAL_WIDTH, y + k / SPIRAL_WIDTH,
            SPIRAL_GROUND + contrast);
      x += steps[side % 4][0];
      y += steps[side % 4][1];
      contrast = MAX (contrast - 1, SPIRAL_FAINT);
    }
    if (side > 0)
      lengths[side % 2] -= 2 * SPIRAL_WIDTH;
  }
}

void
scene_draw_spiral (RefPicture *picture)
{
  draw_spiral (picture, SPIRAL_BRIGHT);
}

void
scene_draw_faint_spiral (RefPicture *picture)
{
  draw_spiral (picture, SPIRAL_FAINT);
}

void
scene_draw_checkerboard (RefPicture *picture)
{
  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++) {
      int column = x / SQUARE_SIDE, row = y / SQUARE_SIDE;

      put (picture, x, y, column + row == 0 ? 255 : (column + row) % 2 * 20);
    }
  }
}

void
scene_draw_thin_spiral (RefPicture *picture)
{
  static const int steps[][2] = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } };
  int lengths[] = { picture->info.width - 1, picture->info.height - 1 };
  int x = 0, y = 0;

  fill (picture, 0);
  put (picture, x, y, 255);
  for (int side = 0; lengths[side % 2] >= 2; side++) {
    for (int i = 0; i < lengths[side % 2]; i++) {
      x += steps[side % 4][0];
      y += steps[side % 4][1];
      put (picture, x, y, 255);
    }
    if (side > 0)
      lengths[side % 2] -= 2;
  }
}

void
scene_draw_pixel_checkerboard (RefPicture *picture)
{
  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++)
      put (picture, x, y, (x + y) % 2 ? 0 : 255);
  }
}

void
scene_draw_parts (RefPicture *picture)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  int count = 4 + picture->info.width * picture->info.height / PIXELS_PER_PART;

  fill (picture, 40);
  for (int i = 0; i < count; i++) {
    int centre_x = random_int (random, 0, picture->info.width - 1);
    int centre_y = random_int (random, 0, picture->info.height - 1);
    int across = random_int (random, 3, MAX_PART_RADIUS);
    int down = random_int (random, 3, MAX_PART_RADIUS);

    for (int y = -down; y <= down; y++) {
      for (int x = -across; x <= across; x++) {
        if (hypot ((double) x / across, (double) y / down) <= 1)
          put (picture, centre_x + x, centre_y + y, 200);
      }
    }
  }
}

void
scene_draw_noise (RefPicture *picture, double deviation, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  for (int y = 0; y < picture->info.height; y++) {
    for (int x = 0; x < picture->info.width; x++) {
      double length = sqrt (-2 * log (1 - g_rand_double (random)));

      put (picture, x, y,
          128 + deviation * length * cos (2 * G_PI * g_rand_double (random)));
    }
  }
}
