/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/matching.h"

#include "tests/support/scenes.h"

#include <math.h>

#define BLACK 16

RefPicture *
matching_new_scene (guint32 seed)
{
  g_autoptr (RefPicture) grain = picture_new_noise (
      FORMAT (GRAY8), SCENE_WIDTH / 3, SCENE_HEIGHT / 3, seed);
  RefPicture *scene =
      ref_picture_new_format (FORMAT (GRAY8), SCENE_WIDTH, SCENE_HEIGHT);

  if (seed == 0)
    scene_draw_shapes (scene);
  for (int y = 0; y < SCENE_HEIGHT; y++) {
    for (int x = 0; x < SCENE_WIDTH; x++)
      REF_SAMPLE (scene, 0, x, y) +=
          REF_SAMPLE (grain, 0, x / 3, y / 3) / 5 + (x * y) % 3;
  }
  return scene;
}

void
matching_dim (RefPicture *picture, double gain, double deviation, guint32 seed)
{
  g_autoptr (RefPicture) noise = ref_picture_new (&picture->info);

  scene_draw_noise (noise, deviation, seed);
  for (int i = 0; i < picture->info.width * picture->info.height; i++) {
    guint16 *value = &picture->component[0].samples[i];
    int dimmed = (int) (*value * gain) + noise->component[0].samples[i] - 128;

    *value = CLAMP (BLACK + dimmed, 0, 255);
  }
}

void
assert_field_near (
    const GstStructure *fields, const char *name, double value, double within)
{
  fail_unless (fabs (double_field (fields, name) - value) <= within,
      "%s is %g, not %g", name, double_field (fields, name), value);
}

void
assert_no_estimate (GstStructure *fields)
{
  static const char *const names[] = { "angle", "scale", "shift-x", "shift-y",
    "displacement" };

  ck_assert_int_eq (int_field (fields, "inliers"), 0);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    fail_if (gst_structure_has_field (fields, names[i]));
  gst_structure_free (fields);
}

int
matching_point_number (const GstStructure *fields, int index)
{
  return g_value_get_int (gst_value_array_get_value (
      gst_structure_get_value (fields, "points"), index));
}
