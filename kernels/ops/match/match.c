/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/match/estimate.h"
#include "kernels/ops/match/plan.h"

/* An inlier's tolerance is at least 2 pixels, as corners lie on whole pixels.
 * It grows with the frame's diagonal, as lens distortion does. */
#define MIN_TOLERANCE 2.0
#define TOLERANCE_PER_DIAGONAL (1.0 / 800)

static gboolean
configure (CfTask *task, GError **error)
{
  CfMatchTask *self = (CfMatchTask *) task;
  CfMatchPlan *plan = &self->plan;
  const CfImage *in = task->call.in;
  const CfMatchParams *params = task->call.params;
  ptrdiff_t stride = (in->width + CF_MATCH_ROW_UNIT - 1) & -CF_MATCH_ROW_UNIT;
  gsize plane_size = stride * in->height;

  if (!cf_task_reserve (
          task, &self->planes, CF_MEMORY_DEVICE, 2 * plane_size, error) ||
      !cf_task_reserve (task, &self->features, CF_MEMORY_DEVICE,
          CF_MATCH_SIDES * sizeof (CfMatchFeatures), error) ||
      !cf_task_reserve (
          task, &self->links, CF_MEMORY_PINNED, sizeof (CfMatchLinks), error))
    return FALSE;

  /* The last call's features become the reference, if that call asked for
   * it. */
  self->reference ^= self->params.becomes_reference;
  self->params = *params;

  uint8_t *planes = self->planes.data;
  CfMatchFeatures *sets = self->features.data;
  *plan = (CfMatchPlan){
    .threshold = params->threshold,
    .max_features = params->max_features,
    .area = params->areas[0],
    .grid = { cf_match_sector_side (in->width, CF_MATCH_TILE_WIDTH),
        cf_match_sector_side (in->height, CF_MATCH_TILE_HEIGHT) },
    .gray = { planes, stride },
    .peaks = { planes + plane_size, stride },
    .features = { &sets[!self->reference],
        params->has_reference ? &sets[self->reference] : NULL },
    .links = self->links.data,
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, true);
  return TRUE;
}

const CfOperation cf_match_operation = { "match", sizeof (CfMatchTask),
  configure, &cf_match_cpu, CF_IF_CUDA (&cf_match_cuda), cf_footprint_gray,
  .is_lasting = TRUE };

/* Lists the matches, and returns their number. Two features match if each is
 * the other's nearest. */
static int
list_matches (const CfMatchLinks *links, CfMatchResults *results)
{
  int count = 0;

  for (int i = 0; i < links->n_features; i++) {
    CfMatchLink link = links->side[CF_MATCH_FRAME][i];

    results->features[i] = link.point;
    if (link.nearest == CF_MATCH_NO_FEATURE)
      continue;

    CfMatchLink back = links->side[CF_MATCH_REFERENCE][link.nearest];
    if (back.nearest == i)
      results->matches[count++] =
          (CfMatchPair){ back.point, link.point, link.distance };
  }
  return count;
}

/* Returns how many of @features lie in @area, and stores their bounding box in
 * @bounds. */
static int
bound_features (const CfMatchPoint *features, int n_features,
    const CfArea *area, CfRect *bounds)
{
  int left = CF_MAX_SIDE, top = CF_MAX_SIDE, right = 0, bottom = 0, count = 0;

  for (int i = 0; i < n_features; i++) {
    int x = features[i].x, y = features[i].y;

    if (!cf_area_holds (area, x, y))
      continue;
    left = MIN (left, x);
    top = MIN (top, y);
    right = MAX (right, x + 1);
    bottom = MAX (bottom, y + 1);
    count++;
  }
  *bounds = (CfRect){ left, top, right - left, bottom - top };
  return count;
}

static void
summarise_area (const CfMatchTask *self, int index, int n_matches)
{
  const CfMatchPlan *plan = &self->plan;
  const CfArea *area = &self->params.areas[index];
  CfMatchResults *results = self->results.data;
  CfMatchSummary *summary = &results->areas[index];
  CfMatchPair *held = index == 0 ? results->inliers : self->zone_matches.data;
  CfRect frame = { 0, 0, plan->reader.width, plan->reader.height };
  CfMatchEvidence evidence = { held,
    .bounds = index == 0 ? frame : area->bounds,
    .tolerance = MAX (MIN_TOLERANCE,
        TOLERANCE_PER_DIAGONAL * hypot (frame.width, frame.height)) };

  for (int i = 0; i < n_matches; i++) {
    const CfMatchPair *pair = &results->matches[i];

    if (cf_area_holds (area, pair->to.x, pair->to.y))
      held[evidence.n_matches++] = *pair;
  }
  *summary = (CfMatchSummary){ .n_matches = evidence.n_matches,
    .n_features = bound_features (
        results->features, plan->links->n_features, area, &evidence.textured) };
  cf_match_estimate (&evidence, summary, held);
}

gconstpointer
cf_match_finish (CfTask *task, GError **error)
{
  CfMatchTask *self = (CfMatchTask *) task;
  CfMatchResults *results = cf_task_reserve (
      task, &self->results, CF_MEMORY_HOST, sizeof *results, error);

  if (!results ||
      !cf_task_reserve (task, &self->zone_matches, CF_MEMORY_HOST,
          sizeof results->matches, error))
    return NULL;

  int n_matches = list_matches (self->plan.links, results);
  bool has_estimate = false;
  for (int i = 0; i < self->params.n_areas; i++) {
    summarise_area (self, i, n_matches);
    has_estimate |= results->areas[i].n_inliers > 0;
  }
  if (self->params.replaces_unmatched_reference && !has_estimate)
    self->params.becomes_reference = true;
  results->became_reference = self->params.becomes_reference;
  results->n_strong_corners = self->plan.links->n_strong_corners;
  return results;
}
