/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/motion.h"

#include "tests/reference/blobs.h"

static guint32
count_white (const RefPicture *mask, CfRect rect)
{
  guint32 count = 0;

  for (int i = 0; i < rect.width * rect.height; i++)
    count += REF_SAMPLE (mask, 0, rect.x + i % rect.width,
                 rect.y + i / rect.width) == ref_picture_white (mask);
  return count;
}

char *
ref_motion_check (const CfMotion *results, const RefPicture *mask,
    const CfMotionParams *params)
{
  for (int i = 0; i < params->n_areas; i++) {
    guint32 count = 0;

    for (int k = 0; k < params->areas[i].n_rects; k++)
      count += count_white (mask, params->areas[i].rects[k]);
    if (count != results->moving[i])
      return g_strdup_printf ("the mask has %u pixels in area %d, not %u",
          count, i, results->moving[i]);
  }

  for (guint i = 0; i < results->objects.n_listed; i++) {
    const CfBlob *blob = &results->objects.listed[i];
    int cell = results->cell_size, x = blob->left * cell, y = blob->top * cell;
    int width = (blob->right + 1) * cell - x,
        height = (blob->bottom + 1) * cell - y;

    if (!count_white (mask, (CfRect){ x, y, width, 1 }) ||
        !count_white (mask, (CfRect){ x, y + height - 1, width, 1 }) ||
        !count_white (mask, (CfRect){ x, y, 1, height }) ||
        !count_white (mask, (CfRect){ x + width - 1, y, 1, height }))
      return g_strdup_printf ("box %u is larger than its part of the mask", i);
  }
  return NULL;
}

char *
ref_motion_compare (gconstpointer expected, gconstpointer actual)
{
  const CfMotion *a = expected, *b = actual;

  if (a->cell_size != b->cell_size || a->scene_changed != b->scene_changed)
    return g_strdup_printf ("cells of %d and scene change %d, not %d and %d",
        b->cell_size, b->scene_changed, a->cell_size, a->scene_changed);
  for (int i = 0; i < CF_MOTION_MAX_AREAS; i++) {
    if (a->moving[i] != b->moving[i])
      return g_strdup_printf (
          "%u pixels move in area %d, not %u", b->moving[i], i, a->moving[i]);
  }
  return ref_blobs_compare (&a->objects, &b->objects);
}
