/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Descriptors and their links, on the CPU. */
#include "kernels/ops/match/plan.h"

#include <string.h>

#define RADIUS CF_MATCH_PATCH_RADIUS
#define SIDE CF_MATCH_PATCH_SIDE

/* Here a slice takes a share of the features, not of the rows. */
static int
first_feature (const CfTask *task, const CfMatchFeatures *features, int slice)
{
  return features->count * slice / task->n_slices;
}

/* Returns the corner's pixel: in the gray plane if that holds all of its patch,
 * and else in @copy. */
static CfPlane
find_patch (const CfMatchPlan *plan, CfMatchPoint corner, uint8_t *copy)
{
  int width = plan->reader.width, height = plan->reader.height;
  int left = corner.x - RADIUS, top = corner.y - RADIUS;
  int start = MAX (-left, 0), end = MIN (width - left, SIDE);
  const CfPlane *gray = &plan->gray;

  if (end - start == SIDE && top >= 0 && top + SIDE <= height)
    return (CfPlane){ gray->data + corner.y * gray->stride + corner.x,
      gray->stride };

  for (int y = 0; y < SIDE; y++) {
    const uint8_t *from =
        gray->data + CLAMP (top + y, 0, height - 1) * gray->stride;
    uint8_t *to = copy + y * SIDE;

    memset (to, from[0], start);
    memcpy (to + start, from + left + start, end - start);
    memset (to + end, from[width - 1], SIDE - end);
  }
  return (CfPlane){ copy + RADIUS * SIDE + RADIUS, SIDE };
}

/* The rows are two whole vectors, which leave out the disc's rightmost pixel.
 */
static CF_VECTORIZED CfMatchDirection
find_direction (CfPlane patch)
{
  const int16_t radius = CF_MATCH_DISC_RADIUS;
  int moment_x = radius * patch.data[radius], moment_y = 0;

  for (int16_t y = -radius; y <= radius; y++) {
    const uint8_t *row = patch.data + y * patch.stride;
    int16_t room = radius * radius - y * y;

    for (int16_t x = -radius; x < radius; x++) {
      int16_t code = row[x] & -((int16_t) (x * x) <= room);

      moment_x += x * code;
      moment_y += y * code;
    }
  }
  return cf_match_direction (moment_x, moment_y);
}

static CF_VECTORIZED CfMatchDescriptor
describe (CfPlane patch, const CfMatchPattern *pattern)
{
  CfMatchDirection direction = find_direction (patch);
  CfMatchDescriptor descriptor = { 0 };
  uint32_t levels[CF_MATCH_SPOTS];

  for (int i = 0; i < CF_MATCH_SPOTS; i++)
    levels[i] = cf_match_spot_level (
        patch.data, patch.stride, pattern->spots[i], direction);
  for (int bit = 0; bit < CF_MATCH_BITS; bit++) {
    const uint8_t *spots = pattern->compared[bit];

    descriptor.word[bit / 32] |=
        (uint32_t) (levels[spots[0]] > levels[spots[1]]) << bit % 32;
  }
  return descriptor;
}

static void
describe_features (const CfTask *task, const CfSlice *slice)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;
  const CfMatchPattern *pattern = cf_match_get_pattern ();
  CfMatchFeatures *features = plan->features[CF_MATCH_FRAME];
  int end = first_feature (task, features, slice->index + 1);
  uint8_t copy[SIDE * SIDE];

  for (int i = first_feature (task, features, slice->index); i < end; i++)
    features->descriptors[i] =
        describe (find_patch (plan, features->points[i], copy), pattern);
}

static CF_VECTORIZED CfMatchRanks
rank_others (const CfMatchDescriptor *descriptor, const CfMatchFeatures *others)
{
  CfMatchRanks ranks = { CF_MATCH_WORST_RANK, CF_MATCH_WORST_RANK };
  uint64_t own[CF_MATCH_BITS / 64], other;

  memcpy (own, descriptor, sizeof own);
  for (int i = 0; others && i < others->count; i++) {
    int distance = 0;

    for (gsize k = 0; k < G_N_ELEMENTS (own); k++) {
      memcpy (&other, &others->descriptors[i].word[2 * k], sizeof other);
      distance += __builtin_popcountll (own[k] ^ other);
    }
    cf_match_rank (&ranks, distance, i);
  }
  return ranks;
}

static void
link_features (const CfTask *task, const CfSlice *slice)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;

  for (int side = 0; side < CF_MATCH_SIDES && plan->features[side]; side++) {
    const CfMatchFeatures *own = plan->features[side];
    int end = first_feature (task, own, slice->index + 1);

    for (int i = first_feature (task, own, slice->index); i < end; i++)
      plan->links->side[side][i] = cf_match_link (own->points[i],
          rank_others (&own->descriptors[i], plan->features[!side]));
  }
}

static gboolean
match (CfTask *task, GError **error)
{
  const CfMatchPlan *plan = &((CfMatchTask *) task)->plan;

  if (!cf_match_find_corners (task, error))
    return FALSE;
  plan->links->n_features = plan->features[CF_MATCH_FRAME]->count;
  return cf_task_run_slices (task, describe_features, error) &&
      cf_task_run_slices (task, link_features, error);
}

const CfImplementation cf_match_cpu = {
  .paths = { { "general", .launch = match } },
  .collect = cf_match_finish,
};
