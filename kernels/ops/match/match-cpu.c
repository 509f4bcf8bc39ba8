/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes the descriptors and their links on the CPU. */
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

/* Returns a plane whose origin is the corner's pixel. It points into the gray
 * plane if that holds the whole patch, and otherwise into @copy. */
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

/* Each row of the loop is two whole vectors. They leave out the disc's
 * rightmost pixel, so the moment starts with that. */
static CF_VECTORIZED CfMatchDirection
find_direction (CfPlane patch)
{
  const int16_t radius = CF_MATCH_DISC_RADIUS;
  int moment_x = radius * patch.data[radius], moment_y = 0;

  for (int16_t y = -radius; y <= radius; y++) {
    const uint8_t *row = patch.data + y * patch.stride;
    int16_t room = radius * radius - y * y;

    for (int16_t x = -radius; x < radius; x++) {
      int16_t value = row[x] & -((int16_t) (x * x) <= room);

      moment_x += x * value;
      moment_y += y * value;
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

/* This is a slice's scratch memory while it links. Each distance is computed
 * only once, and ranks the features of both sides. */
typedef struct {
  /* For each of the reference's features, this ranks the slice's features. */
  CfMatchRanks back[CF_MATCH_MAX_FEATURES];
  uint32_t distances[CF_MATCH_MAX_FEATURES];
} Scratch;

static const CfMatchRanks unranked = { CF_MATCH_WORST_RANK,
  CF_MATCH_WORST_RANK };

static CF_VECTORIZED void
find_hamming_distances (const CfMatchDescriptor *descriptor,
    const CfMatchDescriptor *others, int count, uint32_t *restrict distances)
{
  uint64_t own[CF_MATCH_BITS / 64], other;

  memcpy (own, descriptor, sizeof own);
  for (int i = 0; i < count; i++) {
    int distance = 0;

    for (gsize k = 0; k < G_N_ELEMENTS (own); k++) {
      memcpy (&other, &others[i].word[2 * k], sizeof other);
      distance += __builtin_popcountll (own[k] ^ other);
    }
    distances[i] = distance;
  }
}

/* Returns the ranks that the frame's feature @index gives to the reference's
 * features, and adds it to theirs. Finding the first and the second in separate
 * loops lets both be vectorized. */
static CF_VECTORIZED CfMatchRanks
rank_both_sides (Scratch *scratch, uint32_t count, uint32_t index)
{
  uint32_t first = CF_MATCH_WORST_RANK, second = CF_MATCH_WORST_RANK;

  for (uint32_t i = 0; i < count; i++) {
    first = MIN (first, cf_match_rank_of (scratch->distances[i], i));
    cf_match_rank (
        &scratch->back[i], cf_match_rank_of (scratch->distances[i], index));
  }
  for (uint32_t i = 0; i < count; i++) {
    uint32_t rank = cf_match_rank_of (scratch->distances[i], i);

    rank |= -(uint32_t) (rank == first);
    second = MIN (second, rank);
  }
  return (CfMatchRanks){ first, second };
}

static void
link_frame (const CfTask *task, const CfSlice *slice)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;
  const CfMatchFeatures *own = plan->features[CF_MATCH_FRAME];
  const CfMatchFeatures *others = plan->features[CF_MATCH_REFERENCE];
  Scratch *scratch = slice->scratch;
  int count = others ? others->count : 0;
  int end = first_feature (task, own, slice->index + 1);

  for (int i = 0; i < count; i++)
    scratch->back[i] = unranked;
  for (int i = first_feature (task, own, slice->index); i < end; i++) {
    if (others)
      find_hamming_distances (
          &own->descriptors[i], others->descriptors, count, scratch->distances);
    plan->links->side[CF_MATCH_FRAME][i] =
        cf_match_link (own->points[i], rank_both_sides (scratch, count, i));
  }
}

/* Merges the ranks that the slices have found for the reference's features. */
static void
link_reference (const CfTask *task)
{
  const CfMatchPlan *plan = &((const CfMatchTask *) task)->plan;
  const CfMatchFeatures *own = plan->features[CF_MATCH_REFERENCE];
  CfMatchRanks *ranks = ((Scratch *) cf_task_slice_scratch (task, 0))->back;

  for (int slice = 1; slice < task->n_slices; slice++) {
    const Scratch *scratch = cf_task_slice_scratch (task, slice);

    for (int i = 0; i < own->count; i++) {
      cf_match_rank (&ranks[i], scratch->back[i].first);
      cf_match_rank (&ranks[i], scratch->back[i].second);
    }
  }
  for (int i = 0; i < own->count; i++)
    plan->links->side[CF_MATCH_REFERENCE][i] =
        cf_match_link (own->points[i], ranks[i]);
}

static gboolean
match (CfTask *task, GError **error)
{
  const CfMatchPlan *plan = &((CfMatchTask *) task)->plan;

  if (!cf_match_find_corners (task, error))
    return FALSE;
  plan->links->n_features = plan->features[CF_MATCH_FRAME]->count;

  task->slice_bytes = sizeof (Scratch);
  if (!cf_task_run_slices (task, describe_features, error) ||
      !cf_task_run_slices (task, link_frame, error))
    return FALSE;
  if (plan->features[CF_MATCH_REFERENCE])
    link_reference (task);
  return TRUE;
}

const CfImplementation cf_match_cpu = {
  .paths = { { "general", .launch = match } },
  .collect = cf_match_finish,
};
